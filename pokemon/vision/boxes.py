"""Repairs the borders of text boxes and menus where a sprite or a crop hides them, and notices displaced boxes."""

import re

from pokemon.symbols import (
    BOTTOM_LEFT,
    BOTTOM_RIGHT,
    DEX_FRAME,
    HORIZONTAL,
    PICTURE,
    TEXT_BOX_TOP,
    TOP_LEFT,
    TOP_RIGHT,
    VERTICAL,
    Grid,
)
from vision.grid import COLUMNS

_HIDDEN = f"{PICTURE}{{1,3}}"  # a sprite spans at most three tiles
_ACROSS = re.compile(f"(?<=[{TOP_LEFT}{BOTTOM_LEFT}{HORIZONTAL}]){_HIDDEN}(?=[{HORIZONTAL}{TOP_RIGHT}{BOTTOM_RIGHT}])")
_DOWN = re.compile(f"(?<=[{TOP_LEFT}{TOP_RIGHT}{VERTICAL}]){_HIDDEN}(?=[{VERTICAL}{BOTTOM_LEFT}{BOTTOM_RIGHT}])")
_LOST_LEFT_CORNER = re.compile(f"{_HIDDEN}(?={HORIZONTAL * 2})")
_LOST_RIGHT_CORNER = re.compile(f"(?<={HORIZONTAL * 2}){_HIDDEN}")
# In all the rows joined: an unread tile where an edge or a side should go on, which is all that can be mended.
_INTERRUPTED = re.compile(
    f"[{TOP_LEFT}{BOTTOM_LEFT}{HORIZONTAL}]{PICTURE}|{PICTURE}{HORIZONTAL}"
    f"|[{TOP_LEFT}{TOP_RIGHT}{VERTICAL}].{{{COLUMNS - 1}}}{PICTURE}"
)
_RUNS_OFF = re.compile("[┌└]─{2,}$|^─{2,}[┐┘]")
_MIRROR = str.maketrans(
    TOP_LEFT + TOP_RIGHT + BOTTOM_LEFT + BOTTOM_RIGHT, TOP_RIGHT + TOP_LEFT + BOTTOM_RIGHT + BOTTOM_LEFT
)


def mend_boxes(grid: Grid) -> Grid:
    """Return the grid with short unread gaps in box borders filled in. A person stopped in mid-step can overlap one."""
    cells = "".join(grid)
    if VERTICAL not in cells or not _INTERRUPTED.search(cells):
        return grid
    edged = _with_edges(list(grid))
    rows = edged.copy()
    for row, line in enumerate(edged):
        if HORIZONTAL in line and PICTURE in line:
            _mend_corners(rows, row)
    return tuple(rows if rows == list(grid) else _with_edges(rows))


def is_displaced(grid: Grid) -> bool:
    """Return whether a box runs off the screen, as when an attack shakes it by a whole tile or the crop is wrong."""
    if any(_RUNS_OFF.search(row) for row in grid if HORIZONTAL in (row[0], row[-1])):
        return True
    ends = ((grid[0], grid[1]), (grid[-1], grid[-2]))
    return any(outer == inner == VERTICAL for rows in ends for outer, inner in zip(*rows, strict=True))


def with_left_sides(grid: Grid, lost: int = 1) -> Grid:
    """Redraw the left sides of boxes in a grid whose first `lost` columns were cropped off.

    Each horizontal border that runs into those columns is taken for that of a box which starts there.
    """
    starts, first, is_open = [row[:lost] for row in grid], 0, False
    side = VERTICAL.ljust(lost, PICTURE)
    for row, cells in enumerate(grid):
        if cells[lost] != HORIZONTAL:
            continue
        far_end = cells[lost:].lstrip(HORIZONTAL)[:1]
        if far_end == DEX_FRAME:  # the rule across the Pokédex's side panel
            continue
        is_top = far_end == TOP_RIGHT or (far_end != BOTTOM_RIGHT and (row == TEXT_BOX_TOP or not is_open))
        if is_open or not is_top:
            starts[first:row] = [side] * (row - first)
        starts[row], first, is_open = (TOP_LEFT if is_top else BOTTOM_LEFT).ljust(lost, HORIZONTAL), row + 1, is_top
    if is_open:
        starts[first:-1] = [side] * (len(grid) - first - 1)
    return tuple(start + cells[lost:] for start, cells in zip(starts, grid, strict=True))


def with_right_sides(grid: Grid, lost: int = 1) -> Grid:
    """Redraw the right sides of boxes in a grid whose last `lost` columns were cropped off."""
    return _mirrored(with_left_sides(_mirrored(grid), lost))


def _mirrored(grid: Grid) -> Grid:
    return tuple(row[::-1].translate(_MIRROR) for row in grid)


def _with_edges(rows: list[str]) -> list[str]:
    """Fill in the gaps in vertical and horizontal borders."""
    return _filled(_transposed(_filled(_transposed(rows), _DOWN, VERTICAL)), _ACROSS, HORIZONTAL)


def _transposed(lines: list[str]) -> list[str]:
    cells, width = "".join(lines), len(lines[0])
    return [cells[start::width] for start in range(width)]


def _filled(lines: list[str], gap: re.Pattern[str], symbol: str) -> list[str]:
    """Replace each cell that the pattern `gap` matches with `symbol`."""
    return gap.sub(lambda hidden: symbol * len(hidden[0]), "\n".join(lines)).split("\n")


def _mend_corners(rows: list[str], row: int) -> None:
    """Restore the hidden corners of the horizontal borders in this row, where a vertical side comes to meet them."""
    for lost, top, bottom in (
        (_LOST_LEFT_CORNER, TOP_LEFT, BOTTOM_LEFT),
        (_LOST_RIGHT_CORNER, TOP_RIGHT, BOTTOM_RIGHT),
    ):
        for column in (column for gap in lost.finditer(rows[row]) for column in range(*gap.span())):
            below = "".join(cells[column] for cells in rows[row + 1 : row + 4]).lstrip(PICTURE)
            above = "".join(cells[column] for cells in rows[max(0, row - 3) : row]).rstrip(PICTURE)
            if corner := top if below.startswith(VERTICAL) else bottom if above.endswith(VERTICAL) else None:
                rows[row] = rows[row][:column] + corner + rows[row][column + 1 :]
                break
