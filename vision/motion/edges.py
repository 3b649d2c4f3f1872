"""Reduces a picture to its edges, which no palette changes, and counts and fingerprints them by 8×8 cell.

A plane holds a byte for each pixel. Read as 64-bit words, a row of a cell is one number, so a whole screen is compared
in a few microseconds.
"""

from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.screen import TILE, Mask
from hal.frame import Pixels

Words = NDArray[np.uint64]
Keys = NDArray[np.int64]
Counts = NDArray[np.int64]

RIGHT, BELOW = 1, 2  # a pixel's bits in a plane of edges: it differs from that neighbour
BOTH = RIGHT | BELOW

# Arbitrary odd numbers, one for each row of a cell. Stored maps depend on them.
_MULTIPLIERS = np.array([pow(0x9E3779B97F4A7C15, row + 1, 1 << 64) for row in range(TILE)], np.uint64)
_INNER = np.full((TILE, TILE), BOTH, np.uint8)
_INNER[:, -1] &= BELOW
_INNER[-1] &= RIGHT
_INNER_WORDS = _INNER.view(np.uint64)


def unpack_colours(high: Pixels, low: Pixels) -> Pixels:
    """Return the BGR picture for the two bytes of packed colours."""
    return cast("Pixels", cv2.cvtColor(np.dstack((low, high)), cv2.COLOR_BGR5652BGR))


def find_edges(colours: NDArray[np.generic]) -> Pixels:
    """Return the plane that says of each pixel whether it differs from the next to its right, and the next below."""
    right, below = np.zeros((2, *colours.shape), np.bool_)
    flat = colours.ravel()  # one long row is far quicker than many short ones
    np.not_equal(flat[:-1], flat[1:], out=right.ravel()[:-1])
    right[:, -1:] = False
    np.not_equal(colours[:-1], colours[1:], out=below[:-1])
    return cast("Pixels", below.view(np.uint8) * np.uint8(BELOW) | right.view(np.uint8))


def cell_words(plane: Pixels | Mask) -> Words:
    """View a plane of whole cells as words, indexed by a cell's row, the row within it, and the cell's column."""
    return plane.view(np.uint64).reshape(plane.shape[0] // TILE, TILE, -1)


def count_by_cell(plane: Pixels | Mask) -> Counts:
    """Count the set bits in each cell."""
    return cast("Counts", np.bitwise_count(cell_words(plane)).sum(axis=1, dtype=np.int64))


def cell_pixels(cells: Mask) -> Mask:
    """Enlarge a mask of cells to a mask of their pixels."""
    return (cells * np.uint64(0x0101010101010101)).repeat(TILE, axis=0).view(np.bool_)


def cell_keys(edges: Pixels, *, inner: bool = False) -> Keys:
    """Fingerprint each cell's edges, or with `inner` only those between its own pixels. No edges give 0."""
    words = cell_words(edges) & _INNER_WORDS if inner else cell_words(edges)
    return cast("Keys", (_folded(words) * _MULTIPLIERS[:, None]).sum(axis=1).view(np.int64))


def sliding_keys(edges: Pixels, *, inner: bool = False) -> Keys:
    """Return what `cell_keys` would give for a cell with its top left corner at each pixel."""
    height, width = edges.shape
    words: Words = np.ndarray((height, width - TILE + 1), np.uint64, edges.tobytes(), strides=(width, 1))
    folded, keys = _folded(words), np.zeros((height - TILE + 1, width - TILE + 1), np.uint64)
    for row, multiplier in enumerate(_MULTIPLIERS):
        rows = folded[row : row + len(keys)]
        keys += (rows & _folded(_INNER_WORDS[row]) if inner else rows) * multiplier
    return keys.view(np.int64)


def _folded(words: Words) -> Words:
    """Move a row's 16 edge bits into the low half of its word, where a multiplication spreads them."""
    return (words | words >> np.uint64(30)) & np.uint64(0xFFFFFFFF)
