"""Who is in which box of the PC, as far as has been seen.

The file follows the game's own save, so that going back to that save brings back the right boxes. A catch may go to
the open box unseen, so a box can hold more than is listed, but never less.
"""

import logging
import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, ValidationError

from autopilot.observer import Observer
from gen1.languages import MessageKind
from gen1.observation import SCREENS_BEFORE_PLAY, Observation, Pokemon, ScreenName
from hal.files import write_atomically

log = logging.getLogger(__name__)

FILE_NAME = "boxes.json"
NUMBER_ROW = 16  # of the PC's menu for Pokémon
NUMBER = re.compile(r"(?:(?<=[ .])|(?<=[^\W\d]))(1[0-2]|[1-9])$")


class Stored(BaseModel, frozen=True):
    name: str
    level: int | None = None
    species: str | None = None  # the PC's list shows only nicknames


class BoxFile(BaseModel, extra="forbid"):
    version: Literal[1] = 1
    boxes: dict[int, tuple[Stored, ...]] = {}


class BoxMemory:
    def __init__(self, watcher: Observer) -> None:
        self.open_box: int | None = None
        self.boxes: dict[int, tuple[Stored, ...]] = {}
        self._watcher = watcher
        self._saved: dict[int, tuple[Stored, ...]] = {}
        self._may_write = True
        self._listing = False
        self._load()
        watcher.on_look.append(self._see)
        watcher.on_message.append(self._hear)
        watcher.on_playthrough.append(self._load)

    def summary(self) -> dict[str, object]:
        """For a reply. A box that has not been seen is absent."""
        boxes = {str(number): list(map(_described, box)) for number, box in sorted(self.boxes.items())}
        return ({"boxes": boxes} if boxes else {}) | ({"open_box": self.open_box} if self.open_box else {})

    def saw(self, shown: Sequence[Pokemon]) -> tuple[Stored, ...]:
        """The open box's list. Each keeps the species that it was deposited with."""
        unclaimed = list(self.boxes.get(self.open_box or 0, ()))
        box = []
        for member in shown:
            known = next((old for old in unclaimed if (old.name, old.level) == (member.name, member.level)), None)
            if known:
                unclaimed.remove(known)
            box.append(known or Stored(name=member.name or "", level=member.level))
        self.amend(box)
        return tuple(box)

    def amend(self, box: Sequence[Stored]) -> None:
        if self.open_box:
            self.boxes[self.open_box] = tuple(box)

    def _see(self, seen: Observation) -> None:
        if seen.screen in SCREENS_BEFORE_PLAY:
            self.boxes, self.open_box = dict(self._saved), None
        elif seen.screen == ScreenName.POKEMON_PC and seen.menu:
            self._listing = False
            if number := NUMBER.search(seen.text[NUMBER_ROW]):
                self._opened(int(number[1]))
        elif seen.screen == ScreenName.PC_POKEMON:
            self._listing = True
        elif seen.screen == ScreenName.BOX_ACTION or (self._listing and seen.screen == ScreenName.YES_NO):
            self._forget_open_box()  # somebody may be about to leave it
        elif seen.scene == "overworld":
            self._listing = False

    def _opened(self, number: int) -> None:
        if self.open_box not in (None, number):  # changing box saves the game
            self._store(self.boxes)
        self.open_box = number

    def _hear(self, message: str) -> None:
        facts = self._watcher.known_facts
        if facts and facts.release.language.says(MessageKind.SAVED, message):
            self._store(self.boxes)

    def _forget_open_box(self) -> None:
        """In the file too, since the game may next save without a word, as it does in the Hall of Fame."""
        self.boxes, kept = (
            {number: box for number, box in boxes.items() if self.open_box not in (None, number)}
            for boxes in (self.boxes, self._saved)
        )
        self._store(kept)

    def _load(self) -> None:
        path = self._watcher.folder / FILE_NAME
        self._saved, self._may_write, self.open_box = {}, True, None
        try:
            self._saved = BoxFile.model_validate_json(path.read_bytes()).boxes
        except FileNotFoundError:
            pass
        except (ValidationError, OSError) as error:
            newer = isinstance(error, ValidationError) and any(fault["loc"] == ("version",) for fault in error.errors())
            self._may_write = not newer
            why = "is from a newer gbrig, and is left alone" if newer else "cannot be read, and will be written afresh"
            log.warning("%s %s.", path, why)
        self.boxes = dict(self._saved)

    def _store(self, boxes: dict[int, tuple[Stored, ...]]) -> None:
        if boxes == self._saved:
            return
        self._saved = dict(boxes)
        try:
            if self._may_write:
                write_atomically(self._watcher.folder / FILE_NAME, BoxFile(boxes=boxes).model_dump_json().encode())
        except OSError as error:
            log.warning("What the PC's boxes hold cannot be written (%s). Play goes on without it.", error)


def _described(member: Stored) -> str:
    species = f" ({member.species})" if member.species not in (None, member.name) else ""
    return member.name + species + (f" L{member.level}" if member.level else "")
