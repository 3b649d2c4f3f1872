"""Recovers the true colours of any game from a capture's samples, tile by tile.

Each sample allows a box of colours. Most boxes hold just one colour of the learnt palette. Where one holds several, the
tile decides: it has few colours, and its other pixels show which.
"""

import threading
from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.learnt_palette import BITS, MANY_PIXELS, MAX_SAMPLES, LearntPalette, Sets
from calibration.sampling import INSIDE, Mixing
from calibration.screen import TILE, Floats
from calibration.shading import CELL_OF_PIXEL, CERTAIN
from calibration.tolerance import Tolerance
from hal.frame import HEIGHT, WIDTH, Pixels

NEW_SCENE = 0.25  # the share of unexplained pixels from which no colour of the last picture is assumed
MAX_ROUNDS = 3
MEASURE_EVERY = 16  # pictures
NOT_IN_TILE = 1.5  # added to the squared distance, in tolerances, of a colour that the tile does not surely have
MAX_JITTER = 1.5  # in tolerances: how far noise moves a sample from one frame to the next
SURE_CHANGE, SURE_MOVE = 0.02, 128  # no noise recolours this share of a picture, and moves a sample this far
STRAY = 9.0  # a squared distance at which a sample says nothing of its colour

Indices = NDArray[np.intp]


@dataclass(frozen=True, slots=True, eq=False)
class Labelled:
    """A picture as indices into its palette."""

    palette: Pixels  # n × BGR
    labels: Pixels
    runner_up: Pixels  # the next most likely label
    colours: Pixels
    doubt: Pixels | None


class ColourRecovery:
    """Snaps one rig's pictures to the colours that it has learnt from them. Safe from any thread."""

    def __init__(self) -> None:
        self._palette, self._tolerance = LearntPalette(), Tolerance()
        self._last: tuple[Pixels, Labelled] | None = None
        self._pictures = 0
        self._lock = threading.Lock()

    def recover(self, ycc: Pixels, mixing: Mixing) -> Labelled:
        """Label the YCrCb samples of the game and its rim. An unchanged picture gives the same object as before."""
        with self._lock:
            last = self._last
            if last and cv2.norm(ycc, last[0], cv2.NORM_INF) <= 1:
                return last[1]
            labelled, boxes = self._label(ycc, mixing)
            if last and not _differs(labelled, last[1], boxes, last[0]):
                return last[1]
            self._last = ycc, labelled
            return labelled

    def _label(self, ycc: Pixels, mixing: Mixing) -> tuple[Labelled, "_Boxes"]:
        palette = self._palette
        if self._pictures % MEASURE_EVERY == 0:
            self._tolerance.measure(ycc)
        self._pictures += 1
        boxes = _Boxes(ycc, *self._tolerance.of(ycc, mixing))
        sets = boxes.candidates(palette)
        if len(palette.in_view) and np.count_nonzero(sets) < (1 - NEW_SCENE) * sets.size:
            self._tolerance.measure(ycc)
            boxes, sets = _Boxes(ycc, *self._tolerance.of(ycc, mixing)), np.zeros_like(sets)
            palette.show(palette.in_view[:0])
        for _ in range(MAX_ROUNDS):
            unexplained = np.flatnonzero(sets == 0)
            stride = unexplained.size // MAX_SAMPLES | 1
            if not unexplained.size or not palette.learn(*boxes.at(unexplained[::stride])):
                break
            sets = boxes.candidates(palette)
            if stride == 1:
                break
        labelled, needed = _choose(sets, boxes, palette)
        if not needed.all():
            palette.show(palette.in_view[needed])
        palette.count_picture()
        return labelled, boxes


class _Boxes:
    """The range of colours that each sample allows."""

    def __init__(self, ycc: Pixels, in_luma: Pixels, in_chroma: Pixels) -> None:
        self._ycc, self._tolerances = ycc[INSIDE].copy(), (in_luma, in_chroma, in_chroma)
        pairs = list(zip(cv2.split(self._ycc), self._tolerances, strict=True))
        self._lowest = [cast(Pixels, cv2.subtract(*pair)) for pair in pairs]
        self._highest = [cast(Pixels, cv2.add(*pair)) for pair in pairs]

    def candidates(self, palette: LearntPalette) -> Sets:
        return palette.candidates(self._lowest, self._highest)

    def gap(self, ycc: Pixels) -> float:
        """Return the greatest difference from another picture's samples."""
        return cv2.norm(self._ycc, ycc[INSIDE], cv2.NORM_INF)

    def at(self, pixels: Indices) -> tuple[Floats, Floats]:
        """Return the samples at these flat indices, and their tolerances."""
        tolerances = np.column_stack([plane.take(pixels) for plane in self._tolerances])
        return self._ycc.reshape(-1, 3).take(pixels, 0).astype(np.float32), tolerances.astype(np.float32)


def _choose(sets: Sets, boxes: _Boxes, palette: LearntPalette) -> tuple[Labelled, NDArray[np.bool_]]:
    """Give each pixel one colour. Also return which of the colours in view the picture needs."""
    bits, values = BITS[: len(palette.in_view)], palette.values[palette.in_view]
    sure = np.bitwise_count(sets) == 1
    labels = np.bitwise_count(sets - np.uint64(1))
    in_tile = np.bitwise_or.reduce((sets * sure).reshape(HEIGHT // TILE, TILE, WIDTH), 1)
    in_tile = np.bitwise_or.reduce(in_tile.reshape(-1, TILE), 1)
    needed = np.bitwise_or.reduce(in_tile) & bits != 0
    runner_up, doubt = labels, None
    if (unsure := np.flatnonzero(~sure)).size:
        distances = palette.distances(*boxes.at(unsure))
        allowed = sets.take(unsure)
        while (left := (allowed != 0) & (allowed & (needed @ bits) == 0)).any():
            fits = allowed[left, None] & bits != 0
            needed[np.where(fits, 1 / (1 + distances[left]), 0).sum(0).argmax()] = True
        penalties = (in_tile[:, None] & bits == 0) * np.float32(NOT_IN_TILE) + np.where(needed, 0, 1e6).astype(
            np.float32
        )
        costs = distances + penalties.take(CELL_OF_PIXEL.take(unsure), 0)
        rows, best = np.arange(unsure.size), costs.argmin(1)
        least, costs[rows, best] = costs[rows, best], np.inf
        second = costs.argmin(1)
        doubts = np.maximum(1 - (costs[rows, second] - least), distances[rows, best] / STRAY).clip(0, 1) * 255
        labels.put(unsure, best)
        if doubts.max() >= CERTAIN:
            runner_up, doubt = labels.copy(), np.zeros_like(labels)
            runner_up.put(unsure, second)
            doubt.put(unsure, doubts.astype(np.uint8))
    table = np.zeros((256, 3), np.uint8)
    table[: len(values)] = values
    colours = cast(Pixels, cv2.merge([cv2.LUT(labels, channel) for channel in table.T.copy()]))
    return Labelled(values, labels, runner_up, colours, doubt), needed


def _differs(new: Labelled, old: Labelled, boxes: _Boxes, old_ycc: Pixels) -> bool:
    """Return whether pixels have changed colour, and their samples have moved further than noise could move them."""
    steps = cv2.absdiff(new.colours, old.colours)
    if cv2.countNonZero(steps.reshape(HEIGHT, -1)) > SURE_CHANGE * steps.size and boxes.gap(old_ycc) > SURE_MOVE:
        return True
    changed = np.flatnonzero(cv2.inRange(steps, (0, 0, 0), (0, 0, 0)) == 0)
    changed = changed[:: changed.size // MAX_SAMPLES | 1]
    samples, tolerances = boxes.at(changed)
    moves = (abs(samples - old_ycc[INSIDE][np.divmod(changed, WIDTH)]) / tolerances).max(1)
    return bool((moves > MAX_JITTER).any() or np.count_nonzero(moves > 1) >= MANY_PIXELS)
