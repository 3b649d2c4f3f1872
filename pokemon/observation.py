"""What is known about a Pokémon game at one moment. Every perception gives this same type.

The parts that any game has are defined in vision/, and are offered here too, so that one import gives a whole
observation.
"""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, NamedTuple

from vision import observation
from vision.observation import STEPS as STEPS
from vision.observation import UNREADABLE_SCENES as UNREADABLE_SCENES
from vision.observation import Direction as Direction
from vision.observation import Menu as Menu

Status = Literal["SLP", "PSN", "BRN", "FRZ", "PAR", "FNT"]
TimeOfDay = Literal["morning", "day", "night"]
Pocket = Literal["items", "key_items", "balls", "machines"]

VIEW_ROWS, VIEW_COLUMNS = 9, 10  # squares in view
PLAYER_ROW, PLAYER_COLUMN = 4, 4
PARTY_SIZE, MOVE_SLOTS, BAG_KINDS = 6, 4, 20


class ScreenName(StrEnum):
    """Which menu or page is showing, in more detail than the scene. A reply holds the name in lower case."""

    MAIN_MENU = auto()
    CONTINUE = auto()
    NAME_CHOICE = auto()
    NAMING = auto()
    MAIL = auto()  # the keyboard on which a letter is written
    OPTIONS = auto()
    CLOCK = auto()  # a dial that sets the hour, the minute or the weekday

    START_MENU = auto()
    TRAINER_CARD = auto()
    DEX = auto()
    DEX_ACTION = auto()
    DEX_ENTRY = auto()
    TOWN_MAP = auto()
    FLY = auto()
    POKEGEAR = auto()  # its clock
    PHONE = auto()
    RADIO = auto()

    PARTY = auto()
    PARTY_ACTION = auto()
    SUMMARY = auto()
    SUMMARY_MOVES = auto()
    LEVEL_UP = auto()
    FORGET_MOVE = auto()
    EVOLUTION = auto()

    BAG = auto()
    ITEM_ACTION = auto()
    QUANTITY = auto()

    SHOP = auto()
    SHOP_BUY = auto()
    SHOP_SELL = auto()
    VENDING = auto()
    PRIZES = auto()

    PC = auto()
    ITEM_PC = auto()
    PC_ITEMS = auto()
    POKEMON_PC = auto()
    PC_POKEMON = auto()
    BOX_ACTION = auto()
    CHANGE_BOX = auto()

    BATTLE_MENU = auto()
    SAFARI_MENU = auto()
    MOVES = auto()
    MIMIC = auto()
    SWITCH_OFFER = auto()
    USE_NEXT = auto()

    YES_NO = auto()
    LIFT = auto()
    BLACKBOARD = auto()
    LIST = auto()
    CHOICE = auto()

    UNSUPPORTED = auto()  # with the scene unknown: a release that has no pack
    FROZEN = auto()  # with the scene no_signal: the capture repeats one picture


SCREENS_BEFORE_PLAY = (ScreenName.MAIN_MENU, ScreenName.CONTINUE, ScreenName.NAME_CHOICE)


class Place(NamedTuple):
    """A square of a map."""

    map_id: int
    x: int
    y: int

    @property
    def square(self) -> tuple[int, int]:
        return self.x, self.y

    def toward(self, direction: Direction, squares: int = 1) -> "Place":
        dx, dy = STEPS[direction]
        return Place(self.map_id, self.x + dx * squares, self.y + dy * squares)


@dataclass(frozen=True, slots=True)
class Npc:
    """A person or thing in view, placed relative to the player."""

    dx: int  # squares from the player
    dy: int
    kind: Literal["person", "ball", "boulder"] = "person"
    facing: Direction | None = None


@dataclass(frozen=True, slots=True)
class Move:
    """A move that a Pokémon knows, with as much as has been seen of it."""

    name: str
    pp: int | None = None
    max_pp: int | None = None
    type: str | None = None
    disabled: bool = False


@dataclass(frozen=True, slots=True)
class Stats:
    """A Pokémon's current stats, other than HP."""

    attack: int
    defense: int
    speed: int
    special: int  # Special Attack, where there are two
    special_defense: int | None = None


@dataclass(frozen=True, slots=True)
class Pokemon:
    """A party member, or one side of a battle."""

    name: str | None = None  # as the screen shows it, which may be a nickname
    species: str | None = None
    level: int | None = None
    hp: int | None = None
    max_hp: int | None = None
    hp_fraction: float | None = None
    status: Status | None = None
    moves: tuple[Move, ...] = ()
    stats: Stats | None = None
    types: tuple[str, ...] = ()
    experience: int | None = None
    able: bool | None = None  # whether the TM or stone being used suits it
    held_item: str | None = None
    egg: bool = False  # it has not hatched, and nothing else is told of it
    shiny: bool | None = None  # of a battle's enemy; None if it cannot be told


@dataclass(frozen=True, slots=True)
class Battle:
    """The two Pokémon that are out, and the kind of battle."""

    enemy: Pokemon | None = None
    player: Pokemon | None = None
    kind: Literal["wild", "trainer", "safari"] | None = None


@dataclass(frozen=True, slots=True)
class Item:
    """An entry in the bag, a shop's list or the PC."""

    name: str
    count: int | None = None  # key items show none
    price: int | None = None
    pocket: Pocket | None = None  # where the bag has several


@dataclass(frozen=True, slots=True)
class Quantity:
    """The number, and any total price, in the box that asks how many to buy, sell, toss or move."""

    count: int
    price: int | None = None  # of them all
    digits: int | None = None  # of a sum of money, which is set one digit at a time


@dataclass(frozen=True, slots=True)
class Card:
    """The trainer card, or the similar summary that is shown on saving and continuing."""

    name: str | None = None
    badge_count: int | None = None
    owned: int | None = None  # species in the Pokédex
    time: str | None = None  # hours:minutes
    trainer_id: int | None = None  # where the trainer card shows it


@dataclass(frozen=True, slots=True)
class Ages:
    """Seconds of game time since each remembered fact was on screen."""

    party: int | None = None
    bag: int | None = None
    money: int | None = None
    badges: int | None = None


@dataclass(frozen=True, slots=True)
class Observation(observation.Observation):
    """One look at a Pokémon game: the generic fields, plus battles, lists and the remembered party and bag."""

    screen: ScreenName | None = None
    places: tuple[Place, ...] = ()  # every square the view could be, while that is not settled
    dark: bool = False
    battle: Battle | None = None
    items: tuple[Item, ...] = ()  # the entries in view of a bag, shop or PC list
    pocket: Pocket | Literal["empty"] | None = None  # the open one, where the bag has several. Empty ones look alike
    pokemon: tuple[Pokemon, ...] = ()  # those in view on a summary page, level-up box, Pokédex entry or PC list
    box: str | None = None  # the name of the PC's open box, where boxes have names
    quantity: Quantity | None = None
    typed: str | None = None  # on the naming keyboard
    settings: tuple[str, ...] = ()  # those in force on the options screen, or the radio's station
    card: Card | None = None
    party: tuple[Pokemon, ...] | None = None
    bag: tuple[Item, ...] | None = None
    money: int | None = None
    badges: tuple[str, ...] | None = None
    unnamed_badges: int | None = None  # more that were won unseen, of which the game shows only the number
    time_of_day: TimeOfDay | None = None
    weekday: str | None = None
    age_s: Ages | None = None
    walkable: tuple[str, ...] | None = None  # 9 rows of 10 squares: 1 is ground, 0 is not, ? is unknown
    npcs: tuple[Npc, ...] | None = None

    @property
    def menu_answers_a(self) -> bool:
        """Return whether pressing A is sure to change the menu on screen.

        On the options and the keyboard it may not.
        """
        return not self.settings and self.typed is None
