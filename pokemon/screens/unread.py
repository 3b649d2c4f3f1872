"""Marks the unreadable tiles of a word, so that the rest is not mistaken for the whole word."""

import re
from collections.abc import Callable

from pokemon.symbols import BLANK, DECORATION, PICTURE, UNREAD, Grid

_LETTER = f"[^{BLANK}{DECORATION}]"
_IN_A_WORD = re.compile(f"(?<={_LETTER}){PICTURE}+|{PICTURE}+(?={_LETTER})")
_MARKED_WORD, _GAP = re.compile(f"{_LETTER}+"), re.compile(f"{UNREAD}+")
_MAX_GAPS = 2  # a crop or an overlay leaves one or two in a word, and blur leaves many
_NO_LETTERS = f"[{BLANK}{DECORATION}]*"
# In a drawing, or in a row that is shaken by a few pixels, one tile can pass for a letter.
_LONE_LETTER = re.compile(f"{_NO_LETTERS}(?:{_LETTER}{PICTURE}{{2}}|{PICTURE}{{2}}{_LETTER}){_NO_LETTERS}")

IsDrawn = Callable[[int, int], bool]  # by row and column: whether a screen has a drawing there


def with_unread_marked(rows: Grid, is_drawn: IsDrawn | None = None) -> Grid:
    """Return the rows with UNREAD for each unknown tile that touches a word, unless this screen has a drawing there."""
    return tuple(_marked(cells, row, is_drawn) if _IN_A_WORD.search(cells) else cells for row, cells in enumerate(rows))


def _marked(cells: str, row: int, is_drawn: IsDrawn | None) -> str:
    """Mark the unread letters in one row. A row with only a stray letter in a drawing becomes empty."""
    if _LONE_LETTER.fullmatch(cells):
        return ""
    if is_drawn:
        cells = "".join(
            BLANK if cell == PICTURE and is_drawn(row, column) else cell for column, cell in enumerate(cells)
        )
    return _MARKED_WORD.sub(_unless_mostly_unread, _IN_A_WORD.sub(lambda run: UNREAD * len(run[0]), cells))


def _unless_mostly_unread(word: re.Match[str]) -> str:
    """Return the word, or all UNREAD if it is so damaged that its remaining letters may be wrong too."""
    is_riddled = len(_GAP.findall(word[0])) > _MAX_GAPS and 2 * word[0].count(UNREAD) > len(word[0])
    return UNREAD * len(word[0]) if is_riddled else word[0]
