"""Reads a picture's writing into the fields of an observation: `text`, `dialogue` and `menu`."""

from dataclasses import replace

from autopilot.nopack.observation import NoPackObservation, Picture
from calibration.screen import Screen
from vision.layout.reader import Layout, LayoutReader
from vision.text.lines import UNKNOWN, Line, rows
from vision.text.reader import TextReader

# The frames between readings of a picture that keeps changing. One that stands still is read at once.
TYPING_FRAMES = 4  # while there is a text box or a menu, or letters have just come or gone
SCENERY_FRAMES = 12  # otherwise: reading a scrolling screen is the dearest part of a look
MAX_CHANGED_ROWS = 72  # to read at once. A cut or a scroll changes more
BACKLOG_LOOKS = 3  # over which the reading of those is spread


class WritingReader:
    """Adds what is written on screen to each observation, and sets the scene if there is a text box or a menu."""

    def __init__(self, text: TextReader) -> None:
        self.layouts = LayoutReader()
        self.is_fresh = False  # the last picture was read, and not passed over
        self._text = text
        self._screen: Screen | None = None
        self._lines: tuple[Line, ...] = ()
        self._layout = Layout()
        self._due_at = self._backlog = 0
        self._last_read: Screen | None = None

    def read(self, seen: NoPackObservation, picture: Picture) -> NoPackObservation:
        is_still, self._screen = picture.screen is self._screen, picture.screen
        self.is_fresh = is_still or picture.frame >= self._due_at
        if self.is_fresh:
            before, self._lines = _letters(self._lines), self._read_lines(picture.screen)
            self._layout = self.layouts.read(picture.screen, self._lines, picture.frame)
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

    def _read_lines(self, screen: Screen) -> tuple[Line, ...]:
        """Read all that has changed, unless that is most of the screen. Typing must never be put off."""
        last, self._last_read = self._last_read, screen
        if last and last is not screen and _changed_rows(last, screen) > MAX_CHANGED_ROWS:
            self._backlog = BACKLOG_LOOKS
        is_put_off, self._backlog = self._backlog > 0 and not self._layout.box, max(self._backlog - 1, 0)
        return self._text.follow(screen) if is_put_off else self._text.read(screen)


def _changed_rows(one: Screen, other: Screen) -> int:
    return int((one.colours != other.colours).reshape(len(one.colours), -1).any(axis=1).sum())


def _letters(lines: tuple[Line, ...]) -> int:
    return sum(letter.isalpha() for line in lines for letter in line.text)


def read_still(screen: Screen, text: TextReader) -> NoPackObservation:
    """Read one picture with no memory of others, except for the font that `text` has learnt."""
    return WritingReader(text).read(NoPackObservation("unknown"), Picture(screen, 0))
