"""Reads a game's pictures from a dump so that they can be fingerprinted. They are never written anywhere."""

import numpy as np

from gen1.rom.image import Rom
from gen1.rom.tilesets import FLOWER, WATER
from hal.frame import Pixels
from pokemon.facts import GameFacts
from pokemon.vision.art import Art, Role, SpriteSheet, sprite_frames

# The label and the bits per pixel of each sheet.
_GRAPHICS = {
    "font": ("FontGraphics", 1),
    "font_extra": ("TextBoxGraphics", 2),
    "font_battle_extra": ("HpBarAndStatusGraphics", 2),
    "battle_hud_1": ("BattleHudTiles1", 1),
    "battle_hud_2": ("BattleHudTiles2", 1),
    "battle_hud_3": ("BattleHudTiles3", 1),
    "pokedex": ("PokedexTileGraphics", 2),
    "P": ("PTile", 1),
    "ED": ("ED_Tile", 1),
    "up_arrow": ("TownMapUpArrow", 1),
    "badges": ("GymLeaderFaceAndBadgeTileGraphics", 2),
    "flowers": ("FlowerTile1", 2),
    "spinners": ("SpinnerArrowAnimTiles", 2),
}

_TILES_PER_TILESET, _FLOWER_FRAMES = 96, 3
_SPINNER_TILES = {"FACILITY": (0x20, 0x21, 0x30, 0x31), "GYM": (0x4C, 0x3C, 0x4D, 0x3D)}  # by the frame each shows

_FACINGS_BYTES = 12 * 16


def read_art(rom: Rom, facts: GameFacts) -> Art:
    glyphs = [
        (symbol, tile)
        for name, sheet in rom.record.language.sheets.items()
        for place, tile in enumerate(_graphics(rom, name, max(sheet) + 1))
        if (symbol := sheet.get(place))
    ]
    scenery = {tileset: _scenery(rom, facts, tileset) for tileset in facts.tilesets}
    title = [
        np.delete(rom.tiles(rom.at(label), sheet.count, sheet.bits_per_pixel), list(sheet.unused), axis=0)
        for label, sheet in rom.record.title_tiles.items()
    ]
    return Art(glyphs, scenery, _sprites(rom), np.concatenate(title))


def _graphics(rom: Rom, name: str, count: int) -> Pixels:
    """Return the first `count` tiles of a sheet in _GRAPHICS."""
    label, bits_per_pixel = _GRAPHICS[name]
    return rom.tiles(rom.at(label), count, bits_per_pixel)


def _scenery(rom: Rom, facts: GameFacts, tileset: int) -> list[Pixels]:
    """Return the pictures that each tile of a tileset can show, with every frame of those that are animated."""
    header = rom.tileset_header(tileset)
    tiles = rom.tiles(rom.pointer(rom.byte(header), header + 3), _TILES_PER_TILESET)
    pictures = [tile[np.newaxis] for tile in tiles]
    animations = rom.byte(header + 11)  # 1 is water, 2 is water and flowers
    if animations:
        pictures[WATER] = np.stack([np.roll(tiles[WATER], shift, axis=1) for shift in range(8)])
    if animations > 1:
        pictures[FLOWER] = np.concatenate([pictures[FLOWER], _graphics(rom, "flowers", _FLOWER_FRAMES)])
    spinning = _graphics(rom, "spinners", 4)
    for frame, tile in enumerate(_SPINNER_TILES.get(facts.tilesets[tileset].name, ())):
        pictures[tile] = np.stack([tiles[tile], spinning[frame]])
    return pictures


def _sprites(rom: Rom) -> list[SpriteSheet]:
    ids, table = rom.record.sprites, rom.at("SpriteSheetPointerTable")
    roles: dict[int | None, Role] = {
        ids.player: "player",
        ids.surfing: "surf",
        ids.ball: "ball",
        ids.boulder: "boulder",
        ids.follower: "follower",
    }
    sheets: dict[int, tuple[Role, int]] = {rom.at("RedBikeSprite"): ("bicycle", _FACINGS_BYTES)}
    if "SurfingPikachuSprite" in rom.record.rom:
        sheets[rom.at("SurfingPikachuSprite")] = "surf", _FACINGS_BYTES
    for sprite in range(1, ids.count + 1):
        row = table + 4 * (sprite - 1)
        sheets.setdefault(rom.pointer(rom.byte(row + 3), row), (roles.get(sprite, "person"), rom.byte(row + 2)))
    found = []
    for offset, (role, size) in sheets.items():
        walks = size == _FACINGS_BYTES and offset + size not in sheets  # walking frames follow, if there are any
        found.append(SpriteSheet(role, sprite_frames(rom.tiles(offset, (2 * size if walks else size) // 16))))
    return found
