"""Finds what may be lines of writing in one layer: letter-like pieces of ink side by side, with their punctuation."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from statistics import median_low, multimode
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.screen import TILE, Mask
from hal.frame import WIDTH
from vision.text.layers import Layer
from vision.text.lines import Box
from vision.text.model import MAX_HEIGHT
from vision.text.shapes import Shape, Shapes

MIN_HEIGHT = 4  # of a piece that can start a line
MIN_LETTER = 0.4  # the classifier's probability, for the same
MIN_SURENESS = 2.2  # of a chain's shapes together
MIN_MEAN_SURENESS = 1.1  # of a row's shapes. On homebrew games, one row in a hundred below it was writing
MAX_STRAYS = 0.5  # pixels of other ink around such a piece, for each of its width and height
MAX_SPECKS = 10  # on a line, beyond two for each letter, that may all be punctuation
MAX_GAP = 20  # pixels between neighbours on one line: two blank cells and a little
MAX_LEAP = 36  # pixels between letters that may have only punctuation between them


class Piece(NamedTuple):
    """A shape at a place."""

    x: int
    y: int
    right: int
    bottom: int
    shape: Shape
    is_cut: bool = False  # from a neighbour that it touched, at a place that was a guess

    @property
    def box(self) -> Box:
        return Box(self.x, self.y, self.shape.width, self.shape.height)

    @classmethod
    def at(cls, x: int, y: int, shape: Shape, is_cut: bool = False) -> "Piece":
        return cls(x, y, x + shape.width, y + shape.height, shape, is_cut)


@dataclass(frozen=True, slots=True)
class Row:
    """Pieces of ink along one baseline, from the left."""

    pieces: list[Piece]
    baseline: int
    capitals: int  # their height in pixels

    def fit(self, piece: Piece) -> float:
        """Return the log likelihood that a piece is one character of this row."""
        return piece.shape.fit(self.capitals, self.baseline - piece.bottom)


def trim(ink: Mask, x: int = 0, y: int = 0) -> tuple[int, int, Mask]:
    """Crop ink whose top left is at x, y. Return the new corner, and the ink, which is empty if there was none."""
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(ink).view(np.uint8))
    return x + left, y + top, ink[top : top + height, left : left + width]


class RowFinder:
    """The connected pieces of one layer."""

    def __init__(self, layer: Layer, shapes: Shapes) -> None:
        mask, top = layer.mask, layer.top
        _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, ltype=cv2.CV_16U)
        self._labels = np.asarray(labels, np.uint16)
        stats[0] = 0  # the ground
        self._mask, self._stats, self._top, self._shapes = mask, stats, top, shapes
        self._tops, self._heights = stats[:, 1] + top, stats[:, 3]
        self._bottoms = self._tops + self._heights
        self._made: dict[int, Piece] = {}  # by label

    def rows(self, sightings: Callable[[int], int], settled: Mask, span: tuple[int, int]) -> Iterator[Row]:
        """Return each chain of letter-like pieces, with all else that lies on its line.

        `sightings` says in how many words a shape has been seen. A chain is made of pieces that reach into the `span`
        of the screen's rows, and are not in its `settled` pixels.
        """
        labels = self._candidates()
        x, y, width, height, _ = self._stats[labels].T
        y = y + self._top
        is_open = ~settled[y + height // 2, x + width // 2] & (y + height > span[0]) & (y < span[1])
        chains = _chains([piece for piece in self._pieces(labels[is_open]) if _is_letter_like(piece.shape)])
        rows = (self._row(chain) for chain in chains if _is_promising(chain, sightings))
        return (row for row in rows if row and not _is_mostly_scenery(row, sightings))

    def all_rows(self) -> Iterator[Row]:
        """Return the rows that there would be if every piece were a letter."""
        return filter(None, map(self._row, _chains(self._pieces(self._candidates()))))

    def _candidates(self) -> NDArray[np.intp]:
        """Return the pieces of a letter's height with little other ink within a pixel, which is rare in a texture."""
        labels = np.flatnonzero((self._heights >= MIN_HEIGHT) & (self._heights <= MAX_HEIGHT))
        sums = cv2.integral(cv2.copyMakeBorder(self._mask, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0))
        left, top, width, height, area = self._stats[labels].T
        right, bottom = left + width + 2, top + height + 2
        strays = (sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]) // 255 - area
        return np.asarray(labels[strays <= MAX_STRAYS * (width + height)])

    def _pieces(self, labels: NDArray[np.intp]) -> list[Piece]:
        numbers, made, top = labels.tolist(), self._made, self._top
        if new := [number for number in numbers if number not in made]:
            boxes = list(zip(new, self._stats[new].tolist(), strict=True))
            shapes = self._shapes.of([self._labels[y : y + h, x : x + w] == n for n, (x, y, w, h, _) in boxes])
            for (number, (x, y, w, h, _)), shape in zip(boxes, shapes, strict=True):
                made[number] = Piece(x, y + top, x + w, y + h + top, shape)
        return [made[number] for number in numbers]

    def _row(self, chain: list[Piece]) -> Row | None:
        baseline = min(multimode(piece.bottom for piece in chain))
        heights = [baseline - piece.y for piece in chain if piece.bottom >= baseline]
        capitals = max(height for height in heights if height <= 1.8 * median_low(heights))
        if capitals < MIN_HEIGHT:
            return None
        top, reach = baseline - capitals, max(3, capitals // 2)
        # Dots and accents lie above small letters. Above capitals in their tile there is only the line before.
        ceiling = max(top - 2, top // TILE * TILE) if 6 <= capitals <= TILE else top - reach
        ceiling = min(ceiling, top - 1)
        lefts = self._stats[:, 0]
        near = (lefts < chain[-1].right + 2 * MAX_LEAP) & (
            lefts + self._stats[:, 2] > max(chain[0].x - 2 * MAX_LEAP, 0)
        )
        near &= (self._tops <= baseline) & (self._bottoms > ceiling)
        inside = (self._tops >= ceiling) & (self._bottoms <= baseline + reach) & (self._heights <= MAX_HEIGHT)
        is_speck = near & inside & (self._heights < MIN_HEIGHT)
        if np.count_nonzero(is_speck) > 2 * len(chain) + MAX_SPECKS:  # a dotted ground: keep what may be on a letter
            columns = np.zeros(WIDTH, bool)
            for piece in chain:
                columns[piece.x : piece.right + 2] = True
            near &= ~is_speck | columns[lefts.astype(np.intp)]
        pieces = self._pieces(np.flatnonzero(near & inside & ~(is_speck & (self._stats[:, 2] > 2 * TILE))))
        if sum(piece.shape.letter > 0.9 for piece in chain) > 1 and (near & ~inside).any():
            above = self._mask[max(top - 2 - self._top, 0), chain[0].x : chain[-1].right]
            top -= int(top % TILE == 1 and above.all())  # the tallest letters may be those that touch a border
            pieces += self._touching(near & ~inside, top if capitals > 5 else ceiling, baseline)
        pieces.sort(key=lambda piece: piece[:2])
        pieces = _within_reach(pieces, chain[0].x, chain[-1].right)
        return Row(pieces, baseline, capitals) if pieces else None

    def _touching(self, is_large: Mask, top: int, baseline: int) -> list[Piece]:
        """Return the letters of a line that are part of larger pieces: they touch a border, or the next line."""
        is_tiled = top // TILE == (baseline - 1) // TILE
        bottom = top // TILE * TILE + TILE if is_tiled else baseline + 1
        first, last = max(top - self._top, 0), bottom - self._top
        _, labels, stats, _ = cv2.connectedComponentsWithStats(is_large[self._labels[first:last]].view(np.uint8))
        found = []
        for label, (x, y, width, height, _) in enumerate(stats.tolist()):
            if not (label and MIN_HEIGHT <= height <= MAX_HEIGHT and width <= 3 * TILE):
                continue
            above, below = (self._labels[max(row, 0) : row + 1, x : x + width] for row in (first - 1, last))
            passes_through = height == len(labels) and is_large[above].any() and (is_large[below].any() or width < 3)
            strip = self._labels[max(first - 3, 0) : last + 3, x : x + width]
            is_rule = width <= 4 and is_large[strip].sum(0).max() >= height + 3  # the end of a border or a bracket
            if not is_rule and not passes_through:
                found.append((x, y + first + self._top, labels[y : y + height, x : x + width] == label))
        shapes = self._shapes.of([ink for _, _, ink in found])
        pieces = [Piece.at(x, y, shape) for (x, y, _), shape in zip(found, shapes, strict=True)]
        return [piece for piece in pieces if piece.shape.letter + piece.shape.joined > 0.8]


def _chains(letters: list[Piece]) -> list[list[Piece]]:
    """Link each piece to the chain on its left that has about the same baseline and size."""
    chains: list[list[Piece]] = []
    by_bottom: dict[int, list[list[Piece]]] = {}  # the chains that have had a piece end on each row
    for piece in sorted(letters, key=lambda piece: piece[:2]):
        nearby = (chain for step in (0, -1, 1, -2, 2, -3, 3) for chain in by_bottom.get(piece.bottom + step, ()))
        chain = next((chain for chain in nearby if any(_follows(piece, last) for last in chain[-2:])), None)
        if chain is None:
            chains.append(chain := [])
        if not chain or chain[-1].bottom != piece.bottom:
            by_bottom.setdefault(piece.bottom, []).append(chain)
        chain.append(piece)
    return chains


def _is_letter_like(shape: Shape) -> bool:
    return shape.letter + shape.joined >= MIN_LETTER or shape.is_hollow


def _is_promising(chain: list[Piece], sightings: Callable[[int], int]) -> bool:
    """Say whether a chain is worth reading: its shapes look like writing or outlines, or one is a digit or known."""
    shapes = {piece.shape for piece in chain}
    return (
        sum(shape.sureness for shape in shapes) >= MIN_SURENESS
        or (len(shapes) > 2 and all(shape.is_hollow for shape in shapes))
        or any(shape.digit > 0.1 and shape.scenery < 0.4 and shape.height > MIN_HEIGHT for shape in shapes)
        or any(shape.width > 2 and sightings(shape.id) for shape in shapes)  # scenery has bars like any l
    )


def _is_mostly_scenery(row: Row, sightings: Callable[[int], int]) -> bool:
    """Say whether a row is so unlike writing that cutting and spelling it would be wasted."""
    shapes = {piece.shape for piece in row.pieces if piece.shape.height >= MIN_HEIGHT}
    sureness = [shape.sureness for shape in shapes]
    if sum(sureness) >= MIN_MEAN_SURENESS * len(shapes) or sum(one >= MIN_SURENESS for one in sureness) > 1:
        return False
    is_outlined = len(shapes) > 2 and 3 * sum(shape.is_hollow for shape in shapes) > 2 * len(shapes)
    return not is_outlined and not any(shape.width > 2 and sightings(shape.id) for shape in shapes)


def _follows(piece: Piece, last: Piece) -> bool:
    low, high = sorted((piece.shape.height, last.shape.height))
    step = abs(piece.bottom - last.bottom)
    if not -2 <= piece.x - last.right <= MAX_LEAP or high > 1.8 * low + 0.5 or step > 1 + low // 3:
        return False
    return step <= 1 or (piece.y - last.y) * (piece.bottom - last.bottom) >= 0 or high <= TILE + 1


def _within_reach(pieces: list[Piece], left: int, right: int) -> list[Piece]:
    """Return the pieces from left to right, and those beyond that a run of small gaps leads to."""
    for piece in pieces:
        if piece.x <= right + MAX_GAP:
            right = max(right, piece.right)
    for piece in reversed(pieces):
        if piece.right >= left - MAX_GAP:
            left = min(left, piece.x)
    return [piece for piece in pieces if left <= piece.x < right]
