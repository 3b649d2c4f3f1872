"""Cuts lines of writing into what may be a menu's entries, where the text reader has run a row or a cursor together.

The thresholds were chosen by trial.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from hal.frame import HEIGHT, WIDTH
from vision.layout.panels import part_within
from vision.text.lines import Box, Glyph, Line

POINTER = "▶"
ALIGNED_PIXELS = 3  # narrow letters start this much further into their cell
MAX_ROW_PITCH = 26
_WIDE_GAP, _WORD_GAP = 14, 6  # two spaces and one, in a font of 8 pixels


def cells(lines: Sequence[Line]) -> tuple[Line, ...]:
    """Return the lines cut at their columns, each with the marks on its left, which include any cursor."""
    bare = [_without_cursor(line, lines) for line in lines]
    cut = [cell for line in bare for cell in _cut(line, _wide_gaps(line))]
    return tuple(cell for line in cut for cell in _cut(line, _column_starts(line, cut)))


def _without_cursor(line: Line, lines: Sequence[Line]) -> Line:
    """Make a mark of a first glyph that is an arrow, or that sticks out of a column of lines."""
    if len(line.glyphs) < 3:
        return line
    first, second = line.glyphs[:2]
    others = [other for other in lines if 0 < abs(other.baseline - line.baseline) <= MAX_ROW_PITCH]
    sticks_out = any(abs(other.box.x - second.box.x) <= 1 for other in others) and not any(
        abs(other.box.x - first.box.x) <= ALIGNED_PIXELS for other in others
    )
    is_arrow = first.character in ">»" and not any(other.text[0] == first.character for other in others)
    if not (
        is_arrow
        or (sticks_out and (not first.character.isalnum() or (first.character.islower() and second.character.isupper())))
    ):
        return line
    rest = part_within(line, Box(second.box.x, 0, WIDTH, HEIGHT)) or line
    return replace(rest, marks=(*line.marks, replace(first, character=POINTER) if is_arrow else first))


def _gaps(line: Line) -> list[tuple[Glyph, Glyph]]:
    return [(left, right) for left, right in pairwise(line.glyphs) if right.box.x - left.box.right >= _WORD_GAP]


def _wide_gaps(line: Line) -> list[int]:
    """Return where the glyphs start that come after a wide gap, or after a pointer."""
    pointers = [mark.box.x for mark in line.marks if mark.character == POINTER]
    return [
        right.box.x
        for left, right in _gaps(line)
        if right.box.x - left.box.right >= _WIDE_GAP or any(left.box.x < x < right.box.x for x in pointers)
    ]


def _column_starts(line: Line, lines: Sequence[Line]) -> list[int]:
    """Return where those words of a line start that are in a second column of a row above or below."""
    row_near = [other for other in lines if 0 < abs(other.baseline - line.baseline) <= MAX_ROW_PITCH]
    if not any(abs(other.box.x - line.box.x) <= ALIGNED_PIXELS for other in row_near):
        return []
    seconds = [other for one, other in pairwise(row_near) if one.baseline == other.baseline]
    return [right.box.x for _, right in _gaps(line) if any(abs(other.box.x - right.box.x) <= 1 for other in seconds)]


def _cut(line: Line, starts: list[int]) -> list[Line]:
    """Cut a line before the glyphs that start at these places."""
    if not starts:
        return [line]
    parts: list[Line] = []
    for left, right in pairwise([0, *starts, WIDTH]):
        if part := part_within(line, Box(left, 0, right - left, HEIGHT)):
            after = parts[-1].box.right if parts else 0
            parts.append(replace(part, marks=tuple(mark for mark in line.marks if after <= mark.box.x < part.box.x)))
    return parts
