"""Runs the Pi's real drivers on mock pins and a simulated capture device, with an emulator as the console."""

import contextlib
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from hal.bench.board import wired_pins
from hal.bench.dongle import Dongle
from hal.bench.faults import Faults, Outage
from hal.bench.feed import CaptureFeed, capture_fps, history_needed
from hal.bench.machine import Machine
from hal.bench.rigs import RigScaler, rig_named
from hal.buttons import Button
from hal.frame import Pixels
from hal.interface import Clock
from hal.pad import JOIN_LIMIT_S
from hal.pi import PiHal
from hal.pi.clock import WallClock
from hal.pi.settings import PinSettings
from hal.pi.video import Mode
from hal.sim.console import Console

NO_FAULTS = Faults()


class SteppedClock:
    """A lock-step clock: it advances only in `wait_until`, which calls `run_until` with the target frame."""

    real_time = False

    def __init__(self, run_until: Callable[[int], None] = lambda frame: None) -> None:
        self.frame = 0
        self._run_until = run_until

    def wait_until(self, frame: int, *, picture: bool = True) -> None:
        if frame > self.frame:
            self._run_until(frame)
            self.frame = frame


class BenchHal:
    """The bench backend: the Pi's drivers, wired to an emulator through simulated hardware.

    `speed` 0 is lock-step. `inject` and `at_console` are for tests: the product uses only the Hal interface.
    """

    def __init__(
        self,
        rom: Path,
        save: Path | None = None,
        *,
        speed: float = 0,
        rig: str = "gbahd-720p-mjpeg",
        lag_ms: float = 0,
        seed: int = 0,
        faults: Faults = NO_FAULTS,
        **options: Any,
    ) -> None:
        """Power on. `options` are those of the Console."""
        scaler = RigScaler(rig_named(rig), seed)
        self._speed = speed
        self._outages: list[tuple[range, Outage]] = []
        self._plugs_moved_at = 0
        self._closed = threading.Event()
        with contextlib.ExitStack() as parts:
            self.memory = Console(rom, save, real_time=speed > 0, **options)
            parts.callback(self.memory.close)
            self._machine = Machine(self.memory, faults, history_needed(scaler.rig, lag_ms, faults))
            self._feed = CaptureFeed(self._machine, scaler, lag_ms, faults, seed)
            pins = wired_pins(lambda buttons: self._machine.press(self.clock.frame, buttons))
            self.clock: Clock = WallClock(speed) if speed else SteppedClock(self._run_until)
            mode = Mode(scaler.rig.format, *scaler.rig.size, capture_fps(scaler.rig, faults))
            self._dongle = Dongle(mode, self.clock, self._next_frame)
            parts.callback(self._dongle.close)
            if speed:
                self._start_console(parts)
            self.pi = PiHal(
                PinSettings(),
                self._dongle.settings(),
                pin_factory=pins,
                open_device=self._dongle.open,
                clock=self.clock,
            )
            parts.callback(self.pi.close)
            self._parts = parts.pop_all()
        self.pad, self.capture = self.pi.pad, self.pi.capture

    @property
    def at_console(self) -> frozenset[Button]:
        """The buttons that the console's controller port reads now, after any wiring faults."""
        return self._machine.held

    def inject(self, outage: Outage, frames: int = 0, *, after: int = 0) -> None:
        """Schedule an outage that begins `after` frames from now and lasts for `frames`."""
        start = self.clock.frame + after
        self._outages.append((range(start, start + frames), outage))
        if outage in (Outage.RESET, Outage.POWER_OFF):
            self._machine.restart_at(start + frames)

    def describe(self) -> dict[str, str | int | float | bool]:
        console = self.memory
        emulated = {"hal": "bench", "title": console.cartridge.title, "model": console.model}
        return {**self.pi.describe(), **emulated, "speed": self._speed}

    def flush(self) -> None:
        if self.clock.real_time:
            self._machine.run_until(self.clock.frame)
        self.memory.flush()

    def close(self) -> None:
        self._parts.close()

    def _start_console(self, parts: contextlib.ExitStack) -> None:
        def run() -> None:
            while not self._closed.is_set():
                self.clock.wait_until(self._machine.time + 1)
                self._run_until(self.clock.frame)

        thread = threading.Thread(target=run, name="emulator", daemon=True)
        thread.start()
        parts.callback(lambda: self._machine.run_until(self.clock.frame + 1))  # for it to see the last release
        parts.callback(thread.join, JOIN_LIMIT_S)
        parts.callback(self._closed.set)

    def _run_until(self, end: int) -> None:
        start, self._plugs_moved_at = self._plugs_moved_at, end
        self._machine.run_until(end)
        for span, outage in self._outages:
            if outage == Outage.UNPLUGGED and span.start <= end and start < span.stop:
                self._dongle.pull_out()
                if span.stop <= end:
                    self._dongle.plug_in()

    def _next_frame(self) -> Pixels | None:
        now = self.clock.frame
        self._machine.run_until(now)
        return self._feed.newest(now, next((outage for span, outage in self._outages if now in span), None))
