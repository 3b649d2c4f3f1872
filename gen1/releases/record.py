"""The record of a Generation I release: its header, and its ROM, RAM and save layouts, named as in pret/pokered."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import NamedTuple, Self

from gen1.languages.model import Gen1Language
from pokemon.release import WORK_RAM_START, Release

SPRITE_SCRATCH = range(0x498)  # the games unpack pictures into the start of their battery RAM


class Header(NamedTuple):
    """The fields of a cartridge's header by which its release is recognised."""

    title: str
    japanese: bool = False
    revision: int = 0


@dataclass(frozen=True)
class Addresses:
    """Where a release keeps each variable, as an offset into work RAM."""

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
    num_hall_of_fame_teams: int
    name_bytes: int  # not an offset: the length of a stored name

    @classmethod
    def from_bus(cls, *, name_bytes: int, **addresses: int) -> Self:
        """Build the offsets from CPU addresses, which is how the disassemblies give them."""
        return cls(**{name: address - WORK_RAM_START for name, address in addresses.items()}, name_bytes=name_bytes)

    def shifted(self, by: int) -> Self:
        """Return the layout of a release that has `by` more bytes between `joy_ignore` and all the other variables."""
        moved = {name: offset + by for name, offset in asdict(self).items()}
        return replace(self, **moved | {"joy_ignore": self.joy_ignore, "name_bytes": self.name_bytes})


class SaveFormat(NamedTuple):
    """Where a release's battery file keeps each part of a save, as offsets into the file."""

    title: str
    language: str
    data: slice  # what the checksum covers, from the player's name on
    checksum: int
    name_bytes: int
    trainer_id: int
    party: int
    play_time: int  # hours, a flag, minutes, seconds and frames
    has_rom_pointers: bool = True  # to the map and the tileset that the player is on


@dataclass(frozen=True)
class TitleTiles:
    """A sheet of graphics that only the title screen and the opening show."""

    count: int
    bits_per_pixel: int = 2
    unused: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False, kw_only=True)
class Gen1Release(Release):
    """One Generation I cartridge: how its ROM is recognised, and where its ROM, RAM and save keep things."""

    language: Gen1Language
    header: Header
    banks: int
    item_names_crc: int  # CRC-32 of the first 64 bytes at ItemNames: the translations share one header
    rom: Mapping[str, int]  # file offsets of its tables and graphics
    ram: Addresses
    save: SaveFormat
    maps: Mapping[int, str]  # names by id
    tilesets: tuple[str, ...]
    title_tiles: Mapping[str, TitleTiles]  # by their label in `rom`
    dex_action_rows: range = range(10, 18, 2)
