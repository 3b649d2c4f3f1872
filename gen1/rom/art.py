"""A game's pictures, read out of a dump so that they can be fingerprinted. They are never written anywhere."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from gen1.facts import GameFacts
from gen1.rom.image import Rom
from gen1.symbols import SHEETS
from hal.frame import Pixels

Role = Literal["player", "bicycle", "surf", "person", "ball", "boulder"]


@dataclass(frozen=True)
class SpriteSheet:
    role: Role
    frames: Pixels  # n × 16 × 16: one frame, or facing down, up and left, or those three and the same three walking


@dataclass(frozen=True)
class Art:
    """Pixels are colour numbers, 0 to 3, and a tile is 8 × 8 of them. A sprite's colour 0 is transparent."""

    glyphs: list[tuple[str, Pixels]]  # a symbol of gen1.symbols and its tile; of two that look alike, the first counts
    scenery: dict[int, list[Pixels]]  # by tileset and tile id, n × 8 × 8: each picture that the tile can show
    sprites: list[SpriteSheet]
    title: Pixels  # n × 8 × 8: tiles that only the title screen and the opening show


def decode_tiles(data: bytes, bits_per_pixel: int = 2) -> Pixels:
    """The console's tile format as n × 8 × 8 colour numbers. One-bit tiles are drawn in colours 0 and 3."""
    planes = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, 8, bits_per_pixel, 8)
    return (planes[:, :, 0] + 2 * planes[:, :, -1]).astype(np.uint8)


def sprite_frames(tiles: Pixels) -> Pixels:
    """Each four tiles, in reading order, as one 16 × 16 frame."""
    return tiles.reshape(-1, 2, 2, 8, 8).transpose(0, 1, 3, 2, 4).reshape(-1, 16, 16)


# Bits per pixel, and the file offset in the English and in the Japanese games.
_GRAPHICS = {
    "font": (1, 0x11A80, 0x10B19),
    "font_extra": (2, 0x12288, 0x112F1),
    "font_battle_extra": (2, 0x11EA0, 0x10F39),
    "battle_hud_1": (1, 0x12080, 0x11119),
    "battle_hud_2": (1, 0x12098, 0x11131),
    "battle_hud_3": (1, 0x120B0, 0x11149),
    "pokedex": (2, 0x12488, 0x114F1),
    "P": (1, 0x12ADC, 0x13824),
    "ED": (1, 0x06767, 0x066F7),
    "up_arrow": (1, 0x71093, 0x7160F),
    "badges": (2, 0x0EA9E, 0x0EDA9),
    "flowers": (2, 0x01F19, 0x009AF),
    "spinners": (2, 0x45087, 0x45860),
    "logo": (2, 0x11380, 0x10419),
    "version": (1, 0x6802F, 0x68000),
    "copyright": (2, 0x120C8, 0x11161),
    "opening": (2, 0x41A99, 0x43298),
}
_MOVED = {("red-jp-11", "ED"): 0x0669C, ("green-jp", "ED"): 0x066F8}
_TITLE_TILES = {"logo": 112, "version": 10, "copyright": 19, "opening": 96}
_OTHER_COLOUR = {"red-jp": [2, 3, 4], "green-jp": [0, 1]}  # both have the tiles of both names, and show only their own

_TILESET_HEADER_BYTES, _TILES_PER_TILESET = 12, 96
_WATER, _FLOWER, _FLOWER_FRAMES = 0x14, 0x03, 3
_SPINNER_TILES = {"FACILITY": (0x20, 0x21, 0x30, 0x31), "GYM": (0x4C, 0x3C, 0x4D, 0x3D)}  # by the frame each shows

_SPRITE_TABLES = {"en": 0x17B27, "ja": 0x17B0C}
_SPRITE_COUNT, _BICYCLE_SHEET, _FACINGS_BYTES = 72, 0x14000, 12 * 16
_ROLES: dict[int, Role] = {0x01: "player", 0x3C: "surf", 0x3D: "ball", 0x3F: "boulder"}


def read_art(rom: Rom, facts: GameFacts) -> Art:
    glyphs = [
        (symbol, tile)
        for name, sheet in SHEETS[facts.language].items()
        for place, tile in enumerate(_graphics(rom, facts, name, max(sheet) + 1))
        if (symbol := sheet.get(place))
    ]
    return Art(
        glyphs=glyphs,
        scenery={tileset: _scenery(rom, facts, tileset) for tileset in facts.tilesets},
        sprites=_sprites(rom, _SPRITE_TABLES[facts.language]),
        title=np.concatenate([_title_tiles(rom, facts, name) for name in _TITLE_TILES]),
    )


def _title_tiles(rom: Rom, facts: GameFacts, name: str) -> Pixels:
    unused = _OTHER_COLOUR.get(rom.game, []) if name == "version" else []
    return np.delete(_graphics(rom, facts, name, _TITLE_TILES[name]), unused, axis=0)


def _graphics(rom: Rom, facts: GameFacts, name: str, count: int) -> Pixels:
    bits_per_pixel, english, japanese = _GRAPHICS[name]
    offset = _MOVED.get((rom.release, name), english if facts.language == "en" else japanese)
    return decode_tiles(rom.read(offset, count * 8 * bits_per_pixel), bits_per_pixel)


def _scenery(rom: Rom, facts: GameFacts, tileset: int) -> list[Pixels]:
    header = rom.at("Tilesets") + tileset * _TILESET_HEADER_BYTES
    tiles = decode_tiles(rom.read(rom.pointer(rom.byte(header), header + 3), _TILES_PER_TILESET * 16))
    pictures = [tile[np.newaxis] for tile in tiles]
    animations = rom.byte(header + 11)  # 1 is water, 2 is water and flowers
    if animations:
        pictures[_WATER] = np.stack([np.roll(tiles[_WATER], shift, axis=1) for shift in range(8)])
    if animations > 1:
        pictures[_FLOWER] = np.concatenate([pictures[_FLOWER], _graphics(rom, facts, "flowers", _FLOWER_FRAMES)])
    spinning = _graphics(rom, facts, "spinners", 4)
    for frame, tile in enumerate(_SPINNER_TILES.get(facts.tilesets[tileset].name, ())):
        pictures[tile] = np.stack([tiles[tile], spinning[frame]])
    return pictures


def _sprites(rom: Rom, table: int) -> list[SpriteSheet]:
    sheets: dict[int, tuple[Role, int]] = {_BICYCLE_SHEET: ("bicycle", _FACINGS_BYTES)}
    for sprite in range(1, _SPRITE_COUNT + 1):
        row = table + 4 * (sprite - 1)
        sheets.setdefault(rom.pointer(rom.byte(row + 3), row), (_ROLES.get(sprite, "person"), rom.byte(row + 2)))
    found = []
    for offset, (role, size) in sheets.items():
        walks = size == _FACINGS_BYTES and offset + size not in sheets  # walking frames follow, if there are any
        found.append(SpriteSheet(role, sprite_frames(decode_tiles(rom.read(offset, 2 * size if walks else size)))))
    return found
