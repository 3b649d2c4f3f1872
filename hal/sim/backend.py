"""PyBoy behind the HAL's interface, in real time or in lock-step."""

import threading
import time
from pathlib import Path
from typing import Any

from common.errors import DeviceError
from hal.frame import Frame
from hal.interface import FRAMES_PER_SECOND
from hal.pad import HOLD_LIMIT_S, JOIN_LIMIT_S, GuardedPad
from hal.sim.console import HUNG, Console

MAX_CATCH_UP_S = 0.1  # after a longer stall the game goes on from where it is, with no burst of speed


class SimHal:
    """The emulator backend, which is also its own clock and capture.

    `speed` 0 is lock-step, 1 is real time, and 2 is twice as fast.
    """

    def __init__(self, rom: Path, save: Path | None = None, *, speed: float = 0, **options: Any) -> None:
        """Power on. `options` are those of the Console."""
        self.memory = Console(rom, save, real_time=speed > 0, **options)
        self.real_time = speed > 0
        self.pad = GuardedPad(HOLD_LIMIT_S if self.real_time else None)
        self.clock = self.capture = self
        self.frame = 0
        self._speed = speed
        self._latest = Frame(self.memory.picture, "bgr")
        self._stopped = False
        self._ticked = threading.Condition()
        self._thread = threading.Thread(target=self._run_in_real_time, name="emulator", daemon=True)
        if self.real_time:
            self._thread.start()

    def wait_until(self, frame: int, *, picture: bool = True) -> None:
        with self._ticked:
            if self.real_time:
                self._ticked.wait_for(lambda: self.frame >= frame or self._stopped)
            if self._stopped:
                raise DeviceError("The emulator has stopped. Load a ROM to start it again.")
            if frame > self.frame:
                self._run(frame - self.frame, draw=picture)
            if self.memory.hung:
                raise DeviceError(HUNG)

    def latest(self) -> Frame:
        return self._latest

    def describe(self) -> dict[str, str | int | float | bool]:
        console = self.memory
        return {"hal": "sim", "title": console.cartridge.title, "model": console.model, "speed": self._speed}

    def flush(self) -> None:
        self.memory.flush()

    def close(self) -> None:
        self.pad.close()
        self._stop()
        if self._thread.is_alive():
            self._thread.join(JOIN_LIMIT_S)
        self.memory.close()

    def _run(self, frames: int, *, draw: bool) -> None:
        self.memory.run(frames, self.pad.held, draw=draw)
        if draw:
            self._latest = Frame(self.memory.picture, "bgr", self._latest.number + 1, self.memory.frame)
        self.frame = self.memory.frame

    def _run_in_real_time(self) -> None:
        due_s = time.monotonic()
        try:
            while not self._stopped:
                self._run(1, draw=True)
                with self._ticked:
                    self._ticked.notify_all()
                now_s = time.monotonic()
                due_s = max(due_s + 1 / (FRAMES_PER_SECOND * self._speed), now_s - MAX_CATCH_UP_S)
                time.sleep(max(0, due_s - now_s))
        finally:
            self._stop()

    def _stop(self) -> None:
        with self._ticked:
            self._stopped = True
            self._ticked.notify_all()
