"""Spanish Red and Blue. The public reference is einstein95/pokered-es."""

from dataclasses import replace

from gen1.languages import spanish
from gen1.releases import german, red_blue
from gen1.releases.record import TitleTiles

# Whatever is not listed is where English Red has it.
_ROM = {
    **red_blue.RED.rom,
    "DoorTileIDPointers": 0x1A631,
    "LedgeTiles": 0x1A6D4,
    "WaterTilesets": 0x0E8E2,
    "WarpPadAndHoleData": 0x707AA,
    "CutTreeBlockSwaps": 0x0F102,
    "PokedexOrder": 0x40FB4,
    "EvosMovesPointerTable": 0x3B069,
    "KeyItemFlags": 0x0E79B,
    "TechnicalMachines": 0x13798,
    "TypeEffects": 0x3E483,
    "SuperRodData": 0x0E91B,
    "ViridianGymArrowTilePlayerMovement": 0x749A2,
    "TextBoxGraphics": 0x12298,
    "PokedexTileGraphics": 0x12498,
    "PTile": 0x12AEB,
    "ED_Tile": 0x067CE,
    "TownMapUpArrow": 0x71097,
    "GymLeaderFaceAndBadgeTileGraphics": 0x0EAA0,
    "FlowerTile1": 0x01F18,
    "FightIntroBackMon": 0x41A29,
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
