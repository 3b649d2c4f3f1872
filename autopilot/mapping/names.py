"""The names that an agent has given to kinds of thing, kept in the playthrough's names.json."""

import json
from typing import Any

from pydantic import BaseModel, Field

from autopilot.follower import Follower
from autopilot.observer import Observer
from common.documents import validated
from common.errors import BadInput
from common.files import write_atomically

FILE_NAME = "names.json"
VERSION = 1
MAX_NAMES = 1000


class _StoredNames(BaseModel, extra="forbid"):
    version: int = Field(default=VERSION, ge=1, le=VERSION)
    kinds: dict[int, str] = Field(default={}, max_length=MAX_NAMES)


class ThingNames(Follower):
    """The agent's own words, and so kept apart from the sealed map, which holds only what was observed."""

    def __init__(self, observer: Observer[Any]) -> None:
        self.by_kind: dict[int, str] = {}
        self._observer = observer
        self.on_playthrough()

    def on_playthrough(self) -> None:
        try:
            self.by_kind = self._load()
        except (BadInput, OSError) as fault:
            self.by_kind = {}
            self._observer.notices.tell("names", f"The names of things cannot be read. {fault}")

    def give(self, kind: int, name: str) -> None:
        """Name a kind, or with an empty name forget its name. A file that cannot be read is left as it is."""
        kinds = {key: value for key, value in (self._load() | {kind: name}).items() if value}
        stored = validated(_StoredNames, {"kinds": kinds}, "Nothing was named")
        write_atomically(self._observer.folder / FILE_NAME, stored.model_dump_json(indent=1).encode() + b"\n")
        self.by_kind = kinds

    def kinds_called(self, who: str) -> set[int]:
        """Return the kinds that have this name, in any case, or this number."""
        wanted = who.strip().casefold()
        named = {kind for kind, name in self.by_kind.items() if name.casefold() == wanted}
        return named or ({int(wanted)} if wanted.isdecimal() else set())

    def _load(self) -> dict[int, str]:
        if not (file := self._observer.folder / FILE_NAME).exists():
            return {}
        try:
            return validated(_StoredNames, json.loads(file.read_bytes()), f"In {file}").kinds
        except ValueError as fault:
            raise BadInput(f"{file} is not valid JSON: {fault}. Ask a person to mend or delete it.") from None
