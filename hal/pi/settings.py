"""The [pins] and [capture] tables of the settings file."""

from collections.abc import Generator
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, model_validator

LAST_HEADER_PIN = 27
HIGH_AT_BOOT = {*range(9), 14, 15}  # 0 to 8 have pull-ups; 14 and 15 are the serial port, which idles high
SAFE_PINS = "Use one of 9 to 13 or 16 to 27."


def _safe(pin: int) -> int:
    if not 0 <= pin <= LAST_HEADER_PIN:
        raise ValueError(f"there is no GPIO {pin}: pins go by BCM number, not by place on the header. {SAFE_PINS}")
    if pin in HIGH_AT_BOOT:
        raise ValueError(f"GPIO {pin} idles high at boot, which would hold a button down. {SAFE_PINS}")
    return pin


def _number(pin: object) -> object:
    return pin.strip().upper().removeprefix("GPIO").removeprefix("BCM") if isinstance(pin, str) else pin


def _format_name(name: object) -> object:
    """Normalise a format's name, accepting the spellings that v4l2-ctl prints."""
    return name.lower().replace("mjpg", "mjpeg").replace("yuy2", "yuyv") if isinstance(name, str) else name


def _chip_number(chip: object) -> object:
    """Reduce a name such as /dev/gpiochip4 to its number."""
    return chip.strip().removeprefix("/dev/").removeprefix("gpiochip") if isinstance(chip, str) else chip


Pin = Annotated[int, BeforeValidator(_number), AfterValidator(_safe)]


class PinSettings(BaseModel):
    """The GPIO pin of each button, by BCM number. A pin is high while its button is held."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    a: Pin = 16
    """The pin of A."""
    b: Pin = 17
    """The pin of B."""
    select: Pin = 22
    """The pin of Select."""
    start: Pin = 23
    """The pin of Start."""
    up: Pin = 24
    """The pin of Up."""
    down: Pin = 25
    """The pin of Down."""
    left: Pin = 26
    """The pin of Left."""
    right: Pin = 27
    """The pin of Right."""
    heartbeat: Pin = 13
    """Toggles while the play loop runs."""
    chip: Annotated[Annotated[int, Field(ge=0, le=1023)] | None, BeforeValidator(_chip_number)] = None
    """The N of `/dev/gpiochipN`. The default is the chip that is labelled as a Pi's header."""

    def __iter__(self) -> Generator[tuple[str, int], None, None]:
        """Yield the name and pin number of each button and of the heartbeat."""
        return (line for line in super().__iter__() if line[0] != "chip")

    @model_validator(mode="after")
    def _each_pin_once(self) -> Self:
        users: dict[int, str] = {}
        for name, pin in self:
            if users.setdefault(pin, name) != name:
                raise ValueError(f"GPIO {pin} is used twice, for {users[pin]} and for {name}. Give each its own pin.")
        return self


class CaptureSettings(BaseModel):
    """Which capture device to open, and the mode to ask it for."""

    model_config = ConfigDict(extra="forbid", frozen=True, use_attribute_docstrings=True)

    device: Path | None = None
    """The default is the only USB capture device."""
    format: Annotated[Literal["mjpeg", "yuyv", "uyvy", "bgr"], BeforeValidator(_format_name)] = "mjpeg"
    """The format to ask the device for."""
    width: int = Field(default=1280, ge=160, le=3840)
    """In pixels."""
    height: int = Field(default=720, ge=144, le=2160)
    """In pixels."""
    fps: int = Field(default=60, ge=1, le=120)
    """Frames a second."""
    prepare: tuple[str, ...] = ()
    """A program and its arguments, run before each opening of the device. A TC358743 needs one."""
