"""French Red and Blue. The public reference is einstein95/pokered-fr."""

from dataclasses import replace

from gen1.languages import french
from gen1.releases import german, red_blue

_ROM = {
    "MapHeaderPointers": 0x001AE,
    "MapHeaderBanks": 0x0C23D,
    "Tilesets": 0x0C7BE,
    "DoorTileIDPointers": 0x1A631,
    "WarpTileIDPointers": 0x0C4CC,
    "LedgeTiles": 0x1A6D4,
    "TilePairCollisionsLand": 0x00C7E,
    "TilePairCollisionsWater": 0x00CA0,
    "WaterTilesets": 0x0E8D0,
    "WarpPadAndHoleData": 0x707AA,
    "WarpTileListPointers": 0x0C477,
    "CutTreeBlockSwaps": 0x0F0F0,
    "BikeRidingTilesets": 0x009E2,
    "ToggleableObjectStates": 0x0CAEA,
    "BaseStats": 0x383DE,
    "MewBaseStats": 0x0425B,
    "MonsterNames": 0x1C21E,
    "PokedexOrder": 0x40FAA,
    "EvosMovesPointerTable": 0x3B05F,
    "Moves": 0x38000,
    "MoveNames": 0xB0000,
    "ItemNames": 0x0472D,
    "ItemPrices": 0x0460A,
    "KeyItemFlags": 0x0E789,
    "TechnicalMachines": 0x13782,
    "TechnicalMachinePrices": 0x7BFA7,
    "TypeEffects": 0x3E489,
    "TypeNames": 0x27DAE,
    "WildDataPointers": 0x0CEEB,
    "SuperRodData": 0x0E909,
    "RocketHideout2ArrowTilePlayerMovement": 0x44E6D,
    "RocketHideout3ArrowTilePlayerMovement": 0x4526B,
    "ViridianGymArrowTilePlayerMovement": 0x7495E,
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
    "PTile": 0x12AEC,
    "ED_Tile": 0x0680A,
    "TownMapUpArrow": 0x71096,
    "GymLeaderFaceAndBadgeTileGraphics": 0x0EA8E,
    "FlowerTile1": 0x01F15,
    "SpinnerArrowAnimTiles": 0x45087,
    "PokemonLogoGraphics": 0x11380,
    "Version_GFX": 0x6802F,
    "NintendoCopyrightLogoGraphics": 0x120C8,
    "FightIntroBackMon": 0x41A1F,
    "SpriteSheetPointerTable": 0x17B27,
    "RedBikeSprite": 0x14000,
}

RED = replace(
    red_blue.RED,
    game="red-fr",
    item_names_crc=0x25483928,
    language=french.LANGUAGE,
    rom=_ROM,
    ram=german.RED.ram,
    save=red_blue.RED.save._replace(language="fr"),
)
BLUE = replace(RED, game="blue-fr", header=red_blue.BLUE.header)

RELEASES = (RED, BLUE)
