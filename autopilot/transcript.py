"""Merges the rows of a text box, as they type, scroll and turn, into whole messages."""

from abc import ABC, abstractmethod
from itertools import zip_longest

STILL_FRAMES = 16  # Pokémon's slowest text types a letter every 5

_SENTENCE_ENDS = tuple(".!?…。」”)")

Rows = tuple[str, ...]  # from the top, with no empty one at the end


class MessageJoiner(ABC):
    """Joins successive looks at a text box into whole messages. A game says how its rows are compared.

    A message runs until the box is cleared after a full sentence, or is closed.
    """

    def __init__(self) -> None:
        self.now = 0  # the frame of the present look
        self.prompted = False  # this page has shown that it waits for a press
        self._gone: list[str] = []  # this message's rows that have left the box
        self._rows: Rows = ()
        self._previous: Rows = ()  # as of the last look, believed or not
        self._previous_since = 0
        self._given = 0  # characters of this message already handed out
        self._changed_at = 0
        self._asking = False
        self._pages: set[Rows] = set()  # shown since `forget_pages`
        self._restored = False  # closing a menu put an old page back, which is not said again

    def show(self, rows: Rows, *, prompt: bool, asking: bool, may_be_restored: bool = True) -> list[str]:
        """Take in the rows that the box has now, and return any message that has ended."""
        while rows and not rows[-1]:
            rows = rows[:-1]
        ended = self._follow(rows, may_be_restored)
        self._asking = asking
        if prompt:
            self.prompted, self._restored = True, False
        return ended

    def flush(self) -> list[str]:
        """Return the finished text on screen that has not been returned yet.

        If the speech then goes on, only the rest of it is returned later.
        """
        if self._asking:
            return self.give()
        text = self._text()
        if text and (self.prompted or self._may_go_on(text)) and not text.endswith(_SENTENCE_ENDS):
            return []
        return self.give() if self.prompted or self.now - self._changed_at >= STILL_FRAMES else []

    def give(self) -> list[str]:
        """Return the part of the current message that has not been returned yet."""
        text = self._text()
        rest, self._given = text[self._given :].strip(), len(text)
        return [rest] if rest and not self._restored else []

    def end_message(self) -> list[str]:
        """Return what is left of the current message, and begin another."""
        ended = self.give()
        if self._rows:
            self._pages.add(self._rows)
        self._gone, self._rows, self._given = [], (), 0
        self.prompted = self._asking = self._restored = False
        return ended

    def forget_pages(self) -> None:
        """Take every page for newly said from now on, as when the conversation is over."""
        self._pages.clear()

    @abstractmethod
    def _extends(self, row: str, earlier: str) -> bool:
        """Return whether a row begins with what was seen of it earlier."""

    @abstractmethod
    def _fuller(self, row: str, earlier: str) -> str:
        """Return the better of two readings of a row."""

    @abstractmethod
    def _is_part_of(self, word: str, page: Rows) -> bool:
        """Return whether a word may be what is left of a page."""

    @abstractmethod
    def _may_go_on(self, text: str) -> bool:
        """Return whether text that stops in mid-sentence goes on in the next page."""

    def _follow(self, rows: Rows, may_be_restored: bool) -> list[str]:
        """Follow the box's rows as they type, scroll or are replaced, and return any message that ended."""
        previous, self._previous = self._previous, rows
        if rows != previous:
            self._previous_since = self.now
        ended = []
        if (scrolled := self._rows_scrolled(rows)) is not None:
            self._gone += self._rows[:scrolled]
            rows = tuple(self._fuller(*pair) for pair in zip_longest(rows, self._rows[scrolled:], fillvalue=""))
        elif self._is_debris(rows, previous):
            return []
        elif rows != self._rows:
            ended = self._end_page()
            self._restored = may_be_restored and rows in self._pages
            self._rows, self._changed_at = rows, self.now
        if rows != self._rows:
            self._rows, self._changed_at = rows, self.now
            self.prompted = self._restored = False
        return ended

    def _rows_scrolled(self, rows: Rows) -> int | None:
        """Return how many rows have left by the top if these go on from the page before, and otherwise None."""
        for scrolled in range(len(self._rows)):
            if all(self._extends(*pair) for pair in zip_longest(rows, self._rows[scrolled:], fillvalue="")):
                return scrolled
        return None

    def _is_debris(self, rows: Rows, previous: Rows) -> bool:
        """Return whether the rows are only scraps of the last page, caught while it is cleared or scrolled.

        A new page may be made of the same words, but it grows, or it stays.
        """
        grows = len(previous) == 1 and rows and rows != previous and self._extends(rows[0], previous[0])
        if (grows and previous != self._rows) or self.now - self._previous_since >= STILL_FRAMES:
            return False
        return bool(rows) and all(self._is_part_of(word, self._rows) for row in rows for word in row.split())

    def _end_page(self) -> list[str]:
        """Handle a cleared box: keep the page if its sentence goes on, and otherwise end the message."""
        if not self._rows:
            return []
        text = self._text()
        if self._may_go_on(text) and not text.endswith(_SENTENCE_ENDS):
            self._gone += self._rows
            self.prompted = False
            return []
        return self.end_message()

    def _text(self) -> str:
        return " ".join(filter(None, (*self._gone, *self._rows)))
