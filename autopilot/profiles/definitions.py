"""The regions and actions that an agent has named for itself, kept in the playthrough's definitions.json."""

import json
from pathlib import Path

from pydantic import BaseModel, Field

from autopilot.profiles.area import Region
from autopilot.profiles.profile import Action, Name
from common.documents import validated
from common.errors import BadInput
from common.files import write_atomically

FILE_NAME = "definitions.json"
VERSION = 1
MAX_REGIONS, MAX_ACTIONS = 16, 64  # every reply reads the regions


class Definitions(BaseModel, extra="forbid", frozen=True):
    """An agent's own regions and actions. Like a profile's, they are data, and nothing in them is run as code."""

    version: int = Field(default=VERSION, ge=1, le=VERSION)
    regions: dict[Name, Region] = Field(default={}, max_length=MAX_REGIONS)
    actions: dict[Name, Action] = Field(default={}, max_length=MAX_ACTIONS)

    @classmethod
    def load(cls, folder: Path) -> "Definitions":
        """Read those of a playthrough. Raises BadInput if their file is damaged or from a later gbrig."""
        if not (file := folder / FILE_NAME).exists():
            return cls()
        try:
            return validated(cls, json.loads(file.read_bytes()), f"In {file}")
        except ValueError as fault:
            raise BadInput(f"{file} is not valid JSON: {fault}. Ask a person to mend or delete it.") from None

    def save(self, folder: Path) -> None:
        write_atomically(folder / FILE_NAME, self.model_dump_json(indent=1).encode() + b"\n")

    def summary(self) -> dict[str, object]:
        """Return reply fields that list the regions, and the actions with their parameters."""
        actions = [f"{name}({', '.join(one.parameters)})" for name, one in self.actions.items()]
        return {kind: names for kind, names in {"regions": list(self.regions), "actions": actions}.items() if names}

    def changed(self, name: str, region: str | None, script: str | None) -> "Definitions":
        """Return a copy in which the name means this region, this script, or with neither, nothing."""
        fields = self.model_dump()
        was_defined = [fields[kind].pop(name, None) for kind in ("regions", "actions")]
        if region:
            if not (area := Region.spelled(region)):
                raise BadInput('Give the region as "x,y,width,height", in pixels.')
            fields["regions"][name] = area
        if script:
            fields["actions"][name] = {"script": script}
        if not (region or script or any(was_defined)):
            raise BadInput(f"{name[:64]!r} is not defined, so it cannot be removed. Give a region or a script.")
        return validated(Definitions, fields, "Nothing was defined")
