"""Finds the spaces in a row of glyphs, in a fixed or a proportional font."""

from collections.abc import Sequence
from itertools import pairwise
from operator import add
from statistics import median_low

from calibration.screen import TILE
from vision.text.finding import MAX_GAP, Piece, Row

# Each pitch, with how many letters must fall into its cells before that is no accident.
PITCHES = ((TILE, 2), (6, 5), (7, 5), (2 * TILE, 4))


def words(row: Row) -> list[list[Piece]]:
    """Split a row at its spaces."""
    found: list[list[Piece]] = [[]]
    for run in _runs(row.pieces):
        for piece, is_first in zip(run, [True, *_spaces(run, row)], strict=True):
            if is_first:
                found.append([])
            found[-1].append(piece)
    return found[1:]


def wider_gaps(word: Sequence[Piece]) -> list[int]:
    """Return the places in a proportional word where the gap before a glyph is wider than most, widest first."""
    if _cells(word):
        return []
    gaps = [_gap(one, other) for one, other in pairwise(word)]
    least = max(median_low(gaps) + 1, 2)
    return sorted((place for place, gap in enumerate(gaps, 1) if gap >= least), key=lambda place: -gaps[place - 1])[:4]


def _runs(pieces: Sequence[Piece]) -> list[Sequence[Piece]]:
    """Split at wide gaps, since each part may be set in its own way."""
    starts = [index + 1 for index, (one, other) in enumerate(pairwise(pieces)) if other.x - one.right > MAX_GAP]
    return [pieces[start:stop] for start, stop in pairwise([0, *starts, len(pieces)]) if stop > start]


def _spaces(run: Sequence[Piece], row: Row) -> list[bool]:
    """Say for each pair of neighbours whether there is a space between them."""
    capitals, middle = row.capitals, row.baseline - 2
    letters = [piece for piece in run if piece.shape.scenery < 0.7 and piece.shape.height > 3 and piece.bottom > middle]
    if cells := _cells(letters):
        pitch, offset = cells
        places = [((piece.x + piece.right - 1) // 2 - offset) // pitch for piece in run]
        return [other - one > 1 for one, other in pairwise(places)]
    gaps = [_gap(one, other) for one, other in pairwise(run)]
    inner = [gap for gap, pair in zip(gaps, pairwise(run), strict=True) if min(one.shape.letter for one in pair) > 0.3]
    usual = min(median_low(inner), max(2.5, capitals / 2)) if len(inner) > 1 else max(1, capitals / 4)
    least = max(usual, 0.5) + max(1.75, capitals / 6)
    if wide := [gap for gap in gaps if least <= gap <= usual + TILE + 1]:
        least = max(least, 0.45 * usual + 0.55 * median_low(wide))
    # Punctuation follows a word closely, and in many fonts a 1 is as wide as the other digits.
    slack = [
        2
        * (
            other.shape.height < capitals / 2
            or ((one.shape.is_one or other.shape.is_one) and one.shape.digit + other.shape.digit > 1)
        )
        for one, other in pairwise(run)
    ]
    return [gap >= least + extra / 2 for gap, extra in zip(gaps, slack, strict=True)]


def _gap(one: Piece, other: Piece) -> float:
    """Return the blank between two glyphs: that between their boxes, and some of what an overhang such as T's adds."""
    gap = other.x - one.right
    top, bottom = max(one.y, other.y), min(one.bottom, other.bottom)
    if top >= bottom:
        return gap
    rights, lefts = one.shape.margins[1][top - one.y : bottom - one.y], other.shape.margins[0][top - other.y :]
    return gap + min(min(map(add, rights, lefts)), 2) / 2


def _cells(letters: Sequence[Piece]) -> tuple[int, int] | None:
    """Return the pitch and the offset of cells that hold one letter each, if there are such and it is no accident."""
    widths, spare = [piece.shape.width for piece in letters], len(letters) // 9
    for pitch, needed in PITCHES:
        if len(letters) < needed:
            continue
        if (
            sum(width > pitch for width in widths) > spare
            or letters[-1].x - letters[0].x < (len(letters) - spare - 2) * pitch
        ):
            continue  # the letters are too wide for such cells, or too many
        for offset in range(pitch):
            lefts = [(piece.x - offset) % pitch for piece in letters]
            faults = [left + width > pitch for left, width in zip(lefts, widths, strict=True)].count(True)
            if faults > spare:
                continue
            cells = [(piece.x - offset) // pitch for piece in letters]
            if faults + len(cells) - len(set(cells)) > spare:
                continue
            centres = [left + width / 2 for left, width in zip(lefts, widths, strict=True)]
            wander = min(_spread(lefts), _spread(centres))
            is_dense = cells[-1] - cells[0] < 1.5 * len(cells)
            if pitch == TILE and (offset == 0 or wander <= min(len(letters) / 3, 2)):
                return pitch, offset
            # A fixed font puts a thin letter in the middle of its cell, so blank on only one side of it is a space.
            is_centred = all(
                left > median_low(lefts) for left, width in zip(lefts, widths, strict=True) if width <= pitch - 5
            )
            if is_dense and is_centred and wander <= 1:
                return pitch, offset
    return None


def _spread(values: Sequence[float]) -> float:
    """Return the range of the values, without the most extreme tenth at each end."""
    ordered, spare = sorted(values), len(values) // 10
    return ordered[-1 - spare] - ordered[spare]
