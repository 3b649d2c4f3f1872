"""What the maps' scripts do to the ground. The game has it as code, the same in every release, so it is listed here."""

from gen1.facts import Slide, Square, Swap, SwapKind
from gen1.rom.names import MAP_IDS

_FLOOR = 0x0E  # in the tileset of Silph, the Mansion and the Hideout
_ACROSS, _UPRIGHT, _GATE = 0x54, 0x5F, 0x2D


def _doors(kind: SwapKind, *doors: tuple[int, int, int]) -> tuple[Swap, ...]:
    return tuple(Swap(x, y, closed, _FLOOR, kind) for x, y, closed in doors)


def _shutters(*doors: tuple[int, int, int, bool]) -> tuple[Swap, ...]:
    return tuple(Swap(x, y, closed, _FLOOR, "statue", open_when_pressed=pressed) for x, y, closed, pressed in doors)


def _holes(to_map: str, *holes: tuple[int, int, int, int]) -> tuple[Slide, ...]:
    return tuple(Slide(x, y, "hole", MAP_IDS[to_map], to_x, to_y) for x, y, to_x, to_y in holes)


def _currents(*currents: tuple[int, int, int, int]) -> tuple[Slide, ...]:
    return tuple(Slide(x, y, "current", MAP_IDS["SEAFOAM_ISLANDS_B4F"], to_x, to_y) for x, y, to_x, to_y in currents)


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

SLIDES: dict[str, tuple[Slide, ...]] = {
    "SEAFOAM_ISLANDS_1F": _holes("SEAFOAM_ISLANDS_B1F", (17, 6, 18, 7), (24, 6, 23, 7)),
    "SEAFOAM_ISLANDS_B1F": _holes("SEAFOAM_ISLANDS_B2F", (18, 6, 19, 7), (23, 6, 22, 7)),
    "SEAFOAM_ISLANDS_B2F": _holes("SEAFOAM_ISLANDS_B3F", (19, 6, 18, 7), (22, 6, 19, 7)),
    "SEAFOAM_ISLANDS_B3F": _holes("SEAFOAM_ISLANDS_B4F", (3, 16, 4, 14), (6, 16, 5, 14))
    + _currents((15, 8, 20, 15), (18, 7, 20, 15), (19, 7, 20, 15)),
    "SEAFOAM_ISLANDS_B4F": _currents((4, 14, 7, 10), (5, 14, 7, 10), (20, 16, 20, 15), (21, 16, 21, 15)),
    "VICTORY_ROAD_3F": _holes("VICTORY_ROAD_2F", (23, 15, 22, 16)),
    "POKEMON_MANSION_3F": _holes("POKEMON_MANSION_1F", (16, 14, 16, 14), (17, 14, 16, 14))
    + _holes("POKEMON_MANSION_2F", (19, 14, 18, 14)),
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

# A mat fires when the player faces the map's edge or, in these places, one of a few tiles.
CARPET_TILESETS = ("OVERWORLD", "SHIP", "SHIP_PORT", "PLATEAU")
CARPET_MAPS = {
    "SS_ANNE_3F": False,
    "ROCKET_HIDEOUT_B1F": True,
    "ROCKET_HIDEOUT_B2F": True,
    "ROCKET_HIDEOUT_B4F": True,
    "ROCK_TUNNEL_1F": True,
}
OWN_CARPETS = {"SS_ANNE_BOW": 0x15}
