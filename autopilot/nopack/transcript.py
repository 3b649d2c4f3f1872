"""Merges the text box of a game with no pack into whole messages."""

from itertools import dropwhile, starmap

from autopilot.nopack.observation import NoPackObservation
from autopilot.transcript import MessageJoiner, Rows
from vision.layout.reader import Row
from vision.text.lines import UNKNOWN, Glyph

# Chosen by trial.
CLOSED_FRAMES = 12  # a flash or a shake hides the box for less
MIN_MATCHED = 0.75  # of a row's glyphs, that must be found again in their places
MAX_STRAYS = 2  # glyphs at the start of a row that may go again
FORGET_FRAMES = 60  # a page that is back whole within this time was only covered


class NoPackTranscript(MessageJoiner):
    """Joins any game's text box into messages. It compares glyphs, since their reading improves as a font is learnt."""

    def __init__(self) -> None:
        super().__init__()
        self._open_at = 0
        self._glimpsed: Rows = ()  # at the last look
        self._heading: str | None = None

    def feed(self, seen: NoPackObservation, frame: int) -> list[str]:
        """Take in one observation, and return the messages that it shows to have ended."""
        self.now = frame
        if seen.layout.box:
            self._open_at = frame
            rows, glimpsed = self._without_heading(seen.layout.dialogue), self._glimpsed
            self._glimpsed = rows
            if seen.layout.sliding or not self._is_confirmed(rows, glimpsed):
                return []
            return self.show(rows, prompt=False, asking=seen.menu is not None)
        self._heading = None
        ended = self.end_message() if frame - self._open_at >= CLOSED_FRAMES else []
        if frame - self._open_at >= FORGET_FRAMES:
            self.forget_pages()
        return ended

    def _is_confirmed(self, rows: Rows, glimpsed: Rows) -> bool:
        """Say whether rows only add letters to the page, or to the last look.

        A menu that is half drawn does not, and nor does a row that a console's frame blending shows in two places.
        """
        if len(rows) > 1 and rows[-1] == rows[-2] and self._rows[-1:] == rows[-1:] and self._rows != rows:
            return False  # a stalled capture may show that for several looks
        return any(len(old) == len(rows) and all(map(self._extends, rows, old)) for old in (self._rows, glimpsed))

    def _without_heading(self, rows: Rows) -> Rows:
        """Leave out a first row, such as the speaker's name, once the rest has been seen to scroll beneath it."""
        old = self._rows
        if (
            len(old) > 2
            and len(rows) > 1
            and rows[0] == old[0]
            and not self._extends(rows[1], old[1])
            and self._extends(rows[1], old[2])
        ):
            self._heading = rows[0]
        return rows[1:] if rows and rows[0] == self._heading else rows

    def _extends(self, row: str, earlier: str) -> bool:
        now, before = {glyph.box.x: glyph for glyph in _glyphs(row)}, _glyphs(earlier)
        if not before:
            return True
        if not now or max(now) < before[-1].box.x:
            return False
        # The last glyph may have been caught half drawn, and the reader may miss a glyph or cut one differently.
        is_typing = len(before) > 2 and max(now) > before[-1].box.x and before[-1].character not in "!?"
        settled = before[:-1] if is_typing else before
        # A portrait beside the row may be taken for letters at one look, and not at the next.
        settled = (
            tuple(dropwhile(lambda glyph: glyph.box.x < min(now), settled[:MAX_STRAYS])) + settled[MAX_STRAYS:]
            or settled
        )
        pairs = [(glyph, now[glyph.box.x]) for glyph in settled if glyph.box.x in now]
        return len(pairs) >= MIN_MATCHED * len(settled) and all(starmap(_are_alike, pairs))

    def _fuller(self, row: str, earlier: str) -> str:
        is_better = len(row) == len(earlier) and row.count(UNKNOWN) <= earlier.count(UNKNOWN)
        return row if is_better or len(_glyphs(row)) > len(_glyphs(earlier)) else earlier

    def _is_part_of(self, word: str, page: Rows) -> bool:
        return UNKNOWN in word or word in " ".join(page)

    def _may_go_on(self, text: str) -> bool:
        return not self._asking  # or it is what a menu says of one option


def _glyphs(row: str) -> tuple[Glyph, ...]:
    return row.glyphs if isinstance(row, Row) else ()


def _are_alike(one: Glyph, other: Glyph) -> bool:
    return one.shape == other.shape or one.character == other.character or UNKNOWN in (one.character, other.character)
