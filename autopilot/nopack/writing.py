"""Reads a picture's writing into the fields of an observation: `text`, `dialogue` and `menu`."""

from dataclasses import replace

from autopilot.nopack.observation import NoPackObservation, Picture
from calibration.screen import Screen
from vision.layout.reader import Layout, LayoutReader
from vision.text.lines import UNKNOWN, Line, rows
from vision.text.reader import Reading, TextReader

# The frames between readings of a picture that keeps changing. One that stands still is read at once.
TYPING_FRAMES = 4  # while there is a text box or a menu, or letters have just come or gone
SCENERY_FRAMES = 12  # otherwise: reading a scrolling screen is the dearest part of a look
MAX_CHANGED_ROWS = 72  # to read at once. A cut or a scroll changes more
BACKLOG_LOOKS = 3  # over which the reading of those is spread


class WritingReader:
    """Adds what is written on screen to each observation, and sets the scene if there is a text box or a menu.

    It spreads a large reading over looks, unless it is to read `at_once`, as suits files.
    """

    def __init__(self, text: TextReader, *, at_once: bool = False) -> None:
        self.layouts = LayoutReader()
        self.is_fresh = False  # the last picture was read, and not passed over
        self.is_behind = False  # a reading is too much for one look, and is not finished
        self._text, self._at_once = text, at_once
        self._screen: Screen | None = None
        self._lines: tuple[Line, ...] = ()
        self._layout = Layout()
        self._due_at = self._backlog = 0
        self._last_read: Screen | None = None

    def read(self, seen: NoPackObservation, picture: Picture) -> NoPackObservation:
        is_still, self._screen = picture.screen is self._screen, picture.screen
        is_due = is_still or self.is_behind or picture.frame >= self._due_at
        reading = self._follow(picture.screen) if is_due else None
        self.is_fresh, self.is_behind = reading is not None, is_due and reading is None
        if reading:
            before, self._lines = _letters(self._lines), reading.lines
            self._layout = self.layouts.read(reading.screen, self._lines, picture.frame)
            is_busy = self._layout.box or self._layout.choices or _letters(self._lines) != before
            self._due_at = picture.frame + (TYPING_FRAMES if is_busy else SCENERY_FRAMES)
        lines, layout = self._lines, self._layout
        return replace(
            seen,
            scene="menu" if layout.choices else "dialogue" if layout.box else seen.scene,
            text=tuple(rows(lines)),
            dialogue=UNKNOWN if layout.unread else " ".join(layout.dialogue) or None,
            prompt=layout.prompt,
            menu=layout.choices.menu if layout.choices else None,
            lines=lines,
            layout=layout,
        )

    def _follow(self, screen: Screen) -> Reading | None:
        """Read what has changed, or go on reading. After a cut or a scroll, all but writing and its box may wait."""
        if self._at_once:
            return Reading(screen, self._text.read(screen))
        if not self.is_behind:
            last, self._last_read = self._last_read, screen
            is_upheaval = last and last is not screen and _changed_rows(last, screen) > MAX_CHANGED_ROWS
            self._backlog = BACKLOG_LOOKS if is_upheaval else max(self._backlog - 1, 0)
        return self._text.follow(screen, may_wait=self._backlog > 0, watched=self._layout.box)


def _changed_rows(one: Screen, other: Screen) -> int:
    return int((one.colours != other.colours).reshape(len(one.colours), -1).any(axis=1).sum())


def _letters(lines: tuple[Line, ...]) -> int:
    return sum(letter.isalpha() for line in lines for letter in line.text)


def read_still(screen: Screen, text: TextReader) -> NoPackObservation:
    """Read one picture with no memory of others, except for the font that `text` has learnt."""
    return WritingReader(text, at_once=True).read(NoPackObservation("unknown"), Picture(screen, 0))
