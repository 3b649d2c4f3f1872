"""What the games' scripts do to maps, where no table in the ROM tells: blocks that change, boulders and weekdays.

Maps go by name, and positions are in squares.
"""

from pokemon.facts import Square

_Change = tuple[int, int, int | None, int | None]  # x, y, and the closed and the open block. None is the map's own

_CHAMBERS = [f"RUINS_OF_ALPH_{name}_CHAMBER" for name in ("AERODACTYL", "HO_OH", "KABUTO", "OMANYTE")]
_PUZZLE_HOLES: list[_Change] = [(2, 2, 0x01, 0x18), (4, 2, 0x02, 0x19)]
_SHUTTERS: list[_Change] = [(x, y, 0x3E, 0x2D) for x in (2, 10, 16) for y in (6, 10)]
_SIDE_SHUTTERS = ((6, 6), (12, 6), (6, 10), (12, 10), (18, 10))

CHANGED_BLOCKS: dict[str, list[_Change]] = {
    "PLAYERS_HOUSE_2F": [(0, 4, 0x1B, None), (6, 0, 0x1F, None)],  # the bed and the poster of a new game
    "MAHOGANY_MART_1F": [(6, 2, None, 0x1E)],
    "TEAM_ROCKET_BASE_B2F": [(14, 12, None, 0x07)],
    "TEAM_ROCKET_BASE_B3F": [(10, 8, None, 0x07)],
    "RADIO_TOWER_3F": [(14, 2, None, 0x2A), (14, 4, None, 0x01)],
    "GOLDENROD_UNDERGROUND": [(18, 6, 0x3D, 0x2E)],
    "GOLDENROD_UNDERGROUND_SWITCH_ROOM_ENTRANCES": [
        *_SHUTTERS,
        *((x, y, 0x3F, 0x2A) for x, y in _SIDE_SHUTTERS),
        *((x, y + 2, 0x3D, 0x2D) for x, y in _SIDE_SHUTTERS),
    ],
    "GOLDENROD_DEPT_STORE_B1F": [(x, y, None, 0x0D) for x, y in ((16, 4), (10, 8), (4, 10), (10, 12))],
    "BLACKTHORN_GYM_1F": [(8, 2, None, 0x3B), (2, 4, None, 0x3A), (8, 6, None, 0x3B)],
    **{f"{name}_ROOM": [(4, 14, 0x2A, None), (4, 2, None, 0x16)] for name in ("WILLS", "KOGAS", "BRUNOS", "KARENS")},
    "LANCES_ROOM": [(4, 22, 0x34, None), (4, 0, None, 0x0B)],
    "ROUTE_19": [(x, y, 0x7A, None) for x, y in ((6, 6), (8, 6), (10, 6), (12, 8), (4, 8), (10, 10))],
    **dict.fromkeys(_CHAMBERS, _PUZZLE_HOLES),
}
CRYSTAL_CHANGED_BLOCKS: dict[str, list[_Change]] = CHANGED_BLOCKS | {
    "BURNED_TOWER_1F": [(10, 8, 0x32, 0x25), (6, 14, 0x09, None)],
    "BURNED_TOWER_B1F": [(6, 14, 0x02, 0x1B)],
    "TIN_TOWER_1F": [(10, 2, 0x09, 0x20)],
    "CELADON_DEPT_STORE_6F": [(12, 0, 0x03, None)],
    "GOLDENROD_DEPT_STORE_ROOF": [(0, 2, 0x3F, None), (0, 4, 0x0F, None)],
    **{name: [*_PUZZLE_HOLES, (4, 0, 0x2E, 0x30)] for name in _CHAMBERS},
}

# Each hole, where the one boulder that fits it starts, and where that comes to lie on the floor below.
BOULDER_HOLES: dict[str, tuple[tuple[Square, Square, Square], ...]] = {
    "ICE_PATH_B1F": (
        ((11, 2), (11, 7), (11, 3)), ((4, 7), (7, 8), (4, 7)), ((5, 12), (8, 9), (3, 12)),
        ((12, 13), (17, 7), (12, 13)),
    ),
    "BLACKTHORN_GYM_2F": (((8, 3), (8, 2), (8, 3)), ((2, 5), (2, 3), (2, 5)), ((8, 7), (6, 16), (8, 7))),
}  # fmt: skip
BRIDGED_MAP = "BLACKTHORN_GYM_1F"  # where a fallen boulder becomes part of the floor

LIFTS = {
    "GOLDENROD_DEPT_STORE_ELEVATOR": "GoldenrodDeptStoreElevatorData",
    "CELADON_DEPT_STORE_ELEVATOR": "CeladonDeptStoreElevatorData",
}
SHARED_FLOOR = "POKECENTER_2F"  # one map above all the Pokémon Centers
SLOPE = "ROUTE_17"
CYCLISTS_ONLY = ("ROUTE_16_GATE", "ROUTE_17_ROUTE_18_GATE")  # their guards stop anybody else at each trigger

# Who comes only on some days, by map and square. Gold and Crystal differ on Route 40.
WEEKDAYS: dict[tuple[str, int, int], tuple[str, ...]] = {
    ("ROUTE_40", 8, 10): ("Monday",),
    ("ROUTE_40", 10, 6): ("Monday",),
    ("ROUTE_29", 29, 12): ("Tuesday",),
    ("LAKE_OF_RAGE", 4, 4): ("Wednesday",),
    ("ROUTE_36", 46, 6): ("Thursday",),
    ("ROUTE_32", 12, 67): ("Friday",),
    ("BLACKTHORN_CITY", 22, 20): ("Saturday",),
    ("ROUTE_37", 16, 8): ("Sunday",),
    ("UNION_CAVE_B2F", 11, 31): ("Friday",),
    ("GOLDENROD_DEPT_STORE_5F", 7, 5): ("Sunday",),
    ("GOLDENROD_UNDERGROUND", 7, 11): ("Monday",),
    ("GOLDENROD_UNDERGROUND", 7, 14): ("Tuesday", "Thursday", "Saturday"),
    ("GOLDENROD_UNDERGROUND", 7, 15): ("Sunday", "Wednesday", "Friday"),
    ("GOLDENROD_UNDERGROUND", 7, 21): ("Sunday", "Saturday"),
}
