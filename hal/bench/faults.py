"""The hardware faults that the bench can simulate."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from hal.buttons import Button


class Faults(BaseModel):
    """The faults that last for a whole run: the [faults] table of the settings file."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    jitter_ms: float = Field(default=0, ge=0, le=200)
    """The lag wanders by up to this much more."""
    dropped: float = Field(default=0, ge=0, le=0.5)
    """The share of frames that never arrive."""
    repeated: float = Field(default=0, ge=0, le=0.5)
    """The share of frames that show the picture before."""
    torn: float = Field(default=0, ge=0, le=0.5)
    """The share of frames that lose their end or a packet, or show parts of two pictures."""
    capture_fps: Literal[30, 60] = 60
    """Frames a second."""
    console_speed: float = Field(default=1, ge=0.9, le=1.1)
    """1.024 for a first Super Game Boy."""
    dead: frozenset[Button] = frozenset()
    """Buttons whose wire is broken."""
    stuck: frozenset[Button] = frozenset()
    """Buttons that are always held."""
    swapped: tuple[tuple[Button, Button], ...] = ()
    """Pairs of buttons whose wires are exchanged."""
    bridged: tuple[tuple[Button, Button], ...] = ()
    """Pairs of buttons whose wires touch, so that either presses both."""

    def miswire(self, held: frozenset[Button]) -> frozenset[Button]:
        """Return the buttons that reach the console through the faulty wiring when `held` are sent."""
        other = {**dict(self.swapped), **{second: first for first, second in self.swapped}}
        arriving = {other.get(button, button) for button in held - self.dead}
        return self.stuck.union(arriving, *(pair for pair in self.bridged if arriving.intersection(pair)))


class Outage(StrEnum):
    """A fault that comes and goes during a run."""

    BARS = "bars"  # the HDMI cable is out, and the dongle sends colour bars
    BLACK = "black"  # the same, on a dongle that sends black
    STALL = "stall"  # no new frames
    UNPLUGGED = "unplugged"  # the dongle is pulled, and comes back under another number
    FROZEN = "frozen"  # new frames, all with the same picture
    RESET = "reset"  # the console starts again, and its picture never drops
    POWER_OFF = "power-off"  # colour bars, and then the console starts again
