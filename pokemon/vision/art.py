"""A game's pictures as read from a ROM, to be fingerprinted. They are never written anywhere."""

from dataclasses import dataclass
from typing import Literal

from hal.frame import Pixels

Role = Literal["player", "bicycle", "surf", "person", "ball", "boulder", "follower"]
Recolouring = tuple[int, int, int, int]  # the colour that each of a tile's four looks like


@dataclass(frozen=True)
class SpriteSheet:
    """The animation frames of one sprite, and what the sprite is."""

    role: Role
    frames: Pixels  # n × 16 × 16: one frame, or facing down, up and left, or those three and the same three walking


@dataclass(frozen=True)
class Palettes:
    """Says that each tile has its own palette, and where one does not always run from light to dark."""

    recolourings: dict[int, dict[int, tuple[Recolouring, ...]]]  # by tileset and tile id
    colour_only: bool = False  # the game runs on no grey console or Super Game Boy


@dataclass(frozen=True)
class Art:
    """A game's font, scenery, sprites and title.

    Pixels are colour numbers from 0 to 3, and a sprite's colour 0 is transparent.
    """

    glyphs: list[tuple[str, Pixels]]  # each symbol with its tile; of two that look alike, the first counts
    scenery: dict[int, list[Pixels]]  # by tileset and tile id, n × 8 × 8: each picture that the tile can show
    sprites: list[SpriteSheet]
    title: Pixels  # n × 8 × 8: tiles that only the title screen and the opening show
    palettes: Palettes | None = None  # None if the whole screen has one
    banner: Pixels | None = None  # n × 8 × 8: the frame around a place's name, shown over the map on arriving


def sprite_frames(tiles: Pixels) -> Pixels:
    """Join each four tiles, in reading order, into one 16 × 16 frame."""
    return tiles.reshape(-1, 2, 2, 8, 8).transpose(0, 1, 3, 2, 4).reshape(-1, 16, 16)
