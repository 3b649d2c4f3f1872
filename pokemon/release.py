"""Defines the data that describes one Pokémon release in any generation: its language, sprites and scripted events."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pokemon.language.model import Language
from pokemon.menus.rules import MenuRules

WORK_RAM_START, WORK_RAM_BYTES = 0xC000, 0x2000


@dataclass(frozen=True)
class Sprites:
    """Lists the game's sprite ids that gbrig treats specially, such as the item ball, boulder, nurse and player."""

    count: int
    first_still: int  # from here on they are things, with one picture each
    ball: int
    boulder: int
    snorlax: int
    nurse: int
    clerk: int
    player: int
    surfing: int
    follower: int | None = None  # walks behind the player, and is never in the way


@dataclass(frozen=True)
class Story:
    """Lists the effects of a game's scripts that its ROM's tables do not give, such as warps in cut scenes.

    Maps are given by name.
    """

    heals_after_battle: str | None = None  # a map whose battle is followed by a cure, with no word of it
    guardian: tuple[str, int] | None = None  # by map and Pokédex number: a wild one that bars the way until beaten
    start_money: int | None = None
    takes_items: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # what people there may take from the bag
    scene_warps: Mapping[str, tuple[str, int, int]] = field(default_factory=dict)  # where a scene takes the player
    other_pcs: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # those not in a Pokémon Center's corner
    duel_maps: tuple[str, ...] = ()  # where every battle is a trainer's, though no row of balls shows it
    saves_itself: tuple[str, ...] = ()  # maps on which winning leads to a save, with no question


@dataclass(frozen=True)
class Travel:
    """Describes how the player gets about. The times are in frames, and were measured on the games."""

    step_frames: float = 17
    jump_frames: float = 20  # for each of a ledge's two squares
    turn_frames: int = 0  # on the spot, before a first step in a new direction
    fall_frames: int = 0  # for which the map shows after a fall, before the pad is read
    new_map_frames: int = 6  # the pause at a map's edge
    offers_field_moves: bool = False  # to a player who presses A at a tree, water, a boulder or the like
    escapes_to_entrance: bool = False  # Dig and the Escape Rope lead there, and not to the last Pokémon Center
    needs_light: bool = False  # an unlit cave shows nothing at all
    fly_hub: str | None = None  # until this town has been visited, Fly lists the home region in place of the town's own
    town_labels: Mapping[str, str] = field(default_factory=dict)  # by map: those that Fly calls by another name


@dataclass(frozen=True, eq=False, kw_only=True)
class Release:
    """What shared code needs to know of one cartridge. A generation's subclass adds its ROM, RAM and save layouts."""

    game: str  # its pack's name, which revisions share
    language: Language
    sprites: Sprites
    story: Story
    travel: Travel = field(default_factory=Travel)
    menus: MenuRules = field(default_factory=MenuRules)
    boxes: int  # in the PC
    scratch: tuple[range, ...]  # of the battery RAM, which the game writes to without saving
    saving_pc_rows: tuple[int, ...] = (3,)  # the entries of the PC's menu for Pokémon that lead to a save
    start_confirms_name: bool = True  # on the keyboard; otherwise END has to be chosen
    id_on_card: bool = False  # the trainer card shows the ID too
    summary_picture_column: int = 1  # where a summary's picture begins
    has_shinies: bool = False
    pictures_move: bool = False  # a Pokémon's picture is animated as it comes into a battle
    cancels_dma: bool = False  # it stops each HBlank DMA early, which an emulator can get wrong
    credits_notice_rows: tuple[int, ...] = ()  # where the credits repeat the opening's copyright notice
    shows_trainer_id: bool = True  # on the summary of each Pokémon that the player has caught or been given
