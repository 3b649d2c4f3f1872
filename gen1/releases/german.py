"""German Red and Blue. The public reference is einstein95/pokered-de."""

from dataclasses import replace

from gen1.languages import german
from gen1.releases import red_blue

# Whatever is not listed is where English Red has it.
_ROM = {
    **red_blue.RED.rom,
    "DoorTileIDPointers": 0x1A631,
    "LedgeTiles": 0x1A6D4,
    "WaterTilesets": 0x0E8D9,
    "WarpPadAndHoleData": 0x707A5,
    "CutTreeBlockSwaps": 0x0F0F9,
    "PokedexOrder": 0x40F96,
    "EvosMovesPointerTable": 0x3B064,
    "ItemNames": 0x0472D,
    "ItemPrices": 0x0460A,
    "KeyItemFlags": 0x0E792,
    "TechnicalMachines": 0x13774,
    "TypeEffects": 0x3E482,
    "SuperRodData": 0x0E912,
    "ViridianGymArrowTilePlayerMovement": 0x7496C,
    "TextBoxGraphics": 0x12298,
    "PokedexTileGraphics": 0x12498,
    "PTile": 0x12AEA,
    "ED_Tile": 0x06796,
    "TownMapUpArrow": 0x71091,
    "GymLeaderFaceAndBadgeTileGraphics": 0x0EA97,
    "FightIntroBackMon": 0x41A0B,
}
_MOVED_IN_BLUE = {"ViridianGymArrowTilePlayerMovement": 0x7496D}

RED = replace(
    red_blue.RED,
    game="red-de",
    item_names_crc=0x7C330D7F,
    language=german.LANGUAGE,
    rom=_ROM,
    ram=red_blue.RED.ram.shifted(5),
    save=red_blue.RED.save._replace(language="de"),
)
BLUE = replace(RED, game="blue-de", header=red_blue.BLUE.header, rom=_ROM | _MOVED_IN_BLUE)

RELEASES = (RED, BLUE)
