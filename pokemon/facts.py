"""The fixed facts of a game: its maps, species, moves and items. They hold no art, dialogue or code.

A tile is 8 pixels a side, a square (one step, the unit of `x` and `y`) 2 tiles, and a block 2 squares. Generation I
judges a square by its bottom left tile, and Generation II by a collision id of its own. Ids are the game's own. Names
are as its screens spell them, except that maps, types, badges and each `key` have one English constant-style name in
every language.
"""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from pokemon.generation import Generation, generation_of, release_of
from pokemon.observation import Pocket as Pocket
from pokemon.observation import TimeOfDay as TimeOfDay
from pokemon.release import Release
from vision.observation import Direction

Square = tuple[int, int]  # x, y
ObjectKind = Literal["person", "trainer", "ball", "pokemon", "boulder", "snorlax", "thing", "rock", "fruit_tree"]
SwapKind = Literal["tree", "card_key", "boulder", "statue", "story", "whirlpool"]

OUTSIDE = 0xFF  # as a warp's map: whichever outdoor map the player last left


@dataclass(frozen=True)
class Ledge:
    """A one-way jump in `direction`, from `standing_tile` over `ledge_tile`."""

    direction: Direction
    standing_tile: int
    ledge_tile: int | None = None  # None for whatever stops a step


@dataclass(frozen=True)
class Tileset:
    """The blocks that a group of maps is built from, and what each tile does."""

    id: int
    name: str
    blocks: tuple[bytes, ...]  # 16 tile ids each, in reading order
    walkable: tuple[int, ...]  # this and what follows hold tile ids
    grass: int | None = None
    water: tuple[int, ...] = ()  # open water and shore: where one can Surf
    brinks: tuple[int, ...] = ()  # shore where they touch the water, and furniture elsewhere
    tree: int | None = None  # the tile that Cut removes
    counters: tuple[int, ...] = ()  # one can talk across these
    doors: tuple[int, ...] = ()  # arriving on one, the player steps down by himself
    warp_tiles: tuple[int, ...] = ()  # a warp on one of these, or on a door, fires when stepped on
    pads: tuple[int, ...] = ()
    holes: tuple[int, ...] = ()
    ledges: tuple[Ledge, ...] = ()
    land_pairs: tuple[tuple[int, int], ...] = ()  # no step between the two, either way
    water_pairs: tuple[tuple[int, int], ...] = ()  # the same, while surfing
    stairs: int | None = None  # no boulder can be pushed onto it
    animated: tuple[int, ...] = ()  # their picture changes: water, flowers, spinner arrows
    outdoors: bool = False  # what `OUTSIDE` returns to
    bicycle: bool = False
    # Four for each block. Where given, all the ids above but `blocks` and `animated` are these, and not tile ids.
    collisions: tuple[bytes, ...] = ()
    edges: tuple[tuple[int, Direction], ...] = ()  # a tile, and its side that cannot be crossed either way
    ice: int | None = None  # the player slides on until something stops them
    waterfall: int | None = None


@dataclass(frozen=True)
class Connection:
    """A link from one edge of an outdoor map to the map beside it."""

    direction: Direction
    map_id: int
    offset: int  # squares along the shared edge from this map's origin to the other's


@dataclass(frozen=True)
class Warp:
    """A door, stairway or other square that leads to another map."""

    x: int
    y: int
    to_map: int  # or OUTSIDE
    to_warp: int  # index into that map's warps
    push: tuple[Direction, ...] = ()  # on a mat, walking this way fires it; unused where the tile itself does


@dataclass(frozen=True)
class MapObject:
    """A person or thing on a map, at its starting square. Many are absent at some point of the story."""

    x: int
    y: int
    sprite: int
    kind: ObjectKind = "person"
    wanders: bool = False
    facing: Direction | None = None  # None if it looks about
    toggled: bool = False  # the story shows or hides it
    hidden: bool = False  # at the start of a new game
    item: int | None = None
    flag: int | None = None  # the game's event flag that hides it while set
    times: tuple[TimeOfDay, ...] = ()  # if it is there only for part of the day
    sight: int = 0  # how many squares ahead a trainer sees, where the ROM tells
    weekdays: tuple[str, ...] = ()  # if it is there only on some days
    fruit: int | None = None  # the item that a tree bears
    wide: bool = False  # it also fills the squares to its right and below


@dataclass(frozen=True)
class Swap:
    """A map block that the game replaces during play, such as a tree that is cut or a door that opens."""

    block_x: int
    block_y: int
    closed: int  # block ids; the map's own is one of the two
    open: int
    kind: SwapKind
    switch: Square | None = None  # kind boulder: where one must be pushed
    open_when_pressed: bool = False  # kind statue: all of them share one state


@dataclass(frozen=True)
class Slide:
    """A square that carries the player somewhere else when stepped on: a spinner, hole, current or cut scene."""

    x: int
    y: int
    kind: Literal["spinner", "hole", "current", "scene"]
    to_map: int
    to_x: int
    to_y: int
    boulder: Square | None = None  # where one pushed down this hole appears
    dam: tuple[tuple[int, int, int], ...] = ()  # map, x and y of the boulders that together stop this current
    from_above: bool = False  # it acts only on a player who falls in from the floor above
    fits: Square | None = None  # if only one boulder falls down this hole, and for good: where that one starts


@dataclass(frozen=True)
class Checkpoint:
    """Squares where a guard turns the player back for lack of a badge, an item or a favour.

    If none of those is named, the player is always turned back.
    """

    squares: tuple[Square, ...]
    badges: tuple[str, ...] = ()
    item: str | None = None  # its English name
    favour: str | None = None  # something done once, which no menu shows
    heading: Direction | None = None  # if only those who walk this way are stopped


@dataclass(frozen=True)
class Floor:
    """An entry of a lift's menu. One with no label is a place that a room shared by many buildings leads back to."""

    label: str
    to_map: int
    to_warp: int


@dataclass(frozen=True)
class GameMap:
    """One map: its blocks, exits, people and obstacles."""

    id: int
    name: str  # VIRIDIAN_FOREST
    tileset: int
    width: int  # in squares, twice the blocks
    height: int
    blocks: bytes  # block ids in reading order
    border: int  # the block drawn beyond the edges
    connections: tuple[Connection, ...] = ()
    warps: tuple[Warp, ...] = ()
    signs: tuple[Square, ...] = ()
    objects: tuple[MapObject, ...] = ()
    swaps: tuple[Swap, ...] = ()
    slides: tuple[Slide, ...] = ()
    checkpoints: tuple[Checkpoint, ...] = ()
    statues: tuple[Square, ...] = ()  # switches, pressed from below
    floors: tuple[Floor, ...] = ()  # in a lift, whose first sign is the panel
    nurse: Square | None = None
    dark: bool = False
    slope: bool = False  # the bicycle rolls down when no button is held
    environment: str | None = None  # town, route, indoor, cave, gate or dungeon, where it does not go by the tileset
    hidden_items: tuple[tuple[int, int, int], ...] = ()  # x, y and the item's id
    triggers: tuple[Square, ...] = ()  # where a step starts a scene at some point of the story
    region: str | None = None  # where there are several: Fly stays within one

    @property
    def is_shared(self) -> bool:
        """Whether it is a room of many buildings, which leads back to the one that it was entered from."""
        return bool(self.floors) and not self.panel

    @property
    def panel(self) -> Square | None:
        """The square at which a lift's floor is chosen."""
        return self.signs[0] if self.floors and self.floors[0].label else None


@dataclass(frozen=True)
class Species:
    """A kind of Pokémon: its types, base stats, moves and evolutions."""

    id: int  # the internal index, which RAM holds
    dex: int
    name: str
    types: tuple[str, ...]  # one or two
    hp: int
    attack: int
    defense: int
    speed: int
    special: int  # Special Attack, where there are two
    catch_rate: int
    start_moves: tuple[int, ...] = ()
    learnset: tuple[tuple[int, int], ...] = ()  # level, move id
    machine_moves: tuple[int, ...] = ()  # those a TM or HM can teach it
    evolves_to: tuple[int, ...] = ()
    key: str = ""  # the English name, in every language; older packs have none
    special_defense: int | None = None
    trainer_moves: tuple[tuple[int, tuple[int, ...]], ...] = ()  # by level: move ids that trainers have taught theirs


@dataclass(frozen=True)
class MoveFacts:
    """A move's fixed properties."""

    id: int
    name: str
    type: str
    power: int
    accuracy: int  # out of 255
    pp: int
    effect: int  # the game's own number
    key: str = ""  # the English name, in every language
    effect_chance: int = 0  # out of 255, where it is not part of the effect


@dataclass(frozen=True)
class ItemFacts:
    """An item's fixed properties."""

    id: int
    name: str
    price: int = 0
    key_item: bool = False  # shows no count, and cannot be tossed or sold
    teaches: int | None = None  # a TM's or HM's move
    key: str = ""  # the English name, in every language
    pocket: Pocket | None = None  # where the bag has several
    held_effect: tuple[int, int] | None = None  # the game's own number, and its parameter


@dataclass(frozen=True)
class Matchup:
    """An entry of the type chart: how much damage one type does to another."""

    attacker: str
    defender: str
    tenths: int  # the damage multiplier in tenths: 0, 5 or 20


@dataclass(frozen=True)
class Encounter:
    """A wild Pokémon that can be met on a map, and how often."""

    where: Literal["land", "water", "old_rod", "good_rod", "super_rod"]
    species: int
    level: int
    share: int  # out of 256, of those met there in that way
    time: TimeOfDay | None = None  # if it is met only then


@dataclass(frozen=True)
class GameFacts:
    """All the fixed facts of one game, as its pack stores them."""

    game: str  # the release's name, such as red or blue-de
    language: str  # its code
    maps: dict[int, GameMap]
    tilesets: dict[int, Tileset]
    species: dict[int, Species] = field(default_factory=dict)
    moves: dict[int, MoveFacts] = field(default_factory=dict)
    items: dict[int, ItemFacts] = field(default_factory=dict)
    types: dict[int, str] = field(default_factory=dict)  # NORMAL, FIGHTING...
    type_labels: dict[str, str] = field(default_factory=dict)  # how the screen spells each
    type_chart: tuple[Matchup, ...] = ()  # in the order the game applies them, which decides the rounding
    badges: tuple[str, ...] = ()  # by bit: BOULDER, CASCADE...
    field_badges: dict[str, str] = field(default_factory=dict)  # the badge each field move needs: CUT -> CASCADE
    wild: dict[int, tuple[Encounter, ...]] = field(default_factory=dict)  # by map; older packs have none

    def __hash__(self) -> int:
        """Hash by identity, so that what is derived from the facts can be cached cheaply."""
        return id(self)

    @cached_property
    def generation(self) -> Generation:
        return generation_of(self.game)

    @property
    def release(self) -> Release:
        return release_of(self.game)

    @cached_property
    def species_named(self) -> dict[str, Species]:
        return {species.name: species for species in self.species.values()}

    @cached_property
    def move_named(self) -> dict[str, MoveFacts]:
        """Return the moves by name, both as on screen and in English."""
        return {name: move for move in self.moves.values() for name in (move.key, move.name) if name}

    @cached_property
    def item_named(self) -> dict[str, ItemFacts]:
        """Return the items by name, both as on screen and in English."""
        return {name: item for item in reversed(self.items.values()) for name in (item.key, item.name) if name}

    @cached_property
    def map_named(self) -> dict[str, GameMap]:
        return {game_map.name: game_map for game_map in self.maps.values()}
