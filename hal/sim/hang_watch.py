"""Runs PyBoy's frames, and detects a frame that never ends."""

import threading
from collections.abc import Callable
from typing import Any

POLL_S = 0.25
TIMEOUT_POLLS = 12  # counted and not timed, so that a machine that was suspended has not hung
MAX_TICK_FRAMES = 30
HIGH_RAM, INTERRUPTS_ENABLED = 0xFF80, 0xFFFF
IDLE_LOOP = (0x18, 0xFE)  # jr -2


class HangWatchdog:
    """A watchdog that detects a hung emulator, calls `on_hang`, and frees the stuck thread.

    A crashed game can reach an opcode that does not exist. PyBoy gives it no cycles, so the frame never ends.
    """

    def __init__(self, on_hang: Callable[[], None]) -> None:
        self.hung = False
        self._on_hang = on_hang
        self._ticking: tuple[Any] | None = None  # the emulator, in a tuple that is new for each tick
        self._closed = threading.Event()
        threading.Thread(target=self._watch, name="hang watch", daemon=True).start()

    def tick(self, pyboy: Any, frames: int, *, draw: bool) -> None:
        """Run the emulator for some frames under the watchdog. Once it has hung, this does nothing."""
        while frames > 0 and not self.hung:
            self._ticking = (pyboy,)
            try:
                pyboy.tick(min(frames, MAX_TICK_FRAMES), draw and frames <= MAX_TICK_FRAMES, False)
            finally:
                self._ticking = None
            frames -= MAX_TICK_FRAMES

    def close(self) -> None:
        self._closed.set()

    def _watch(self) -> None:
        last, polls = None, 0
        while not self._closed.wait(POLL_S):
            ticking = self._ticking
            last, polls = ticking, polls + 1 if ticking is last else 0
            if ticking and polls >= TIMEOUT_POLLS:
                if not self.hung:
                    self.hung = True
                    self._on_hang()
                _park(*ticking)


def _park(pyboy: Any) -> None:
    """Send the processor to an idle loop, so that the frame ends and its thread is free. PyBoy runs without the GIL."""
    pyboy.memory[INTERRUPTS_ENABLED] = 0
    pyboy.memory[HIGH_RAM : HIGH_RAM + len(IDLE_LOOP)] = list(IDLE_LOOP)
    pyboy.register_file.PC = HIGH_RAM
