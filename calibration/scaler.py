"""A model of the scaler that enlarged the game, which can be learnt from a picture and undone.

Along each axis a pixel of the capture is a weighted sum of a few of the game's. Each has weights of its own, since an
uneven scaler, or one scaler after another, treats no two alike.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.profile import Geometry
from calibration.screen import Floats
from hal.frame import HEIGHT, WIDTH, Pixels

ROOMY_SCALE = 2  # a picture is shrunk by a whole factor for as long as it keeps this scale
TAPS = 5  # of the game's pixels that reach one of the capture's
MARGIN = 2  # pixels solved for outside the game, since what lies there is blurred into it
GAME = np.s_[MARGIN:-MARGIN, MARGIN:-MARGIN]
DAMPING = 1e-3
PRIOR_WEIGHT = 0.5  # of the weights so far, beside a line of samples that run from 0 to 1


@dataclass(frozen=True)
class _ScaledAxis:
    """The scaler along one axis: for each capture pixel, the Game Boy pixels that it mixes, and their weights."""

    sources: NDArray[np.intp]  # the capture's pixels × TAPS
    weights: Floats  # likewise
    count: int  # of the game's pixels, margins included

    @classmethod
    def model(cls, start: float, period: float, length: int, count: int, softness: float) -> "_ScaledAxis":
        middles = (np.arange(length) + 0.5 - start) / period
        sources = np.floor(middles).astype(np.intp)[:, None] + np.arange(TAPS) - TAPS // 2
        edges = (np.column_stack([sources, sources[:, -1] + 1]) - middles[:, None]) / max(softness, 1e-4)
        weights = np.diff(np.tanh(0.85 * edges)) / 2  # nearly the normal distribution's integral
        return cls(sources.clip(0, count - 1), np.where(weights > 1e-4, weights, 0).astype(np.float32), count)

    @cached_property
    def inverse(self) -> Floats:
        """The least-squares matrix that undoes the scaling. A pixel outside the capture follows its neighbour."""
        cells = np.arange(len(self.sources))[:, None] * self.count + self.sources
        totals = np.bincount(cells.ravel(), self.weights.ravel(), len(self.sources) * self.count)
        forward = totals.reshape(-1, self.count).astype(np.float32)
        normal, inner = forward.T @ forward, np.arange(self.count - 1)
        for one, other in ((inner, inner + 1), (inner + 1, inner)):
            normal[one, one] += DAMPING
            normal[one, other] -= DAMPING
        # In double precision and rounded, or the far corners are denormal numbers, on which a processor crawls
        undo = np.linalg.inv(normal.astype(np.float64)).round(6).astype(np.float32)
        return cast(Floats, undo @ forward.T)

    def refitted(self, game: Floats, capture: Floats) -> "_ScaledAxis":
        """Return the axis with weights fitted to map `game` to `capture`, which hold the same lines as columns."""
        taps = game[self.sources]
        normal = taps @ taps.transpose(0, 2, 1) + PRIOR_WEIGHT * np.eye(TAPS, dtype=np.float32)
        wanted = taps @ capture[..., None] + PRIOR_WEIGHT * self.weights[..., None]
        return replace(self, weights=np.linalg.solve(normal, wanted)[..., 0].astype(np.float32))


@dataclass(frozen=True)
class Scaler:
    """A linear model of how the game was enlarged, separately for each axis."""

    down: _ScaledAxis
    across: _ScaledAxis

    @classmethod
    def model(cls, geometry: Geometry, softness: float) -> "Scaler":
        """Return a scaler with a Gaussian blur of `softness` Game Boy pixels (0 is nearest-neighbour)."""
        width, height = geometry.capture_size
        down = _ScaledAxis.model(
            geometry.top - MARGIN * geometry.scale_y, geometry.scale_y, height, HEIGHT + 2 * MARGIN, softness
        )
        across = _ScaledAxis.model(
            geometry.left - MARGIN * geometry.scale_x, geometry.scale_x, width, WIDTH + 2 * MARGIN, softness
        )
        return cls(down, across)

    def undo(self, plane: Floats) -> Floats:
        """Return one channel of the capture scaled back to Game Boy pixels, with a margin."""
        mean = float(plane.mean())  # learnt weights need not add up to 1
        return self.down.inverse @ (plane - mean) @ self.across.inverse.T + mean

    def refitted(self, game: Floats, plane: Floats) -> "Scaler":
        """Return the scaler that best turns `game` (with its margin) into the captured `plane`."""
        mean, span = float(plane.mean()), max(float(np.ptp(game)), 1)
        game, plane = (game - mean) / span, (plane - mean) / span
        across = self.across.refitted(game[GAME[0]].T.copy(), (self.down.inverse[GAME[0]] @ plane).T)
        return Scaler(self.down.refitted(game[:, GAME[1]], plane @ across.inverse[GAME[1]].T), across)


def cut_out(picture: Pixels, geometry: Geometry) -> tuple[Pixels, Geometry]:
    """Crop a picture to the game and its margin, shrinking a large one. Return the crop and the game's place in it."""

    def along(corner: float, period: float, count: int, length: int) -> tuple[slice, int, float, float]:
        first, end = (
            max(0, int(np.ceil(corner - MARGIN * period))),
            min(length, int(corner + (count + MARGIN) * period)),
        )
        by = max(1, int(period / ROOMY_SCALE))
        kept = (end - first) // by
        return slice(first, first + kept * by), kept, (corner - first) / by, period / by

    rows, height, top, scale_y = along(geometry.top, geometry.scale_y, HEIGHT, picture.shape[0])
    columns, width, left, scale_x = along(geometry.left, geometry.scale_x, WIDTH, picture.shape[1])
    part = cast(Pixels, cv2.resize(picture[rows, columns], (width, height), interpolation=cv2.INTER_AREA))
    return part, geometry.replace(capture_size=(width, height), left=left, top=top, scale_x=scale_x, scale_y=scale_y)
