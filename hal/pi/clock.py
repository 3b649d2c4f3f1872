"""Wall time, counted in Game Boy frames."""

import time

from hal.interface import FRAMES_PER_SECOND


class WallClock:
    """A real-time clock that counts Game Boy frames, at `speed` times the normal rate."""

    real_time = True

    def __init__(self, speed: float = 1) -> None:
        self._frames_per_second = FRAMES_PER_SECOND * speed
        self._opened_s = time.monotonic()

    @property
    def frame(self) -> int:
        return int(self._elapsed_frames())

    def wait_until(self, frame: int, *, picture: bool = True) -> None:
        while (frames_left := frame - self._elapsed_frames()) > 0:
            time.sleep(frames_left / self._frames_per_second)

    def _elapsed_frames(self) -> float:
        return (time.monotonic() - self._opened_s) * self._frames_per_second
