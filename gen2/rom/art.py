"""Reads a game's pictures from a dump so that they can be fingerprinted. They are never written anywhere."""

from collections.abc import Iterator

import numpy as np

from gen2.rom.image import Rom
from gen2.rom.scenery import read_recolourings, read_scenery
from gen2.sheets import SHEETS
from pokemon.dump import BANK_BYTES
from pokemon.facts import GameFacts
from pokemon.symbols import PICTURE
from pokemon.vision.art import Art, Palettes, Role, SpriteSheet, sprite_frames

# By label: how dark each colour of a title's logo is drawn. Crystal's is light on black, and shaded from row to row.
_TITLE_SHEETS = {
    "TitleScreenGFX1": [(0, 1, 2, 3), (0, 2, 1, 3)],
    "TitleScreenGFX2": [(0, 1, 2, 3), (0, 2, 1, 3)],
    "TitleLogoGFX": [(3, 1, 0, 2), (3, 0, 1, 2)],
}
_BANNER_TILES, _COPYRIGHT_TILES = 14, 29
_SPRITE_ROW_BYTES, _TILES_PER_FRAME, _FRAME_BYTES = 6, 4, 64
_FRAMES_BY_KIND = {1: 6, 2: 3, 3: 1}  # it walks, turns or keeps still
_BOY_CYCLING, _SURFING_PIKACHU, _GIRL, _GIRL_CYCLING = 0x02, 0x34, 0x60, 0x61
_ICONS, _ICON_FRAMES = 38, 2


def read_art(data: bytes, facts: GameFacts) -> Art:
    """Read the game's fonts, frames, scenery, sprites and title."""
    rom = Rom(data)
    glyphs = [
        (symbol, tile)
        for label, (bits_per_pixel, symbols) in SHEETS.items()
        for symbol, tile in zip(symbols, rom.tiles(rom.at(label), len(symbols), bits_per_pixel), strict=True)
        if symbol != PICTURE
    ]
    scenery = {tileset: read_scenery(rom, facts, tileset) for tileset in facts.tilesets}
    title = [
        np.array(order, np.uint8)[rom.packed_tiles(rom.at(label))]
        for label, orders in _TITLE_SHEETS.items()
        if label in rom.record.rom
        for order in orders
    ]
    notice = rom.tiles(rom.at("CopyrightGFX"), _COPYRIGHT_TILES)
    title += [notice, 3 - notice]  # in colour it is white on black
    banner = rom.tiles(rom.at("MapEntryFrameGFX"), _BANNER_TILES) if "MapEntryFrameGFX" in rom.record.rom else None
    palettes = Palettes({tileset: read_recolourings(rom, tileset) for tileset in facts.tilesets}, rom.game == "crystal")
    return Art(glyphs, scenery, [*_sprites(rom), *_icons(rom)], np.concatenate(title), palettes, banner)


def _sprites(rom: Rom) -> Iterator[SpriteSheet]:
    """Yield the player, the people and the things."""
    ids = rom.record.sprites
    roles: dict[int, Role] = {
        ids.player: "player",
        _GIRL: "player",
        _BOY_CYCLING: "bicycle",
        _GIRL_CYCLING: "bicycle",
        ids.surfing: "surf",
        _SURFING_PIKACHU: "surf",
        ids.ball: "ball",
        ids.boulder: "boulder",
    }
    rows = {sprite: rom.at("OverworldSprites") + (sprite - 1) * _SPRITE_ROW_BYTES for sprite in range(1, ids.count + 1)}
    starts = {sprite: rom.pointer(rom.byte(row + 3), row) for sprite, row in rows.items()}
    for sprite, start in starts.items():
        # Some have fewer frames than their kind says, and the next sprite follows at once.
        room = min((other - start for other in starts.values() if other > start), default=BANK_BYTES) // _FRAME_BYTES
        count = min(_FRAMES_BY_KIND[rom.byte(rows[sprite] + 4)], room)
        yield SpriteSheet(roles.get(sprite, "person"), sprite_frames(rom.tiles(start, count * _TILES_PER_FRAME)))


def _icons(rom: Rom) -> Iterator[SpriteSheet]:
    """Yield each frame of the party's icons, with which Pokémon are drawn on the map."""
    for icon in range(1, _ICONS + 1):
        tiles = rom.tiles(rom.near(rom.at("IconPointers") + 2 * icon), _ICON_FRAMES * _TILES_PER_FRAME)
        yield from (SpriteSheet("person", frame[np.newaxis]) for frame in sprite_frames(tiles))
