"""Finds the spaces in a row of glyphs, in a fixed or a proportional font."""

from collections.abc import Sequence
from itertools import pairwise
from operator import add
from statistics import median_low

from calibration.screen import TILE
from vision.text.finding import MAX_GAP, Piece, Row

# Each pitch, with how many letters must fall into its cells before that is no accident.
PITCHES = ((TILE, 3), (6, 6), (7, 6), (2 * TILE, 4))


def words(row: Row) -> list[list[Piece]]:
    """Split a row at its spaces."""
    found: list[list[Piece]] = [[]]
    for run in _runs(row.pieces):
        for piece, is_first in zip(run, [True, *_spaces(run, row.capitals)], strict=True):
            if is_first:
                found.append([])
            found[-1].append(piece)
    return found[1:]


def _runs(pieces: Sequence[Piece]) -> list[Sequence[Piece]]:
    """Split at wide gaps, since each part may be set in its own way."""
    starts = [index + 1 for index, (one, other) in enumerate(pairwise(pieces)) if other.x - one.right > MAX_GAP]
    return [pieces[start:stop] for start, stop in pairwise([0, *starts, len(pieces)]) if stop > start]


def _spaces(run: Sequence[Piece], capitals: int) -> list[bool]:
    """Say for each pair of neighbours whether there is a space between them."""
    letters = [piece for piece in run if piece.shape.letter > 0.5]
    if cells := _cells(letters):
        pitch, offset = cells
        places = [((piece.x + piece.right - 1) // 2 - offset) // pitch for piece in run]
        return [other - one > 1 for one, other in pairwise(places)]
    gaps = [_gap(one, other) for one, other in pairwise(run)]
    inner = [gap for gap, pair in zip(gaps, pairwise(run), strict=True) if min(one.shape.letter for one in pair) > 0.5]
    usual = min(median_low(inner), max(2.5, capitals / 2)) if len(inner) > 1 else 1 + (capitals > TILE)
    least = max(usual, 0.5) + max(1.75, capitals / 6)
    if wide := [gap for gap in gaps if least <= gap <= usual + TILE + 1]:
        least = max(least, 0.45 * usual + 0.55 * median_low(wide))
    # Punctuation follows a word closely, and in many fonts a 1 is as wide as the other digits.
    slack = [2 * (other.shape.height < capitals / 2 or one.shape.is_one or other.shape.is_one) for one, other in pairwise(run)]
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
    """Return the pitch and the offset of cells that hold one letter each, if there are such."""
    for pitch, needed in PITCHES:
        for offset in range(pitch if len(letters) >= needed else int(pitch == TILE)):
            cells = [(piece.x - offset) // pitch for piece in letters]
            strays = sum(
                (piece.right - 1 - offset) // pitch != cell for piece, cell in zip(letters, cells, strict=True)
            )
            steps = [other - one for one, other in pairwise(cells)]
            is_dense = pitch == TILE or steps.count(1) * 2 > len(steps)
            if steps and is_dense and strays + steps.count(0) <= len(letters) // 9:
                return pitch, offset
    return None
