"""Reads words, numbers, HP bars and boxes at given places in a grid of symbols."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pokemon import symbols
from pokemon.facts import GameFacts
from pokemon.screens.vocabulary import Vocabulary
from pokemon.symbols import BLANK, BOX, PICTURE, TEXT_BOX_TOP, Grid
from pokemon.vision.boxes import mend_boxes
from vision.grid import COLUMNS, ROWS

BAR_PIXELS = 48
EMPTY_MOVE_SLOTS = ("-", "ー")

_COVERED = re.compile(f"[{PICTURE}{BOX}]")
_NUMBER = re.compile(rf" *\d+|[{symbols.OVERFLOWED_TENS}]\d")  # it ends with its field
_RATIO = re.compile(r" *(\d+)/ *(\d+)")
_LEVEL = re.compile(rf"{symbols.LEVEL}([1-9]\d?) *|(100) *")  # three digits push the sign out
_BAR = re.compile(f"{symbols.BAR_CELLS[-1]}*.?{symbols.BAR_CELLS[0]}*")
MONEY = re.compile(r"¥(\d+)|(\d+)[円¥]")


class Span(NamedTuple):
    """Part of a tile row, from `first` up to but not including `end`."""

    row: int
    first: int
    end: int

    def down(self, rows: int) -> "Span":
        return Span(self.row + rows, self.first, self.end)


class Box(NamedTuple):
    """The columns and rows of a box's border, in tiles."""

    left: int
    top: int
    right: int
    bottom: int  # where its left side ends, which is early if a later box lies over it


class Page:
    """A screen's grid of symbols, with methods that read its fields.

    A method returns None for a field that is partly covered or unread, or whose value the game could not show.
    """

    def __init__(self, grid: Grid, facts: GameFacts) -> None:
        self.facts = facts
        self.rows = mend_boxes(grid)

    def complete(self, span: Span, names: Vocabulary) -> None:
        """Fill in the unread letters of the name that begins in the span, if only one of `names` fits."""
        if PICTURE in (cells := self.cells(span)):
            self._write(span, names.complete(cells))

    def _write(self, span: Span, cells: str) -> None:
        row = self.rows[span.row]
        self.rows = (*self.rows[: span.row], row[: span.first] + cells + row[span.end :], *self.rows[span.row + 1 :])

    def cells(self, span: Span) -> str:
        """Return the raw symbols in the span."""
        return self.rows[span.row][span.first : span.end]

    def words(self, span: Span) -> str | None:
        """Return the span's text, trimmed, or None if a box or an unread tile is in it."""
        cells = self.cells(span)
        return None if _COVERED.search(cells) else symbols.spell(cells).strip()

    def number(self, span: Span) -> int | None:
        found = _NUMBER.fullmatch(self.cells(span))
        return int(symbols.spell(found[0])) if found else None

    def ratio(self, span: Span) -> tuple[int, int] | tuple[None, None]:
        """Read "current/maximum", as for HP or PP."""
        found = _RATIO.fullmatch(self.cells(span))
        return (int(found[1]), int(found[2])) if found and int(found[1]) <= int(found[2]) else (None, None)

    def level(self, span: Span) -> int | None:
        found = _LEVEL.fullmatch(self.cells(span))
        return int(found[1] or found[2]) if found else None

    def money(self, span: Span) -> int | None:
        found = MONEY.search(self.words(span) or "")
        return int(found[1] or found[2]) if found else None

    def bar(self, span: Span) -> float | None:
        """Return how full an HP bar is, from 0 to 1. The span starts at the bar's opening piece."""
        start, *cells = list(self.cells(span))
        pixels = [symbols.BAR_CELLS.find(cell) for cell in cells]
        if start != symbols.BAR_START or min(pixels) < 0 or not _BAR.fullmatch("".join(cells)):
            return None
        return round(sum(pixels) / BAR_PIXELS, 3)

    def find(self, symbol: str) -> Iterator[tuple[int, int]]:
        """Yield the row and column of each occurrence of a symbol."""
        return (divmod(found.start(), COLUMNS) for found in re.finditer(re.escape(symbol), "".join(self.rows)))

    def box_at(self, left: int, top: int) -> Box | None:
        """Return the box with this top left corner, or None."""
        corner = symbols.TOP_LEFT + symbols.HORIZONTAL
        if top == ROWS - 1 or self.rows[top][left : left + 2] != corner or self.rows[top + 1][left] not in BOX:
            return None
        return self._box_from(left, top, top + 1)

    def box_around(self, row: int, column: int) -> Box | None:
        """Return the box that contains this cell, or None."""
        left = self.rows[row].rfind(symbols.VERTICAL, 0, column)
        if left < 0 or PICTURE in self.rows[row][left:column]:
            return None
        top = row
        while top > 0 and self.rows[top][left] == symbols.VERTICAL:
            top -= 1
        if top == row or row == ROWS - 1:
            return None
        return self._box_from(left, top, row)

    def shows_both_ends(self, box: Box) -> bool:
        """Return whether the box's top and bottom are visible or at the screen's edge, so that no line is hidden."""
        return all(row in (0, ROWS - 1) or self.rows[row][box.left] in BOX for row in (box.top, box.bottom))

    def _box_from(self, left: int, top: int, inner_row: int) -> Box:
        right = self.rows[top + 1].find(symbols.VERTICAL, left + 1)
        bottom = inner_row
        while bottom < ROWS - 1 and self.rows[bottom][left] == symbols.VERTICAL:
            bottom += 1
        return Box(left, top, right if right > 0 else COLUMNS - 1, bottom)

    def drawn_cells(self) -> set[tuple[int, int]]:
        """Return the row and column of each tile above the text box that is not white."""
        return {
            (row, column)
            for row, cells in enumerate(self.rows[:TEXT_BOX_TOP])
            for column, cell in enumerate(cells)
            if cell != BLANK
        }
