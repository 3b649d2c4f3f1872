"""Records what has happened in this playthrough, as facts that are true, false or unknown.

Every fact starts false and, once true, stays so: an event, a town visited, a ball taken. So what is false now was false
at the last save, and what was true at the last save is true now. That is how the facts follow a game that is switched
off and continued.
"""

import logging
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from common.documents import parse_stored
from common.files import write_atomically
from pokemon.progress.playthroughs import SaveSummary
from pokemon.story.plot import Plot

log = logging.getLogger(__name__)

STORY_FILE, VERSION = "story.json", 1


class StoryFacts(BaseModel):
    """Holds which story events are known to have happened or not at one moment, and where the party was last healed."""

    known: dict[str, bool] = {}  # an unknown fact is absent
    rested_in: str | None = None  # the outdoor map of the nurse who last healed

    def lasting(self) -> "StoryFacts":
        """Return only the true facts, since the false ones may have changed in play that nobody watched."""
        return StoryFacts(known={key: True for key, value in self.known.items() if value})


class _StoryFile(BaseModel):
    """The format of story.json: the story's progress now and at the game's last save, with that save's summary."""

    version: Literal[1] = 1
    now: StoryFacts = StoryFacts()
    saved: StoryFacts = StoryFacts()  # as of the game's last save
    progress: SaveSummary | None = None  # what that save's card shows


class StoryRecord:
    """Keeps the story's facts as of now and as of the game's last save, and stores both in the playthrough's folder."""

    def __init__(self, folder: Path) -> None:
        self._doubted: set[str] | None = None  # the events that may have come about since the last save, if known
        self.move_to(folder)

    def move_to(self, folder: Path) -> None:
        """Load a playthrough's facts. Only those true at its last save are kept, as the console may have been reset."""
        self._path, self._doubted = folder / STORY_FILE, None
        self._file = _read(self._path)
        saved = self._file.saved.known
        self._file.now = StoryFacts(known={key: True for key in self._file.now.lasting().known if saved.get(key)})
        self._stored = self._file.model_dump_json(indent=1)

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
        """Return a fact as it was observed, with nothing inferred. None if it is unknown."""
        return self._file.now.known.get(key)

    def happened(self, plot: Plot, key: str) -> bool | None:
        """Return whether an event has happened, as observed or else as implied by other events. None if unknown."""
        known = self._file.now.known
        if key in known:
            return known[key]
        if any(known.get(later) for later, earlier in plot.earlier.items() if key in earlier):
            return True
        return False if any(known.get(earlier) is False for earlier in plot.earlier[key]) else None

    def learn(self, plot: Plot, key: str, value: bool) -> None:
        """Record an observed fact, and what it implies of the last save and of earlier events."""
        now, saved = self._file.now.known, self._file.saved.known
        if now.get(key) == value:
            return
        now[key] = value
        if not value or (key in plot.events and self._doubted is not None and key not in self._doubted):
            saved[key] = value
        for earlier in plot.earlier.get(key, ()) if value else ():
            if now.get(earlier) is False:
                del now[earlier]

    def doubt(self, plot: Plot, keys: Iterable[str]) -> None:
        """Mark these events as unknown if they could just have happened. Give the keys in the plot's order."""
        now = self._file.now.known
        for key in keys:
            if any(now.get(earlier) is False for earlier in plot.events[key].after):
                continue
            if self._doubted is not None:
                self._doubted.add(key)
            if now.get(key) is False:
                del now[key]

    def game_begun(self, facts: StoryFacts) -> None:
        """Start a new game with these facts. The old save's facts stay until the new game is saved over it."""
        self._file.now, self._doubted = facts, None

    def game_saved(self, progress: SaveSummary | None) -> None:
        """Record the present facts as those of the save with this summary."""
        self._file.saved, self._file.progress = self._file.now.model_copy(deep=True), progress
        self._doubted = set()

    def game_continued(self, progress: SaveSummary | None) -> None:
        """Restore the facts for a continued game: all if it is the known save, the true ones if later, else none."""
        file = self._file
        if progress and file.progress and progress.is_from(file.progress):
            file.now = file.saved
        elif progress and file.progress and progress.follows(file.progress):
            file.now = file.saved.lasting()
        else:
            file.now = StoryFacts()
        self.game_saved(progress)


def _read(path: Path) -> _StoryFile:
    try:
        return parse_stored(_StoryFile, path.read_bytes(), VERSION, path)
    except FileNotFoundError:
        return _StoryFile()
    except (OSError, ValidationError):
        log.warning("%s cannot be read, so the story will be learnt from the screen again.", path)
        return _StoryFile()
