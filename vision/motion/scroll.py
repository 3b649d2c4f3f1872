"""Measures how far the view has scrolled between two pictures, and finds the bars that do not scroll with it.

Each row's edges are packed into three words, and a shift is scored by the edges that it brings together. Thresholds
were chosen by trial on homebrew games.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from calibration.screen import TILE
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.motion.edges import Counts, Words, count_by_cell
from vision.motion.view import Box, Point

MAX_SHIFT = 64  # along one axis: a quick flip, looked at every 8 frames
MAX_DIAGONAL_SHIFT = 10
MAX_SPRITE_CELLS = 10  # so few changed cells are a sprite's doing
MAX_SPRITE_SIDE = 9  # in cells
MAX_ANIMATED_SHARE = 0.15  # of the cells with edges. A view that starts to scroll changes far more
SURE_SHARE = 0.88  # of edges matched, at which no other shift is tried
MIN_SHARE, MIN_FAR_SHARE = 0.55, 0.65  # for a shift to be believed, and one beyond the diagonal search
MIN_BAND_EDGES = 16  # for a band to show whether it scrolls
MAX_TOP_BANDS, MAX_BOTTOM_BANDS = 10, 7  # distant scenery can fill half the screen, and a status bar a third
BANDS = HEIGHT // TILE

_WORD_PIXELS = 54  # a word that is read at any byte and shifted by up to 7 bits keeps 57
_WORD_STARTS = np.arange(0, WIDTH, _WORD_PIXELS)
_ALL_ROWS, _SOME_ROWS = np.arange(HEIGHT), np.arange(1, HEIGHT, 3)
_CORE_BANDS = 9, 13  # those that surely scroll with the player, while its place is unknown


def _square(reach: int) -> list[Point]:
    return [(x, y) for x in range(-reach, reach + 1) for y in range(-reach, reach + 1)]


_NEAR = np.array(_square(2))
_AXES = [point for by in range(-MAX_SHIFT, MAX_SHIFT + 1) for point in ((by, 0), (0, by))]
_WIDE = np.array(sorted({*_square(MAX_DIAGONAL_SHIFT), *_AXES}))


class EdgeBits:
    """A picture's edges as one bit for each pixel, with a margin so that they can be read at any shift."""

    def __init__(self, edges: Pixels, without: Box | None = None) -> None:
        self.edges = edges
        self.plane = edges != 0
        if without:
            self.plane[without.span] = False
        packed = np.zeros((HEIGHT + 2 * MAX_SHIFT, (WIDTH + 2 * MAX_SHIFT) // 8 + 8), np.uint8)
        packed[MAX_SHIFT:-MAX_SHIFT, MAX_SHIFT // 8 :][:, : WIDTH // 8] = np.packbits(self.plane, 1, "little")
        height, width = packed.shape
        self._at_byte: Words = np.ndarray((height, width - 7), np.uint64, packed.data, strides=(width, 1))

    def words(self, rights: Counts) -> Words:
        """Return the rows, margin included, as read from each of these offsets: indexed by offset, row and word."""
        starts = rights[:, None] + _WORD_STARTS + MAX_SHIFT
        words = self._at_byte[:, starts >> 3] >> (starts & 7).astype(np.uint64) & np.uint64((1 << _WORD_PIXELS) - 1)
        return np.ascontiguousarray(words.transpose(1, 0, 2))


@dataclass(frozen=True, slots=True)
class Scroll:
    """How far the camera has moved, and by band of 8 rows, whether the picture went along (1) or did not (below 0)."""

    shift: Point
    bands: NDArray[np.int64] | None = None  # None where there was no scrolling
    cells: int = 0  # in which it explains a change


STILL = Scroll((0, 0))


def measure_scroll(before: Pixels, after: Pixels, expected: Point, player: Box | None) -> Scroll | None:
    """Return the scroll between two planes of edges, or None if nothing links them.

    `expected` settles a tie on a pattern that repeats. `player` is where it was on screen: it is left out, and the
    layer that it stands in is the one that is followed.
    """
    if _is_only_sprites(before, after, player, was_still=expected == (0, 0)):
        return STILL
    pair = _Pair(EdgeBits(before, player), EdgeBits(after, player), player)
    near = np.clip(_NEAR + expected, -MAX_SHIFT, MAX_SHIFT)
    scroll, share = pair.best(near, expected)
    if share < SURE_SHARE:
        scroll, share = pair.best(np.vstack((near, pair.promising(_WIDE))), expected)
    is_far = max(abs(scroll.shift[0] - expected[0]), abs(scroll.shift[1] - expected[1])) > MAX_DIAGONAL_SHIFT
    return scroll if share >= (MIN_FAR_SHARE if is_far and scroll is not STILL else MIN_SHARE) else None


def _is_only_sprites(before: Pixels, after: Pixels, player: Box | None, *, was_still: bool) -> bool:
    """Say whether few cells have changed, and these hold little of the scenery, however sparse that is."""
    changes = before ^ after
    by_band = (count_by_cell(changes) > 0).sum(axis=1)
    if (cells := by_band.sum()) > MAX_SPRITE_CELLS:
        is_scattered = was_still and by_band.max() <= MAX_SPRITE_CELLS  # unlike ground that scrolls under a still sky
        return bool(is_scattered and cells <= MAX_ANIMATED_SHARE * np.count_nonzero(count_by_cell(after)))
    scenery = after.copy()
    if player:
        around = player.grown(TILE // 2).span
        changes[around] = scenery[around] = 0
    return bool(np.count_nonzero(changes) <= np.count_nonzero(scenery) // 2)


def _is_one_sprite(cells: Counts, moved: Counts, stayed: Counts) -> bool:
    """Say whether the cells that a shift explains lie close together, while more of the picture has stood still."""
    return bool(stayed.sum() > moved.sum() and np.ptp(np.nonzero(cells), axis=1).max() < MAX_SPRITE_SIDE)


class _Pair:
    """Two pictures, between which shifts are scored."""

    def __init__(self, before: EdgeBits, after: EdgeBits, player: Box | None) -> None:
        self._before, self._after = before, after
        self._words = after.words(np.zeros(1, np.int64))[0, MAX_SHIFT:-MAX_SHIFT]
        self._min_cells = 1 if player else MAX_SPRITE_CELLS  # or the player alone would pass for sparse scenery
        feet = player and min(max((player.y + player.height) // TILE, 2), BANDS - 4)
        self._core = (feet - 2, feet + 2) if feet else _CORE_BANDS

    def promising(self, shifts: Counts) -> Counts:
        """Return the few shifts that match most edges in a third of the rows."""
        return shifts[np.argsort(-self._matches(shifts, _SOME_ROWS).sum(axis=(1, 2), dtype=np.int64))[:12]]

    def best(self, shifts: Counts, expected: Point) -> tuple[Scroll, float]:
        """Return the best of these shifts or of none, and the share of edges that it matches in the rows it moves."""
        shifts = np.vstack(((0, 0), shifts))
        by_row = self._matches(shifts, _ALL_ROWS).reshape(len(shifts), BANDS, TILE, -1)
        matches = by_row.sum(axis=(2, 3), dtype=np.int64)
        gains, (first, last) = matches - matches[0], self._core
        above, below = (np.cumsum(part, axis=1) for part in (gains[:, :first][:, ::-1], gains[:, last:]))
        outer = above.max(axis=1, initial=0) + below.max(axis=1, initial=0)
        scores = gains[:, first:last].sum(axis=1) + outer / 2 - np.abs(shifts - expected).sum(axis=1)
        best = int(scores.argmax())
        right, down = shift = int(shifts[best, 0]), int(shifts[best, 1])
        if shift != (0, 0):
            top = first - (int(above[best].argmax()) + 1 if above[best].max(initial=0) > 0 else 0)
            bottom = last + (int(below[best].argmax()) + 1 if below[best].max(initial=0) > 0 else 0)
            old, new = _overlap(self._before.plane, right, down), _overlap(self._after.plane, -right, -down)
            rows = slice(max(0, top * TILE - max(0, -down)), max(0, bottom * TILE - max(0, -down)))
            gained = np.zeros((HEIGHT, WIDTH), np.bool_)
            _overlap(gained, -right, -down)[rows] = (old & new)[rows]
            explained = count_by_cell(gained & ~self._before.plane)
            cells = int(np.count_nonzero(explained))
            if cells > self._min_cells and not _is_one_sprite(explained, matches[best], matches[0]):
                share = _share(matches[best, top:bottom].sum(), old[rows], new[rows])
                return Scroll(shift, self._votes(by_row[best], by_row[0], shift), cells), share
        return STILL, _share(matches[0].sum(), self._before.plane, self._after.plane)

    def _matches(self, shifts: Counts, rows: Counts) -> Pixels:
        """Count the edges that each shift brings together, by shift, row and word."""
        rights, which = np.unique(shifts[:, 0], return_inverse=True)
        words = self._before.words(rights)
        lines = (which * words.shape[1] + shifts[:, 1] + MAX_SHIFT)[:, None] + rows
        return np.asarray(np.bitwise_count(words.reshape(-1, words.shape[2]).take(lines, axis=0) & self._words[rows]))

    def _votes(self, moved_by_row: Pixels, stayed_by_row: Pixels, shift: Point) -> Counts:
        """Say of each band whether it scrolled (1), stood still (-2), went its own way (-1) or cannot tell (0)."""
        visible = np.zeros((HEIGHT, WIDTH), np.bool_)
        _overlap(visible, -shift[0], -shift[1])[:] = _overlap(self._after.plane, -shift[0], -shift[1])
        # A band's last row is left out, as it has the edges with the next band, which may be a bar.
        planes = (plane.reshape(BANDS, TILE, -1) for plane in (visible, self._after.plane))
        old, whole, moved, stayed = (
            rows[:, :-1].sum(axis=(1, 2), dtype=np.int64) for rows in (*planes, moved_by_row, stayed_by_row)
        )
        votes = np.zeros(BANDS, np.int64)
        if shift[1] == 0:  # or the rows that come out from under a bar would fail to match too
            votes[(old - moved > MIN_BAND_EDGES) & (moved < 0.8 * old)] = -1
        unexplained = (old if shift[1] == 0 else whole) - moved  # a quick flip can reveal more rows than a bar has
        votes[(whole > 2 * MIN_BAND_EDGES) & (stayed > 0.95 * whole) & (unexplained > MIN_BAND_EDGES)] = -2
        votes[(moved - stayed > MIN_BAND_EDGES) & (moved >= 0.85 * old)] = 1
        return votes


def _overlap(plane: NDArray[np.bool_], right: int, down: int) -> NDArray[np.bool_]:
    """Return the part of a screen that is still in view once the camera has moved by so much."""
    return plane[max(0, down) : HEIGHT + min(0, down), max(0, right) : WIDTH + min(0, right)]


def _share(matches: int, old: NDArray[np.bool_], new: NDArray[np.bool_]) -> float:
    return float(2 * matches / (np.count_nonzero(old) + np.count_nonzero(new) or 1))


class Bars:
    """Learns which rows at the top and the bottom show no part of the map: status bars and distant scenery."""

    _LIMIT = 3  # of a band's running vote, so that a few looks overturn it

    def __init__(self, rows: tuple[int, int] = (0, HEIGHT)) -> None:
        self.rows = rows  # the first row of the map, and the one after its last
        self._votes = np.zeros(BANDS, np.int64)
        self._votes[: rows[0] // TILE] = self._votes[rows[1] // TILE :] = -2

    def learn(self, votes: Counts) -> None:
        """Take in what one scroll showed of each band."""
        self._votes = np.clip(self._votes + votes, -self._LIMIT, self._LIMIT)
        top, bottom = _bar(self._votes[:MAX_TOP_BANDS]), _bar(self._votes[::-1][:MAX_BOTTOM_BANDS])
        self.rows = top * TILE, HEIGHT - bottom * TILE


def _bar(votes: Counts) -> int:
    """Return how many bands, counted from the screen's border, belong to a bar."""
    size = 0
    for band, vote in enumerate(votes.tolist()):
        if vote > 0:
            break
        if vote <= -2:
            size = band + 1
    return size
