"""Merge the text box's two lines, as they type and scroll, into whole messages."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

from pokemon.observation import Observation
from vision.observation import UNREADABLE_SCENES

STILL_FRAMES = 16  # the slowest text types a letter every 5

_SENTENCE_ENDS = tuple(".!?…。」”)")
_FIRST_JAPANESE = "\u3000"
_LOOKALIKES = str.maketrans("リヘ", "りへ", "\u3099\u309a")

Lines = tuple[str, str]
_NO_LINES: Lines = ("", "")


@lru_cache(maxsize=64)
def _shape(line: str) -> str:
    """Normalise a line for comparison, dropping the Japanese voicing marks and script that change as it types."""
    return unicodedata.normalize("NFD", line).translate(_LOOKALIKES)


def _extends(line: str, earlier: str) -> bool:
    """Return whether a line begins with what was seen of it earlier."""
    return _shape(line).startswith(_shape(earlier))


def _fuller(line: str, earlier: str) -> str:
    """Return the longer of two readings of a line."""
    return line if len(_shape(line)) > len(_shape(earlier)) else earlier


def last_named(names: Iterable[str], text: str) -> str | None:
    """Return the name that occurs last in the text. Of two that end at the same place, return the longer."""
    found = (name for name in names if name in text)
    return max(found, key=lambda name: (text.rfind(name) + len(name), len(name)), default=None)


class Transcript:
    """Joins successive looks at the text box into whole messages.

    A message runs until the box is cleared after a full sentence, or is closed. Japanese has no full stops, so there
    every clearing ends one.
    """

    def __init__(self) -> None:
        self._gone: list[str] = []  # this message's lines that have left the box
        self._lines = _NO_LINES
        self._previous = _NO_LINES  # as of the last look, believed or not
        self._previous_since = 0
        self._given = 0  # characters of this message already handed out
        self._changed_at = self._now = 0
        self._prompted = self._asking = False
        self._pages: set[Lines] = set()  # shown since the map was last seen bare
        self._restored = False  # closing a menu put an old page back, which is not said again

    def feed(self, observation: Observation, frame: int) -> list[str]:
        """Take in one observation, and return the messages that it shows to have ended."""
        self._now = frame
        if observation.scene in UNREADABLE_SCENES:
            return []
        if observation.scene in ("overworld", "title"):
            ended = self._end_message()
            self._pages.clear()
            return ended
        if not observation.dialogue_lines:
            # A menu covers the box for good; anything else, such as a sprite, only for a moment.
            return self._give() if observation.screen else []
        if observation.scene == "battle" and "×" in observation.dialogue_lines[0]:
            return []  # the Safari Zone's menu, with its count of balls, before the cursor is drawn
        ended = self._show((observation.dialogue_lines[0], observation.dialogue_lines[1]), observation)
        self._asking = observation.menu is not None
        if observation.prompt:
            self._prompted, self._restored = True, False
        return ended

    def flush(self) -> list[str]:
        """Return the finished text on screen that has not been returned yet.

        If the speech then goes on, only the rest of it is returned later.
        """
        if self._prompted and not self._asking:
            return self._give() if self._text().endswith(_SENTENCE_ENDS) else []
        return self._give() if self._asking or self._now - self._changed_at >= STILL_FRAMES else []

    def _show(self, lines: Lines, observation: Observation) -> list[str]:
        """Follow the box's lines as they type, scroll or are replaced, and return any message that ended."""
        (top, bottom), (old_top, old_bottom) = lines, self._lines
        previous, self._previous = self._previous, lines
        if lines != previous:
            self._previous_since = self._now
        ended = []
        if _extends(top, old_top) and _extends(bottom, old_bottom) and (old_top or old_bottom):
            lines = _fuller(top, old_top), _fuller(bottom, old_bottom)
        elif old_bottom and _extends(top, old_bottom):
            self._gone.append(old_top)
            lines = _fuller(top, old_bottom), bottom
        elif self._is_debris(lines, previous):
            return []
        elif lines != self._lines:
            ended = self._end_page()
            self._restored = lines in self._pages and observation.scene != "battle"
            self._lines = lines
            self._changed_at = self._now
        if lines != self._lines:
            self._lines, self._changed_at = lines, self._now
            self._prompted = self._restored = False
        return ended

    def _is_debris(self, lines: Lines, previous: Lines) -> bool:
        """Return whether the lines are only scraps of the last page, caught while it is cleared or scrolled.

        A new page may be made of the same words, but it grows, or it stays.
        """
        grows = previous[0] and not previous[1] and lines != previous and _extends(lines[0], previous[0])
        if (grows and previous != self._lines) or self._now - self._previous_since >= STILL_FRAMES:
            return False
        before = _shape(" ".join(self._lines))
        return lines != _NO_LINES and all(_shape(word) in before for line in lines for word in line.split())

    def _end_page(self) -> list[str]:
        """Handle a cleared box: keep the page if its sentence goes on, and otherwise end the message."""
        if self._lines == _NO_LINES:
            return []
        text = self._text()
        if self._prompted and max(text[0], text[-1]) < _FIRST_JAPANESE and not text.endswith(_SENTENCE_ENDS):
            self._gone += self._lines
            self._prompted = False
            return []
        return self._end_message()

    def _end_message(self) -> list[str]:
        ended = self._give()
        if self._lines != _NO_LINES:
            self._pages.add(self._lines)
        self._gone, self._lines, self._given = [], _NO_LINES, 0
        self._prompted = self._asking = self._restored = False
        return ended

    def _text(self) -> str:
        return " ".join(filter(None, (*self._gone, *self._lines)))

    def _give(self) -> list[str]:
        """Return the part of the current message that has not been returned yet."""
        text = self._text()
        rest, self._given = text[self._given :].strip(), len(text)
        return [rest] if rest and not self._restored else []
