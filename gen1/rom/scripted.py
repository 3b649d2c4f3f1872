"""Lists the doors, holes, currents and guards that the maps' scripts control.

The game has these as code and not as tables. They are the same in every release.
"""

from gen1.releases.names import BADGES, MAP_IDS
from pokemon.facts import Checkpoint, Slide, Square, Swap, SwapKind

_FLOOR = 0x0E  # in the tileset of Silph, the Mansion and the Hideout
_ACROSS, _UPRIGHT, _GATE = 0x54, 0x5F, 0x2D


def _doors(kind: SwapKind, *doors: tuple[int, int, int]) -> tuple[Swap, ...]:
    """Return doors of one kind, each given as its block's x, y and closed block id."""
    return tuple(Swap(x, y, closed, _FLOOR, kind) for x, y, closed in doors)


def _shutters(*doors: tuple[int, int, int, bool]) -> tuple[Swap, ...]:
    """Return the Mansion's doors, each given as x, y, closed block id, and whether a pressed statue opens it."""
    return tuple(Swap(x, y, closed, _FLOOR, "statue", open_when_pressed=pressed) for x, y, closed, pressed in doors)


def _hole(square: Square, to_map: str, landing: Square, boulder: Square | None = None) -> Slide:
    """Return a hole that drops the player on `landing`. `boulder` is where a boulder pushed into it lands."""
    return Slide(*square, "hole", MAP_IDS[to_map], *landing, boulder)


def _currents(
    dam: tuple[tuple[int, int, int], ...], end: Square, *squares: Square, from_above: bool = False
) -> tuple[Slide, ...]:
    """Return currents that carry the player from `squares` to `end`, until boulders lie on all the squares of `dam`."""
    return tuple(Slide(*at, "current", _SEAFOAM_BOTTOM, *end, dam=dam, from_above=from_above) for at in squares)


def _line(columns: range, rows: range) -> tuple[Square, ...]:
    """Return every square in these columns and rows."""
    return tuple((x, y) for y in rows for x in columns)


SWAPS: dict[str, tuple[Swap, ...]] = {
    "GAME_CORNER": (Swap(8, 2, 0x2A, 0x43, "story"),),
    "VERMILION_GYM": (Swap(2, 2, 0x24, 0x05, "story"),),
    "LORELEIS_ROOM": (Swap(2, 0, 0x24, 0x05, "story"),),
    "BRUNOS_ROOM": (Swap(2, 0, 0x24, 0x05, "story"),),
    "AGATHAS_ROOM": (Swap(2, 0, 0x3B, 0x0E, "story"),),
    "LANCES_ROOM": (Swap(2, 6, 0x72, 0x31, "story"), Swap(3, 6, 0x73, 0x32, "story")),
    "ROCKET_HIDEOUT_B1F": _doors("story", (12, 8, _ACROSS)),
    "ROCKET_HIDEOUT_B4F": _doors("story", (12, 5, _GATE)),
    "CINNABAR_GYM": _doors(
        "story", (9, 3, _ACROSS), (6, 3, _ACROSS), (6, 6, _ACROSS), (3, 8, _UPRIGHT), (2, 6, _ACROSS), (2, 3, _ACROSS)
    ),
    "SILPH_CO_2F": _doors("card_key", (2, 2, _ACROSS), (2, 5, _ACROSS)),
    "SILPH_CO_3F": _doors("card_key", (4, 4, _UPRIGHT), (8, 4, _UPRIGHT)),
    "SILPH_CO_4F": _doors("card_key", (2, 6, _ACROSS), (6, 4, _ACROSS)),
    "SILPH_CO_5F": _doors("card_key", (3, 2, _UPRIGHT), (3, 6, _UPRIGHT), (7, 5, _UPRIGHT)),
    "SILPH_CO_6F": _doors("card_key", (2, 6, _UPRIGHT)),
    "SILPH_CO_7F": _doors("card_key", (5, 3, _ACROSS), (10, 2, _ACROSS), (10, 6, _ACROSS)),
    "SILPH_CO_8F": _doors("card_key", (3, 4, _UPRIGHT)),
    "SILPH_CO_9F": _doors("card_key", (1, 4, _UPRIGHT), (9, 2, _ACROSS), (9, 5, _ACROSS), (5, 6, _UPRIGHT)),
    "SILPH_CO_10F": _doors("card_key", (5, 4, _ACROSS)),
    "SILPH_CO_11F": (Swap(3, 6, 0x20, 0x03, "card_key"),),
    "POKEMON_MANSION_1F": _shutters(
        (12, 6, _GATE, False), (8, 3, _GATE, True), (10, 8, _GATE, True), (13, 13, _GATE, True)
    ),
    "POKEMON_MANSION_2F": _shutters((4, 2, _UPRIGHT, False), (9, 4, _ACROSS, True), (3, 11, _UPRIGHT, True)),
    "POKEMON_MANSION_3F": _shutters((7, 2, _UPRIGHT, False), (7, 5, _UPRIGHT, True)),
    "POKEMON_MANSION_B1F": _shutters(
        (13, 8, _GATE, False), (6, 11, _UPRIGHT, False), (4, 3, _UPRIGHT, True), (8, 8, _ACROSS, True)
    ),
}

# The block that a boulder on a switch opens, what it becomes, and the switch. The map itself holds the closed block.
BARRIERS: dict[str, tuple[tuple[int, int, int, Square], ...]] = {
    "VICTORY_ROAD_1F": ((4, 6, 0x1D, (17, 13)),),
    "VICTORY_ROAD_2F": ((3, 4, 0x15, (1, 16)), (11, 7, 0x1D, (9, 16))),
    "VICTORY_ROAD_3F": ((3, 5, 0x1D, (3, 5)),),
}

STATUES: dict[str, tuple[Square, ...]] = {
    "POKEMON_MANSION_1F": ((2, 5),),
    "POKEMON_MANSION_2F": ((2, 11),),
    "POKEMON_MANSION_3F": ((10, 5),),
    "POKEMON_MANSION_B1F": ((20, 3), (18, 25)),
}

_ELITE_ROOMS = ("LORELEIS_ROOM", "BRUNOS_ROOM", "AGATHAS_ROOM")
_SEAFOAM_BOTTOM = MAP_IDS["SEAFOAM_ISLANDS_B4F"]
_UPPER_DAM = tuple((MAP_IDS["SEAFOAM_ISLANDS_B3F"], x, 6) for x in (18, 19))
_LOWER_DAM = tuple((_SEAFOAM_BOTTOM, x, 15) for x in (4, 5))
SLIDES: dict[str, tuple[Slide, ...]] = {
    "SEAFOAM_ISLANDS_1F": (
        _hole((17, 6), "SEAFOAM_ISLANDS_B1F", (18, 7), (17, 6)),
        _hole((24, 6), "SEAFOAM_ISLANDS_B1F", (23, 7), (22, 6)),
    ),
    "SEAFOAM_ISLANDS_B1F": (
        _hole((18, 6), "SEAFOAM_ISLANDS_B2F", (19, 7), (18, 6)),
        _hole((23, 6), "SEAFOAM_ISLANDS_B2F", (22, 7), (23, 6)),
    ),
    "SEAFOAM_ISLANDS_B2F": (
        _hole((19, 6), "SEAFOAM_ISLANDS_B3F", (18, 7), (18, 6)),
        _hole((22, 6), "SEAFOAM_ISLANDS_B3F", (19, 7), (19, 6)),
    ),
    "SEAFOAM_ISLANDS_B3F": (
        _hole((3, 16), "SEAFOAM_ISLANDS_B4F", (4, 14), (4, 15)),
        _hole((6, 16), "SEAFOAM_ISLANDS_B4F", (5, 14), (5, 15)),
        *_currents(_UPPER_DAM, (20, 15), (15, 8)),
        *_currents(_UPPER_DAM, (20, 15), (18, 7), (19, 7), from_above=True),
    ),
    "SEAFOAM_ISLANDS_B4F": (
        *_currents(_UPPER_DAM, (20, 15), (20, 16), (20, 17)),
        *_currents(_UPPER_DAM, (21, 15), (21, 16), (21, 17)),
        *_currents(_LOWER_DAM, (7, 10), (4, 14), (5, 14), from_above=True),
        *_currents(_LOWER_DAM, (7, 11), (7, 12)),  # the game refuses to Surf from the steps above
    ),
    "VICTORY_ROAD_3F": (_hole((23, 15), "VICTORY_ROAD_2F", (22, 16), (23, 16)),),
    "POKEMON_MANSION_3F": (
        _hole((16, 14), "POKEMON_MANSION_1F", (16, 14)),
        _hole((17, 14), "POKEMON_MANSION_1F", (16, 14)),
        _hole((19, 14), "POKEMON_MANSION_2F", (18, 14)),
    ),
    **{room: tuple(Slide(x, 11, "scene", MAP_IDS[room], x, 5) for x in (4, 5)) for room in _ELITE_ROOMS},
    "LANCES_ROOM": (Slide(24, 16, "scene", MAP_IDS["LANCES_ROOM"], 6, 11),),
}

_DRINK = "a drink from the roof of CELADON_MART"
_BADGE_ROWS = (136, 119, 105, 96, 85, 56)  # the last guard's row is open east of Victory Road
CHECKPOINTS: dict[str, tuple[Checkpoint, ...]] = {
    "VIRIDIAN_CITY": (Checkpoint(((19, 9),), favour="the POKéDEX"), Checkpoint(((32, 8),), badges=BADGES[:7])),
    "PEWTER_CITY": (Checkpoint(((35, 16), (35, 17), (36, 17), (37, 18), (37, 19)), badges=BADGES[:1]),),
    "VERMILION_CITY": (Checkpoint(((18, 30),), item="S.S.TICKET", heading="down"),),
    "CINNABAR_ISLAND": (Checkpoint(((18, 4),), item="SECRET KEY"),),
    "ROUTE_5_GATE": (Checkpoint(((3, 3), (4, 3)), favour=_DRINK),),
    "ROUTE_6_GATE": (Checkpoint(((3, 2), (4, 2)), favour=_DRINK),),
    "ROUTE_7_GATE": (Checkpoint(((3, 3), (3, 4)), favour=_DRINK),),
    "ROUTE_8_GATE": (Checkpoint(((2, 3), (2, 4)), favour=_DRINK),),
    "ROUTE_16_GATE_1F": (Checkpoint(_line(range(4, 5), range(7, 11)), item="BICYCLE"),),
    "ROUTE_18_GATE_1F": (Checkpoint(_line(range(4, 5), range(3, 7)), item="BICYCLE"),),
    "ROUTE_22_GATE": (Checkpoint(((4, 2), (5, 2)), badges=BADGES[:1]),),
    "ROUTE_23": (
        *(
            Checkpoint(_line(range(20), range(y, y + 1)), badges=(badge,))
            for y, badge in zip(_BADGE_ROWS, BADGES[1:7], strict=True)
        ),
        Checkpoint(_line(range(14), range(35, 36)), badges=BADGES[7:]),
    ),
    **dict.fromkeys(_ELITE_ROOMS, (Checkpoint(((4, 10), (5, 10))),)),
}

SPINNER_TABLES = {
    "ROCKET_HIDEOUT_B2F": "RocketHideout2ArrowTilePlayerMovement",
    "ROCKET_HIDEOUT_B3F": "RocketHideout3ArrowTilePlayerMovement",
    "VIRIDIAN_GYM": "ViridianGymArrowTilePlayerMovement",
}
LIFT_TABLES = {
    "ROCKET_HIDEOUT_ELEVATOR": "RocketHideoutElevatorFloors",
    "CELADON_MART_ELEVATOR": "CeladonMartElevatorFloors",
    "SILPH_CO_ELEVATOR": "SilphCoElevatorFloors",
}
DARK = ("ROCK_TUNNEL_1F", "ROCK_TUNNEL_B1F")
SLOPES = ("ROUTE_17",)

# An exit mat warps when the player faces the map's edge or, in these places, one of a few tiles.
CARPET_TILESETS = ("OVERWORLD", "SHIP", "SHIP_PORT", "PLATEAU")
CARPET_MAPS = ("ROCKET_HIDEOUT_B1F", "ROCKET_HIDEOUT_B2F", "ROCKET_HIDEOUT_B4F", "ROCK_TUNNEL_1F")
MAPS_WITHOUT_CARPETS = ("SS_ANNE_3F",)  # despite their tileset
OWN_CARPETS = {"SS_ANNE_BOW": 0x15}
