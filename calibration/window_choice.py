"""Chooses which 160×144 window of a pixel grid is the game, by its edges and by the judge's scores."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from calibration.lattice import GridAxis
from calibration.profile import Geometry, Levels, Optics
from calibration.sampling import INSIDE, luma_of, sample, sharpen, visible_part
from calibration.screen import TILE, Judge
from calibration.shading import shade
from calibration.tuning import best_sharpening, centre, entropy_bits
from calibration.window import OVERHANG, score_windows
from hal.frame import HEIGHT, WIDTH, Pixels

GLIMPSED, RECOGNISED, CONFIRMED, WELL_KNOWN = 0.08, 0.3, 0.6, 0.8  # rising thresholds on the score that the judge gives
MAX_JUDGED_WINDOWS = 160
TYPICAL_NOISE = 3.0  # for judging, before the rig is tuned
FEW_SHADES_BITS = 6.5  # four noisy shades have up to 6, and a photograph about 7
SAME_PLACE = 0.3  # of a pixel
# Weights added to a window score, in which a pair of opposite sides is worth 1
LATTICE_WEIGHT, JUDGE_WEIGHT, PREVIOUS_BONUS, CLEAR_LEAD = 3.0, 4.0, 0.4, 0.3

Place = tuple[int, int]  # an index into Windows


@dataclass(frozen=True, slots=True)
class WindowFit:
    """A candidate position of the game, and the evidence for it."""

    geometry: Geometry
    framed: bool  # all four sides of the game were seen
    recognised: bool  # the judge knew it
    detail: float  # pixels beside an edge: the more, the finer the measurement
    strength: float = 1  # of the lattice

    @property
    def sure(self) -> bool:
        return self.framed or self.recognised


class LatticeView:
    """Captures sampled on one candidate pixel grid, with a score for each 160×144 window of that grid."""

    def __init__(self, pictures: Sequence[Pixels], across: GridAxis, down: GridAxis, previous: Geometry | None) -> None:
        self.strength = min(across.strength, down.strength)
        height, width = pictures[0].shape[:2]
        (left, columns), (top, rows) = across.span(width), down.span(height)
        self._origin = Geometry(
            capture_size=(width, height), left=left, top=top, scale_x=across.period, scale_y=down.period
        )
        samples = [sample(picture, self._origin, Optics(), (columns, rows))[INSIDE] for picture in pictures]
        self._windows = score_windows(samples)
        self._scores = self._windows.scores
        self._pictures, self._samples = pictures, samples
        self._verdicts: dict[Place, float] = {}
        self._max_verdicts = 0
        if previous:
            row = round((previous.top - top) / down.period) + OVERHANG
            column = round((previous.left - left) / across.period) + OVERHANG
            if min(row, column) >= 0 and self._geometry((row, column)).shift_from(previous) < SAME_PLACE:
                self._scores[row : row + 1, column : column + 1] += PREVIOUS_BONUS

    @property
    def judge_calls(self) -> int:
        return len(self._verdicts)

    def score(self) -> float:
        """Score this grid against others, by its best window and its own strength."""
        return float(self._scores.max()) + LATTICE_WEIGHT * self.strength

    def is_decisive(self) -> bool:
        """Return whether the best window has all four edges in view and clearly beats the second best."""
        if len(leaders := self._ranked(2)) < 2:
            return False
        first, second = leaders
        return bool(self._windows.framed[first] and self._scores[first] > self._scores[second] + CLEAR_LEAD)

    def is_confirmed(self, judge: Judge) -> bool:
        """Return whether the judge recognises the best window.

        In a cropped capture, a wrong one can show four edges.
        """
        self._max_verdicts = 1
        return self._judge_window(judge, self._ranked(1)[0]) >= CONFIRMED

    def has_few_shades(self) -> bool:
        """Return whether the best window has few brightness levels, as a game has and a photograph has not."""
        row, column = place = self._ranked(1)[0]
        luma = luma_of(self._clearest_samples[row:, column:][:HEIGHT, :WIDTH]).astype(np.float32)
        visible = visible_part(self._geometry(place))
        return entropy_bits(luma, np.ones(luma.shape, bool) if visible is None else visible) < FEW_SHADES_BITS

    def likeliest(self) -> WindowFit:
        return self._finding(self._ranked(1)[0], recognised=False)

    def judged(self, judge: Judge, max_verdicts: int) -> WindowFit | None:
        """Return the best window that the judge recognises, or None.

        It first finds the offset of the 8×8 tile grid, and then compares windows that are whole tiles apart.
        """
        self._max_verdicts = max_verdicts
        leaders = [place for phase in product(range(TILE), range(TILE)) for place in self._ranked(1, phase)]
        for place in sorted(leaders, key=lambda place: -self._scores[place]):
            if self._judge_window(judge, place) > WELL_KNOWN:
                break
        glimpses = sorted((place for place in leaders if self._verdicts.get(place, 0) > GLIMPSED), key=self._known)
        phases = [(row % TILE, column % TILE) for row, column in reversed(glimpses)]
        if not phases:
            return None
        place = self._choose(judge, phases[:1])
        if self._verdicts[place] < WELL_KNOWN:  # while the picture scrolls, its tiles are not the window's
            place = self._choose(judge, phases)
        return self._finding(place, recognised=True) if self._verdicts[place] >= RECOGNISED else None

    def _choose(self, judge: Judge, phases: Sequence[Place]) -> Place:
        """Have the judge score the likeliest windows at these tile offsets, and return the best scored so far."""
        rivals = [place for phase in phases for place in self._ranked(MAX_JUDGED_WINDOWS, phase)]
        best = -math.inf
        for place in sorted(rivals, key=lambda place: -self._scores[place])[:MAX_JUDGED_WINDOWS]:
            if self._scores[place] + JUDGE_WEIGHT < best:
                break
            best = max(best, self._scores[place] + JUDGE_WEIGHT * self._judge_window(judge, place))
        # A window must not win by leaving out the part that the judge knows least
        details = self._windows.detail
        whole = details[max(self._verdicts, key=self._known)]
        shares = {place: verdict * min(1, details[place] / whole) for place, verdict in self._verdicts.items()}
        return max(shares, key=lambda place: self._scores[place] + JUDGE_WEIGHT * shares[place])

    @cached_property
    def _clearest_samples(self) -> Pixels:
        """The samples to show the judge: from the picture with most contrast, since a fade tells little."""
        picture, plain = max(zip(self._pictures, self._samples, strict=True), key=lambda pair: luma_of(pair[1]).std())
        leader, origin = self._geometry(self._ranked(1)[0]), self._origin
        centred = leader if origin.scale_x == 1 else centre([luma_of(picture)], leader)
        origin = origin.replace(
            left=origin.left + centred.left - leader.left, top=origin.top + centred.top - leader.top
        )
        samples = sample(picture, origin, Optics(), (plain.shape[1], plain.shape[0]))[INSIDE]
        luma = luma_of(samples).astype(np.float32)
        samples = sharpen(samples, best_sharpening(luma, np.ones(luma.shape, bool)))
        return np.pad(samples, ((OVERHANG, OVERHANG + 1), (OVERHANG, OVERHANG + 1), (0, 0)))

    def _known(self, place: Place) -> float:
        """Return how much of the detail in a candidate crop was recognised as the game's by the scoring function."""
        return self._verdicts[place] * float(self._windows.detail[place])

    def _judge_window(self, judge: Judge, place: Place) -> float:
        """Return the judge's cached score for a window, or 0 if the limit on calls leaves it unscored."""
        if place not in self._verdicts and self.judge_calls < self._max_verdicts:
            window = self._clearest_samples[place[0] :, place[1] :][:HEIGHT, :WIDTH]
            screen, _ = shade(window, Levels(), TYPICAL_NOISE, visible_part(self._geometry(place)))
            self._verdicts[place] = judge(screen)
        return self._verdicts.get(place, 0)

    def _ranked(self, count: int, phase: Place | None = None) -> list[Place]:
        """Return the `count` best windows, optionally only those at the tile offset `phase`."""
        (top, left), step = phase or (0, 0), TILE if phase else 1
        scores = self._scores[top::step, left::step]
        flat = -scores.ravel()
        few = np.argpartition(flat, count)[:count] if flat.size > count else np.arange(flat.size)
        few = few[np.isfinite(flat[few])]
        rows, columns = np.unravel_index(few[np.argsort(flat[few], kind="stable")], scores.shape)
        return [(top + step * int(row), left + step * int(column)) for row, column in zip(rows, columns, strict=True)]

    def _finding(self, place: Place, *, recognised: bool) -> WindowFit:
        framed, detail = bool(self._windows.framed[place]), float(self._windows.detail[place])
        return WindowFit(self._geometry(place), framed, recognised, detail, self.strength)

    def _geometry(self, place: Place) -> Geometry:
        origin = self._origin
        left = origin.left + (place[1] - OVERHANG) * origin.scale_x
        return origin.replace(left=left, top=origin.top + (place[0] - OVERHANG) * origin.scale_y).rounded()
