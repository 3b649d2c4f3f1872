"""The interfaces that every backend (emulator, bench or Raspberry Pi) implements."""

from collections.abc import Iterable
from typing import Protocol

from hal.buttons import Button
from hal.frame import Frame

FRAMES_PER_SECOND = 4194304 / 70224  # the Game Boy's clock over the cycles in a frame


class Pad(Protocol):
    """A controller whose buttons can be held and released."""

    @property
    def held(self) -> frozenset[Button]: ...

    def hold(self, buttons: Iterable[Button]) -> None:
        """Hold exactly these buttons from now on, or raise ForbiddenCombination. Safe from any thread."""

    def release_all(self) -> None:
        """Release every button. It never raises, and is safe from any thread, even after closing."""

    def heartbeat(self) -> None:
        """Signal that the play loop is alive. In real time, buttons are released after two seconds without it."""


class Capture(Protocol):
    """A source of the console's pictures."""

    def latest(self) -> Frame | None:
        """Return the newest frame without waiting, or None before the first. An old stamp means a lost signal."""


class Clock(Protocol):
    """Time, counted in Game Boy frames."""

    @property
    def frame(self) -> int:
        """Game Boy frames since the HAL was opened."""

    @property
    def real_time(self) -> bool:
        """True if the game runs by itself. False in lock-step, where it advances only inside `wait_until`."""

    def wait_until(self, frame: int, *, picture: bool = True) -> None:
        """Return once the clock has reached `frame`. With `picture` False an emulator need not draw it."""


class Memory(Protocol):
    """Read-only access to an emulator's memory.

    A Game Boy Color can switch the upper half of work RAM. It is always read as bank 1, where games keep their records.
    """

    def work_ram(self) -> bytes:
        """Return the 8 KB of work RAM from 0xC000, as it stood between two frames."""

    def read(self, address: int, count: int) -> bytes: ...

    def read_spans(self, spans: Iterable[slice]) -> bytes:
        """Return the bytes of several address ranges, joined, all read at the same frame."""


class Hal(Protocol):
    """A backend: one console's pad, capture and clock, and its memory if it is emulated."""

    @property
    def pad(self) -> Pad: ...

    @property
    def capture(self) -> Capture: ...

    @property
    def clock(self) -> Clock: ...

    @property
    def memory(self) -> Memory | None:
        """The emulator's memory, or None on a real console."""

    def describe(self) -> dict[str, str | int | float | bool]:
        """Return facts about the backend for status reports. The bench leaves out its simulated geometry and lag."""

    def flush(self) -> None:
        """Write the input record and the battery file now, so that a kill afterwards loses nothing."""

    def close(self) -> None:
        """Release every button, write the battery and stop all threads. Closing twice is harmless."""
