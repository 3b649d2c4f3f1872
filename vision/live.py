"""Observes a game through a live capture: recovers its screen, reads it, and notices a lost signal.

The time limits were chosen by trial.
"""

import zlib
from collections.abc import Callable
from typing import Generic

from calibration.live import LiveCalibration
from calibration.screen import Screen
from hal.frame import Frame
from hal.interface import Capture, Clock
from vision.observation import Seen

STALE_FRAMES = 60  # a capture that delivers nothing for a second has lost its signal
BLACK_FRAMES = 300  # a dongle with no signal may send black, but so does the game, for shorter spells
LOST_FRAMES = 600  # time for a slow machine to search for a picture that has moved


class CapturePerception(Generic[Seen]):
    """Observes a game through its captured picture. If `read` is None, it only recovers the screen, for screenshots."""

    needs_picture = True

    def __init__(
        self,
        capture: Capture,
        clock: Clock,
        calibration: LiveCalibration,
        read: Callable[[Screen, int], Seen] | None,
        observation_type: type[Seen],
    ) -> None:
        self._capture, self._clock, self._calibration, self._read = capture, clock, calibration, read
        self._no_signal, self._transition = observation_type("no_signal"), observation_type("transition")
        self._unknown = observation_type("unknown")
        self._frame: Frame | None = None
        self._recovered: Screen | None = None
        self._screen: Screen | None = None
        self._fingerprint = self._found_at = 0
        self._black_since: int | None = None

    def look(self) -> Seen:
        """Read the latest frame. The scene is `no_signal` if frames have stopped or have long been black."""
        frame, now = self._capture.latest(), self._clock.frame
        if frame is None or now - frame.stamp > STALE_FRAMES:
            return self._no_signal
        screen = self._recover(frame)
        if self._calibration.no_signal or (self._black_since is not None and now - self._black_since > BLACK_FRAMES):
            return self._no_signal
        if screen is None:
            return self._transition if self._screen and now - self._found_at <= LOST_FRAMES else self._unknown
        self._found_at = now
        return self._read(screen, frame.stamp) if self._read else self._unknown

    def screen(self) -> Screen | None:
        """Return the last screen that could be recovered from the capture."""
        if frame := self._capture.latest():
            self._recover(frame)
        return self._screen

    def fingerprint(self) -> int:
        """Return a checksum of the last screen, which changes when the picture does."""
        return self._fingerprint

    def _recover(self, frame: Frame) -> Screen | None:
        """Extract the Game Boy's screen from a frame, once per frame, and note its checksum and whether it is black."""
        if frame is not self._frame:
            self._frame, self._recovered = frame, self._calibration.recover(frame)
        screen = self._recovered
        if screen is not None and screen is not self._screen:
            compared = screen.shades if self._calibration.needs_only_shades else screen.colours
            self._screen, self._fingerprint = screen, zlib.crc32(compared.tobytes())
            is_black = screen.shades[0, 0] == 3 and screen.shades.min() == 3
            self._black_since = (self._black_since or self._clock.frame) if is_black else None
        return screen
