"""A game profile: where to look, and what to press. It is data, and nothing in it is run as code."""

import re
from collections.abc import Mapping
from typing import Annotated, Self

from pydantic import BaseModel, Field, model_validator

from autopilot.profiles.area import Probe, Region
from autopilot.profiles.font import TILE, Cell
from autopilot.profiles.script import MAX_CHARACTERS, Timetable, parse_script, parse_token
from common.errors import BadInput

PROFILE_VERSION = 1
NAME_PATTERN = r"^\w[\w -]{0,63}$"  # with no dot or slash, a name cannot lead out of a folder

# The same rule. A counted repeat of \w takes pydantic's engine 40 ms to compile, at every start.
Name = Annotated[str, Field(pattern=r"^\w[\w -]*$", max_length=64)]
_PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Action(BaseModel, extra="forbid", frozen=True):
    """A named script of a profile, which may have {parameters}."""

    script: str = Field(max_length=MAX_CHARACTERS)
    about: str = Field(default="", max_length=300)
    defaults: dict[str, str | int] = {}

    @property
    def parameters(self) -> list[str]:
        """The names of the script's {parameters}, in order."""
        return list(dict.fromkeys(_PLACEHOLDER.findall(self.script)))

    @model_validator(mode="after")
    def _can_be_played(self) -> Self:
        if strangers := self.defaults.keys() - self.parameters:
            raise ValueError(f"defaults.{min(strangers)} is not a {{parameter}} of the script")
        try:
            if self.defaults.keys() == set(self.parameters):
                self.timetable({})
            else:
                _check_plain_tokens(self.script)
        except BadInput as fault:
            raise ValueError(str(fault).removesuffix(" Nothing was pressed.")) from None
        return self

    def timetable(self, arguments: Mapping[str, str | int]) -> Timetable:
        """Fill in the parameters from `arguments` and the defaults, and parse the script."""
        values = {name: str(value).strip() for name, value in {**self.defaults, **arguments}.items()}
        if odd := values.keys() ^ set(self.parameters):
            fault = "is not a parameter" if min(odd) in values else "needs a value"
            raise BadInput(f"{min(odd)[:40]!r} {fault}. This action takes: {', '.join(self.parameters) or 'nothing'}.")
        for name, value in values.items():
            if not re.fullmatch(r"\w{1,12}", value):
                raise BadInput(f"The value of {name!r} must be one button or one whole number.")
        return parse_script(_PLACEHOLDER.sub(lambda found: values[found[1]], self.script))


def _check_plain_tokens(script: str) -> None:
    """Raise BadInput if a token of the script that has no {parameter} is malformed."""
    for number, word in enumerate(script.split(), 1):
        try:
            if not _PLACEHOLDER.search(word):
                parse_token(word)
        except BadInput as fault:
            raise BadInput(f"Token {number} ({word[:40]!r}): {fault}") from None


class Profile(BaseModel, extra="forbid", frozen=True):
    """The contents of a profile's TOML file: text regions, pixel probes and scripted actions."""

    version: int = Field(default=PROFILE_VERSION, ge=1, le=PROFILE_VERSION)
    about: str = Field(default="", max_length=2000)
    font: Name | None = None  # the profile's own name, if not given
    cell: Cell = (TILE, TILE)
    regions: dict[Name, Region] = Field(default={}, max_length=64)
    probes: dict[Name, Probe] = Field(default={}, max_length=256)
    actions: dict[Name, Action] = Field(default={}, max_length=64)

    @model_validator(mode="after")
    def _regions_hold_whole_cells(self) -> Self:
        width, height = self.cell
        for name, region in self.regions.items():
            if region.width % width or region.height % height:
                size = f"{region.width}×{region.height}"
                raise ValueError(f"regions.{name}: {size} pixels is not a whole number of {width}×{height} cells")
        return self
