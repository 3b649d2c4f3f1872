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
_MAX_CURSOR_PIXELS = 17  # a tile and a space
_WIDE_GAP, _WORD_GAP = 14, 6  # two spaces and one, in a font of 8 pixels


def cells(lines: Sequence[Line]) -> tuple[Line, ...]:
    """Return the lines cut at their columns, each with the marks on its left, which include any cursor."""
    bare = [_without_cursor(line, lines) for line in lines]
    cut = [cell for line in bare for cell in _cut(line, _wide_gaps(line))]
    return tuple(cell for line in cut for cell in _cut(line, _column_starts(line, cut)))


def _without_cursor(line: Line, lines: Sequence[Line]) -> Line:
    """Make marks of a line's first glyphs if they are an arrow, or stick out of a column of lines."""
    first, others = (
        line.glyphs[0],
        [other for other in lines if 0 < abs(other.baseline - line.baseline) <= 2 * MAX_ROW_PITCH],
    )
    if any(abs(other.box.x - first.box.x) <= ALIGNED_PIXELS for other in others):
        return line
    for count, start in enumerate(line.glyphs[1:-1], 1):
        if start.box.x - first.box.x > _MAX_CURSOR_PIXELS:
            break
        is_arrow = first.character in ">»"
        aligned = sum(abs(other.box.x - start.box.x) <= 1 for other in others)
        # A cursor can pass for a letter, but seldom for one that belongs before a capital.
        is_odd = not first.character.isalnum() or (
            start.character.isupper() and (aligned > 1 or first.character.islower())
        )
        if is_arrow or (aligned and is_odd):
            rest = part_within(line, Box(start.box.x, 0, WIDTH, HEIGHT)) or line
            marks = (replace(first, character=POINTER),) if is_arrow else line.glyphs[:count]
            return replace(rest, marks=line.marks + marks)
    return line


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
