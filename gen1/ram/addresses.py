"""Where each release keeps things, as offsets into work RAM. The names follow pret's disassemblies."""

from dataclasses import dataclass

from gen1.symbols import Language

WORK_RAM_START, WORK_RAM_BYTES = 0xC000, 0x2000

# The same in every release.
SPRITES, SPRITE_BYTES, SPRITE_SLOTS = 0x100, 16, 16
TILE_MAP = 0x3A0
PLAYER_MON_NUMBER = 0xC2F


@dataclass(frozen=True)
class Addresses:
    joy_ignore: int
    font_loaded: int
    walk_counter: int
    enemy_mon: int
    battle_mon: int
    is_in_battle: int
    cur_opponent: int
    battle_type: int
    player_disabled_move: int
    player_name: int
    party_count: int
    party_mons: int
    party_mon_nicks: int
    num_bag_items: int
    player_money: int
    obtained_badges: int
    map_pal_offset: int
    cur_map: int
    y_coord: int
    x_coord: int
    cur_map_tileset: int  # then the height and width in blocks
    number_of_warps: int  # then four bytes for each
    walk_bike_surf_state: int
    status_flags_5: int
    name_bytes: int


_ENGLISH_AND_JAPANESE = {
    "joy_ignore": (0xCD6B, 0xCD66),
    "font_loaded": (0xCFC4, 0xCFAB),
    "walk_counter": (0xCFC5, 0xCFAC),
    "enemy_mon": (0xCFE5, 0xCFCC),
    "battle_mon": (0xD014, 0xCFFB),
    "is_in_battle": (0xD057, 0xD034),
    "cur_opponent": (0xD059, 0xD036),
    "battle_type": (0xD05A, 0xD037),
    "player_disabled_move": (0xD06D, 0xD04A),
    "player_name": (0xD158, 0xD11D),
    "party_count": (0xD163, 0xD123),
    "party_mons": (0xD16B, 0xD12B),
    "party_mon_nicks": (0xD2B5, 0xD257),
    "num_bag_items": (0xD31D, 0xD2A1),
    "player_money": (0xD347, 0xD2CB),
    "obtained_badges": (0xD356, 0xD2D5),
    "map_pal_offset": (0xD35D, 0xD2DC),
    "cur_map": (0xD35E, 0xD2DD),
    "y_coord": (0xD361, 0xD2E0),
    "x_coord": (0xD362, 0xD2E1),
    "cur_map_tileset": (0xD367, 0xD2E6),
    "number_of_warps": (0xD3AE, 0xD32D),
    "walk_bike_surf_state": (0xD700, 0xD67F),
    "status_flags_5": (0xD730, 0xD6AF),
}


def _addresses(release: int, name_bytes: int) -> Addresses:
    offsets = {name: pair[release] - WORK_RAM_START for name, pair in _ENGLISH_AND_JAPANESE.items()}
    return Addresses(**offsets, name_bytes=name_bytes)


ADDRESSES: dict[Language, Addresses] = {"en": _addresses(0, name_bytes=11), "ja": _addresses(1, name_bytes=6)}
