"""What a release's record holds. Labels and names follow pret's disassemblies."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from pokemon.language.model import Language

WORK_RAM_START, WORK_RAM_BYTES = 0xC000, 0x2000
SPRITE_SCRATCH_BYTES = 0x498  # the games unpack pictures into the start of their battery RAM


class Header(NamedTuple):
    """As the cartridge's own header has them."""

    title: str
    japanese: bool = False
    revision: int = 0


@dataclass(frozen=True)
class Addresses:
    """Offsets into work RAM."""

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
    num_hall_of_fame_teams: int | None = None  # optional, since this class was released without it

    @classmethod
    def from_bus(cls, *, name_bytes: int, **addresses: int) -> Self:
        """From addresses as the processor and the disassemblies have them."""
        return cls(**{name: address - WORK_RAM_START for name, address in addresses.items()}, name_bytes=name_bytes)


class SaveFormat(NamedTuple):
    """Offsets into a battery file."""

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
class Sprites:
    """The game's numbers for the sprites that are not plain people."""

    count: int
    first_still: int  # from here on they are things, with one picture each
    ball: int
    boulder: int
    snorlax: int
    nurse: int = 0x29
    player: int = 0x01
    surfing: int = 0x3C
    follower: int | None = None  # walks behind the player, and is never in the way


@dataclass(frozen=True)
class Story:
    """What the game's scripts do and no table of it says. Maps go by name."""

    heals_after_battle: str | None = None  # a map whose battle is followed by a cure, with no word of it
    guardian: tuple[str, int] | None = None  # by map and Pokédex number: a wild one that bars the way until beaten
    start_money: int | None = None
    takes_items: Mapping[str, tuple[str, ...]] = field(default_factory=dict)  # what people there may take from the bag
    scene_warps: Mapping[str, tuple[str, int, int]] = field(default_factory=dict)  # where a scene takes the player
    other_pcs: Mapping[str, tuple[int, int]] = field(default_factory=dict)  # those not in a Pokémon Center's corner
    duel_maps: tuple[str, ...] = ()  # where every battle is a trainer's, though no row of balls shows it
    saves_itself: tuple[str, ...] = ()  # maps on which winning leads to a save, with no question


@dataclass(frozen=True)
class TitleTiles:
    """A sheet of graphics that only the title screen and the opening show."""

    count: int
    bits_per_pixel: int = 2
    unused: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Release:
    game: str  # its pack's name, which revisions share
    header: Header
    banks: int
    item_names_crc: int  # CRC-32 of the first 64 bytes at ItemNames: the translations share one header
    language: Language
    rom: Mapping[str, int]  # file offsets of its tables and graphics
    ram: Addresses
    save: SaveFormat
    sprites: Sprites
    story: Story
    maps: Mapping[int, str]  # names by id
    tilesets: tuple[str, ...]
    title_tiles: Mapping[str, TitleTiles]  # by their label in `rom`
    boxes: int = 12  # in the PC
    shows_trainer_id: bool = True  # on the summary of each Pokémon that the player has caught or been given
    dex_action_rows: range = range(10, 18, 2)
    scratch_bytes: int = SPRITE_SCRATCH_BYTES
