"""Tells dialogue from other writing, and follows the text box and the menu from one picture to the next.

Writing is dialogue if it is typed out, if it stands where typed writing stood, or if it is prose in a wide box. The
thresholds were chosen by trial.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import groupby

from calibration.screen import TILE, Mask, Screen
from hal.frame import HEIGHT, WIDTH
from vision.layout.menus import Choices, find_choices
from vision.layout.panels import Colours, Panel, bare_panel, find_panels, frame_of, has_frame, has_ink, holds, packed
from vision.text.lines import Box, Glyph, Line, rows

_MIN_BOX_WIDTH, _MIN_BOX_HEIGHT, _MAX_BOX_HEIGHT = WIDTH * 0.6, 14, HEIGHT * 0.6
_MAX_BAR_HEIGHT = 17  # two rows of tiles
_MIN_WORDS_IN_A_BOX, _MIN_WORDS_ON_A_PAGE = 4, 6
_LETTER_FRAMES = 16  # the most between two letters that are typed
_SLIDE_FRAMES = 8  # the most between two steps of a box that slides, or of text that scrolls
_EMPTY_FRAMES = 48  # for which a box with no frame may be empty between two pages
_BLINK_FRAMES = 40  # for which a cursor may be off
_MAX_REMEMBERED = 16
_COPYRIGHT = re.compile(r"©|\b(?:19|20)\d\d\b")
_SENTENCE_END = re.compile(r"[^\W\d]{2}(?:[.!?…]+[\"')]?|,)(?: |$)")


class Row(str):
    """The text of the lines on one row, with their glyphs."""

    glyphs: tuple[Glyph, ...]

    @classmethod
    def of(cls, lines: Iterable[Line]) -> "Row":
        ordered = sorted(lines, key=lambda line: line.box.x)
        row = cls(" ".join(line.text for line in ordered))
        row.glyphs = tuple(glyph for line in ordered for glyph in line.glyphs)
        return row


@dataclass(frozen=True, slots=True)
class Layout:
    """What the writing on one screen is for."""

    box: Box | None = None  # the text box, if one is open
    dialogue_lines: tuple[Line, ...] = ()  # its writing, without any options
    dialogue: tuple[Row, ...] = ()  # the same, by row
    typed: bool = False  # writing has been seen to be typed out in this box
    unread: bool = False  # something is drawn in the box, and none of it was read
    sliding: bool = False  # the writing is moving up or down, and may be cut off
    prompt: bool = False
    choices: Choices | None = None
    spoke_last: bool = False  # the dialogue has changed since the menu came, or its cursor moved


class LayoutReader:
    """Reads the layout of successive screens. A new one reads a single picture."""

    def __init__(self) -> None:
        self._layout = Layout()
        self._speaking: Panel | None = None
        self._screen: Screen | None = None
        self._parts: tuple[Colours, list[Panel], Choices | None] | None = None  # of that screen
        self._changed_at = self._cursor_at = self._spoke_at = 0
        self._lines: tuple[Line, ...] = ()
        self._grown: tuple[Line, int] | None = None  # the line that last got longer, and when
        self._slid_at = -_SLIDE_FRAMES
        self._false_menu: Choices | None = None
        self._text_boxes: dict[Box, Mask | None] = {}  # in which writing was typed, with their frames
        self._fixtures: list[tuple[Box, str]] = []

    def read(self, screen: Screen, lines: tuple[Line, ...], frame: int) -> Layout:
        """Return the layout of the next screen, given its lines of writing."""
        is_at_rest = screen is self._screen and lines is self._lines and frame - self._changed_at > 2 * _EMPTY_FRAMES
        if screen is not self._screen:
            self._screen, self._changed_at, self._parts = screen, frame, None
        if is_at_rest:
            self._spoke_at = frame if self._layout.dialogue else self._spoke_at
            return self._layout
        if not (lines or self._speaking or self._text_boxes):
            self._lines, self._layout = lines, Layout()
            return self._layout
        if self._parts is None or lines is not self._lines:
            panels = find_panels(colours := packed(screen), lines)
            self._parts = colours, panels, find_choices(colours, panels)
        colours, panels, found = self._parts
        choices = self._choices(found, lines, frame)
        spoken = (_without_options(panel, choices) for panel in panels)
        speaking = self._text_box([panel for panel in spoken if panel.lines], colours, frame)
        if speaking:
            self._spoke_at = frame
        self._speaking = speaking = speaking or self._bare_text_box(colours, panels, frame)
        layout = self._laid_out(speaking, choices, colours, frame) if speaking else Layout(choices=choices)
        if not found or layout.dialogue != self._layout.dialogue:
            self._false_menu = None  # it may have come to life
        self._lines, self._layout = lines, layout
        return layout

    def dismiss_dialogue(self) -> None:
        """Stop taking the present box for dialogue, since it has turned out to be a status bar or a sign."""
        if self._speaking:
            self._fixtures = [*self._fixtures[1 - _MAX_REMEMBERED :], _identity(self._speaking)]
            self._speaking = self._screen = None

    def dismiss_menu(self) -> None:
        """Stop taking the present menu for one while it stays as it is, since its cursor does not move."""
        self._false_menu, self._layout = self._layout.choices, replace(self._layout, choices=None)
        self._screen = None

    def _laid_out(self, speaking: Panel, choices: Choices | None, colours: Colours, frame: int) -> Layout:
        """Return the layout of a screen with this text box and this menu."""
        before, lines = self._layout, tuple(line for line in speaking.lines if not _is_prompt(line, speaking))
        if self._has_slid(speaking):
            self._slid_at = frame
        dialogue = tuple(Row.of(row) for _, row in groupby(lines, lambda line: line.baseline))
        is_same_menu = choices and before.choices and choices.cursor == before.choices.cursor
        return Layout(
            speaking.box,
            lines,
            dialogue,
            typed=self._is_text_box(speaking.box),
            unread=not (lines or choices) and has_ink(colours, speaking),
            sliding=frame - self._slid_at < _SLIDE_FRAMES,
            prompt=len(lines) < len(speaking.lines)
            or any(mark.character == "▼" for line in lines for mark in line.marks),
            choices=choices,
            spoke_last=bool(is_same_menu) and (before.spoke_last or dialogue != before.dialogue),
        )

    def _choices(self, found: Choices | None, lines: tuple[Line, ...], frame: int) -> Choices | None:
        """Return the menu that has the cursor, or had it a moment ago and is still there, since cursors blink."""
        if found and found != self._false_menu and not self._is_being_typed(found, lines, frame):
            self._cursor_at = frame
            return found
        is_there = {line.box for line in lines} == {line.box for line in self._lines}
        return self._layout.choices if is_there and frame - self._cursor_at <= _BLINK_FRAMES else None

    def _is_being_typed(self, found: Choices, lines: tuple[Line, ...], frame: int) -> bool:
        """Say whether a seeming menu is the open dialogue, still growing. Its cursor is then a portrait."""
        if not self._speaking or not any(holds(line.box, found.options[0].box) for line in self._layout.dialogue_lines):
            return False
        is_recent = self._grown is not None and frame - self._grown[1] <= _LETTER_FRAMES
        return is_recent or any(self._has_grown(line) for line in lines if holds(self._speaking.box, line.box))

    def _text_box(self, panels: list[Panel], colours: Colours, frame: int) -> Panel | None:
        """Return the panel that holds dialogue, if any does."""
        for panel in panels:
            if grown := next(filter(self._has_grown, panel.lines), None):
                before, self._grown = self._grown, (grown, frame)
                if before and frame - before[1] <= _LETTER_FRAMES and _is_longer(grown, before[0]):
                    if _is_box(panel.box) and not self._is_text_box(panel.box):
                        self._text_boxes = dict([*self._text_boxes.items()][1 - _MAX_REMEMBERED :])
                        self._text_boxes[panel.box] = frame_of(colours, panel.box)
                    return panel
        open_box, panels = self._speaking, [panel for panel in panels if _identity(panel) not in self._fixtures]
        for is_dialogue in (
            lambda panel: self._is_text_box(panel.box),
            lambda panel: open_box and _same_place(panel.box, open_box.box) and _goes_on(panel, open_box),
            _is_prose,
        ):
            if found := [panel for panel in panels if is_dialogue(panel)]:
                return found[-1]
        return None

    def _has_grown(self, line: Line) -> bool:
        """Say whether a line is one of the last screen's, in the same place, with more letters at its end."""
        return line.text[-1].isalpha() and any(_is_longer(line, old) for old in self._lines)

    def _has_slid(self, panel: Panel) -> bool:
        """Say whether the writing has moved up or down since the last screen, or has newly met the panel's edge."""
        before = self._layout.dialogue_lines
        standing = {line.glyphs[0].box for line in before}
        for line in panel.lines:
            if line.glyphs[0].box in standing or _is_prompt(line, panel):
                continue
            is_cut = line.box.y <= panel.box.y or line.box.bottom >= panel.box.bottom
            has_moved = any(old.text == line.text and 0 < abs(old.box.y - line.box.y) < TILE for old in before)
            if before and (is_cut or has_moved):
                return True
        return False

    def _is_text_box(self, box: Box) -> bool:
        return any(_same_place(box, known) for known in self._text_boxes)

    def _bare_text_box(self, colours: Colours, panels: list[Panel], frame: int) -> Panel | None:
        """Return a text box that has no line on it: between two pages, or with writing that was not read.

        Flat scenery can take a box's place, so only a known frame counts for more than a moment.
        """
        places = [box for box, drawing in self._text_boxes.items() if has_frame(colours, box, drawing)]
        if self._speaking and frame - self._spoke_at <= _EMPTY_FRAMES:
            places.append(self._speaking.box)
        for box in places:
            if _is_box(box) and not any(_same_place(box, panel.box) for panel in panels):
                panel = bare_panel(colours, box)
                if panel and _same_place(panel.box, box) and _identity(panel) not in self._fixtures:
                    return panel
        return None


def _without_options(panel: Panel, choices: Choices | None) -> Panel:
    """Return the panel with only the lines above any of the menu's options that are on it."""
    if not choices or not holds(panel.box, choices.options[0].box):
        return panel
    return replace(panel, lines=tuple(line for line in panel.lines if line.box.bottom <= choices.options[0].box.y))


def _is_prompt(line: Line, panel: Panel) -> bool:
    """Say whether a line is a lone glyph away from the left margin: an arrow for the next page, however it reads."""
    return len(line.glyphs) == 1 and line.box.x > panel.box.x + panel.box.width // 3


def _is_longer(line: Line, old: Line) -> bool:
    """Say whether a line starts as an older one did, in the same place, and has more glyphs at its end."""
    starts_alike = (line.glyphs[0].box, line.glyphs[0].shape) == (old.glyphs[0].box, old.glyphs[0].shape)
    return starts_alike and len(line.glyphs) > len(old.glyphs) and line.box.right > old.box.right


def _is_box(box: Box) -> bool:
    """Say whether a panel has the size of a text box: wide, and neither a sliver nor most of the screen."""
    return box.width >= _MIN_BOX_WIDTH and _MIN_BOX_HEIGHT <= box.height <= _MAX_BOX_HEIGHT


def _same_place(one: Box, other: Box) -> bool:
    """Say whether two panels are one box. A prompt or a frame's corner can move an edge by a few pixels."""
    sides = zip((one.x, one.y, one.right, one.bottom), (other.x, other.y, other.right, other.bottom), strict=True)
    return all(abs(side - others) <= 7 for side, others in sides)


def _goes_on(panel: Panel, before: Panel) -> bool:
    """Say whether a panel in the place of the last dialogue is dialogue too. A whole screen must share a line."""
    starts = {(line.box.x, line.glyphs[0].shape) for line in before.lines}
    return _is_box(panel.box) or any((line.box.x, line.glyphs[0].shape) in starts for line in panel.lines)


def _is_prose(panel: Panel) -> bool:
    """Say whether a panel holds sentences, as opposed to a title, a counter or a list."""
    text = " ".join(line.text for line in panel.lines)
    words = [word for word in text.split() if any(map(str.isalpha, word))]
    if panel.box.width < _MIN_BOX_WIDTH or 4 * sum(map(str.isdigit, text)) > sum(map(str.isalpha, text)):
        return False
    has_sentence = bool(_SENTENCE_END.search(text))
    if len(rows(panel.lines)) < len(panel.lines) or _COPYRIGHT.search(text):  # a table, or a title's small print
        return False
    if panel.box.height <= _MAX_BAR_HEIGHT:
        return has_sentence and len(words) >= _MIN_WORDS_IN_A_BOX
    if _is_box(panel.box):
        is_docked = min(panel.box.y, HEIGHT - panel.box.bottom) <= _MAX_BAR_HEIGHT
        return has_sentence or (is_docked and len(words) >= _MIN_WORDS_IN_A_BOX and any(map(str.islower, words)))
    return has_sentence and len(words) >= _MIN_WORDS_ON_A_PAGE


def _identity(panel: Panel) -> tuple[Box, str]:
    """Return what stays the same about a status bar: its place, and its words without their numbers."""
    return panel.box, "".join(letter for line in panel.lines for letter in line.text if letter.isalpha())
