"""Spanish Red and Blue. The public reference is einstein95/pokered-es."""

from dataclasses import replace

from gen1.languages import spanish
from gen1.releases import german, red_blue
from pokemon.release import TitleTiles

_ROM = {
    "MapHeaderPointers": 0x001AE,
    "MapHeaderBanks": 0x0C23D,
    "Tilesets": 0x0C7BE,
    "DoorTileIDPointers": 0x1A631,
    "WarpTileIDPointers": 0x0C4CC,
    "LedgeTiles": 0x1A6D4,
    "TilePairCollisionsLand": 0x00C7E,
    "TilePairCollisionsWater": 0x00CA0,
    "WaterTilesets": 0x0E8E2,
    "WarpPadAndHoleData": 0x707AA,
    "WarpTileListPointers": 0x0C477,
    "CutTreeBlockSwaps": 0x0F102,
    "BikeRidingTilesets": 0x009E2,
    "ToggleableObjectStates": 0x0CAEA,
    "BaseStats": 0x383DE,
    "MewBaseStats": 0x0425B,
    "MonsterNames": 0x1C21E,
    "PokedexOrder": 0x40FB4,
    "EvosMovesPointerTable": 0x3B069,
    "Moves": 0x38000,
    "MoveNames": 0xB0000,
    "ItemNames": 0x0472B,
    "ItemPrices": 0x04608,
    "KeyItemFlags": 0x0E79B,
    "TechnicalMachines": 0x13798,
    "TechnicalMachinePrices": 0x7BFA7,
    "TypeEffects": 0x3E483,
    "TypeNames": 0x27DAE,
    "WildDataPointers": 0x0CEEB,
    "SuperRodData": 0x0E91B,
    "RocketHideout2ArrowTilePlayerMovement": 0x44E6D,
    "RocketHideout3ArrowTilePlayerMovement": 0x4526B,
    "ViridianGymArrowTilePlayerMovement": 0x749A2,
    "RocketHideoutElevatorFloors": 0x45754,
    "CeladonMartElevatorFloors": 0x48643,
    "SilphCoElevatorFloors": 0x45804,
    "FontGraphics": 0x11A80,
    "TextBoxGraphics": 0x12298,
    "HpBarAndStatusGraphics": 0x11EA0,
    "BattleHudTiles1": 0x12080,
    "BattleHudTiles2": 0x12098,
    "BattleHudTiles3": 0x120B0,
    "PokedexTileGraphics": 0x12498,
    "PTile": 0x12AEB,
    "ED_Tile": 0x067CE,
    "TownMapUpArrow": 0x71097,
    "GymLeaderFaceAndBadgeTileGraphics": 0x0EAA0,
    "FlowerTile1": 0x01F18,
    "SpinnerArrowAnimTiles": 0x45087,
    "PokemonLogoGraphics": 0x11380,
    "Version_GFX": 0x6802F,
    "NintendoCopyrightLogoGraphics": 0x120C8,
    "FightIntroBackMon": 0x41A29,
    "SpriteSheetPointerTable": 0x17B27,
    "RedBikeSprite": 0x14000,
}

RED = replace(
    red_blue.RED,
    game="red-es",
    item_names_crc=0xFDAEA143,
    language=spanish.LANGUAGE,
    rom=_ROM,
    ram=german.RED.ram,
    save=red_blue.RED.save._replace(language="es"),
    title_tiles={**red_blue.RED.title_tiles, "Version_GFX": TitleTiles(8, bits_per_pixel=1)},
)
BLUE = replace(RED, game="blue-es", header=red_blue.BLUE.header)

RELEASES = (RED, BLUE)
