"""Reads a game in which each tile and sprite has its own palette, so that no colour is paper or ink everywhere.

A tile's colours are ranked among themselves: its lightest is paper, its darkest is ink, and the rest lie between. That
gives the same fingerprint by day and by night, and in grey. The limits on the search were chosen by trial.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal, cast

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from calibration.screen import Screen
from hal.frame import HEIGHT, WIDTH, Pixels
from pokemon.symbols import BOX
from pokemon.vision.darkness import darkness
from vision.fingerprint import INK, PAPER, TILE, UNKNOWN, Lighting, Mask, fingerprint_tiles, tile_words
from vision.grid import COLUMNS, ROWS
from vision.tiles import ALIGNED, Offset, Tiler, Tiling, Tones

Light = Lighting | Literal["dim", "swapped"]
COLOURLESS: tuple[Light, ...] = ("dim", "swapped")  # a game for colour consoles alone has neither
Core = tuple[slice, slice]

# The shade that each of a tile's colours takes. Only their order matters, and which of them become one. An unlit cave
# is not here, as it shows no scenery.
RANKED_LIGHTS: dict[Light, Pixels] = {
    "normal": np.array([0, 1, 2, 3], np.uint8),
    "dim": np.array([1, 2, 2, 3], np.uint8),  # night on a grey console
    "swapped": np.array([0, 2, 1, 3], np.uint8),  # a Super Game Boy's palette for dungeons
    "fading": np.array([0, 0, 1, 2], np.uint8),
    "flash": np.array([0, 0, 0, 1], np.uint8),
}
# Parts of a sprite, one of which is nearly always opaque: the head, which grass never hides, and the body.
CORES: tuple[Core, ...] = (np.s_[4:8, 5:11], np.s_[9:12, 5:11])
BANNER_TOP = 14 * TILE  # a place's name covers the screen from here down, and does not scroll

_MIN_BLACK = 192  # the darkness from which a flat tile is ink
_MIN_PITCH, _MIN_PITCH_SHARE = 224, 0.9  # a darkness, and how much of the screen has it
_TILE_ROWS = (np.arange(HEIGHT) - np.arange(TILE)[:, np.newaxis]) // TILE  # of each pixel row, by the grid's top
_TILE_KERNEL = np.ones((TILE, TILE), np.uint8)
_OFFSETS = (ALIGNED, *(offset for pixels in range(2, TILE, 2) for offset in ((pixels, 0), (0, pixels))))
_SAMPLED_TILES = np.argwhere(np.indices((BANNER_TOP // TILE - 1, COLUMNS - 1)).sum(axis=0) % 4 == 0)
_SAMPLES = tuple((TILE * _SAMPLED_TILES + np.array(_OFFSETS)[:, np.newaxis, ::-1]).transpose(2, 0, 1))  # y and x
_SAMPLED_PIXELS = sliding_window_view(np.arange(HEIGHT * WIDTH).reshape(HEIGHT, WIDTH), (TILE, TILE))[_SAMPLES]
_MIN_BANNER_TILES, _MIN_BANNER_KINDS = 16, 3  # one of its tiles is also scenery
_SURE_KINDS, _SURE_SHARE = 8, 0.75  # stripes and checks are known at wrong offsets too, but are of few kinds
_MIN_NEGATIVE_SHARE, _MIN_NEGATIVE_KINDS = 0.33, 6  # of the screen that is black, and of letters
_NEGATIVE_SCROLL = 5  # pixels
_MAX_RIVAL_UNKNOWN = 8  # a sprite covers more tiles at one offset than at another


def ranked_tiles(tiles: Pixels) -> Pixels:
    """Convert tiles (… × 8 × 8, higher is darker) to levels."""
    return _ranked_by(tiles, tiles)


def ranked_sprites(patches: Pixels, core: Core) -> Pixels:
    """Convert sprite patches (… × 16 × 16) to levels by the colours of one part, as scenery shows around the rest."""
    return _ranked_by(patches, patches[..., core[0], core[1]])


def is_pitch_dark(screen: Screen, *, has_banner: bool = False) -> bool:
    """Return whether a screen is black but for a few sprites, a cave's exit and any banner."""
    pixels = darkness(screen)[: BANNER_TOP if has_banner else HEIGHT]
    return bool(np.count_nonzero(pixels >= _MIN_PITCH) >= _MIN_PITCH_SHARE * pixels.size)


def is_under_banner(tiling: Tiling) -> bool:
    """Return whether the bottom of the screen was left out because a place's name covers it."""
    return not tiling.whole[BANNER_TOP // TILE].any()


def _ranked_by(pixels: Pixels, sample: Pixels) -> Pixels:
    return _levels(pixels, sample.min(axis=(-2, -1), keepdims=True), sample.max(axis=(-2, -1), keepdims=True))


def _levels(pixels: Pixels, lightest: Pixels, darkest: Pixels) -> Pixels:
    """Return paper where pixels equal `lightest`, else ink where they equal `darkest`, and else the middle level."""
    levels: Pixels = (pixels != lightest).view(np.uint8) << (pixels == darkest).view(np.uint8)
    return levels


@dataclass(frozen=True, slots=True, eq=False)
class RankingTiler(Tiler):
    """Cuts screens into tiles whose colours are ranked one tile at a time. All but blank screens have three tones."""

    is_banner: Mask  # by a tile's number: part of the frame around a place's name

    def cut(self, screen: Screen, likely: Sequence[Offset] = ()) -> list[Tiling]:
        """Return the tiling with the fewest unknown tiles, then any that know as many kinds and nearly as many."""
        scored = []
        for offset in self._offsets_to_try(screen, likely[0] if likely else ALIGNED):
            tiling = self.cut_at(screen, "three", offset)
            kinds = set(tiling.pictures[tiling.patterned].tolist()) - {UNKNOWN}
            has_words = offset == ALIGNED and np.count_nonzero(self.is_writing[list(kinds)]) >= len(BOX)
            if has_words or (len(kinds) >= _SURE_KINDS and tiling.known_share >= _SURE_SHARE):
                return [tiling]
            if offset == ALIGNED and not tiling.patterned.any():
                return [replace(tiling, tones="pale")]
            missed = tiling.whole & (tiling.pictures == UNKNOWN)
            missed[self.ignored] = False
            scored.append((int(np.count_nonzero(missed)), len(kinds), tiling))
        if negative := self._cut_negative(screen):
            return [negative]
        fewest, kinds_known, _ = min(scored, key=lambda score: score[0])
        scored.sort(key=lambda score: score[0])
        return [
            one for unknown, count, one in scored if unknown <= fewest + _MAX_RIVAL_UNKNOWN and count >= kinds_known
        ]

    def cut_at(self, screen: Screen, tones: Tones, offset: Offset) -> Tiling:
        """Return the tiling at this offset, leaving out what a banner covers. `tones` makes no difference."""
        (left, top), pixels = offset, darkness(screen)
        lightest, darkest = (one[top::TILE, left::TILE].copy() for one in _extremes(screen))
        lightest[(lightest == darkest) & (lightest >= _MIN_BLACK)] = 0  # flat black is ink, and not a space
        levels = _levels(pixels, _spread(lightest, offset), _spread(darkest, offset))
        levels[:top] = levels[:, :left] = PAPER
        shades = levels + (levels == INK)
        tiling = Tiler.cut_at(self, Screen(shades, screen.picture, visible=screen.visible), "three", offset)
        bottom = tiling.pictures[BANNER_TOP // TILE - 1 : -1]
        strangers = np.count_nonzero((bottom == UNKNOWN) | self.is_banner.take(bottom))
        if strangers < _MIN_BANNER_TILES or not _shows_banner(self, screen):
            return tiling
        visible = np.ones(pixels.shape, np.bool_) if screen.visible is None else screen.visible.copy()
        visible[BANNER_TOP:] = False
        return Tiler.cut_at(self, Screen(shades, screen.picture, visible=visible), "three", offset)

    def _offsets_to_try(self, screen: Screen, first: Offset) -> Iterator[Offset]:
        """Yield `first`, and then each other offset at which about as many of a sample of tiles are known as at any."""
        yield first
        tiles = darkness(screen).take(_SAMPLED_PIXELS)
        levels = _levels(tiles, *(extreme[_SAMPLES][..., np.newaxis, np.newaxis] for extreme in _extremes(screen)))
        known = np.count_nonzero(self.pictures.find(fingerprint_tiles(tile_words(levels))) != UNKNOWN, axis=1)
        for number in np.argsort(-known, kind="stable"):
            if known[number] >= known.max() - _MAX_RIVAL_UNKNOWN and _OFFSETS[number] != first:
                yield _OFFSETS[number]

    def _cut_negative(self, screen: Screen) -> Tiling | None:
        """Return the tiling of a page that is written in white on black, as the Pokédex is, or None.

        Some of its pages are scrolled a little, in whole or in part. Each letter is put back in its own cell.
        """
        if np.count_nonzero(darkness(screen) >= _MIN_BLACK) < _MIN_NEGATIVE_SHARE * HEIGHT * WIDTH:
            return None
        negatives = (np.roll(~screen.colours, shift, axis=1) for shift in (_NEGATIVE_SCROLL, 0))
        cuts = (self.cut_at(Screen(screen.shades, one), "three", ALIGNED) for one in negatives)
        page, rest = sorted(cuts, key=lambda cut: -np.count_nonzero(self.is_writing.take(cut.pictures)))
        letters = self.is_writing.take(rest.pictures) & (page.pictures == UNKNOWN)
        page.pictures[letters] = rest.pictures[letters]
        kinds = np.unique(page.pictures)
        return page if np.count_nonzero(self.is_writing[kinds]) >= _MIN_NEGATIVE_KINDS else None

    def count_landmarks(self, screen: Screen, offset: Offset) -> int:
        return self.cut_at(screen, "three", offset).landmarks

    def cut_as_faded(self, screen: Screen) -> Iterator[Tiling]:
        """Yield nothing, since `cut` knows a faded tile as well as any other."""
        return iter(())

    def cut_despite_a_changed_tile(self, screen: Screen) -> Iterator[list[Tiling]]:
        """Yield nothing, since no game that is read this way is known to corrupt its tiles."""
        return iter(())


def _spread(by_tile: Pixels, offset: Offset) -> Pixels:
    """Return a screen in which each pixel has its tile's value, on the grid that starts at this offset."""
    (left, top), rows = offset, np.zeros((ROWS, WIDTH + TILE), np.uint8)
    rows[:, left : left + WIDTH] = by_tile.repeat(TILE, axis=1)
    return cast(Pixels, rows[:, :WIDTH].take(_TILE_ROWS[top], axis=0))


@lru_cache(maxsize=2)
def _extremes(screen: Screen) -> tuple[Pixels, Pixels]:
    """Return the least and the greatest darkness in the tile that has its top left corner at each pixel."""
    least, most = (extreme(darkness(screen), _TILE_KERNEL, anchor=(0, 0)) for extreme in (cv2.erode, cv2.dilate))
    return cast(Pixels, least), cast(Pixels, most)


@lru_cache(maxsize=2)
def _shows_banner(tiler: RankingTiler, screen: Screen) -> bool:
    """Return whether the top edge of a banner runs across the screen."""
    edge = darkness(screen).reshape(ROWS, TILE, COLUMNS, TILE)[BANNER_TOP // TILE].transpose(1, 0, 2)
    found = tiler.pictures.find(fingerprint_tiles(tile_words(ranked_tiles(edge))))
    pieces = found[tiler.is_banner.take(found)].tolist()
    return len(pieces) >= _MIN_BANNER_TILES and len(set(pieces)) >= _MIN_BANNER_KINDS
