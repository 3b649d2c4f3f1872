"""Learns how the player walks: how fast, how late a press shows, and whether steps end on a grid."""

from collections import deque
from statistics import median

from autopilot.mapping.places import TILE

SAMPLES = 12
MIN_SAMPLES = 3
GRID_SHARE = 0.8  # of walks that must be whole steps; by chance, 3 in 8 look like steps of a tile
MAX_ODD_SHARE = 0.1  # of walks on a grid of two tiles that may be misread as an odd number of tiles
SETTLED_SLACK = 0.25  # on both shares, in favour of a grid that is known: a crowded room is misread for a while
JITTER = 1  # pixels by which a sprite's place may be misread
USUAL_SPEED = 1.0  # pixels a frame
USUAL_DELAY_FRAMES = 12  # a game's own answer, and a common capture device's lag


class Gait:
    """Estimates from the latest walks. `grid` is the length of a step in pixels, or 0 if the player moves freely."""

    def __init__(self, grid: int | None = None, speed: float = USUAL_SPEED) -> None:
        self.grid = grid  # None until it is known
        self.speed = speed  # pixels a frame
        self.delay_frames = USUAL_DELAY_FRAMES  # from a press until the player is seen to move
        self._lengths: deque[int] = deque(maxlen=SAMPLES)
        self._speeds: deque[float] = deque(maxlen=SAMPLES)
        self._delays: deque[float] = deque(maxlen=SAMPLES)

    @property
    def is_known(self) -> bool:
        """Whether enough has been seen to aim a walk. The delay belongs to the rig, so each run measures it anew."""
        return self.grid is not None and len(self._delays) >= MIN_SAMPLES

    def timed(self, pixels: int, frames: int) -> None:
        """Record a stretch that was walked at full speed."""
        self._speeds.append(pixels / frames)
        self.speed = median(self._speeds)

    def answered(self, frames: int, pixels: int) -> None:
        """Record that the player was first seen to have moved, by that many pixels, so long after a press."""
        self._delays.append(max(0, frames - pixels / self.speed))
        # A turn or a busy game makes many answers late, and a knock from an enemy makes a rare one early.
        self.delay_frames = round(sorted(self._delays)[len(self._delays) // 6])

    def rested(self, pixels: int, aim: int | None) -> None:
        """Record the length of a walk that met no wall. `aim` is the length at which the walker aimed, if it did."""
        if not self.grid and aim is not None and abs(pixels - aim) <= TILE // 2:
            return  # the walker aims at whole tiles, so that shows no grid
        self._lengths.append(pixels)
        if len(self._lengths) >= MIN_SAMPLES:
            self.grid = self._pitch()

    def _pitch(self) -> int:
        """Return the length of step that explains the latest walks, or 0."""
        tiles = [
            (length + JITTER) // TILE for length in self._lengths if (length + JITTER) % TILE <= 2 * JITTER < length
        ]
        slack = SETTLED_SLACK if len(self._lengths) == SAMPLES else 0
        if len(tiles) < (GRID_SHARE - (slack if self.grid else 0)) * len(self._lengths):
            return 0
        max_odd = (MAX_ODD_SHARE + (slack if self.grid == 2 * TILE else 0)) * len(tiles)
        return TILE if sum(count % 2 for count in tiles) > max_odd else 2 * TILE
