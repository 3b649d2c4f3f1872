"""A game's pictures as read from a ROM, to be fingerprinted. They are never written anywhere."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from hal.frame import Pixels

Role = Literal["player", "bicycle", "surf", "person", "ball", "boulder", "follower"]


@dataclass(frozen=True)
class SpriteSheet:
    role: Role
    frames: Pixels  # n × 16 × 16: one frame, or facing down, up and left, or those three and the same three walking


@dataclass(frozen=True)
class Art:
    """Pixels are colour numbers, 0 to 3, and a tile is 8 × 8 of them. A sprite's colour 0 is transparent."""

    glyphs: list[
        tuple[str, Pixels]
    ]  # each symbol with its tile; of two that look alike, the first counts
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
