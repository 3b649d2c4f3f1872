"""Finds a menu: lines in a column or a row, with a cursor beside one of them.

The thresholds were chosen by trial.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from calibration.screen import TILE, Mask
from vision.layout.cells import ALIGNED_PIXELS, MAX_ROW_PITCH, POINTER, cells
from vision.layout.panels import Colours, Panel, pixels
from vision.observation import Menu
from vision.text.lines import UNKNOWN, Box, Line

GUTTER_PIXELS = 14  # left of an option, where its cursor is drawn
_MIN_CURSOR_PIXELS = 6
_MAX_OPTION_WORDS = 4


@dataclass(frozen=True, slots=True)
class Choices:
    """The options of a menu as lines on screen, in reading order, and which has the cursor."""

    options: tuple[Line, ...]
    cursor: int
    cursor_pixels: int = field(default=0, compare=False)  # a hollow cursor, left in an outer menu, has fewer

    @property
    def is_sure(self) -> bool:
        """Whether the cursor is a pointer. Any other mark may be a picture that happens to stand there."""
        return _is_pointed_at(self.options[self.cursor])

    @property
    def menu(self) -> Menu:
        labels = tuple(option.text for option in self.options)
        columns = sum(on_one_row(option, self.options[0]) for option in self.options)
        return Menu(labels, labels[self.cursor], self.cursor, columns)


def on_one_row(one: Line, other: Line) -> bool:
    return abs(one.baseline - other.baseline) <= 2


def in_one_column(one: Line, other: Line) -> bool:
    """Say whether two lines start at the same place, or are centred on the same."""
    shift = one.box.x - other.box.x
    return abs(shift) <= ALIGNED_PIXELS or abs(shift + one.box.right - other.box.right) <= 3 * ALIGNED_PIXELS


def gutter(line: Line, left: int = 0) -> Box:
    """Return the place of a cursor beside a line, no further left than `left`."""
    x = max(line.box.x - GUTTER_PIXELS, left)
    return Box(x, line.box.y, max(line.box.x - x - 1, 0), max(line.baseline - line.box.y, 1))


def find_choices(colours: Colours, panels: Sequence[Panel]) -> Choices | None:
    """Return the menu that has the cursor, if there is one."""
    found = [choices for panel in panels for choices in _choices_on(colours, panel)]
    return max(found, key=lambda choices: (choices.is_sure, choices.cursor_pixels), default=None)


def options_around(line: Line, lines: Sequence[Line]) -> tuple[Line, ...]:
    """Return the lines that make a column, a row or a grid with this one, in reading order."""
    column = _column(line, lines)
    beside = [other for other in lines if other not in column and any(on_one_row(other, one) for one in column)]
    # Prices, counts and settings stand beside options too.
    if beside and all(map(_is_word, beside)) and 2 * len(beside) >= len(column):
        column += [*beside, *_column(beside[0], lines)]
    return tuple(other for other in lines if other in column)


def possible_options(lines: Sequence[Line], spoken: Sequence[Line]) -> tuple[Line, ...]:
    """Return short lines that could be a menu whose cursor was not recognised, beside or at the end of a speech."""
    is_question = any(line.text.endswith("?") for line in spoken)
    labels = [cell for cell in cells(lines) if is_label(cell) and cell.text[0].isupper() and cell.text[-1] != "!"]
    for line in reversed(labels):
        if (is_question or any(on_one_row(line, last) for last in spoken[-1:])) and len(
            options := options_around(line, labels)
        ) > 1:
            return options
    return ()


def _column(line: Line, lines: Sequence[Line]) -> list[Line]:
    """Return the unbroken run of lines above and below this one that are aligned with it."""
    flush = [other for other in lines if abs(other.box.x - line.box.x) <= ALIGNED_PIXELS]
    centred = [other for other in lines if in_one_column(other, line)]
    aligned = flush if len(flush) > 1 or 2 * len(centred) <= len(lines) else centred
    first = last = aligned.index(line)
    while first and aligned[first].baseline - aligned[first - 1].baseline <= MAX_ROW_PITCH:
        first -= 1
    while last + 1 < len(aligned) and aligned[last + 1].baseline - aligned[last].baseline <= MAX_ROW_PITCH:
        last += 1
    return aligned[first : last + 1]


def _choices_on(colours: Colours, panel: Panel) -> list[Choices]:
    """Return each menu on a panel: a pointer makes one, and so does any mark that only one option has."""
    if len(lines := cells(panel.lines)) == 1 and not _is_pointed_at(lines[0]):
        return []
    ink = colours != panel.ground
    for line in lines:
        ink[pixels(line.box, 1)] = False
    marks = {line.box: _cursor_pixels(ink, gutter(line, panel.box.x)) for line in lines}
    found = []
    for line in lines:
        if not (is_pointed_at := _is_pointed_at(line)) and marks[line.box] < _MIN_CURSOR_PIXELS:
            continue
        options = options_around(line, lines)
        if is_pointed_at:
            is_menu = sum(map(_is_pointed_at, options)) == 1
        else:
            is_alone = sum(marks[option.box] >= _MIN_CURSOR_PIXELS for option in options) == 1
            # Words in one row are often a title, unless they answer a question above them.
            is_flush = sum(abs(option.box.x - line.box.x) <= ALIGNED_PIXELS for option in options) > 1
            is_placed = is_flush or (on_one_row(options[0], options[-1]) and any("?" in one.text for one in lines))
            is_menu = is_alone and len(options) > 1 and is_placed and all(map(is_label, options))
        if is_menu:
            found.append(Choices(options, options.index(line), marks[line.box]))
    return found


def _cursor_pixels(ink: Mask, place: Box) -> int:
    """Count the ink in a cursor's place. A frame that runs right through it is no cursor."""
    drawn = ink[pixels(place)]
    return 0 if place.width > TILE and drawn.all(axis=1).any() else int(np.count_nonzero(drawn))


def _is_pointed_at(line: Line) -> bool:
    return any(mark.character == POINTER and mark.box.x < line.box.x for mark in line.marks)


def _is_word(line: Line) -> bool:
    letters = sum(letter.isalpha() or letter == UNKNOWN for letter in line.text)
    return letters >= 2 and letters > sum(map(str.isdigit, line.text))


def is_label(line: Line) -> bool:
    """Say whether a line reads like an option, and not like a counter or a piece of a sentence."""
    return _is_word(line) and len(line.text.split()) <= _MAX_OPTION_WORDS and not line.text.endswith(tuple(".,:?"))
