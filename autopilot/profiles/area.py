"""Rectangles of the Game Boy's screen, in its own pixels."""

import re
from typing import Annotated, Self

import numpy as np
from pydantic import BaseModel, ConfigDict, Field, model_validator

from calibration.screen import Screen
from calibration.shading import UNSURE
from common.documents import validated
from common.errors import BadInput
from hal.frame import HEIGHT, WIDTH

MAX_WRONG_PIXELS = 2  # that JPEG leaves in the colours of a still picture, where something changes nearby

Shade = Annotated[int, Field(ge=0, le=3)]


class Area(BaseModel):
    """A rectangle that lies within the screen."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    x: int = Field(ge=0, lt=WIDTH)
    y: int = Field(ge=0, lt=HEIGHT)
    width: int = Field(default=1, ge=1)
    height: int = Field(default=1, ge=1)

    @model_validator(mode="after")
    def _on_screen(self) -> Self:
        if self.x + self.width > WIDTH or self.y + self.height > HEIGHT:
            ends = f"x + width is {self.x + self.width} and y + height is {self.y + self.height}"
            raise ValueError(f"it runs off the {WIDTH}×{HEIGHT} screen: {ends}")
        return self

    @classmethod
    def spelled(cls, text: str) -> Self | None:
        """Parse "x,y" or "x,y,width,height" as an area. Return None if the text is neither."""
        if not re.fullmatch(r"-?[0-9]+, ?-?[0-9]+(, ?[0-9]+, ?[0-9]+)?", text.strip()):
            return None
        return validated(cls, dict(zip(("x", "y", "width", "height"), text.split(","), strict=False)), f"In {text!r}")

    @property
    def pixels(self) -> tuple[slice, slice]:
        """The slices of rows and columns that cut this area out of a picture."""
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)


class Region(Area):
    """A rectangle of the screen from which text is read. It starts at the top left of the first letter's cell."""

    width: int = Field(ge=1)
    height: int = Field(default=8, ge=1)


class Probe(Area):
    """A small rectangle of the screen whose shade is tested, such as a lamp that is on or off."""

    shades: tuple[Shade, ...] = ()  # those that make it "on"

    def shade(self, screen: Screen) -> int:
        """Return the commonest shade in the area, so that one noisy pixel does not decide it."""
        return int(np.bincount(screen.shades[self.pixels].ravel()).argmax())


def corner(text: str | None) -> tuple[int, int] | None:
    """Parse "x,y" as a position, or raise BadInput. None stays None."""
    if text is None:
        return None
    if area := Area.spelled(text):
        return area.x, area.y
    raise BadInput('Give the position as "x,y": the top left pixel of the first letter\'s cell.')


WHOLE_SCREEN = Region(x=0, y=0, width=WIDTH, height=HEIGHT)


def differ(one: Screen, other: Screen, area: Area = WHOLE_SCREEN) -> bool:
    """Say whether two screens differ in an area, ignoring what a capture left uncertain or got wrong."""
    different = (one.colours[area.pixels] != other.colours[area.pixels]).any(axis=2)
    for screen in (one, other):
        if screen.colour_doubt is not None:
            different &= screen.colour_doubt[area.pixels] <= UNSURE
    is_exact = not (one.true_colours or other.true_colours)
    return int(np.count_nonzero(different)) > (0 if is_exact else min(MAX_WRONG_PIXELS, different.size // 16))
