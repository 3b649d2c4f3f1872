"""Cutting a screen into tiles, wherever scrolling has left their edges, and mending those with a few wrong pixels."""

from dataclasses import dataclass
from typing import Literal, Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.screen import Screen
from gen1.symbols import COLUMNS, ROWS
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.fingerprint import (
    INK,
    LEVEL_OF_SHADE,
    MIDDLE,
    PAPER,
    TILE,
    Words,
    fingerprint_tiles,
    three_levels,
    tile_words,
)

Tones = Literal["three", "two", "pale"]  # pale: two, and the darker is not ink
Mask = NDArray[np.bool_]

# Where the first whole tile starts. The map scrolls along one axis at a time.
OFFSETS = ((0, 0), *((x, 0) for x in range(1, TILE)), *((0, y) for y in range(1, TILE)))
PLAYER_TILES = np.s_[..., 6:11, 7:10]  # all that his sprite can touch, at any offset

_MOST_PAPER_WHEN_DIM = 600  # pixels: in the flash of poison only the sprites keep theirs
_LEAST_DOUBT, _MOST_FLIPS = 40, 7
_SHIFTS = np.arange(1, TILE, dtype=np.uint64).reshape(-1, 1, 1)
_KEPT_BITS = (np.uint64(0xFF) << _SHIFTS & np.uint64(0xFF)) * np.uint64(0x0101010101010101)
_PIXEL_BITS = tile_words(np.eye(TILE * TILE, dtype=np.uint8).reshape(-1, TILE, TILE))[0]
_CHOICES = np.array(sorted(range(1 << _MOST_FLIPS), key=int.bit_count))  # which pixels to change, fewest first


def _whole_tiles() -> Mask:
    whole = np.ones((len(OFFSETS), ROWS, COLUMNS), np.bool_)
    whole[1:TILE, :, -1] = whole[TILE:, -1, :] = False
    return whole


_WHOLE = _whole_tiles()
_COUNTED = _WHOLE.copy()
_COUNTED[PLAYER_TILES] = False


class Knowledge(Protocol):
    def knows(self, fingerprints: Words) -> Mask: ...

    def may_know(self, fingerprints: Words) -> Mask: ...


@dataclass(frozen=True, slots=True, eq=False)
class Tiling:
    """A screen as 18 × 20 tiles."""

    levels: Pixels  # the whole screen
    tones: Tones
    left: int
    top: int
    fingerprints: Words  # 0 where the screen's edge, or the capture's, cuts a tile
    whole: Mask
    patterned: Mask  # whole, and not all of one level


def cut(screen: Screen, known: Knowledge) -> list[Tiling]:
    """The tilings with the fewest unknown tiles. There is one, unless the scenery looks the same when shifted."""
    best: list[Tiling] = []
    fewest = ROWS * COLUMNS + 1
    for tones, level_of_shade in _readings(screen):
        levels = three_levels(screen.shades) if tones == "three" else level_of_shade.take(screen.shades)
        words = _words_at_every_offset(levels)
        fingerprints = fingerprint_tiles(words)
        whole = _WHOLE if screen.visible is None else _WHOLE & _visible_tiles(screen.visible)
        unknown = (_COUNTED & whole & ~known.may_know(fingerprints)).sum(axis=(1, 2))
        if (least := unknown.min()) >= fewest:
            continue
        fewest, best = least, []
        for number in np.flatnonzero(unknown == least):
            left, top = OFFSETS[number]
            at = words[:, number]
            patterned = whole[number] & ((at + np.uint64(1) > 1).any(axis=0))
            tiling = Tiling(levels, tones, left, top, fingerprints[number] * whole[number], whole[number], patterned)
            _mend(tiling, at, screen, level_of_shade, known)
            best.append(tiling)
            if not patterned.any():
                break
    return best


def _readings(screen: Screen) -> list[tuple[Tones, Pixels]]:
    """The ways to take shades as levels. Where a palette leaves two tones, the lighter is paper and the darker ink."""
    paper, ink = screen.shades.size - cv2.countNonZero(screen.shades), np.count_nonzero(screen.shades == 3)
    if not ink:
        return [("pale", np.array([PAPER, INK, INK, INK], np.uint8))]
    two_tones: tuple[Tones, Pixels] = "two", np.array([PAPER, PAPER, PAPER, INK], np.uint8)
    if not paper or paper + ink == screen.shades.size:
        return [two_tones]
    return [("three", LEVEL_OF_SHADE), *([two_tones] if paper <= _MOST_PAPER_WHEN_DIM else [])]


def _words_at_every_offset(levels: Pixels) -> Words:
    """2 × offsets × rows × columns."""
    tall = HEIGHT + TILE
    strips = np.zeros((2, COLUMNS + 1, tall), np.uint8)  # a tile's rows are eight bytes running down a strip
    strips[0, :COLUMNS, :HEIGHT] = np.packbits(levels).reshape(HEIGHT, COLUMNS).T
    strips[1, :COLUMNS, :HEIGHT] = np.packbits(levels >> 1).reshape(HEIGHT, COLUMNS).T
    lowered: Words = np.ndarray((2, TILE, ROWS, COLUMNS + 1), "<u8", strips, strides=(strips[0].size, 1, TILE, tall))
    words = np.empty((2, len(OFFSETS), ROWS, COLUMNS), np.uint64)
    words[:, 0], words[:, TILE:] = lowered[:, 0, :, :COLUMNS], lowered[:, 1:, :, :COLUMNS]
    own, beside = words[:, :1], np.ascontiguousarray(lowered[:, :1, :, 1:])
    words[:, 1:TILE] = (own << _SHIFTS & _KEPT_BITS) | (beside >> (np.uint64(TILE) - _SHIFTS) & ~_KEPT_BITS)
    return words


def _visible_tiles(visible: Mask) -> Mask:
    hidden: Mask = _words_at_every_offset((~visible).view(np.uint8))[0] != 0
    return ~hidden


def pixels_of(image: Pixels, tiling: Tiling, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Pixels:
    """These tiles of a screen-sized image, as n × 64."""
    height, width = (HEIGHT - tiling.top) // TILE, (WIDTH - tiling.left) // TILE
    part = image[tiling.top : tiling.top + height * TILE, tiling.left : tiling.left + width * TILE]
    return part.reshape(height, TILE, width, TILE)[rows, :, columns].reshape(-1, TILE * TILE)


def _mend(tiling: Tiling, words: Words, screen: Screen, level_of_shade: Pixels, known: Knowledge) -> None:
    """A hash has no nearest neighbour, so try each unknown tile again with its least certain pixels changed."""
    if screen.doubt is None or screen.runner_up is None:
        return
    rows, columns = np.nonzero(tiling.whole & ~known.knows(tiling.fingerprints))
    doubt = pixels_of(screen.doubt, tiling, rows, columns)
    unsure = doubt.max(axis=1) >= _LEAST_DOUBT
    if not unsure.any():
        return
    rows, columns = rows[unsure], columns[unsure]
    seen = pixels_of(tiling.levels, tiling, rows, columns)
    other = level_of_shade.take(pixels_of(screen.runner_up, tiling, rows, columns))
    pixels = np.argsort(doubt[unsure] * (seen != other), axis=1, kind="stable")[:, : -_MOST_FLIPS - 1 : -1]
    seen, other = np.take_along_axis(seen, pixels, 1), np.take_along_axis(other, pixels, 1)
    changes = np.stack([(seen >= level) != (other >= level) for level in (MIDDLE, INK)]) * _PIXEL_BITS[pixels]
    trials = words[:, rows, columns, np.newaxis]
    for flip in range(_MOST_FLIPS):
        trials = np.concatenate([trials, trials ^ changes[..., flip, np.newaxis]], axis=-1)
    fingerprints = fingerprint_tiles(trials)[:, _CHOICES]
    hits = known.may_know(fingerprints)
    hits[hits] = known.knows(fingerprints[hits])
    mended = np.flatnonzero(hits.any(axis=1))
    tiling.fingerprints[rows[mended], columns[mended]] = fingerprints[mended, hits[mended].argmax(axis=1)]
