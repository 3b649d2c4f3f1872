"""Recovers the true colours of any game from a capture's samples, tile by tile.

Each sample allows a box of colours. Most boxes hold just one colour of the learnt palette. Where one holds several, the
tile decides: it has few colours, and its other pixels show which. While the view stands still, only the tiles whose
samples have changed are labelled again.
"""

import threading
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast

import cv2
import numpy as np

from calibration.boxes import Boxes, Indices, Tiles, by_tile
from calibration.learnt_palette import MANY_PIXELS, MAX_SAMPLES, LearntPalette, Sets
from calibration.sampling import INSIDE, Mixing
from calibration.screen import TILE, Mask
from calibration.shading import CELLS, CERTAIN
from calibration.tolerance import Tolerance
from hal.frame import HEIGHT, WIDTH, Pixels

NEW_SCENE = 0.25  # the share of unexplained pixels from which no colour of the last picture is assumed
MAX_ROUNDS = 3
MEASURE_EVERY = 16  # pictures. That one is labelled whole, which also lets go of colours that have left the view
MAX_CHANGED_TILES = CELLS // 4  # with their rims, more would cost as much as the whole picture
ROUNDING = 1  # a sample that has moved no further is unchanged
NOT_IN_TILE = 1.5  # added to the squared distance, in tolerances, of a colour that the tile does not surely have
MAX_JITTER = 1.5  # in tolerances: how far noise moves a sample from one frame to the next
SURE_CHANGE, SURE_MOVE = 0.02, 128  # no noise recolours this share of a picture, and moves a sample this far
STRAY = 9.0  # a squared distance at which a sample says nothing of its colour


@dataclass(frozen=True, slots=True, eq=False)
class Labelled:
    """A picture as indices into its palette."""

    palette: Pixels  # n × BGR
    labels: Pixels
    runner_up: Pixels  # the next most likely label
    colours: Pixels
    doubt: Pixels | None


class _Labelling(NamedTuple):
    """A picture's samples, without their rim, and what was made of them."""

    ycc: Pixels
    planes: Pixels  # the labels, the runners-up and the doubts


class ColourRecovery:
    """Snaps one rig's pictures to the colours that it has learnt from them. Safe from any thread."""

    def __init__(self) -> None:
        self._palette, self._tolerance = LearntPalette(), Tolerance()
        self._latest: _Labelling | None = None  # its labels index the palette's colours in view
        self._reported: tuple[Pixels, Labelled] | None = None  # it lags behind while only noise differs
        self._pictures = 0
        self._lock = threading.Lock()

    def recover(self, samples: Pixels, mixing: Mixing) -> Labelled:
        """Label the YCrCb samples of the game and its rim. An unchanged picture gives the same object as before."""
        with self._lock:
            ycc, latest, reported = samples[INSIDE].copy(), self._latest, self._reported
            tiles = _changed_tiles(ycc, latest.ycc) if latest else None
            if reported and tiles and not len(tiles[0]):
                return reported[1]
            is_due = self._pictures % MEASURE_EVERY == 0
            self._pictures += 1
            if latest and tiles and len(tiles[0]) <= MAX_CHANGED_TILES and not is_due:
                boxes = Boxes.of_tiles(samples, tiles, self._tolerance, mixing)
                self._latest = self._label_tiles(boxes, tiles, latest)
            else:
                boxes, planes = self._label_picture(samples, mixing, measures=is_due)
                self._latest, tiles = _Labelling(ycc, planes), None
            self._palette.count_picture()
            labelled = _coloured(self._latest.planes, self._palette.values[self._palette.in_view])
            if reported and not _differs(labelled, *reported, boxes, tiles):
                return reported[1]
            self._reported = ycc, labelled
            return labelled

    def _label_picture(self, samples: Pixels, mixing: Mixing, *, measures: bool) -> tuple[Boxes, Pixels]:
        palette = self._palette
        if measures:
            self._tolerance.measure(samples)
        boxes = Boxes.of_picture(samples, self._tolerance, mixing)
        sets = boxes.candidates(palette)
        if len(palette.in_view) and np.count_nonzero(sets) < (1 - NEW_SCENE) * sets.size:
            self._tolerance.measure(samples)
            boxes, sets = Boxes.of_picture(samples, self._tolerance, mixing), np.zeros_like(sets)
            palette.show(palette.in_view[:0])
        return boxes, self._label(boxes, sets, kept=0)

    def _label_tiles(self, boxes: Boxes, tiles: Tiles, latest: _Labelling) -> _Labelling:
        ycc, planes = latest.ycc.copy(), latest.planes.copy()
        labelled = self._label(boxes, boxes.candidates(self._palette), kept=len(self._palette.in_view))
        by_tile(ycc)[tiles] = boxes.ycc.reshape(-1, TILE, TILE, 3)
        for plane, part in zip(planes, labelled, strict=True):
            by_tile(plane)[tiles] = part.reshape(-1, TILE, TILE)
        return _Labelling(ycc, planes)

    def _label(self, boxes: Boxes, sets: Sets, kept: int) -> Pixels:
        """Learn new colours, label each pixel, and leave in view the colours that are needed and the first `kept`."""
        palette = self._palette
        for _ in range(MAX_ROUNDS):
            unexplained = np.flatnonzero(sets == 0)
            stride = unexplained.size // MAX_SAMPLES | 1
            if not unexplained.size or not palette.learn(*boxes.at(unexplained[::stride])):
                break
            sets = boxes.candidates(palette)
            if stride == 1:
                break
        planes, needed = _choose(sets, boxes, palette, kept)
        if not needed.all():
            palette.show(palette.in_view[needed])
            planes[:2] = (needed.cumsum() - needed).clip(max=needed.sum() - 1).astype(np.uint8).take(planes[:2])
        return planes


def _changed_tiles(ycc: Pixels, old: Pixels) -> Tiles:
    moved = (cv2.absdiff(ycc, old) > ROUNDING).reshape(HEIGHT // TILE, TILE, -1).view(np.uint64)  # 3 to a tile's row
    words = np.bitwise_or.reduce(moved, 1)
    rows, columns = (words[:, ::3] | words[:, 1::3] | words[:, 2::3]).nonzero()
    return rows, columns


@lru_cache(maxsize=2)
def _tile_of_pixel(width: int) -> Indices:
    """Return the number of each pixel's tile, in a picture of this width with as many pixels as a screen."""
    rows, columns = np.divmod(np.arange(HEIGHT * WIDTH), width)
    return cast(Indices, rows // TILE * (width // TILE) + columns // TILE)


def _choose(sets: Sets, boxes: Boxes, palette: LearntPalette, kept: int) -> tuple[Pixels, Mask]:
    """Give each pixel a label, a runner-up and a doubt. Also return which colours in view are needed."""
    bits, width = palette.bits, sets.shape[1]
    sure = np.bitwise_count(sets) == 1
    planes = np.zeros((3, *sets.shape), np.uint8)
    labels, runner_up, _ = planes
    runner_up[:] = np.bitwise_count(sets - 1, out=labels)
    in_tile = np.bitwise_or.reduce((sets * sure).reshape(-1, TILE, width), 1)
    in_tile = np.bitwise_or.reduce(in_tile.reshape(-1, TILE), 1)
    needed = np.bitwise_or.reduce(in_tile) & bits != 0
    needed[:kept] = True
    if (unsure := np.flatnonzero(~sure)).size:
        distances = palette.distances(*boxes.at(unsure))
        allowed = sets.take(unsure)
        while not needed.all() and (left := (allowed != 0) & (allowed & (needed @ bits) == 0)).any():
            fits = allowed[left, None] & bits != 0
            needed[np.where(fits, 1 / (1 + distances[left]), 0).sum(0).argmax()] = True
        penalties = (in_tile[:, None] & bits == 0) * np.float32(NOT_IN_TILE) + ~needed * np.float32(1e6)
        costs = distances + penalties.take(_tile_of_pixel(width).take(unsure), 0)
        rows, best = np.arange(unsure.size), costs.argmin(1)
        least, costs[rows, best] = costs[rows, best], np.inf
        second = costs.argmin(1)
        doubts = np.maximum(1 - (costs[rows, second] - least), distances[rows, best] / STRAY).clip(0, 1) * 255
        planes.reshape(3, -1)[:, unsure] = best, second, doubts
    return planes, needed


def _coloured(planes: Pixels, values: Pixels) -> Labelled:
    labels, runner_up, doubt = planes
    table = np.zeros((256, 4), np.uint8)
    table[: len(values), :3] = values
    padded = cv2.LUT(labels, table.view(np.int32)).view(np.uint8).reshape(HEIGHT, WIDTH, 4)
    colours = cast(Pixels, cv2.cvtColor(padded, cv2.COLOR_BGRA2BGR))
    is_certain = doubt.max() < CERTAIN
    return Labelled(values, labels, labels if is_certain else runner_up, colours, None if is_certain else doubt)


def _differs(new: Labelled, old_ycc: Pixels, old: Labelled, boxes: Boxes, tiles: Tiles | None) -> bool:
    """Return whether pixels have changed colour, and their samples have moved further than noise could move them.

    `boxes` are of these `tiles`, or else of the whole picture.
    """
    steps = cast(Pixels, cv2.absdiff(new.colours, old.colours))
    if tiles:
        steps, old_ycc = (by_tile(picture)[tiles].reshape(-1, TILE, 3) for picture in (steps, old_ycc))
    is_widespread = np.count_nonzero(steps) > SURE_CHANGE * steps.size
    if is_widespread and cv2.norm(boxes.ycc, old_ycc, cv2.NORM_INF) > SURE_MOVE:
        return True
    changed = np.flatnonzero(cv2.inRange(steps, (0, 0, 0), (0, 0, 0)) == 0)
    changed = changed[:: changed.size // MAX_SAMPLES | 1]
    samples, tolerances = boxes.at(changed)
    moves = (abs(samples - old_ycc.reshape(-1, 3).take(changed, 0)) / tolerances).max(1)
    return bool((moves > MAX_JITTER).any() or np.count_nonzero(moves > 1) >= MANY_PIXELS)
