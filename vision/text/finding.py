"""Finds what may be lines of writing in one layer: letter-like pieces of ink side by side, with their punctuation."""

from collections.abc import Iterator
from dataclasses import dataclass
from statistics import median_low, multimode
from typing import NamedTuple

import cv2
import numpy as np

from calibration.screen import TILE, Mask
from hal.frame import Pixels
from vision.text.model import MAX_HEIGHT
from vision.text.shapes import Shape, Shapes

MIN_HEIGHT = 4  # of a piece that can start a line
MIN_LETTER = 0.4  # the classifier's probability, for the same
MAX_GAP = 20  # pixels between neighbours on one line: two blank cells and a little
MAX_LEAP = 36  # pixels between letters that may have only punctuation between them


class Piece(NamedTuple):
    """A shape at a place."""

    x: int
    y: int
    right: int
    bottom: int
    shape: Shape

    @classmethod
    def at(cls, x: int, y: int, shape: Shape) -> "Piece":
        return cls(x, y, x + shape.width, y + shape.height, shape)


@dataclass(frozen=True, slots=True)
class Row:
    """Pieces of ink along one baseline, from the left."""

    pieces: list[Piece]
    baseline: int
    capitals: int  # their height in pixels


def trim(ink: Mask, x: int = 0, y: int = 0) -> tuple[int, int, Mask]:
    """Crop ink whose top left is at x, y. Return the new corner, and the ink, which is empty if there was none."""
    left, top, width, height = cv2.boundingRect(np.ascontiguousarray(ink).view(np.uint8))
    return x + left, y + top, ink[top : top + height, left : left + width]


class RowFinder:
    """The connected pieces of one layer, which starts `top` rows down the screen."""

    def __init__(self, mask: Pixels, top: int, shapes: Shapes) -> None:
        _, self._labels, stats, _ = cv2.connectedComponentsWithStats(mask, ltype=cv2.CV_16U)
        stats[0] = 0  # the ground
        self._stats, self._top, self._shapes = stats, top, shapes
        self._tops, self._heights = stats[:, 1] + top, stats[:, 3]
        self._bottoms = self._tops + self._heights

    def rows(self, min_letter: float = MIN_LETTER) -> Iterator[Row]:
        """Yield each chain of letter-like pieces, with all else that lies on its line."""
        sized = (self._heights >= MIN_HEIGHT) & (self._heights <= MAX_HEIGHT)
        pieces = self._pieces(np.flatnonzero(sized))
        letters = [piece for piece in pieces if piece.shape.letter + piece.shape.joined >= min_letter]
        for chain in _chains(letters):
            if row := self._row(chain):
                yield row

    def _pieces(self, labels: np.ndarray[tuple[int, ...], np.dtype[np.intp]]) -> list[Piece]:
        boxes = self._stats[labels].tolist()
        inks = [
            self._labels[y : y + h, x : x + w] == n for n, (x, y, w, h, _) in zip(labels.tolist(), boxes, strict=True)
        ]
        shapes, top = self._shapes.of(inks), self._top
        return [
            Piece(x, y + top, x + w, y + h + top, shape) for (x, y, w, h, _), shape in zip(boxes, shapes, strict=True)
        ]

    def _row(self, chain: list[Piece]) -> Row | None:
        baseline = min(multimode(piece.bottom for piece in chain))
        heights = [baseline - piece.y for piece in chain if piece.bottom >= baseline]
        capitals = max(height for height in heights if height <= 1.8 * median_low(heights))
        if capitals < MIN_HEIGHT or (len(chain) == 1 and not self._stands_clear(chain[0])):
            return None
        top, reach = baseline - capitals, max(3, capitals // 2)
        # Dots and accents lie above small letters. Above capitals in their tile there is only the line before.
        ceiling = max(top - 2, top // TILE * TILE) if 6 <= capitals <= TILE else top - reach
        ceiling = min(ceiling, top - 1)
        lefts = self._stats[:, 0]
        near = (lefts < chain[-1].right + 2 * MAX_LEAP) & (lefts >= chain[0].x - 2 * MAX_LEAP) & (self._heights > 0)
        near &= (self._tops <= baseline) & (self._bottoms > ceiling)
        inside = (self._tops >= ceiling) & (self._bottoms <= baseline + reach) & (self._heights <= MAX_HEIGHT)
        pieces = self._pieces(np.flatnonzero(near & inside))
        if len(chain) > 1 and top // TILE == (baseline - 1) // TILE:
            stacked = near & ~inside & (self._heights <= 3 * TILE) & (self._stats[:, 2] <= 3 * TILE)
            pieces += self._clipped(np.flatnonzero(stacked).tolist(), top // TILE * TILE)
        pieces.sort(key=lambda piece: piece[:2])
        return Row(_within_reach(pieces, chain[0].x, chain[-1].right), baseline, capitals)

    def _stands_clear(self, piece: Piece) -> bool:
        """Say whether a lone piece could be writing: several letters, or one with nothing else close by."""
        if piece.shape.joined > piece.shape.letter:
            return True
        y, bottom = piece.y - self._top, piece.bottom - self._top
        around = self._labels[max(y - 1, 0) : bottom + 1, max(piece.x - 2, 0) : piece.right + 2]
        return piece.shape.height > MIN_HEIGHT and np.count_nonzero(around) <= np.count_nonzero(piece.shape.ink) + 4

    def _clipped(self, labels: list[int], top: int) -> list[Piece]:
        """Return the letters in one row of tiles that touch something above or below, as a descender does the next line."""
        found = []
        first = max(top - self._top, 0)
        for label in labels:
            x, _, width, _, _ = self._stats[label].tolist()
            ink = self._labels[first : top - self._top + TILE, x : x + width] == label
            count, parts = cv2.connectedComponents(ink.view(np.uint8))
            found += [trim(parts == part, x, first + self._top) for part in range(1, count)]
        shapes = self._shapes.of([ink for _, _, ink in found])
        pieces = [Piece.at(x, y, shape) for (x, y, _), shape in zip(found, shapes, strict=True)]
        return [piece for piece in pieces if piece.shape.height >= MIN_HEIGHT and piece.shape.scenery < 0.3]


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
