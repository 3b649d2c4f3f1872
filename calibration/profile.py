"""The rig profile: what has been measured about one console and its capture device."""

import json
import math
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, ValidationError, model_validator

from common.errors import BadInput
from common.files import write_atomically
from common.versions import check_version
from hal.frame import HEIGHT, WIDTH

VERSION = 1
MAX_FILE_BYTES = 65536
MAX_SIDE = 8192

Level = Annotated[int, Field(ge=0, le=255)]
Colour = tuple[Level, Level, Level]  # BGR
Side = Annotated[int, Field(ge=1, le=MAX_SIDE)]
Offset = Annotated[float, Field(ge=-MAX_SIDE, le=MAX_SIDE)]
Scale = Annotated[float, Field(ge=0.5, le=64)]
Strength = Annotated[float, Field(ge=-1, le=2)]


class FrozenModel(BaseModel):
    """An immutable pydantic model that refuses unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def replace(self, **changes: object) -> Self:
        return self.model_copy(update=changes)


class Geometry(FrozenModel):
    """Where the game lies in the capture, in capture pixels from its top left corner."""

    capture_size: tuple[Side, Side]  # width, height
    left: Offset
    top: Offset
    scale_x: Scale
    scale_y: Scale

    @model_validator(mode="after")
    def _overlaps_capture(self) -> Self:
        middle = self.left + self.scale_x * WIDTH / 2, self.top + self.scale_y * HEIGHT / 2
        if not all(0 < at < side for at, side in zip(middle, self.capture_size, strict=True)):
            raise ValueError("the middle of the game lies outside the capture")
        return self

    def rounded(self) -> Self:
        corner = {"left": round(self.left, 2), "top": round(self.top, 2)}
        return self.replace(**corner, scale_x=round(self.scale_x, 4), scale_y=round(self.scale_y, 4))

    def shift_from(self, other: "Geometry") -> float:
        """Return the largest distance between matching corners of the two, in Game Boy pixels."""
        if self.capture_size != other.capture_size:
            return math.inf
        across = (self.left - other.left + x * (self.scale_x - other.scale_x) for x in (0, WIDTH))
        down = (self.top - other.top + y * (self.scale_y - other.scale_y) for y in (0, HEIGHT))
        return max(max(map(abs, across)) / self.scale_x, max(map(abs, down)) / self.scale_y)


class Optics(FrozenModel):
    """The settings for taking one sample per Game Boy pixel from a capture."""

    reduction: Literal[1, 2, 4] = 1  # a JPEG is decoded at this fraction of its size
    smoothing: bool = False  # average the middle half of each pixel, against noise
    nearest: bool = False  # take one pixel of the capture, where at a small scale the next is a blend or a scanline
    sharpening: tuple[Strength, Strength] = (0, 0)  # across and down, against a soft scaler
    noise: Annotated[float, Field(ge=0, le=64)] = 0  # what is left: the standard deviation of brightness near edges


class Levels(FrozenModel):
    """The colours in which the console's four shades appear in the capture."""

    white: Colour | None = None  # None until it has been seen
    black: Colour | None = None
    greys: tuple[Colour, Colour] | None = None  # shades 1 and 2, on a rig where brightness alone tells all four apart

    @property
    def ends(self) -> tuple[Colour, Colour]:
        """White and black, with pure white or black in place of one that has not been measured."""
        return self.white or (255, 255, 255), self.black or (0, 0, 0)


class RigProfile(FrozenModel):
    """Everything measured about one console and capture device, stored as a JSON file."""

    version: Annotated[int, Field(ge=1, le=VERSION)] = VERSION
    geometry: Geometry | None = None
    optics: Optics = Optics()
    levels: Levels = Levels()
    lag_frames: Annotated[int, Field(ge=0, le=600)] | None = None  # from a press to the first picture that shows it
    press_frames: Annotated[int, Field(ge=1, le=60)] | None = None  # the shortest press that is never missed

    def save(self, path: Path) -> None:
        write_atomically(path, self.model_dump_json(indent=2, exclude_none=True).encode() + b"\n")

    @classmethod
    def load(cls, path: Path) -> Self:
        """Read a profile from a file, or return an empty one if the file does not exist."""
        if not path.exists():
            return cls()
        advice = "Mend it, or delete it to calibrate afresh."
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"{path} is over {MAX_FILE_BYTES} bytes, so it is no rig profile. {advice}")
        try:
            stored = json.loads(path.read_bytes())  # from bytes, json also takes a BOM and UTF-16
        except (ValueError, RecursionError) as error:
            raise BadInput(f"The rig profile {path} is not JSON: {error}. {advice}") from None
        check_version(stored, VERSION, f"The rig profile {path}")
        try:
            return cls.model_validate(stored)
        except ValidationError as error:
            faults = "; ".join(f"{'.'.join(map(str, e['loc'])) or 'the file'}: {e['msg']}" for e in error.errors())
            raise BadInput(f"The rig profile {path} cannot be used. {faults}. {advice}") from None
