"""Reads item counts over 99, which only a glitch or a save editor gives.

The game prints two digits. Tens from 10 to 25 run past the end of the font, into the first 16 tiles of the scenery.
"""

import re
from collections.abc import Callable

from pokemon.symbols import OVERFLOWED_TENS, PICTURE, Grid

_UNREAD_TENS = re.compile(rf"(?<=×){PICTURE}(?=\d)")


def with_overflowed_tens(grid: Grid, tile_at: Callable[[int, int], int | None]) -> Grid:
    """Fill in the tens of item counts over 99.

    `tile_at` gives the id of the scenery tile at a row and column, or None.
    """
    rows = list(grid)
    for row, cells in enumerate(grid):
        found = _UNREAD_TENS.search(cells) if "×" in cells else None
        if found and (tile := tile_at(row, found.start())) is not None and tile < len(OVERFLOWED_TENS):
            rows[row] = cells[: found.start()] + OVERFLOWED_TENS[tile] + cells[found.end() :]
    return tuple(rows)
