"""Writes into a grid that was read from pixels what the game's menus show with sprites."""

from collections.abc import Callable
from functools import lru_cache

from pokemon.symbols import CURSOR, Grid

_UPPER, _LOWER = ("ABCDEFGHI", "JKLMNOPQR", "STUVWXYZ "), ("abcdefghi", "jklmnopqr", "stuvwxyz ")
_SIGNS = "×():;[]ꝐⱮ"
# The rows of keys on each page for a name and for a PC box, with the command that turns the page
_PAGES = (
    ((*_UPPER, "-?!/.,   "), "lower"),
    ((*_LOWER, _SIGNS), "UPPER"),
    ((*_UPPER, _SIGNS, "-?!♂♀/.,&"), "lower"),
    ((*_LOWER, "éḓḽṃṛṣṱṿ0", "123456789"), "UPPER"),
)
_KEYBOARDS = tuple((*(" " + " ".join(row) for row in keys), f" {turn}  DEL   END ") for keys, turn in _PAGES)
_COMMAND_ROW, _COMMAND_CELLS = 16, 5
_CURSOR_OF_COMMAND = {1: 0, 7: 7, 13: 13}  # by where its frame starts


def with_drawn_symbols(grid: Grid, tile_at: Callable[[int, int], int | None]) -> Grid:
    """Return the grid with each sprite cursor as a symbol, and the letters under it restored."""
    return _with_key_cursor(grid) if "DEL" in grid[_COMMAND_ROW] or "END" in grid[_COMMAND_ROW] else grid


@lru_cache(maxsize=16)
def _with_key_cursor(grid: Grid) -> Grid:
    """Find the keyboard's cursor: a frame that spoils the tiles of a command, or a key and the tile to its left."""
    for keyboard in _KEYBOARDS:
        keys = dict(zip(range(_COMMAND_ROW, 0, -2), reversed(keyboard), strict=False))
        spoilt = [
            (row, at) for row, cells in keys.items() for at, cell in enumerate(cells) if grid[row][1 + at] != cell
        ]
        if not 1 < len(spoilt) <= _COMMAND_CELLS:
            continue
        row, first = spoilt[0]
        is_command = row == _COMMAND_ROW
        cursor = _CURSOR_OF_COMMAND.get(first) if is_command else None if first % 2 else first
        if cursor is not None and spoilt[-1] == (row, first + (_COMMAND_CELLS if is_command else 2) - 1):
            cells = keys[row][:cursor] + CURSOR + keys[row][cursor + 1 :]
            return (*grid[:row], grid[row][0] + cells + grid[row][-1], *grid[row + 1 :])
    return grid
