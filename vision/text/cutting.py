"""Turns a row's connected pieces into glyphs: joins the parts of one, and cuts apart letters that touch."""

from collections.abc import Mapping
from itertools import chain, pairwise
from weakref import WeakKeyDictionary

import numpy as np

from calibration.screen import TILE
from vision.text.finding import Piece, Row, trim
from vision.text.model import MAX_HEIGHT, MAX_WIDTH
from vision.text.shapes import Shape, Shapes

# Costs, in the log likelihood that `Shape.fit` gives.
STACKED_COST = 2.5  # of parting pieces that lie one above the other
JOIN_COST = 1.5  # of joining pieces that lie side by side
CUT_COST, STROKE_COST = 0.5, 0.4  # of a cut through ink, and of each row of ink that it goes through
TILE_BONUS = 1.5  # for leaving whole what lies within one tile
POOR_FIT = -1.5
MAX_PARTS = 4  # of one glyph

Spans = Mapping[tuple[int, int], tuple[float, Piece]]


class Cutter:
    """Chooses the joins and cuts under which a row's pieces look most like characters."""

    def __init__(self, shapes: Shapes) -> None:
        self._shapes = shapes
        self._cuts: WeakKeyDictionary[Shape, dict[tuple[int, int, int], list[Piece]]] = WeakKeyDictionary()

    def glyphs(self, row: Row) -> Row:
        """Return the row with one piece for each glyph."""
        row = _measured(row)
        # Searching for cuts is dear, so with no plain letter in the row it is done only where letters surely touch.
        has_letter = any(piece.shape.letter > 0.8 and piece.shape.width > 2 for piece in row.pieces)
        cuts = (self._cut(piece, row) if has_letter or piece.shape.joined > 0.6 else [piece] for piece in row.pieces)
        pieces = list(chain.from_iterable(cuts))
        pieces.sort(key=lambda piece: piece.x + piece.right)
        return _measured(Row(self._joined(pieces, row), row.baseline, row.capitals))

    def _joined(self, pieces: list[Piece], row: Row) -> list[Piece]:
        fits = [row.fit(piece) for piece in pieces]
        spans = {(index, index + 1): (fits[index], piece) for index, piece in enumerate(pieces)}
        unions = {}
        for start, first in enumerate(pieces):
            x, y, right, bottom = first[:4]
            bonus = 0.0
            for end, piece in enumerate(pieces[start + 1 : start + MAX_PARTS], start + 2):
                overlap = min(right, piece.right) - max(x, piece.x)
                if 2 * overlap >= min(right - x, piece.shape.width):
                    bonus += STACKED_COST
                elif overlap >= -1 and (min(fits[start:end]) < POOR_FIT or min(bottom - y, piece.shape.height) < 4):
                    bonus -= (
                        JOIN_COST if max(bottom, piece.bottom) > row.baseline - 2 else -JOIN_COST
                    )  # a pair of quotes
                else:
                    break
                x, y, right, bottom = (
                    min(x, piece.x),
                    min(y, piece.y),
                    max(right, piece.right),
                    max(bottom, piece.bottom),
                )
                if bottom - y > MAX_HEIGHT or right - x > max(TILE, row.capitals + 2):
                    break
                ink = np.zeros((bottom - y, right - x), bool)
                for part in pieces[start:end]:
                    ink[part.y - y : part.bottom - y, part.x - x : part.right - x] |= part.shape.ink
                unions[start, end] = bonus, x, y, ink
        if not unions:
            return pieces
        shapes = self._shapes.of([ink for *_, ink in unions.values()])
        for (span, (bonus, x, y, _)), shape in zip(unions.items(), shapes, strict=True):
            union = Piece.at(x, y, shape)
            spans[span] = bonus + row.fit(union), union
        return _best_path(spans, len(pieces))[1]

    def _cut(self, piece: Piece, row: Row) -> list[Piece]:
        shape = piece.shape
        is_wide = shape.width > max(TILE, row.capitals + 2) and shape.scenery < 0.6
        if shape.width < 4 or shape.height < 4 or shape.scenery > 0.6 or not (shape.joined > 0.15 or is_wide):
            return [piece]
        known = self._cuts.setdefault(shape, {})
        key = row.capitals, row.baseline - piece.y, piece.x % TILE
        if key not in known:
            parts = self._search(piece, row)
            known[key] = [
                Piece.at(part.x - piece.x, part.y - piece.y, part.shape, part.is_cut)
                for part in parts
                if len(parts) > 1
            ]
        return [Piece.at(piece.x + part.x, piece.y + part.y, part.shape, part.is_cut) for part in known[key]] or [piece]

    def _search(self, piece: Piece, row: Row) -> list[Piece]:
        """Cut at the edges of tiles if that gives letters, or else at the best of the thin places."""
        ink, width = piece.shape.ink, piece.shape.width
        strokes = [0, *(ink[:, :-1] & ink[:, 1:]).sum(0).tolist(), 0]
        edges = [x for x in range(1, width) if (piece.x + x) % TILE == 0]
        whole = row.fit(piece) - 2.5 * (1 - piece.shape.letter) * (width > TILE) if width <= MAX_WIDTH else -np.inf
        if not edges:  # it has a tile to itself
            whole += TILE_BONUS
        if edges and width > TILE and row.capitals <= TILE:
            score, parts = _best_path(self._slices(piece, row, list(pairwise([0, *edges, width]))), width)
            if score > max(whole, -0.7 * len(parts)) and all(part.shape.letter > 0.7 for part in parts):
                return parts
        changes = [True, *(ink[:, :-1] != ink[:, 1:]).any(0).tolist(), True]
        thin = [x for x in range(1, width) if changes[x] and strokes[x] <= max(2, min(strokes[x - 1], strokes[x + 1]))]
        places = sorted({0, *thin, *edges, width})
        widest = row.capitals + 3
        slices = self._slices(piece, row, [(a, b) for a in places for b in places if 0 < b - a <= widest])
        costs = {x: 0.0 if x == width else CUT_COST + STROKE_COST * min(strokes[x], 4) for x in places}
        score, parts = _best_path({span: (fit - costs[span[1]], part) for span, (fit, part) in slices.items()}, width)
        if score <= max(whole, -3.5 * len(parts)):
            return [piece]
        return [part._replace(is_cut=True) for part in parts]

    def _slices(self, piece: Piece, row: Row, spans: list[tuple[int, int]]) -> Spans:
        """Return the piece's ink between each pair of columns, with its fit. Scraps are unlikely to be punctuation."""
        found = [trim(piece.shape.ink[:, left:right], piece.x + left, piece.y) for left, right in spans]
        shapes = self._shapes.of([ink for _, _, ink in found])
        parts = [Piece.at(x, y, shape) for (x, y, _), shape in zip(found, shapes, strict=True)]
        return {
            span: (row.fit(part) - 2.5 * (1 - part.shape.letter), part) for span, part in zip(spans, parts, strict=True)
        }


def _measured(row: Row) -> Row:
    """Return the row with the baseline and the height of capitals that suit its letters best.

    A row may have no tall letter, or more letters that hang below the line than letters that do not.
    """
    letters = [piece for piece in row.pieces if piece.shape.letter > 0.5]
    baselines = {row.baseline} | {piece.bottom for piece in letters if 0 < row.baseline - piece.bottom <= 4}
    options = [Row(row.pieces, row.baseline, row.capitals)]
    for baseline in sorted(baselines):
        heights = {baseline - piece.y for piece in letters} | {round((row.capitals + baseline - row.baseline) * 1.4)}
        options += [Row(row.pieces, baseline, height) for height in sorted(heights) if 5 <= height <= MAX_HEIGHT]
    return max(options, key=lambda option: sum(max(option.fit(piece), -4) for piece in letters))


def _best_path(spans: Spans, end: int) -> tuple[float, list[Piece]]:
    """Return the highest total score of spans that lead from 0 to `end`, and their pieces."""
    best: dict[int, tuple[float, list[Piece]]] = {0: (0.0, [])}
    for (start, stop), (score, piece) in sorted(spans.items(), key=lambda item: item[0]):
        if start in best and (stop not in best or best[start][0] + score > best[stop][0]):
            best[stop] = best[start][0] + score, [*best[start][1], piece]
    return best.get(end, (-np.inf, []))
