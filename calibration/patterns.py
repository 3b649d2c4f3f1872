"""Recognises a tile's pattern whatever palette it is drawn in."""

import numpy as np
from numpy.typing import NDArray

from calibration.screen import TILE
from hal.frame import Pixels

_WEIGHTS = np.random.default_rng(0).integers(1 << 63, size=TILE * TILE, dtype=np.uint64) * np.uint64(2) + np.uint64(1)


def tile_keys(colours: Pixels, left: int = 0, top: int = 0) -> NDArray[np.uint64]:
    """Return a hash of the pattern of each whole 8×8 cell, on the grid that starts at (`left`, `top`).

    Two cells have the same key if one is the other with its colours exchanged one for one. A flat cell's key is 0.
    """
    rows, columns = (colours.shape[0] - top) // TILE, (colours.shape[1] - left) // TILE
    blue, green, red = (
        colours[top : top + rows * TILE, left : left + columns * TILE].astype(np.int32).transpose(2, 0, 1)
    )
    cells = (blue | green << 8 | red << 16).reshape(rows, TILE, columns, TILE).swapaxes(1, 2).reshape(rows, columns, -1)
    first_of_its_colour = (cells[..., None] == cells[..., None, :]).argmax(-1)
    keys: NDArray[np.uint64] = first_of_its_colour.astype(np.uint64) @ _WEIGHTS
    return keys
