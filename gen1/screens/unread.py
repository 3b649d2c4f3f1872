"""Marks the unreadable tiles of a word, so that the rest is not mistaken for the whole word."""

import re
from collections.abc import Callable

from pokemon.symbols import BLANK, DECORATION, PICTURE, TEXT_BOX_TOP, UNREAD, Grid

_LETTER = f"[^{BLANK}{DECORATION}]"
_IN_A_WORD = re.compile(f"(?<={_LETTER}){PICTURE}+|{PICTURE}+(?={_LETTER})")
_MARKED_WORD, _GAP = re.compile(f"{_LETTER}+"), re.compile(f"{UNREAD}+")
_MAX_GAPS = 2  # a crop or an overlay leaves one or two in a word, and blur leaves many
_NO_LETTERS = f"[{BLANK}{DECORATION}]*"
# In a drawing, or in a row that is shaken by a few pixels, one tile can pass for a letter.
_LONE_LETTER = re.compile(f"{_NO_LETTERS}(?:{_LETTER}{PICTURE}{{2}}|{PICTURE}{{2}}{_LETTER}){_NO_LETTERS}")
_COLON = re.compile(rf"(?<=\d){PICTURE}(?=\d\d\b)")  # the trainer card's is no glyph
_TIME_ROW = 6


def _is_dex_ball(row: int, column: int) -> bool:
    return column == 3 and row in range(3, 16, 2)


# By row and column: where a screen has a drawing right beside its writing.
_DRAWN: dict[str | None, Callable[[int, int], bool]] = {
    "party": lambda row, column: column < 3 and row < TEXT_BOX_TOP,
    "dex": _is_dex_ball,
    "dex_action": _is_dex_ball,
    "trainer_card": lambda row, column: not (1 < column < 15 and 1 < row < 7) and not (row == 9 and 6 < column < 13),
    "town_map": lambda row, column: True,
    "fly": lambda row, column: True,
}


def with_unread_marked(rows: Grid, screen: str | None) -> Grid:
    """Return the rows with UNREAD for each unknown tile that touches a word, unless this screen has a drawing there."""
    return tuple(_marked(cells, row, screen) if _IN_A_WORD.search(cells) else cells for row, cells in enumerate(rows))


def _marked(cells: str, row: int, screen: str | None) -> str:
    """Mark the unread letters in one row. A row with only a stray letter in a drawing becomes empty."""
    if _LONE_LETTER.fullmatch(cells):
        return ""
    if (screen, row) == ("trainer_card", _TIME_ROW):
        cells = _COLON.sub(":", cells)
    if is_drawn := _DRAWN.get(screen):
        cells = "".join(
            BLANK if cell == PICTURE and is_drawn(row, column) else cell for column, cell in enumerate(cells)
        )
    return _MARKED_WORD.sub(_unless_mostly_unread, _IN_A_WORD.sub(lambda run: UNREAD * len(run[0]), cells))


def _unless_mostly_unread(word: re.Match[str]) -> str:
    """Return the word, or all UNREAD if it is so damaged that its remaining letters may be wrong too."""
    is_riddled = len(_GAP.findall(word[0])) > _MAX_GAPS and 2 * word[0].count(UNREAD) > len(word[0])
    return UNREAD * len(word[0]) if is_riddled else word[0]
