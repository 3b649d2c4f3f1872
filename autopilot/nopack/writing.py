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
STILL_LOOKS = 3  # over which the reading of a new screen is spread


class WritingReader:
    """Adds what is written on screen to each observation, and sets the scene if there is a text box or a menu."""

    def __init__(self, text: TextReader) -> None:
        self.layouts = LayoutReader()
        self.is_fresh = False  # the last picture was read, and not passed over
        self._text = text
        self._screen: Screen | None = None
        self._lines: tuple[Line, ...] = ()
        self._layout = Layout()
        self._due_at = self._still_looks = 0

    def read(self, seen: NoPackObservation, picture: Picture) -> NoPackObservation:
        self._still_looks = self._still_looks + 1 if picture.screen is self._screen else 0
        self._screen = picture.screen
        self.is_fresh = self._still_looks > 0 or picture.frame >= self._due_at
        if self.is_fresh:
            before = _letters(self._lines)
            self._lines = (self._text.read if self._still_looks >= STILL_LOOKS else self._text.follow)(picture.screen)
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


def _letters(lines: tuple[Line, ...]) -> int:
    return sum(letter.isalpha() for line in lines for letter in line.text)


def read_still(screen: Screen, text: TextReader) -> NoPackObservation:
    """Read one picture with no memory of others, except for the font that `text` has learnt."""
    text.read(screen)  # whole, where following it would put some rows off
    return WritingReader(text).read(NoPackObservation("unknown"), Picture(screen, 0))
