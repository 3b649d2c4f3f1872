"""What every backend offers."""

from collections.abc import Iterable
from typing import Protocol

from hal.buttons import Button
from hal.frame import Frame

FRAMES_PER_SECOND = 4194304 / 70224  # the Game Boy's clock over the cycles in a frame


class Pad(Protocol):
    @property
    def held(self) -> frozenset[Button]: ...

    def hold(self, buttons: Iterable[Button]) -> None:
        """Hold exactly these from now on, or raise ForbiddenCombination. Safe from any thread."""

    def release_all(self) -> None:
        """Never raises, and is safe from any thread, even after closing."""

    def heartbeat(self) -> None:
        """Show that the play loop is alive. In real time, a hold ends two seconds after the last of these."""


class Capture(Protocol):
    def latest(self) -> Frame | None:
        """The newest picture, without waiting. Judge the signal by the age of its stamp."""


class Clock(Protocol):
    @property
    def frame(self) -> int:
        """Game Boy frames since the HAL was opened."""

    @property
    def real_time(self) -> bool:
        """True if the game runs on by itself; False if it moves only inside `wait_until`."""

    def wait_until(self, frame: int, *, picture: bool = True) -> None:
        """Return once the clock has reached `frame`. With `picture` False an emulator need not draw it."""


class Memory(Protocol):
    """An emulator's memory, to read only."""

    def work_ram(self) -> bytes:
        """The 8 KB from 0xC000, as they stood between two frames."""

    def read(self, address: int, count: int) -> bytes: ...

    def read_spans(self, spans: Iterable[slice]) -> bytes:
        """Those addresses, joined, all from between the same two frames."""


class Hal(Protocol):
    @property
    def pad(self) -> Pad: ...

    @property
    def capture(self) -> Capture: ...

    @property
    def clock(self) -> Clock: ...

    @property
    def memory(self) -> Memory | None:
        """None on a real console."""

    def describe(self) -> dict[str, str | int | float | bool]:
        """Facts for an operator. The bench keeps its geometry and lag to itself."""

    def flush(self) -> None:
        """Bring the record and the battery file up to date, so that a kill from now on loses nothing."""

    def close(self) -> None:
        """Release every button, write the battery and stop all threads. Closing twice is harmless."""
