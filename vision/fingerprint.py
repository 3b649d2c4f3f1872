"""Computes short one-way hashes of tiles and of parts of sprites, and looks them up.

A hash sees three levels: paper (the lightest shade), ink (the darkest), and anything between. Colour consoles hide the
order of the two middle shades, and few tiles differ by that alone. A fingerprint has far fewer bits than its picture,
so the picture cannot be rebuilt from it.
"""

from collections.abc import Iterable, Mapping
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from hal.frame import Pixels

Words = NDArray[np.uint64]
Numbers = NDArray[np.intp]
Mask = NDArray[np.bool_]
Lighting = Literal["normal", "dark", "fading", "flash"]

UNKNOWN = -1
TILE, SPRITE = 8, 16  # pixels a side
PAPER, MIDDLE, INK = 0, 1, 2
LEVEL_OF_SHADE = np.array([PAPER, MIDDLE, MIDDLE, INK], np.uint8)
LEVEL_OF_SPRITE_COLOUR = np.array([PAPER, PAPER, MIDDLE, INK], np.uint8)

# The level at which each of a tile's colours is seen. Every palette but the normal one leaves two tones to tell apart.
LIGHTINGS: dict[Lighting, Pixels] = {
    "normal": LEVEL_OF_SHADE,
    "dark": np.array([PAPER, INK, INK, INK], np.uint8),  # an unlit room, and the end of a fade to black
    "fading": np.array([PAPER, PAPER, INK, INK], np.uint8),
    "flash": np.array([PAPER, PAPER, PAPER, INK], np.uint8),  # a white flash, and the end of a fade to white
}

_TILE_BITS, _WINDOW_BITS = 40, 32
_ODD = np.array([0x9E3779B97F4A7C15, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB], np.uint64)  # SplitMix64's constants
_SIEVE_SLOTS = 1 << 17
_HALF = np.uint64(32)


def _scramble(words: Words) -> Words:
    mixed: Words = words * _ODD[0]
    mixed ^= mixed >> _HALF
    mixed *= _ODD[1]
    mixed ^= mixed >> _HALF
    return mixed


def three_levels(shades: Pixels) -> Pixels:
    """Reduce the four shades to paper, middle and ink. This is faster than indexing LEVEL_OF_SHADE."""
    levels: Pixels = (shades != 0).view(np.uint8) + (shades == 3).view(np.uint8)
    return levels


def tile_words(levels: Pixels) -> Words:
    """Pack tiles (… × 8 × 8) into 2 × … 64-bit words: one marks the pixels that are not paper, and one the ink."""
    rows = np.packbits([levels != PAPER, levels == INK])  # flat, which is ten times as fast as along an axis
    return rows.view("<u8").reshape(2, *levels.shape[:-2])


def fingerprint_tiles(words: Words) -> Words:
    """Return a 40-bit hash of each tile, given as `tile_words` packs it."""
    mixed: Words = _scramble(_scramble(words[0] + _ODD[2]) + words[1]) * _ODD[2]
    return mixed >> np.uint64(64 - _TILE_BITS)


def nearly_flat(level: int) -> list[int]:
    """Return the fingerprints of a tile filled with one level, and then of each variant with one stray pixel."""
    specks = np.eye(TILE * TILE, dtype=np.uint8).reshape(-1, TILE, TILE)
    tiles = np.concatenate([specks[:1] * 0, specks, specks * 2]) + np.uint8(level)
    return list(map(int, fingerprint_tiles(tile_words(tiles % 3))))


# Scenery shows around a sprite, so it is known by rectangles that lie wholly inside it. Scenery can hide rows 8 and
# below, the top of the screen cuts off rows 0 to 3, and a wrong pixel spoils only the bands that hold it.
BANDS = ((2, 8), (4, 8), (1, 5), (4, 12), (8, 12), (5, 11), (10, 14), (7, 13))  # top and bottom
# Left and right, widest first.
SPANS = ((2, 14), (3, 13), (2, 11), (5, 14), (4, 12), (3, 11), (5, 13), (5, 11), (4, 10), (6, 12))
WINDOWS = tuple((slice(*band), slice(*span)) for band in BANDS for span in SPANS)


def _window_weights() -> NDArray[np.float64]:
    """Return a matrix of pseudo-random pixel weights, with a column for each of WINDOWS.

    They are whole numbers, small enough for a weighted sum to be exact in floating point on any machine.
    """
    weights = _scramble(_scramble(np.arange(1, SPRITE * SPRITE + 1, dtype=np.uint64))) >> np.uint64(22)
    masked = np.zeros((len(WINDOWS), SPRITE, SPRITE))
    for plane, window in zip(masked, WINDOWS, strict=True):
        plane[window] = weights.reshape(SPRITE, SPRITE)[window]
    return np.ascontiguousarray(masked.reshape(len(WINDOWS), -1).T)


_WEIGHTS = _window_weights()
_WINDOW_TAGS = np.arange(len(WINDOWS), dtype=np.uint64) << np.uint64(_WINDOW_BITS)


def fingerprint_windows(patches: Pixels) -> Words:
    """Hash each of the WINDOWS rectangles in n × 16 × 16 sprite patches. A hash includes its window's number."""
    sums = (patches.reshape(len(patches), SPRITE * SPRITE) @ _WEIGHTS).astype(np.uint64)
    fingerprints: Words = _scramble(sums) * _ODD[2] >> np.uint64(64 - _WINDOW_BITS)
    return fingerprints | _WINDOW_TAGS


class Table:
    """Gives each fingerprint of a set a number, and looks up many at a time.

    An array with `slots` entries can be indexed by the result: UNKNOWN picks its last entry, which no fingerprint has.
    """

    def __init__(self, fingerprints: Iterable[int]) -> None:
        self._keys = np.array([*sorted(set(fingerprints)), 2**64 - 1], np.uint64)
        self.slots = len(self._keys)
        self._sieve = np.zeros(_SIEVE_SLOTS, np.bool_)
        self._sieve[self._keys.view(np.int64) & _SIEVE_SLOTS - 1] = True

    def find(self, fingerprints: Words) -> Numbers:
        """Return the number of each fingerprint, or UNKNOWN."""
        numbers = self._keys.searchsorted(fingerprints)
        numbers[self._keys.take(numbers) != fingerprints] = UNKNOWN
        return numbers

    def find_rare(self, fingerprints: Words) -> Numbers:
        """Return the same as `find`, but faster when few of the fingerprints are in the table."""
        numbers = np.full(fingerprints.shape, UNKNOWN)
        possible = self._sieve.take(fingerprints.view(np.int64) & _SIEVE_SLOTS - 1)
        numbers[possible] = self.find(fingerprints[possible])
        return numbers

    def find_all(self, fingerprints: Iterable[int]) -> Numbers:
        """Return the same as `find`, for plain integers."""
        return self.find(np.fromiter(fingerprints, np.uint64))


class SubstitutingTable(Table):
    """A table in which a few unknown fingerprints are given the numbers of others."""

    def __init__(self, table: Table, substitutes: Mapping[int, int]) -> None:
        self._keys, self.slots, self._sieve = table._keys, table.slots, table._sieve
        self._extra = Table(substitutes)
        self._numbers = np.array([*(substitutes[key] for key in sorted(substitutes)), UNKNOWN])

    def find(self, fingerprints: Words) -> Numbers:
        numbers = super().find(fingerprints)
        return np.where(numbers == UNKNOWN, self._numbers.take(self._extra.find(fingerprints)), numbers)
