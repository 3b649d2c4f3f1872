"""Recognising tiles that the capture has damaged. A hash has no nearest neighbour, so each guess is tried in turn."""

from functools import lru_cache

import numpy as np

from calibration.screen import Screen
from vision.fingerprint import INK, MIDDLE, TILE, UNKNOWN, Table, Words, fingerprint_tiles, tile_words
from vision.pack import Library
from vision.tiles import ALIGNED, LEVELS, Bitmap, Tiling

_LEAST_DOUBT, _MOST_FLIPS = 64, 6
_MOST_HIDDEN_PIXELS = 16
_PIXEL_BITS = tile_words(np.eye(TILE * TILE, dtype=np.uint8).reshape(-1, TILE, TILE))[0]
_FEWEST_FLIPS_FIRST = np.array(sorted(range(1 << _MOST_FLIPS), key=int.bit_count))


def mend(tiling: Tiling, screen: Screen, pictures: Table) -> None:
    """Try each unknown tile again with its least certain pixels changed."""
    if screen.doubt is None or screen.runner_up is None:
        return
    rows, columns = np.nonzero(tiling.whole & (tiling.pictures == UNKNOWN))
    doubt = tiling.pixels_of(screen.doubt, rows, columns)
    unsure = doubt.max(axis=1) >= _LEAST_DOUBT
    if not unsure.any():
        return
    rows, columns = rows[unsure], columns[unsure]
    seen = tiling.pixels_of(tiling.levels, rows, columns)
    other = LEVELS[tiling.tones].take(tiling.pixels_of(screen.runner_up, rows, columns))
    pixels = np.argsort(doubt[unsure] * (seen != other), axis=1, kind="stable")[:, : -_MOST_FLIPS - 1 : -1]
    seen, other = np.take_along_axis(seen, pixels, 1), np.take_along_axis(other, pixels, 1)
    flips = np.stack([(seen >= level) != (other >= level) for level in (MIDDLE, INK)]) * _PIXEL_BITS[pixels]
    trials = _every_choice(tiling.words[:, rows, columns], flips)
    found = pictures.find(fingerprint_tiles(trials))[:, _FEWEST_FLIPS_FIRST]
    tiling.pictures[rows, columns] = found[np.arange(len(found)), (found != UNKNOWN).argmax(axis=1)]


def complete_glyphs(tiling: Tiling, screen: Screen, library: Library) -> None:
    """Where a crop has cut a little off a tile, take the glyph that fits the rest, if only one does."""
    if screen.visible is None or tiling.offset != ALIGNED:
        return
    hidden = Bitmap((~screen.visible).view(np.uint8)).words(ALIGNED)[0]
    shown = tiling.words & ~hidden
    in_two_tones = shown[0] == shown[1]
    for at in zip(
        *np.nonzero(~tiling.whole & in_two_tones & (np.bitwise_count(hidden) <= _MOST_HIDDEN_PIXELS)), strict=True
    ):
        tiling.pictures[at] = _only_glyph(int(shown[0][at]), int(hidden[at]), library)


@lru_cache(maxsize=1024)
def _only_glyph(shown: int, hidden: int, library: Library) -> int:
    if not shown:
        return int(library.pictures.find(fingerprint_tiles(np.zeros((2, 1), np.uint64)))[0])
    flips = _PIXEL_BITS[_PIXEL_BITS & np.uint64(hidden) != 0]
    trials = _every_choice(np.array(shown, np.uint64), flips)
    found = library.pictures.find(fingerprint_tiles(np.stack([trials, trials])))
    found = found[found != UNKNOWN]
    glyphs = found[np.any([pack.is_glyph[found] for pack in library.packs], axis=0)]
    return int(glyphs[0]) if len(glyphs) == 1 else UNKNOWN


def _every_choice(words: Words, flips: Words) -> Words:
    """The words with each subset of the flips applied, along a new last axis."""
    trials = words[..., np.newaxis]
    for number in range(flips.shape[-1]):
        trials = np.concatenate([trials, trials ^ flips[..., number, np.newaxis]], axis=-1)
    return trials
