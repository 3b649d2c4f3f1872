"""Reads the pictures that a tileset's tiles can show: their own, each town's roofs, and the frames of animations."""

from collections.abc import Iterator

import numpy as np

from gen2.rom.image import Rom
from gen2.rom.tilesets import tileset_header
from hal.frame import Pixels
from pokemon.dump import BANK_BYTES, END
from pokemon.facts import GameFacts
from pokemon.vision.art import Recolouring

_TILES_PER_BANK, _TILE_BYTES, _TILE_IDS, _FIRST_TILE_ADDRESS = 96, 16, 224, 0x9000
_ANIMATIONS, _PALETTE_MAP = 9, 13  # pointers in a tileset's header
_PALETTE_BITS, _SECOND_BANK = 7, 8
_ROOFED, _FIRST_ROOF_TILE, _ROOF_TILES = ("JOHTO", "JOHTO_MODERN", "BATTLE_TOWER_OUTSIDE"), 0x0A, 9

# By the routine that plays an animation: its tile (None if the routine is told), and its frames' label and number.
_FLIPBOOKS = {
    "AnimateWaterTile": (None, "WaterTileFrames", 4),
    "AnimateFountainTile": (None, "FountainTile1", 5),
    "AnimateFlowerTile": (0x03, "FlowerTileFrames", 4),
    "AnimateLavaBubbleTile1": (0x5B, "LavaBubbleTileFrames", 4),
    "AnimateLavaBubbleTile2": (0x38, "LavaBubbleTileFrames", 4),
    "ForestTreeLeftAnimation": (0x0C, "ForestTreeLeftFrames", 2),
    "ForestTreeRightAnimation": (0x0F, "ForestTreeRightFrames", 2),
}
_INDIRECT = {"AnimateWhirlpoolTile": 4, "AnimateTowerPillarTile": 5}  # told where the tile and its frames are named
_SCROLLS = {"ScrollTileRightLeft": 1, "ScrollTileDown": 0}  # the axis

# By palette. Water's lightest colour cycles through the next two. Yellow and some roofs are as light as the ground,
# and other roofs as dark as their outline, so a capture may rank them either way.
_GREEN, _WATER, _YELLOW, _BROWN, _ROOF = range(2, 7)
_RECOLOURINGS: dict[int, tuple[Recolouring, ...]] = {
    _WATER: ((1, 1, 2, 3), (2, 1, 2, 3)),
    _YELLOW: ((1, 1, 2, 3), (1, 0, 2, 3)),
    _ROOF: ((1, 0, 2, 3), (0, 1, 3, 2), (0, 1, 3, 3), (0, 1, 1, 3)),
}
# Crystal gives some tilesets palettes of their own, of which these do not run from light to dark.
_UNORDERED: dict[str, dict[int, tuple[Recolouring, ...]]] = {
    "ICE_PATH": {_GREEN: ((1, 2, 0, 3),)},
    "RADIO_TOWER": {_GREEN: ((1, 0, 2, 3),)},
    "MANSION": {_ROOF: ((2, 1, 3, 0),)},
    "BATTLE_TOWER_INSIDE": {_ROOF: ((2, 1, 3, 0),)},
    "POKECOM_CENTER": {_BROWN: ((1, 0, 2, 3),), _ROOF: ((2, 1, 3, 0),)},
}


def read_scenery(rom: Rom, facts: GameFacts, tileset: int) -> list[Pixels]:
    """Return the pictures that each tile id of a tileset can show."""
    stored = rom.packed_tiles(rom.far(tileset_header(rom, tileset)))[: 2 * _TILES_PER_BANK]
    banks = np.zeros((2, 128, 8, 8), np.uint8)
    banks[np.divmod(np.arange(len(stored)), _TILES_PER_BANK)] = stored
    tiles = [banks[int(bool(bits & _SECOND_BANK)), tile % 128] for tile, bits in enumerate(_attributes(rom, tileset))]
    pictures = [tile[np.newaxis] for tile in tiles]
    for tile, frames in (*_roofs(rom, facts, tileset), *_animations(rom, tileset, tiles)):
        pictures[tile] = np.concatenate([pictures[tile], frames])
    return pictures


def read_recolourings(rom: Rom, tileset: int) -> dict[int, tuple[Recolouring, ...]]:
    """Return, by tile id, the other orders of lightness in which a colour console shows a tile's colours."""
    palettes = (bits & _PALETTE_BITS for bits in _attributes(rom, tileset))
    orders = _RECOLOURINGS | (_UNORDERED.get(rom.record.tilesets[tileset], {}) if rom.game == "crystal" else {})
    return {tile: orders[palette] for tile, palette in enumerate(palettes) if palette in orders}


def _attributes(rom: Rom, tileset: int) -> list[int]:
    """Return four bits for each tile id: its palette, and its bank of video memory. Gold and Silver have one bank."""
    table = rom.pointer(rom.at("TilesetJohtoPalMap") // BANK_BYTES, tileset_header(rom, tileset) + _PALETTE_MAP)
    return [bits for pair in rom.read(table, _TILE_IDS // 2) for bits in (pair & 0x0F, pair >> 4)]


def _roofs(rom: Rom, facts: GameFacts, tileset: int) -> Iterator[tuple[int, Pixels]]:
    """Yield each roof tile with its picture, for every group of maps that uses the tileset."""
    if facts.tilesets[tileset].name not in _ROOFED:
        return
    groups = {number // 256 for number, game_map in facts.maps.items() if game_map.tileset == tileset}
    for roof in sorted({rom.byte(rom.at("MapGroupRoofs") + group) for group in groups} - {END}):
        tiles = rom.tiles(rom.at("Roofs") + roof * _ROOF_TILES * _TILE_BYTES, _ROOF_TILES)
        yield from enumerate(tiles[:, np.newaxis], _FIRST_ROOF_TILE)


def _animations(rom: Rom, tileset: int, tiles: list[Pixels]) -> Iterator[tuple[int, Pixels]]:
    """Yield each animated tile with its frames. The game lists the steps as an argument and a routine each."""
    known = (*_FLIPBOOKS, *_INDIRECT, *_SCROLLS, "ReadTileToAnimBuffer", "DoneTileAnimation")
    routines = {rom.at(name): name for name in known if name in rom.record.rom}
    step = rom.pointer(rom.at("DoneTileAnimation") // BANK_BYTES, tileset_header(rom, tileset) + _ANIMATIONS)
    buffered = 0

    def tile_named_at(offset: int) -> int:
        return (rom.word(offset) - _FIRST_TILE_ADDRESS) // _TILE_BYTES

    while (routine := routines.get(rom.near(step + 2), "")) != "DoneTileAnimation":
        if routine in _FLIPBOOKS:
            tile, label, count = _FLIPBOOKS[routine]
            yield tile or tile_named_at(step), rom.tiles(rom.at(label), count)
        elif routine in _INDIRECT:
            yield tile_named_at(rom.near(step)), rom.tiles(rom.near(rom.near(step) + 2), _INDIRECT[routine])
        elif routine in _SCROLLS:
            yield buffered, np.stack([np.roll(tiles[buffered], shift, _SCROLLS[routine]) for shift in range(8)])
        elif routine:
            buffered = tile_named_at(step)
        step += 4
