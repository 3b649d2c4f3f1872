"""Japanese Red and Green. The public reference is Narishma-gb/pokegreen."""

from dataclasses import replace

from gen1.languages import japanese
from gen1.releases import red_blue
from gen1.releases.record import Addresses, Header, SaveFormat, TitleTiles

_ROM = {
    "MapHeaderPointers": 0x01BCB,
    "MapHeaderBanks": 0x0C883,
    "Tilesets": 0x0CDF7,
    "DoorTileIDPointers": 0x1BEE4,
    "WarpTileIDPointers": 0x0CB12,
    "LedgeTiles": 0x1BF87,
    "TilePairCollisionsLand": 0x0268F,
    "TilePairCollisionsWater": 0x026B1,
    "WaterTilesets": 0x0EBEB,
    "WarpPadAndHoleData": 0x70CFA,
    "WarpTileListPointers": 0x0CABD,
    "CutTreeBlockSwaps": 0x0F432,
    "BikeRidingTilesets": 0x023F9,
    "ToggleableObjectStates": 0x0C27A,
    "BaseStats": 0x38000,
    "MewBaseStats": 0x04200,
    "MonsterNames": 0x39068,
    "PokedexOrder": 0x4279A,
    "EvosMovesPointerTable": 0x3B427,
    "Moves": 0x39658,
    "MoveNames": 0x10000,
    "ItemNames": 0x0433F,
    "ItemPrices": 0x0421C,
    "KeyItemFlags": 0x0EAA4,
    "TechnicalMachines": 0x12276,
    "TechnicalMachinePrices": 0x7BFD3,
    "TypeEffects": 0x3E756,
    "TypeNames": 0x27E3A,
    "WildDataPointers": 0x0CF61,
    "SuperRodData": 0x0EC24,
    "RocketHideout2ArrowTilePlayerMovement": 0x45646,
    "RocketHideout3ArrowTilePlayerMovement": 0x45A8C,
    "ViridianGymArrowTilePlayerMovement": 0x74144,
    "RocketHideoutElevatorFloors": 0x4619E,
    "CeladonMartElevatorFloors": 0x48B87,
    "SilphCoElevatorFloors": 0x4625A,
    "FontGraphics": 0x10B19,
    "TextBoxGraphics": 0x112F1,
    "HpBarAndStatusGraphics": 0x10F39,
    "BattleHudTiles1": 0x11119,
    "BattleHudTiles2": 0x11131,
    "BattleHudTiles3": 0x11149,
    "PokedexTileGraphics": 0x114F1,
    "PTile": 0x13824,
    "ED_Tile": 0x066F7,
    "TownMapUpArrow": 0x7160F,
    "GymLeaderFaceAndBadgeTileGraphics": 0x0EDA9,
    "FlowerTile1": 0x009AF,
    "SpinnerArrowAnimTiles": 0x45860,
    "PokemonLogoGraphics": 0x10419,
    "Version_GFX": 0x68000,
    "NintendoCopyrightLogoGraphics": 0x11161,
    "FightIntroBackMon": 0x43298,
    "SpriteSheetPointerTable": 0x17B0C,
    "RedBikeSprite": 0x14000,
}
_MOVED_IN_GREEN = {"ED_Tile": 0x066F8}
_MOVED_IN_RED_1_1 = {
    "MapHeaderPointers": 0x01BB9,
    "TilePairCollisionsLand": 0x0267D,
    "TilePairCollisionsWater": 0x0269F,
    "BikeRidingTilesets": 0x023E7,
    "TypeEffects": 0x3E75D,
    "TypeNames": 0x27E14,
    "ED_Tile": 0x0669C,
}
_MOVED_IN_GREEN_1_1 = {"ED_Tile": 0x0669D}
_RAM = Addresses.from_bus(
    joy_ignore=0xCD66,
    font_loaded=0xCFAB,
    walk_counter=0xCFAC,
    enemy_mon=0xCFCC,
    battle_mon=0xCFFB,
    is_in_battle=0xD034,
    cur_opponent=0xD036,
    battle_type=0xD037,
    player_disabled_move=0xD04A,
    player_name=0xD11D,
    party_count=0xD123,
    party_mons=0xD12B,
    party_mon_nicks=0xD257,
    num_bag_items=0xD2A1,
    player_money=0xD2CB,
    obtained_badges=0xD2D5,
    map_pal_offset=0xD2DC,
    cur_map=0xD2DD,
    y_coord=0xD2E0,
    x_coord=0xD2E1,
    cur_map_tileset=0xD2E6,
    number_of_warps=0xD32D,
    num_hall_of_fame_teams=0xD521,
    walk_bike_surf_state=0xD67F,
    status_flags_5=0xD6AF,
    name_bytes=6,
)


def _title_tiles(other_name: tuple[int, ...]) -> dict[str, TitleTiles]:
    """Return the title screen's sheets. Red and Green each hold the tiles of the other's name, unused."""
    return {
        **red_blue.RED.title_tiles,
        "Version_GFX": TitleTiles(10, bits_per_pixel=1, unused=other_name),
        "NintendoCopyrightLogoGraphics": TitleTiles(25),
    }


RED = replace(
    red_blue.RED,
    game="red-jp",
    header=Header("POKEMON RED", japanese=True),
    banks=32,
    boxes=8,
    item_names_crc=0x6424EA7A,
    language=japanese.LANGUAGE,
    rom=_ROM,
    ram=_RAM,
    save=SaveFormat(
        "Japanese Pokémon",
        "ja",
        data=slice(0x2598, 0x3594),
        checksum=0x3594,
        name_bytes=6,
        trainer_id=0x25FB,
        party=0x2ED5,
        play_time=0x2CA0,
    ),
    title_tiles=_title_tiles((2, 3, 4)),
)
GREEN = replace(
    RED,
    game="green-jp",
    header=Header("POKEMON GREEN", japanese=True),
    rom=_ROM | _MOVED_IN_GREEN,
    title_tiles=_title_tiles((0, 1)),
)
RED_1_1 = replace(RED, header=RED.header._replace(revision=1), rom=_ROM | _MOVED_IN_RED_1_1)
GREEN_1_1 = replace(GREEN, header=GREEN.header._replace(revision=1), rom={**RED_1_1.rom, **_MOVED_IN_GREEN_1_1})

RELEASES = (RED, GREEN, RED_1_1, GREEN_1_1)
