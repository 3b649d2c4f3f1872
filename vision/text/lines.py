"""What the text reader returns: lines of glyphs, with where they are."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

UNKNOWN = "�"
ARROWS = "▶◀▲▼"  # any pointer that is recognised, solid or hollow, is given as one of these


class Box(NamedTuple):
    """A rectangle of screen pixels."""

    x: int
    y: int
    width: int
    height: int

    @property
    def right(self) -> int:
        """The first column after the box."""
        return self.x + self.width

    @property
    def bottom(self) -> int:
        """The first row below the box."""
        return self.y + self.height

    @property
    def span(self) -> tuple[slice, slice]:
        """The rows and columns that it covers."""
        return slice(self.y, self.bottom), slice(self.x, self.right)

    @classmethod
    def around(cls, boxes: Iterable["Box"]) -> "Box":
        """Return the smallest box that holds all of these."""
        lefts, tops, rights, bottoms = zip(*((box.x, box.y, box.right, box.bottom) for box in boxes), strict=True)
        return cls(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))


@dataclass(frozen=True, slots=True)
class Glyph:
    """One letter or symbol on screen."""

    character: str  # UNKNOWN if in doubt
    box: Box  # tight around the ink
    shape: int  # equal for equal ink, in any colours and in any run


@dataclass(frozen=True, slots=True)
class Line:
    """A run of writing on one baseline. A wide gap, as between a menu's columns, ends it."""

    text: str  # with single spaces, and without `marks`
    box: Box  # around `glyphs`
    baseline: int  # the first row below the capitals
    glyphs: tuple[Glyph, ...]  # from the left, without spaces
    marks: tuple[Glyph, ...] = ()  # symbols in the same ink beside the text: ARROWS, or UNKNOWN for any other
    light: bool = False  # the ink is lighter than what is behind it


def rows(lines: Iterable[Line]) -> list[str]:
    """Return the text from the top, with lines that share a baseline joined from the left."""
    joined: dict[int, list[str]] = {}
    for line in sorted(lines, key=lambda line: (line.baseline, line.box.x)):
        joined.setdefault(line.baseline, []).append(line.text)
    return [" ".join(texts) for texts in joined.values()]
