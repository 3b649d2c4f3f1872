"""French Red and Blue. The public reference is einstein95/pokered-fr."""

from dataclasses import replace

from gen1.languages import french
from gen1.releases import german, red_blue

# Whatever is not listed is where German Red has it.
_ROM = {
    **german.RED.rom,
    "WaterTilesets": 0x0E8D0,
    "WarpPadAndHoleData": 0x707AA,
    "CutTreeBlockSwaps": 0x0F0F0,
    "PokedexOrder": 0x40FAA,
    "EvosMovesPointerTable": 0x3B05F,
    "KeyItemFlags": 0x0E789,
    "TechnicalMachines": 0x13782,
    "TypeEffects": 0x3E489,
    "SuperRodData": 0x0E909,
    "ViridianGymArrowTilePlayerMovement": 0x7495E,
    "PTile": 0x12AEC,
    "ED_Tile": 0x0680A,
    "TownMapUpArrow": 0x71096,
    "GymLeaderFaceAndBadgeTileGraphics": 0x0EA8E,
    "FlowerTile1": 0x01F15,
    "FightIntroBackMon": 0x41A1F,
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
