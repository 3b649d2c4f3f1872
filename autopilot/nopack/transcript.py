"""Merges the text box of a game with no pack into whole messages."""

from autopilot.nopack.observation import NoPackObservation
from autopilot.transcript import MessageJoiner, Rows
from vision.layout.reader import Row
from vision.text.lines import UNKNOWN, Glyph

# Chosen by trial.
CLOSED_FRAMES = 12  # a flash or a shake hides the box for less
FORGET_FRAMES = 60  # a page that is back whole within this time was only covered


class NoPackTranscript(MessageJoiner):
    """Joins any game's text box into messages. It compares glyphs, since their reading improves as a font is learnt."""

    def __init__(self) -> None:
        super().__init__()
        self._open_at = 0

    def feed(self, seen: NoPackObservation, frame: int) -> list[str]:
        """Take in one observation, and return the messages that it shows to have ended."""
        self.now = frame
        if seen.layout.box:
            self._open_at = frame
            layout = seen.layout
            return [] if layout.sliding else self.show(layout.dialogue, prompt=False, asking=seen.menu is not None)
        ended = self.end_message() if frame - self._open_at >= CLOSED_FRAMES else []
        if frame - self._open_at >= FORGET_FRAMES:
            self.forget_pages()
        return ended

    def _extends(self, row: str, earlier: str) -> bool:
        now, before = _glyphs(row), _glyphs(earlier)
        # The last glyph may have been caught half drawn, or now touch the next.
        settled = before[:-1] if len(now) > len(before) > 2 else before
        return len(now) >= len(before) and all(map(_are_alike, now, settled))

    def _fuller(self, row: str, earlier: str) -> str:
        is_better = len(row) == len(earlier) and row.count(UNKNOWN) <= earlier.count(UNKNOWN)
        return row if is_better or len(_glyphs(row)) > len(_glyphs(earlier)) else earlier

    def _is_part_of(self, word: str, page: Rows) -> bool:
        return UNKNOWN in word or word in " ".join(page)

    def _may_go_on(self, text: str) -> bool:
        return True


def _glyphs(row: str) -> tuple[Glyph, ...]:
    return row.glyphs if isinstance(row, Row) else ()


def _are_alike(one: Glyph, other: Glyph) -> bool:
    return one.shape == other.shape or one.character == other.character or UNKNOWN in (one.character, other.character)
