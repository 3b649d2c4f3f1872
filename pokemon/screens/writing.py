"""Reads the dialogue box, and tells writing from scenery that looks like it."""

import re
from dataclasses import replace

from pokemon import symbols
from pokemon.observation import Observation, ScreenName
from pokemon.screens.page import Page, Span
from pokemon.symbols import BOX, TEXT_BOX_TOP, Grid
from vision.grid import COLUMNS, ROWS

_FRAMED = re.compile(f"[{BOX}].*[{BOX}]")
_WORD_LETTERS = 4
_WORD = re.compile(rf"[^\W\d_]{{{_WORD_LETTERS},}}")
_EVOLUTION_CELLS = frozenset((row, column) for row in range(2, 9) for column in range(7, 14))
_NOT_SPEECH = BOX + symbols.PICTURE + symbols.CURSOR + symbols.IDLE_CURSOR
_NO_LETTERS = symbols.MARKS + " "
_LINE_ROWS, _SCROLLING_LINE_ROWS = (14, 16), (13, 15)


def has_loose_writing(rows: Grid) -> bool:
    """Return whether a word is written outside any box, as in the diploma or the credits.

    It must have four different letters, which scenery never mimics.
    """
    return any(len(set(word)) >= _WORD_LETTERS for row in rows for word in _WORD.findall(_FRAMED.sub(" ", row)))


def without_scenery(row: str) -> str:
    """Blank the part of a row outside boxes. Over the map, a tile there that looks like a letter is scenery."""
    framed = _FRAMED.search(row)
    return symbols.BLANK * framed.start() + framed[0] if framed else ""


def with_dialogue(page: Page, seen: Observation) -> Observation:
    """Add the bottom text box, unless a menu covers some of its lines or is itself drawn there."""
    if not page.box_at(0, TEXT_BOX_TOP):
        return seen
    inside = {row: page.cells(Span(row, 1, COLUMNS - 1)) for row in range(TEXT_BOX_TOP + 1, ROWS - 1)}
    if any(symbol in inside[row] for row in _LINE_ROWS for symbol in _NOT_SPEECH):
        return seen
    written = {row: " ".join(symbols.spell(cells).split()).strip(_NO_LETTERS) for row, cells in inside.items()}
    scrolling = not any(written[row] for row in _LINE_ROWS)
    if scrolling and any(symbols.PICTURE in inside[row] for row in _SCROLLING_LINE_ROWS):
        return seen
    lines = tuple(written[row] for row in (_SCROLLING_LINE_ROWS if scrolling else _LINE_ROWS))
    prompt = symbols.MORE in inside[16] or page.rows[-1][-2] == symbols.MORE  # Generation II draws it on the border
    return replace(seen, dialogue=" ".join(filter(None, lines)) or None, dialogue_lines=lines, prompt=prompt)


def without_menu(page: Page, seen: Observation) -> Observation:
    """Name the scene of a screen that has no active menu: a speech, an evolution, some other box, or unknown."""
    if page.box_at(0, TEXT_BOX_TOP):
        drawn = page.drawn_cells()
        screen = ScreenName.EVOLUTION if drawn and drawn <= _EVOLUTION_CELLS else None
        return replace(seen, scene="dialogue", screen=screen)
    boxed = any(page.box_at(column, row) for row, column in page.find(symbols.TOP_LEFT))
    return seen if boxed else Observation("unknown")
