"""Sight from a capture: calibrate, recover the picture, read it, and know when there is none."""

import zlib
from typing import Protocol

from calibration.live import LiveCalibration
from calibration.screen import Screen
from gen1.facts import GameFacts
from gen1.observation import Observation
from hal.frame import Frame
from hal.interface import Capture, Clock

STALE_FRAMES = 60  # a capture that delivers nothing for a second has lost its signal
BLACK_FRAMES = 300  # a dongle with no signal may send black, but so does the game, for shorter spells
LOST_FRAMES = 600  # time for a slow machine to search for a picture that has moved
NO_SIGNAL, TRANSITION, UNKNOWN = Observation("no_signal"), Observation("transition"), Observation("unknown")


class Interpreter(Protocol):
    @property
    def facts(self) -> GameFacts | None: ...

    @property
    def possible_facts(self) -> tuple[GameFacts, ...]: ...

    @property
    def game_on_screen(self) -> str | None: ...

    def expect_release(self, game: str | None) -> None: ...

    def see(self, screen: Screen, frame: int) -> Observation: ...


class CaptureSight:
    """With no interpreter it reads nothing from the picture, as the screenshot perception must not."""

    needs_picture = True

    def __init__(
        self, capture: Capture, clock: Clock, calibration: LiveCalibration, interpreter: Interpreter | None
    ) -> None:
        self._capture, self._clock, self._calibration, self._interpreter = capture, clock, calibration, interpreter
        self._frame: Frame | None = None
        self._recovered: Screen | None = None
        self._screen: Screen | None = None
        self._fingerprint = self._found_at = 0
        self._black_since: int | None = None

    @property
    def facts(self) -> GameFacts | None:
        return self._interpreter.facts if self._interpreter else None

    @property
    def possible_facts(self) -> tuple[GameFacts, ...]:
        return self._interpreter.possible_facts if self._interpreter else ()

    @property
    def game_on_screen(self) -> str | None:
        return self._interpreter.game_on_screen if self._interpreter else None

    def expect_release(self, game: str | None) -> None:
        if self._interpreter:
            self._interpreter.expect_release(game)

    def look(self) -> Observation:
        frame, now = self._capture.latest(), self._clock.frame
        if frame is None or now - frame.stamp > STALE_FRAMES:
            return NO_SIGNAL
        screen = self._recover(frame)
        if self._calibration.no_signal or (self._black_since is not None and now - self._black_since > BLACK_FRAMES):
            return NO_SIGNAL
        if screen is None:
            return TRANSITION if self._screen and now - self._found_at <= LOST_FRAMES else UNKNOWN
        self._found_at = now
        return self._interpreter.see(screen, frame.stamp) if self._interpreter else UNKNOWN

    def screen(self) -> Screen | None:
        if frame := self._capture.latest():
            self._recover(frame)
        return self._screen

    def fingerprint(self) -> int:
        return self._fingerprint

    def _recover(self, frame: Frame) -> Screen | None:
        if frame is not self._frame:
            self._frame, self._recovered = frame, self._calibration.recover(frame)
        screen = self._recovered
        if screen is not None and screen is not self._screen:
            self._screen, self._fingerprint = screen, zlib.crc32(screen.shades.tobytes())
            is_black = screen.shades[0, 0] == 3 and screen.shades.min() == 3
            self._black_since = (self._black_since or self._clock.frame) if is_black else None
        return screen
