"""The pad, the capture and the clock of a real rig, opened and closed together."""

import contextlib
from collections.abc import Callable
from pathlib import Path

from hal.interface import Clock, Memory
from hal.pad import HOLD_LIMIT_S
from hal.pi.capture import V4l2Capture
from hal.pi.clock import WallClock
from hal.pi.gpio import Factory, GpioPad, real_pins
from hal.pi.settings import CaptureSettings, PinSettings
from hal.pi.video import VideoDevice, open_v4l2


class PiHal:
    """The backend for a real console on a Raspberry Pi. The bench passes in its own pins, device and clock."""

    memory: Memory | None = None

    def __init__(
        self,
        pins: PinSettings,
        capture: CaptureSettings,
        *,
        pin_factory: Factory | None = None,
        open_device: Callable[[Path], VideoDevice] = open_v4l2,
        clock: Clock | None = None,
    ) -> None:
        self.pins = pins
        self.clock = clock or WallClock()
        with contextlib.ExitStack() as parts:
            factory = pin_factory or parts.enter_context(real_pins(pins.chip))
            self.pad = GpioPad(pins, factory, HOLD_LIMIT_S if self.clock.real_time else None)
            parts.callback(self.pad.close)
            self.capture = V4l2Capture(capture, self.clock, open_device)
            parts.callback(self.capture.close)
            parts.callback(self.pad.close)  # the buttons go first: closing a silent capture device takes seconds
            self._parts = parts.pop_all()

    def describe(self) -> dict[str, str | int | float | bool]:
        capture = self.capture
        return {
            "hal": "pi",
            "capture": str(capture.mode),
            "capture_mode_fps": capture.mode.fps,
            "damaged_frames": capture.damaged,
            "capture_reopened": capture.reopened,
        }

    def flush(self) -> None:
        """Do nothing: a real cartridge keeps its own save."""

    def close(self) -> None:
        self._parts.close()
