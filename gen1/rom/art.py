"""A game's pictures, read out of a dump so that they can be fingerprinted. They are never written anywhere."""

import numpy as np

from gen1.releases.record import TitleTiles
from gen1.rom.image import Rom
from hal.frame import Pixels
from pokemon.facts import GameFacts
from pokemon.vision.art import Art, Role, SpriteSheet, decode_tiles, sprite_frames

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

_TILESET_HEADER_BYTES, _TILES_PER_TILESET = 12, 96
_WATER, _FLOWER, _FLOWER_FRAMES = 0x14, 0x03, 3
_SPINNER_TILES = {"FACILITY": (0x20, 0x21, 0x30, 0x31), "GYM": (0x4C, 0x3C, 0x4D, 0x3D)}  # by the frame each shows

_FACINGS_BYTES = 12 * 16


def read_art(rom: Rom, facts: GameFacts) -> Art:
    glyphs = [
        (symbol, tile)
        for name, sheet in rom.record.language.sheets.items()
        for place, tile in enumerate(_graphics(rom, name, max(sheet) + 1))
        if (symbol := sheet.get(place))
    ]
    return Art(
        glyphs=glyphs,
        scenery={tileset: _scenery(rom, facts, tileset) for tileset in facts.tilesets},
        sprites=_sprites(rom),
        title=np.concatenate([_title_tiles(rom, label, sheet) for label, sheet in rom.record.title_tiles.items()]),
    )


def _title_tiles(rom: Rom, label: str, sheet: TitleTiles) -> Pixels:
    return np.delete(_tiles(rom, label, sheet.bits_per_pixel, sheet.count), list(sheet.unused), axis=0)


def _graphics(rom: Rom, name: str, count: int) -> Pixels:
    return _tiles(rom, *_GRAPHICS[name], count)


def _tiles(rom: Rom, label: str, bits_per_pixel: int, count: int) -> Pixels:
    return decode_tiles(rom.read(rom.at(label), count * 8 * bits_per_pixel), bits_per_pixel)


def _scenery(rom: Rom, facts: GameFacts, tileset: int) -> list[Pixels]:
    header = rom.at("Tilesets") + tileset * _TILESET_HEADER_BYTES
    tiles = decode_tiles(rom.read(rom.pointer(rom.byte(header), header + 3), _TILES_PER_TILESET * 16))
    pictures = [tile[np.newaxis] for tile in tiles]
    animations = rom.byte(header + 11)  # 1 is water, 2 is water and flowers
    if animations:
        pictures[_WATER] = np.stack([np.roll(tiles[_WATER], shift, axis=1) for shift in range(8)])
    if animations > 1:
        pictures[_FLOWER] = np.concatenate([pictures[_FLOWER], _graphics(rom, "flowers", _FLOWER_FRAMES)])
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
        found.append(SpriteSheet(role, sprite_frames(decode_tiles(rom.read(offset, 2 * size if walks else size)))))
    return found
