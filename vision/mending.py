"""Recognises tiles that the capture has damaged, by trying them again with their least certain pixels changed.

The thresholds were chosen by trial.
"""

import numpy as np

from calibration.screen import Screen
from vision.fingerprint import INK, MIDDLE, TILE, UNKNOWN, Table, Words, fingerprint_tiles, tile_words
from vision.tiles import LEVELS, Tiling

_MIN_DOUBT, _MAX_FLIPS = 64, 6
PIXEL_BITS = tile_words(np.eye(TILE * TILE, dtype=np.uint8).reshape(-1, TILE, TILE))[0]
_FEWEST_FLIPS_FIRST = np.array(sorted(range(1 << _MAX_FLIPS), key=int.bit_count))


def mend(tiling: Tiling, screen: Screen, pictures: Table) -> None:
    """Look up each unknown tile again with its least certain pixels changed, and store any match in the tiling."""
    if screen.doubt is None or screen.runner_up is None:
        return
    rows, columns = np.nonzero(tiling.whole & (tiling.pictures == UNKNOWN))
    doubt = tiling.pixels_of(screen.doubt, rows, columns)
    unsure = doubt.max(axis=1) >= _MIN_DOUBT
    if not unsure.any():
        return
    rows, columns = rows[unsure], columns[unsure]
    seen = tiling.pixels_of(tiling.levels, rows, columns)
    other = LEVELS[tiling.tones].take(tiling.pixels_of(screen.runner_up, rows, columns))
    pixels = np.argsort(doubt[unsure] * (seen != other), axis=1, kind="stable")[:, : -_MAX_FLIPS - 1 : -1]
    seen, other = np.take_along_axis(seen, pixels, 1), np.take_along_axis(other, pixels, 1)
    flips = np.stack([(seen >= level) != (other >= level) for level in (MIDDLE, INK)]) * PIXEL_BITS[pixels]
    trials = every_choice(tiling.words[:, rows, columns], flips)
    found = pictures.find_rare(fingerprint_tiles(trials))[:, _FEWEST_FLIPS_FIRST]
    tiling.pictures[rows, columns] = found[np.arange(len(found)), (found != UNKNOWN).argmax(axis=1)]


def every_choice(words: Words, flips: Words) -> Words:
    """Return every variant of the packed tiles `words` with a subset of `flips` XORed in, on a new last axis."""
    trials = words[..., np.newaxis]
    for number in range(flips.shape[-1]):
        trials = np.concatenate([trials, trials ^ flips[..., number, np.newaxis]], axis=-1)
    return trials
