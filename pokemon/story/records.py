"""The record types in which a generation describes its story."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from pokemon.facts import Square


class Site(NamedTuple):
    """A location in the story tables: a map's name and some squares on that map."""

    map: str
    squares: tuple[Square, ...]


@dataclass(frozen=True)
class StoryEvent:
    """A step of the story: what shows that it has happened, what it opens, and how to bring it about.

    Where sprites have event flags, naming one as coming or going names all that share its flag, on any map.
    """

    key: str
    condition: str  # as in "... until Bill has been helped". It names no place that is far off
    how: str  # the walkthrough's part
    scenes: tuple[str, ...]  # the maps on which it can happen, which it never does in silence
    after: tuple[str, ...] = ()  # what must have happened first
    items: tuple[str, ...] = ()  # carrying any of these proves it
    badge: str | None = None
    heard: str | None = None  # so does hearing this pattern on one of `scenes`, in a game that has one language
    beyond: tuple[str, ...] = ()  # so does standing on any of these maps
    leaves: Site | None = None  # sprites that are all there until it happens. They do not walk about
    comes: Site | None = None  # a sprite that is not there before it happens
    removes: tuple[Site, ...] = ()  # others that go with it, whose absence proves nothing
    brings: tuple[Site, ...] = ()  # others that come with it, whose presence proves nothing
    door: Site | None = None  # the block that it opens
    bars: tuple[Site, ...] = ()  # where the player is turned back until then
    bars_only_after: bool = False  # and not until all of `after` has happened
    passes: tuple[str, ...] = ()  # if one of these items is all that it takes to get by there
    how_with_pass: str | None = None  # what is left of `how` once one of `passes`, here `{item}`, is in the bag
    obstacle: str | None = None  # what to call a thing that it removes, when that is in the way
    advice: str | None = None  # how the agent can clear that sprite, as a clause that follows its name
    presumed_pending: bool = False  # routes avoid that sprite unless all of `after` is known to have happened
    role: Literal["main", "side"] = "main"  # the game can be won without a side event


def at(map_name: str, *squares: Square) -> Site:
    """Return the site of these squares on a map."""
    return Site(map_name, squares)


def badge(name: str, leader: str, gym: str, *after: str, **more: Any) -> StoryEvent:
    """Make the event of winning a badge. `more` are its other fields."""
    how = f"Beat {leader} in {gym}."
    return StoryEvent(f"{name.lower()}_badge", f"{leader} is beaten", how, (gym,), after, badge=name, **more)


def find(key: str, item: str, how: str, scene: str, *after: str, **more: Any) -> StoryEvent:
    """Make the event of getting an item on the map `scene`. `more` are its other fields."""
    return StoryEvent(key, f"the {item} has been got", how, (scene,), after, items=(item,), **more)


class Gift(NamedTuple):
    """An item or a Pokémon that can be had on a square: as a gift, in a trade or as a prize."""

    what: str  # an item or a species
    map: str
    square: Square  # where the giver starts
    terms: str = ""  # such as "for 10 species owned"
    kind: Literal["gift", "trade", "prize"] = "gift"

    @classmethod
    def trade(cls, what: str, wanted: str, map_name: str, square: Square) -> "Gift":
        """Return the offer of one species for another."""
        return cls(what, map_name, square, f"in trade for your {wanted}", "trade")


class Showdown(NamedTuple):
    """A hard battle of the story, and what starts it."""

    opponent: str
    map: str
    person: Square | None = None  # where the opponent stands, if a word starts it
    triggers: tuple[Square, ...] = ()  # the squares on which it starts by itself
    on_entry: bool = False  # there is no way back from entering the map
    after: str | None = None  # the event that has to come first
    until: str | None = None  # an event that proves it over. Without one it can be fought again, as the League can

    @property
    def key(self) -> str:
        """The name of the story fact that says that this battle has been fought."""
        return f"fought {self.map} before {self.until}"


@dataclass(frozen=True)
class Counter:
    """A place to buy items, either a shop clerk or a vending machine: where it is and what it sells."""

    map_id: int
    square: Square
    items: tuple[str, ...]  # by their English names
    machine: bool = False


class LockedLift(NamedTuple):
    """A lift that works only with a key."""

    key: str  # the item that its panel needs
    open_floor: str  # the floor from which it can be entered without


class Ship(NamedTuple):
    """A ship that sails for good when the player steps from `deck` to `dock` after an event. Maps go by name."""

    deck: str
    dock: str
    harbour: str  # the town. Asking to go there confirms that the ship may sail
    event: str
    warning: str
