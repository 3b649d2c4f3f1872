"""Writes into a grid what the game's menus show with sprites: two kinds of cursor, and the card's badges.

In a grid from pixels, a sprite is known by the tiles that it spoils.
"""

from collections.abc import Callable, Collection
from functools import lru_cache
from itertools import product

from pokemon.symbols import BADGE, BLANK, CURSOR, PICTURE, TOP_LEFT, VERTICAL, Grid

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
_BADGE_CELLS = tuple(product((11, 14), (2, 6, 10, 14)))  # the top left of each, beside its leader's face
_PC_ROWS, PC_CURSOR_COLUMN, _PC_NAME_CELLS, _PC_SPECIES_ROW = range(4, 13, 2), 8, 10, 14
_PC_EDGE = "└──────────┘"  # under the heading, and under the list


def with_drawn_symbols(grid: Grid, tile_at: Callable[[int, int], int | None]) -> Grid:
    """Return a grid from pixels with each sprite as a symbol, and the letters under it restored."""
    if "DEL" in grid[_COMMAND_ROW] or "END" in grid[_COMMAND_ROW]:
        return _with_key_cursor(grid)
    if is_badge_page(grid):
        return with_badges(
            grid, [(row, at) for row, at in _BADGE_CELLS if BLANK not in grid[row][at] + grid[row + 1][at]]
        )
    return _with_pc_cursor(grid) if is_pc_list(grid) else grid


def written(grid: Grid, row: int, column: int, cells: str) -> Grid:
    """Return the grid with these symbols written from this cell on."""
    return (*grid[:row], grid[row][:column] + cells + grid[row][column + len(cells) :], *grid[row + 1 :])


def is_badge_page(grid: Grid) -> bool:
    """Return whether the trainer card shows the leaders' faces."""
    return grid[2].startswith("NAME/", 2) and all(grid[row][column + 2] == PICTURE for row, column in _BADGE_CELLS)


def with_badges(grid: Grid, drawn: Collection[tuple[int, int]]) -> Grid:
    """Mark the badges of the trainer card whose top left cells are among those `drawn`."""
    for row, column in _BADGE_CELLS:
        grid = written(grid, row, column, BADGE if (row, column) in drawn else BLANK)
    return grid


def is_pc_list(grid: Grid) -> bool:
    """Return whether the PC lists the Pokémon of a box or the party, with no menu in front."""
    return grid[2].startswith(_PC_EDGE, PC_CURSOR_COLUMN) and grid[15][0] == TOP_LEFT and TOP_LEFT not in grid[4]


def _with_pc_cursor(grid: Grid) -> Grid:
    """Find the frame around a name in the PC's list. In Gold and Silver it spoils the tenth letter."""
    inside = slice(PC_CURSOR_COLUMN + 1, PC_CURSOR_COLUMN + 1 + _PC_NAME_CELLS)
    for row in _PC_ROWS:
        name = grid[row][inside]
        if BLANK in grid[row - 1][inside] + grid[row + 1][inside] or grid[row][PC_CURSOR_COLUMN] == VERTICAL:
            continue
        if name[-1] == PICTURE:
            species = grid[_PC_SPECIES_ROW][1 : 1 + _PC_NAME_CELLS]
            name = species if species[:-1] == name[:-1] else name[:-1] + (BLANK if name[-2] == BLANK else PICTURE)
        for down, cells in enumerate((VERTICAL, CURSOR + name, VERTICAL), row - 1):
            grid = written(grid, down, PC_CURSOR_COLUMN, cells.ljust(1 + _PC_NAME_CELLS) + VERTICAL)
        return written(grid, _PC_ROWS[-1] + 1, PC_CURSOR_COLUMN, _PC_EDGE)
    return grid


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
            return written(written(grid, row, 1, keys[row]), row, 1 + cursor, CURSOR)
    return grid
