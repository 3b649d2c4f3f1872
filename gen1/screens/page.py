"""A Generation I screen's grid, with its language's layout and Japanese voicing marks joined to their kana."""

import re

from gen1.releases import record_of
from pokemon import symbols
from pokemon.facts import GameFacts
from pokemon.screens import page
from pokemon.screens.page import Span
from pokemon.screens.vocabulary import Vocabulary
from pokemon.symbols import BLANK, PICTURE, Grid
from vision.grid import ROWS

_MARK = re.compile(f"[{symbols.MARKS}]")
_KANA = re.compile("[か-ほカ-ホ]")
_NAME = re.compile(f"[^{BLANK}{symbols.LEVEL}]+")


def _join_marks(grid: Grid) -> Grid:
    """Merge each Japanese voicing mark into the kana in the tile below it."""
    rows = [list(row) for row in grid]
    for row in range(ROWS - 1):
        for mark in _MARK.finditer(grid[row]):
            if joined := symbols.voice(grid[row + 1][mark.start()], mark[0]):
                rows[row][mark.start()], rows[row + 1][mark.start()] = BLANK, joined
    return tuple(map("".join, rows))


def _without_unsure_kana(grid: Grid) -> Grid:
    """Mark as unread each kana whose voicing mark may be hidden, and drop marks above unread tiles."""
    if not any(symbols.VERTICAL in row for row in grid):  # on the town map, the writing lies on a drawing
        return grid
    rows = [list(row) for row in grid]
    for row in range(1, ROWS):
        for mark in _MARK.finditer(grid[row - 1]):
            if grid[row][mark.start()] == PICTURE:
                rows[row - 1][mark.start()] = BLANK
        for kana in _KANA.finditer(grid[row]) if PICTURE in grid[row - 1] else ():
            if grid[row - 1][kana.start()] == PICTURE and symbols.voice(kana[0], symbols.VOICED):
                rows[row][kana.start()] = PICTURE
    return tuple(map("".join, rows))


class Page(page.Page):
    """A page that knows where its language puts each field."""

    def __init__(self, grid: Grid, facts: GameFacts) -> None:
        self.language = language = record_of(facts.game).language
        self.layout = language.layout
        super().__init__(_join_marks(grid) if language.voicing_marks else grid, facts)
        if language.voicing_marks:
            self.rows = _without_unsure_kana(self.rows)

    def mend_voicing(self, span: Span, names: Vocabulary) -> None:
        """Correct the voicing marks of the name in the span from `names`.

        A shake can move the screen's top row alone, and with it the marks of the name below.
        """
        if (found := _NAME.search(cells := self.cells(span))) and (name := names.with_voicing(found[0])) != found[0]:
            self._write(span, cells.replace(found[0], name, 1))
            self._write(above := span.down(-1), _MARK.sub(BLANK, self.cells(above)))
