"""One record for each cartridge: how its ROM is known, and its tables, sprites and scripted events."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from gen2 import menus, names
from gen2.language import ENGLISH
from gen2.rom import labels
from pokemon.release import Release, Sprites, Story, Travel

# Between saves the battery RAM holds unpacked pictures, mail, the clock's flags and the open box. Gold and Silver keep
# what lies under their menus there too.
_LOOSE_DATA, _UNDER_MENUS = range(0xC6B), range(0x1800, 0x2000)

_OTHER_PCS = {
    "INDIGO_PLATEAU_POKECENTER_1F": (7, 7), "PLAYERS_HOUSE_2F": (2, 1), "DAY_CARE": (7, 1), "POKECENTER_2F": (2, 2),
    "ROUTE_35_NATIONAL_PARK_GATE": (7, 1), "ROUTE_36_NATIONAL_PARK_GATE": (9, 1), "RADIO_TOWER_1F": (0, 1),
    "FAST_SHIP_CABINS_SW_SSW_NW": (0, 1),
}  # fmt: skip


@dataclass(frozen=True, eq=False, kw_only=True)
class Gen2Release(Release):
    """One Generation II cartridge."""

    title: bytes  # the header's title and product code, whose last letter is the language
    checksums: tuple[int, ...]  # the header's global checksum in each revision, which a hack changes
    rom: Mapping[str, int]  # file offsets of its tables and graphics
    maps: Mapping[int, str]  # names by id
    tilesets: Mapping[int, str]


GOLD = Gen2Release(
    game="gold",
    title=b"POKEMON_GLDAAUE",
    checksums=(0x682D,),
    rom=labels.GOLD,
    maps=names.GOLD_MAPS,
    tilesets=names.GOLD_TILESETS,
    language=ENGLISH,
    sprites=Sprites(
        count=0x5F, first_still=0x54, ball=0x54, boulder=0x5A, snorlax=0x33, nurse=0x37, clerk=0x39, player=1,
        surfing=0x53,
    ),
    story=Story(start_money=3000, saves_itself=("LANCES_ROOM", "HALL_OF_FAME"), takes_items=menus.TAKES_ITEMS,
                other_pcs=_OTHER_PCS),
    menus=menus.RULES,
    travel=Travel(
        step_frames=16, jump_frames=16, turn_frames=8, fall_frames=108, offers_field_moves=True,
        escapes_to_entrance=True, needs_light=True, fly_hub="ROUTE_23",
        town_labels={"ROUTE_23": "INDIGO PLATEAU", "SILVER_CAVE_OUTSIDE": "SILVER CAVE"},
    ),
    boxes=14,
    id_on_card=True,
    has_shinies=True,
    credits_notice_rows=(6, 8, 10),
    summary_picture_column=0,
    saving_pc_rows=(2, 3),  # CHANGE BOX, and moving without mail
    start_confirms_name=False,
    scratch=(_LOOSE_DATA, _UNDER_MENUS, range(0x2D6C, 0x31BA)),
)  # fmt: skip
SILVER = replace(GOLD, game="silver", title=b"POKEMON_SLVAAXE", checksums=(0x0DAE,), rom=labels.SILVER)
CRYSTAL = replace(
    GOLD,
    game="crystal",
    title=b"PM_CRYSTAL\0BYTE",
    checksums=(0x129F, 0x18D2),
    rom=labels.CRYSTAL,
    scratch=(_LOOSE_DATA, range(0x2D10, 0x315E)),
    maps=names.CRYSTAL_MAPS,
    pictures_move=True,
    cancels_dma=True,
    tilesets=names.CRYSTAL_TILESETS,
    sprites=replace(GOLD.sprites, count=0x66),
)
GAMES = {release.game: release for release in (GOLD, SILVER, CRYSTAL)}
