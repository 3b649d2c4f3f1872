"""What can go wrong with a rig."""

from enum import StrEnum
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field

from hal.buttons import Button


class Faults(BaseModel):
    """Those that last for a whole run: the [faults] table of the settings file."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    jitter_ms: float = Field(0, ge=0, le=200)  # the lag wanders by up to this much more
    dropped: float = Field(0, ge=0, le=0.5)  # these three are shares of the frames
    repeated: float = Field(0, ge=0, le=0.5)
    torn: float = Field(0, ge=0, le=0.5)  # half of them are cut short, and half show parts of two pictures
    capture_fps: Literal[30, 60] = 60
    console_speed: float = Field(1, ge=0.9, le=1.1)  # 1.024 for a first Super Game Boy
    dead: frozenset[Button] = frozenset()
    stuck: frozenset[Button] = frozenset()
    swapped: tuple[tuple[Button, Button], ...] = ()
    bridged: tuple[tuple[Button, Button], ...] = ()  # solder joins the two lines, so either presses both

    def miswire(self, held: frozenset[Button]) -> frozenset[Button]:
        """What the console gets when these are sent."""
        other = {**dict(self.swapped), **{second: first for first, second in self.swapped}}
        arriving = {other.get(button, button) for button in held - self.dead}
        return self.stuck.union(arriving, *(pair for pair in self.bridged if arriving.intersection(pair)))


class Outage(StrEnum):
    """Those that come and go."""

    BARS = "bars"  # the HDMI cable is out, and the dongle sends colour bars
    BLACK = "black"  # the same, on a dongle that sends black
    STALL = "stall"  # no new frames
    UNPLUGGED = "unplugged"  # the dongle is pulled, and comes back under another number
    FROZEN = "frozen"  # new frames, all with the same picture
    RESET = "reset"  # the console starts again, and its picture never drops
    POWER_OFF = "power-off"  # colour bars, and then the console starts again
