"""Tells unread letters from the drawings that Generation I's screens have beside their writing."""

import re

from pokemon.screens import unread
from pokemon.symbols import PICTURE, TEXT_BOX_TOP, Grid

_COLON = re.compile(rf"(?<=\d){PICTURE}(?=\d\d\b)")  # the trainer card's is no glyph
_TIME_ROW = 6


def _is_dex_ball(row: int, column: int) -> bool:
    return column == 3 and row in range(3, 16, 2)


# By row and column: where a screen has a drawing right beside its writing.
_DRAWN: dict[str | None, unread.IsDrawn] = {
    "party": lambda row, column: column < 3 and row < TEXT_BOX_TOP,
    "dex": _is_dex_ball,
    "dex_action": _is_dex_ball,
    "trainer_card": lambda row, column: not (1 < column < 15 and 1 < row < 7) and not (row == 9 and 6 < column < 13),
    "town_map": lambda row, column: True,
    "fly": lambda row, column: True,
}


def with_unread_marked(rows: Grid, screen: str | None) -> Grid:
    """Return the rows with UNREAD for each unknown tile that touches a word, unless this screen has a drawing there."""
    if screen == "trainer_card":
        rows = tuple(_COLON.sub(":", cells) if row == _TIME_ROW else cells for row, cells in enumerate(rows))
    return unread.with_unread_marked(rows, _DRAWN.get(screen))
