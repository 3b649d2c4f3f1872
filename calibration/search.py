"""Find the game in captures: the lattice of pixels first, then the window on it, then how to sample it."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice, product

import numpy as np

from calibration.lattice import LEAST_VISIBLE, NATIVE, Comb, find_lattices
from calibration.profile import Geometry, Levels, Optics, RigProfile
from calibration.sampling import INSIDE, is_jpeg, luma_of, reduce, sample, sharpen, visible_part
from calibration.screen import TILE, Judge
from calibration.shading import shade
from calibration.tuning import tune
from calibration.window import OVERHANG, Windows, score_windows
from hal.frame import HEIGHT, WIDTH, Frame, Pixels

MOST_LATTICES, MOST_JUDGED_LATTICES, MOST_JUDGED_WINDOWS = 5, 2, 160
MOST_NATIVE_PIXELS = 800 * 600  # in a larger picture nobody shows the game unscaled
BATCHES = (2, 8)  # pictures to search together: more only if a few leave doubt
PLAIN_LATTICE = 0.25  # a strength that photographs and noise do not reach
RECOGNISED, WELL_KNOWN = 0.3, 0.6  # by the judge
# Beside a window's own score, in which a pair of opposite sides is worth 1
LATTICE_WORTH, JUDGE_WORTH, INCUMBENT_WORTH, CLEAR_LEAD = 3.0, 4.0, 0.4, 0.3
TYPICAL_NOISE = 3.0  # for judging, before the rig is tuned
SAME_PLACE = 0.3  # of a pixel

Place = tuple[int, int]  # an index into Windows


@dataclass(frozen=True, slots=True)
class Finding:
    geometry: Geometry
    framed: bool  # all four sides of the game were seen
    recognised: bool  # the judge knew it
    detail: float  # pixels beside an edge: the more, the finer the measurement

    @property
    def sure(self) -> bool:
        return self.framed or self.recognised


def calibrate(frames: Iterable[Frame], judge: Judge | None = None) -> RigProfile:
    """The profile of the rig that these frames came from. It has no geometry if they show no Game Boy."""
    unread = iter(frames)
    pictures: list[Pixels] = []
    finding, jpeg = None, True
    for size in BATCHES:
        before = len(pictures)
        for frame in islice(unread, size - before):
            picture = frame.bgr()
            if picture is not None and picture.shape == (pictures or [picture])[0].shape:
                pictures.append(picture)
                jpeg &= is_jpeg(frame)
        if len(pictures) > before:
            finding = find_game(pictures, judge)
        if finding and finding.framed:
            break
    return measure(pictures, finding.geometry, jpeg=jpeg) if finding else RigProfile()


def measure(pictures: Sequence[Pixels], geometry: Geometry, *, jpeg: bool) -> RigProfile:
    optics = tune(pictures[:3], geometry, jpeg=jpeg)
    levels = Levels()
    for picture in pictures:
        samples = sample(reduce(picture, optics.reduction), geometry, optics)
        levels = shade(sharpen(samples, optics.sharpening)[INSIDE], levels, optics.noise, visible_part(geometry))[1]
    return RigProfile(geometry=geometry, optics=optics, levels=levels)


def find_game(pictures: Sequence[Pixels], judge: Judge | None, incumbent: Geometry | None = None) -> Finding | None:
    """Where the game is in pictures of one size. `incumbent`, where it was, wins if the evidence is even."""
    height, width = pictures[0].shape[:2]
    if (width, height) == (WIDTH, HEIGHT):
        return Finding(Geometry(capture_size=(width, height), left=0, top=0, scale_x=1, scale_y=1), True, False, 0)
    trials = []
    for across, down in _lattices(pictures):
        trial = _Trial(pictures, across, down, incumbent)
        if trial.is_decisive():
            return trial.finding(trial.best(), recognised=False)
        if math.isfinite(trial.worth()):
            trials.append(trial)
    trials.sort(key=_Trial.worth, reverse=True)
    for trial in trials[:MOST_JUDGED_LATTICES] if judge else ():
        if judge and (place := trial.judged_best(judge)):
            return trial.finding(place, recognised=True)
    if trials and min(trials[0].across.strength, trials[0].down.strength) >= PLAIN_LATTICE:
        return trials[0].finding(trials[0].best(), recognised=False)
    return None


def shift_between(one: Geometry, other: Geometry) -> float:
    """How far apart their corners lie at most, in Game Boy pixels."""
    if one.capture_size != other.capture_size:
        return math.inf
    across = (abs(one.left - other.left + x * (one.scale_x - other.scale_x)) / one.scale_x for x in (0, WIDTH))
    down = (abs(one.top - other.top + y * (one.scale_y - other.scale_y)) / one.scale_y for y in (0, HEIGHT))
    return max(*across, *down)


def _lattices(pictures: Sequence[Pixels]) -> Iterator[tuple[Comb, Comb]]:
    height, width = pictures[0].shape[:2]
    found = find_lattices([luma_of(picture) for picture in pictures])[:MOST_LATTICES]
    yield from (pair for pair in found if _strength(*pair) > _strength(*found[0]) / 2)
    if width * height <= MOST_NATIVE_PIXELS and min(width / WIDTH, height / HEIGHT) >= LEAST_VISIBLE:
        yield NATIVE, NATIVE


def _strength(across: Comb, down: Comb) -> float:
    return math.sqrt(across.strength * down.strength)


class _Trial:
    """The pictures as seen on one lattice."""

    def __init__(self, pictures: Sequence[Pixels], across: Comb, down: Comb, incumbent: Geometry | None) -> None:
        self.across, self.down = across, down
        height, width = pictures[0].shape[:2]
        (left, columns), (top, rows) = across.span(width), down.span(height)
        self._origin = Geometry(
            capture_size=(width, height), left=left, top=top, scale_x=across.period, scale_y=down.period
        )
        self._samples = [sample(picture, self._origin, Optics(), (columns, rows))[INSIDE] for picture in pictures]
        self._windows: Windows = score_windows(self._samples)
        self._scores = self._windows.scores
        if incumbent:
            row = round((incumbent.top - top) / down.period) + OVERHANG
            column = round((incumbent.left - left) / across.period) + OVERHANG
            if min(row, column) >= 0 and shift_between(self._geometry((row, column)), incumbent) < SAME_PLACE:
                self._scores[row : row + 1, column : column + 1] += INCUMBENT_WORTH

    def best(self) -> Place:
        return self._ranked(1)[0]

    def worth(self) -> float:
        return float(self._scores.max()) + LATTICE_WORTH * _strength(self.across, self.down)

    def is_decisive(self) -> bool:
        if len(leaders := self._ranked(2)) < 2:
            return False
        first, second = leaders
        return bool(self._windows.framed[first] and self._scores[first] > self._scores[second] + CLEAR_LEAD)

    def finding(self, place: Place, *, recognised: bool) -> Finding:
        framed, detail = bool(self._windows.framed[place]), float(self._windows.detail[place])
        return Finding(self._geometry(place), framed, recognised, detail)

    def judged_best(self, judge: Judge) -> Place | None:
        """Let the judge find where tiles begin, and then choose among the windows that are whole tiles apart."""
        verdicts: dict[Place, float] = {}
        details = self._windows.detail
        # A lone picture may be a fade or a dark room, so of several take the ones with most to see
        witnesses = sorted(self._samples, key=lambda samples: -luma_of(samples).std())[:2]

        def hear(place: Place) -> float:
            if place not in verdicts:
                verdicts[place] = max(self._verdict(judge, samples, place) for samples in witnesses)
            return verdicts[place]

        leaders = [place for phase in product(range(TILE), repeat=2) for place in self._ranked(1, phase)]
        for place in sorted(leaders, key=lambda place: -self._scores[place]):
            if hear(place) > WELL_KNOWN:
                break
        if not verdicts:
            return None
        row, column = max(verdicts, key=lambda place: hear(place) * details[place])
        if hear((row, column)) < RECOGNISED / 3:
            return None
        rivals, best = [], -math.inf
        for place in self._ranked(MOST_JUDGED_WINDOWS, (row % TILE, column % TILE)):
            if self._scores[place] + JUDGE_WORTH < best:
                break
            rivals.append(place)
            best = max(best, self._scores[place] + JUDGE_WORTH * hear(place))
        # A window must not win by leaving out the part that the judge knows least
        whole = details[max(rivals, key=lambda place: hear(place) * details[place])]
        place = max(rivals, key=lambda at: self._scores[at] + JUDGE_WORTH * hear(at) * min(1, details[at] / whole))
        return place if hear(place) >= RECOGNISED else None

    def _verdict(self, judge: Judge, samples: Pixels, place: Place) -> float:
        row, column = place
        padded = np.pad(samples, ((OVERHANG, OVERHANG), (OVERHANG, OVERHANG), (0, 0)))
        window = padded[row : row + HEIGHT, column : column + WIDTH]
        return judge(shade(window, Levels(), TYPICAL_NOISE, visible_part(self._geometry(place)))[0])

    def _ranked(self, count: int, phase: Place | None = None) -> list[Place]:
        """The best windows: of all, or of those whose tiles begin at `phase`."""
        (top, left), step = phase or (0, 0), TILE if phase else 1
        scores = self._scores[top::step, left::step]
        flat = -scores.ravel()
        few = np.argpartition(flat, count)[:count] if flat.size > count else np.arange(flat.size)
        few = few[np.isfinite(flat[few])]
        rows, columns = np.unravel_index(few[np.argsort(flat[few], kind="stable")], scores.shape)
        return [(top + step * int(row), left + step * int(column)) for row, column in zip(rows, columns, strict=True)]

    def _geometry(self, place: Place) -> Geometry:
        origin = self._origin
        left, top = (
            origin.left + (place[1] - OVERHANG) * origin.scale_x,
            origin.top + (place[0] - OVERHANG) * origin.scale_y,
        )
        return origin.replace(
            left=round(left, 2), top=round(top, 2), scale_x=round(origin.scale_x, 4), scale_y=round(origin.scale_y, 4)
        )
