"""Finds where a picture lies in the areas already mapped, and where the grid of tiles lies in a new one."""

from collections.abc import Iterable

import numpy as np

from calibration.screen import TILE
from hal.frame import Pixels
from vision.motion.area import CHUNK_CELLS, Area
from vision.motion.edges import sliding_keys
from vision.motion.view import Point

MAX_VOTES = 20_000  # pairs of a stored cell and a place on screen, the rarest first: about a millisecond's work
MAX_CANDIDATES = 6
MIN_VOTES = 4
_FILTER_BITS = 18
_SPAN = 1 << 24  # of a coordinate, when a vote is packed into one number


def grid_offset(edges: Pixels) -> Point:
    """Return the camera's offset within a tile: the one at which the picture is made of the fewest different tiles."""
    keys = sliding_keys(edges, inner=True)
    rows, columns = len(keys) // TILE, keys.shape[1] // TILE
    cells = keys[: rows * TILE, : columns * TILE].reshape(rows, TILE, columns, TILE).transpose(1, 3, 0, 2)
    different = np.count_nonzero(np.diff(np.sort(cells.reshape(TILE, TILE, -1))), axis=2).astype(float)
    different[0] *= 0.95  # most views rest on the grid, so it wins a near tie
    different[:, 0] *= 0.95
    top, left = divmod(int(different.argmin()), TILE)
    return -left % TILE, -top % TILE


def candidates(edges: Pixels, areas: Iterable[Area]) -> list[tuple[Area, Point]]:
    """Return the likeliest areas and cameras for a picture, by a vote of the stored cells that appear in it."""
    chunks = [(area, place) for area in areas for place in area.landmarks]
    if not chunks:
        return []
    stored = np.concatenate([area.landmarks[place] for area, place in chunks]).ravel()
    sliding = sliding_keys(edges)
    shown = sliding.ravel()
    cells = np.flatnonzero(_among(stored, shown))
    spots = np.flatnonzero(_among(shown, stored[cells]))
    spots = spots[np.argsort(shown[spots])]
    first, last = (np.searchsorted(shown[spots], stored[cells], side) for side in ("left", "right"))
    _, which, copies = np.unique(stored[cells], return_inverse=True, return_counts=True)
    order = np.argsort((last - first) * copies[which], kind="stable")
    order = order[np.cumsum((last - first)[order]) <= MAX_VOTES]
    cells, first, counts = cells[order], first[order], (last - first)[order]
    spots = spots[np.arange(counts.sum()) + np.repeat(first - np.cumsum(counts) + counts, counts)]
    chunk, cell = np.divmod(np.repeat(cells, counts), CHUNK_CELLS**2)
    number, chunk_x, chunk_y = np.array([(area.number, *place) for area, place in chunks])[chunk].T
    x = (chunk_x * CHUNK_CELLS + cell % CHUNK_CELLS) * TILE - spots % sliding.shape[1]
    y = (chunk_y * CHUNK_CELLS + cell // CHUNK_CELLS) * TILE - spots // sliding.shape[1]
    _, voter, votes = np.unique((number * _SPAN + x) * _SPAN + y, return_index=True, return_counts=True)
    best = [voter[rank] for rank in np.argsort(-votes, kind="stable")[:MAX_CANDIDATES] if votes[rank] >= MIN_VOTES]
    return [(chunks[chunk[vote]][0], (int(x[vote]), int(y[vote]))) for vote in best]


def _among(keys: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Say of each key whether it may be one of the others, by its top bits. The key 0 never is."""
    table = np.zeros(1 << _FILTER_BITS, np.bool_)
    table[others >> 64 - _FILTER_BITS] = True
    return np.asarray(np.logical_and(table[keys >> 64 - _FILTER_BITS], keys))
