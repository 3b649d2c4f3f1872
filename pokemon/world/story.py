"""What has happened in this playthrough, as facts that are true, false or unknown, and the file that keeps them.

Every fact starts false and, once true, stays so: an event, a town visited, a ball taken. So what is false now was
false at the last save, and what was true at the last save is true now. That is how the facts follow a game that is
switched off and continued.
"""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from common.errors import BadInput
from common.files import write_atomically
from pokemon.progress.playthroughs import SaveSummary
from pokemon.story.plot import Plot

log = logging.getLogger(__name__)

STORY_FILE = "story.json"


class StoryFacts(BaseModel):
    known: dict[str, bool] = {}  # an unknown fact is absent
    rested_in: str | None = None  # the outdoor map of the nurse who last healed

    def lasting(self) -> "StoryFacts":
        """What still holds after play that nobody watched."""
        return StoryFacts(known={key: True for key, value in self.known.items() if value})


class _StoryFile(BaseModel):
    version: Literal[1] = 1
    now: StoryFacts = StoryFacts()
    saved: StoryFacts = StoryFacts()  # as of the game's last save
    progress: SaveSummary | None = None  # what that save's card shows


class StoryRecord:
    def __init__(self, folder: Path) -> None:
        self.changes = 0
        self._stirred: set[str] | None = None  # the events that may have come about since the last save, if known
        self.move_to(folder)

    def move_to(self, folder: Path) -> None:
        """Take up only what was true at the last save, since the console may have been played or reset unwatched."""
        self._path, self._stirred = folder / STORY_FILE, None
        self._file = _read(self._path)
        saved = self._file.saved.known
        self._file.now = StoryFacts(known={key: True for key in self._file.now.lasting().known if saved.get(key)})
        self._stored = self._file.model_dump_json(indent=1)
        self.changes += 1

    def store(self) -> None:
        if (text := self._file.model_dump_json(indent=1)) != self._stored:
            try:
                write_atomically(self._path, text.encode())
                self._stored = text
            except OSError as error:
                log.warning("What is known of the story cannot be written (%s). Play goes on.", error)

    @property
    def rested_in(self) -> str | None:
        return self._file.now.rested_in

    @property
    def saved_progress(self) -> SaveSummary | None:
        return self._file.progress

    def rested(self, map_name: str | None) -> None:
        self._file.now.rested_in = map_name

    def fact(self, key: str) -> bool | None:
        """As it was seen, with nothing inferred."""
        return self._file.now.known.get(key)

    def happened(self, plot: Plot, key: str) -> bool | None:
        """What was seen of this event outranks what follows from others."""
        known = self._file.now.known
        if key in known:
            return known[key]
        if any(known.get(later) for later, earlier in plot.earlier.items() if key in earlier):
            return True
        return False if any(known.get(earlier) is False for earlier in plot.earlier[key]) else None

    def learn(self, plot: Plot, key: str, value: bool) -> None:
        now, saved = self._file.now.known, self._file.saved.known
        if now.get(key) == value:
            return
        now[key] = value
        self.changes += 1
        if not value or (key in plot.events and self._stirred is not None and key not in self._stirred):
            saved[key] = value
        for earlier in plot.earlier.get(key, ()) if value else ():
            if now.get(earlier) is False:
                del now[earlier]

    def stir(self, plot: Plot, keys: Iterable[str]) -> None:
        """Something was said where these events can happen, so they may have. They come in the plot's order."""
        now = self._file.now.known
        for key in keys:
            if any(now.get(earlier) is False for earlier in plot.events[key].after):
                continue
            if self._stirred is not None:
                self._stirred.add(key)
            if now.get(key) is False:
                del now[key]
                self.changes += 1

    def game_begun(self, facts: StoryFacts) -> None:
        """The cartridge keeps the old game until the new one is saved, and this keeps its facts."""
        self._file.now, self._stirred = facts, None
        self.changes += 1

    def game_saved(self, progress: SaveSummary | None) -> None:
        self._file.saved, self._file.progress = self._file.now.model_copy(deep=True), progress
        self._stirred = set()

    def game_continued(self, progress: SaveSummary | None) -> None:
        """The card tells whether this is the save that was seen being made, a later one, or some other."""
        file = self._file
        if progress and file.progress and progress.is_from(file.progress):
            file.now = file.saved
        elif progress and file.progress and progress.follows(file.progress):
            file.now = file.saved.lasting()
        else:
            file.now = StoryFacts()
        self.changes += 1
        self.game_saved(progress)


def _read(path: Path) -> _StoryFile:
    try:
        return _StoryFile.model_validate_json(path.read_bytes())
    except FileNotFoundError:
        return _StoryFile()
    except (OSError, ValidationError) as error:
        if isinstance(error, ValidationError) and error.errors()[0]["loc"] == ("version",):
            raise BadInput(f"{path} has a version that this gbrig cannot read. Upgrade gbrig.") from None
        log.warning("%s cannot be read, so the story will be learnt from the screen again.", path)
        return _StoryFile()
