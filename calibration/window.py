"""Scores each 160×144 window of a capture's pixel grid as the game's position, with no knowledge of the game."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.lattice import MIN_VISIBLE
from calibration.sampling import luma_of
from calibration.screen import Floats, Mask
from hal.frame import HEIGHT, WIDTH, Pixels

OVERHANG = int(WIDTH * (1 - MIN_VISIBLE))  # how far a window may reach past a cropped picture
NEARBY = 16  # detail this close outside a window probably belongs inside it
PAD = OVERHANG + NEARBY
LUMA_STEP, COLOUR_STEP = 20, 56  # differences that noise and blur do not explain
SUPER_GAME_BOY = 256, 224  # the game lies in the middle of its border
MIN_DETAIL = 100  # pixels beside an edge
FLUSH = 0.7  # the capture's own side, as a sign of the game's
CLEAR_SIDES, CLEAN_OUTSIDE = 0.5, 0.25

# What each sign is worth, where a pair of opposite sides the right distance apart is worth 1
LONE_SIDE, CROSSING, NEARBY_DETAIL, MAX_DETAIL, MAX_CHANGE = 0.1, 0.4, 1.0, 0.2, 2.0
CENTRED, IN_BORDER, CROPPING = 0.25, 2.5, 0.5


@dataclass(frozen=True, slots=True)
class Windows:
    """The scores of all candidate windows, as arrays indexed by [top + OVERHANG, left + OVERHANG]."""

    scores: Floats
    framed: Mask  # all four sides show, with nothing crossing them
    detail: Floats


def score_windows(pictures: Sequence[Pixels]) -> Windows:
    """Score every window in pictures that have one sample for each pixel of the lattice."""
    height, width = pictures[0].shape[:2]
    steps_x, steps_y = _steps(pictures)
    paired_x, lone_x, crossing_x = _sides(steps_x, steps_y, WIDTH, HEIGHT)
    paired_y, lone_y, crossing_y = (signs.T for signs in _sides(steps_y.T, steps_x.T, HEIGHT, WIDTH))
    busy = _Sums(np.pad((steps_x | steps_y)[1:-1, 1:-1], 1), WIDTH, HEIGHT)
    detail, around = busy.box(0, 0, WIDTH + 1, HEIGHT + 1), busy.box(-NEARBY, -NEARBY, WIDTH + NEARBY, HEIGHT + NEARBY)
    seen = _Sums(np.pad(np.ones((height, width), bool), (0, 1)), WIDTH, HEIGHT).box(0, 0, WIDTH, HEIGHT) / (
        WIDTH * HEIGHT
    )

    scores = paired_x + paired_y + LONE_SIDE * (lone_x + lone_y) - CROSSING * (crossing_x + crossing_y)
    scores += NEARBY_DETAIL * detail / (around + 1) + MAX_DETAIL * detail / (detail.max() + 1) - CROPPING * (1 - seen)
    if len(pictures) > 1:
        changed = np.any([_differs(picture, pictures[0]) for picture in pictures[1:]], 0)
        change = _Sums(np.pad(changed, (0, 1)), WIDTH, HEIGHT).box(0, 0, WIDTH, HEIGHT)
        scores += MAX_CHANGE * change / (change.max() + MIN_DETAIL)
    scores[_middle(0, height, HEIGHT), :] += CENTRED / 2
    scores[:, _middle(0, width, WIDTH)] += CENTRED / 2
    framed = (np.minimum(paired_x, paired_y) > CLEAR_SIDES) & (crossing_x + crossing_y < CLEAN_OUTSIDE)
    if in_border := _within_border(steps_x, steps_y):
        scores[in_border] += IN_BORDER
        framed[in_border] |= np.minimum(paired_x, paired_y)[in_border] > CLEAR_SIDES
    scores[(detail < MIN_DETAIL) | (seen < MIN_VISIBLE**2)] = -np.inf
    return Windows(scores, framed, detail)


def _steps(pictures: Sequence[Pixels]) -> tuple[Mask, Mask]:
    """Return masks of where a pixel differs from its left neighbour, and from the one above, in any picture.

    Each mask has an extra row and column, as if the picture went on in the colour of its surround.
    """
    first = pictures[0]
    surround = np.median(np.vstack([first[0], first[-1], first[:, 0], first[:, -1]]), axis=0).tolist()
    padded = [cast(Pixels, cv2.copyMakeBorder(p, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=surround)) for p in pictures]
    across = np.logical_or.reduce([_differs(picture[1:, 1:], picture[1:, :-1]) for picture in padded])
    down = np.logical_or.reduce([_differs(picture[1:, 1:], picture[:-1, 1:]) for picture in padded])
    return across, down


def _differs(one: Pixels, other: Pixels) -> Mask:
    gaps = cv2.absdiff(one, other)
    alike = cv2.inRange(gaps, (0, 0, 0), (COLOUR_STEP,) * 3)
    differs: Mask = (alike == 0) | (cv2.absdiff(luma_of(one), luma_of(other)) > LUMA_STEP)
    return differs


class _Sums:
    """An integral image that sums a box, placed relative to the window, for all windows at once."""

    def __init__(self, values: NDArray[Any], width: int, height: int) -> None:
        self._totals = cv2.integral(np.pad(values.astype(np.uint8), PAD + 1)).astype(np.float32)
        self._rows = values.shape[0] + 2 * OVERHANG - height + 1
        self._columns = values.shape[1] + 2 * OVERHANG - width + 1

    def box(self, left: int, top: int, right: int, bottom: int) -> Floats:
        def corner(x: int, y: int) -> Floats:
            return self._totals[NEARBY + 1 + y :, NEARBY + 1 + x :][: self._rows, : self._columns]

        return corner(right, bottom) - corner(left, bottom) - corner(right, top) + corner(left, top)


def _sides(across: Mask, along: Mask, width: int, height: int) -> tuple[Floats, Floats, Floats]:
    """Score each window's left and right edges: how well both show, how well one does, and the detail across them."""
    steps, ripples = _Sums(across, width, height), _Sums(along, width, height)
    left, right = (steps.box(x, 0, x + 1, height) / height for x in (0, width))
    if abs(across.shape[1] - 1 - width) <= 1:  # the capture is as wide as the game, so its sides are the game's
        left[:, OVERHANG] = right[:, OVERHANG] = FLUSH
    before, after = (ripples.box(x, 1, x + 2, height) / (2 * height) for x in (-2, width))
    crossing = np.minimum(8 * before, 1) + np.minimum(8 * after, 1)
    return np.minimum(left, right), np.maximum(left, right), crossing


def _middle(start: int, end: int, size: int) -> slice:
    """Return the indices of the one or two windows that are centred between `start` and `end`."""
    slack = start + end - size
    return slice(slack // 2 + OVERHANG, (slack + 1) // 2 + OVERHANG + 1)


def _within_border(steps_x: Mask, steps_y: Mask) -> tuple[slice, slice] | None:
    """Return the centred window if the picture's detail spans a Super Game Boy's 256×224 border; otherwise None."""
    middles = []
    for steps, border, game in ((steps_y.T, SUPER_GAME_BOY[1], HEIGHT), (steps_x, SUPER_GAME_BOY[0], WIDTH)):
        found = np.flatnonzero(steps.mean(0) > 0.02)
        if not found.size:
            return None
        starts, ends = (found[0], 0), (found[-1], steps.shape[1] - 1)  # the border may run to the capture's side
        spans = [(int(start), int(end)) for start in starts for end in ends if abs(end - start - border) <= 2]
        if not spans:
            return None
        middles.append(_middle(*min(spans, key=lambda span: abs(span[1] - span[0] - border)), game))
    return middles[0], middles[1]
