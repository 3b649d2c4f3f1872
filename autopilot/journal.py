"""Keeps the agent's objectives and notes in the playthrough's journal.json."""

import json
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from autopilot.follower import FinishedAction, Follower
from autopilot.objectives import Kind, Objective, Targets
from autopilot.observer import Observer
from common.errors import BadInput, GbrigError
from common.files import write_atomically
from common.versions import check_version

FILE_NAME = "journal.json"
VERSION = 2
MAX_OPEN_OBJECTIVES = 20
MAX_DONE_OBJECTIVES = 20  # older ones are forgotten
MAX_NOTES = 100
REVIEW_EVERY_ACTIONS = 50


class Pages(BaseModel, extra="forbid"):
    """The agent's objectives and notes, as they are stored in journal.json."""

    version: Literal[2] = 2
    last_id: int = 0
    objectives: list[Objective] = []
    notes: dict[str, str] = {}


class Journal(Follower):
    """Stores the agent's objectives and notes, finishes objectives that are met, and reminds it to review them."""

    def __init__(self, observer: Observer[Any], targets: Targets) -> None:
        self._observer, self._game_targets = observer, targets
        self._path = observer.folder / FILE_NAME
        self._pages: Pages | None = None
        self._actions = 0
        self._saved_at: int | None = None  # the last save's play time; None once another action follows
        self._has_just_saved = False
        self._remark: dict[str, object] = {}

    @property
    def _targets(self) -> Targets:
        """The judge of objectives. An agent that gets only pictures has none, since a verdict is a fact of the game."""
        return Targets() if self._observer.pictures_only else self._game_targets

    @property
    def notes(self) -> Mapping[str, str]:
        return self._read().notes

    @property
    def pages(self) -> Pages | None:
        """The whole journal, or None if its file cannot be read."""
        try:
            return self._read()
        except (GbrigError, OSError):
            return None

    @property
    def is_empty(self) -> bool:
        """Whether no journal file has been written yet."""
        return not self._path.exists()

    def note(self, topic: str, text: str) -> None:
        """Set the note on a topic. Empty text removes it."""
        notes = {**self.notes, topic: text}
        if not text:
            del notes[topic]
        if len(notes) > max(MAX_NOTES, len(self.notes)):
            raise BadInput(f"There are already {MAX_NOTES} notes. Remove one by giving its topic with empty text.")
        self._write(notes=notes)

    def objectives(self) -> list[dict[str, object]]:
        """Return the open objectives with their progress, and then the finished ones.

        This restarts the count of actions after which the agent is reminded to review them.
        """
        self._actions = 0
        ordered = sorted(self._read().objectives, key=lambda objective: objective.done)
        return [self._shown(objective) for objective in ordered]

    def current(self) -> dict[str, object] | None:
        """Return the first open objective, for the overlay. This does not reset the reminder to review."""
        return next(map(self._shown, self._open()), None)

    def add(self, kind: Kind, text: str, target: str | int | None) -> None:
        """Add an objective. Raises BadInput if too many are open, or the game does not know the target."""
        pages = self._read()
        if len(self._open()) >= MAX_OPEN_OBJECTIVES:
            raise BadInput(f"{MAX_OPEN_OBJECTIVES} objectives are open already. Finish or drop one first.")
        target = None if target is None else self._targets.checked(kind, target)
        objective = Objective(id=pages.last_id + 1, kind=kind, text=text, target=target)
        self._write(last_id=objective.id, objectives=[*pages.objectives, objective])

    def finish(self, objective_id: int) -> None:
        """Mark an objective as done, and forget the oldest finished ones beyond MAX_DONE_OBJECTIVES."""
        finished = self._find(objective_id).model_copy(update={"done": True, "saved_at": self._saved_at})
        others = [objective for objective in self._read().objectives if objective.id != objective_id]
        done = [*(objective for objective in others if objective.done), finished][-MAX_DONE_OBJECTIVES:]
        self._write(objectives=[*(objective for objective in others if not objective.done), *done])

    def drop(self, objective_id: int) -> None:
        dropped = self._find(objective_id)
        self._write(objectives=[objective for objective in self._read().objectives if objective is not dropped])

    def game_saved(self, play_frames: int) -> None:
        """Record that every objective finished so far is in the in-game save that has this play time."""
        self._saved_at, self._has_just_saved = play_frames, True
        self._revise(lambda one: {"saved_at": play_frames} if one.saved_at is None else {})

    def game_loaded(self, play_frames: int) -> None:
        """Reopen the objectives that were finished after the save with this play time."""
        lost = self._revise(
            lambda one: {"done": False, "saved_at": None} if one.saved_at is None or one.saved_at > play_frames else {}
        )
        if lost:
            texts = "; ".join(one.text for one in lost)
            self._remark = {"review": f"This save is from before these were done, so they are open again: {texts}."}

    def take_over(self, written: Pages) -> bool:
        """Merge in notes and objectives written before the playthrough was identified. False if storing failed."""
        if not (written.notes or written.objectives):
            return True
        if (own := self.pages) is None:
            return False
        added = [one.model_copy(update={"id": own.last_id + one.id}) for one in written.objectives]
        both = {topic: f"{own.notes[topic]}\n{text}" for topic, text in written.notes.items() if topic in own.notes}
        try:
            self._write(
                notes=own.notes | written.notes | both,
                objectives=[*own.objectives, *added],
                last_id=own.last_id + written.last_id,
            )
        except OSError:
            return False
        return True

    def _revise(self, changes: Callable[[Objective], Mapping[str, object]]) -> list[Objective]:
        """Apply `changes` to each finished objective, and return those that it altered."""
        objectives = pages.objectives if (pages := self.pages) else []
        revised = [one.model_copy(update=changes(one)) if one.done else one for one in objectives]
        if pages and revised != objectives:
            self._pages = pages.model_copy(update={"objectives": revised})
            with suppress(OSError):  # the next change writes them, or reports the disk
                self._write()
        return [new for old, new in zip(objectives, revised, strict=True) if new != old]

    def on_playthrough(self) -> None:
        self._path, self._pages, self._actions, self._saved_at = self._observer.folder / FILE_NAME, None, 0, None

    def _open(self) -> list[Objective]:
        """Return the objectives that are not done."""
        return [objective for objective in self._read().objectives if not objective.done]

    def _find(self, objective_id: int) -> Objective:
        by_id = {objective.id: objective for objective in self._read().objectives}
        if objective_id not in by_id:
            raise BadInput(f"There is no objective {objective_id}. The ids are: {sorted(by_id)}.")
        return by_id[objective_id]

    def _shown(self, objective: Objective) -> dict[str, object]:
        """Return an objective as the agent is shown it, with its progress if it is open."""
        state = None if objective.done else self._targets.progress(objective).text
        fields = objective.model_dump(exclude_defaults=True, exclude={"saved_at"})
        return fields | ({"progress": state} if state else {})

    def on_action(self, _: FinishedAction) -> None:
        if not self._has_just_saved:
            self._saved_at = None
        self._has_just_saved = False
        try:
            self._review()
        except (GbrigError, OSError) as error:  # play goes on without a journal
            self._remark = {"review": f"The objectives could not be updated: {error}"}

    def _review(self) -> None:
        """Finish the objectives that are now met, and set a reminder for the next reply if one is due."""
        self._actions += 1
        met = [objective for objective in self._open() if self._targets.progress(objective).met]
        for objective in met:
            self.finish(objective.id)
        if met:
            self._remark = {"review": f"Achieved: {'; '.join(one.text for one in met)}. Review your objectives."}
        elif self._actions >= REVIEW_EVERY_ACTIONS and (remaining := self._open()):
            self._remark = {"review": f"Is this still the plan? {remaining[0].text} Review your objectives."}
            self._actions = 0

    def remarks(self) -> dict[str, object]:
        remark, self._remark = self._remark, {}
        return remark

    def _read(self) -> Pages:
        """Return the journal, loading its file the first time."""
        if self._pages is None:
            self._pages = self._parse(self._path.read_bytes()) if self._path.exists() else Pages()
        return self._pages

    def _parse(self, data: bytes) -> Pages:
        """Parse the journal's file, migrating version 1. Raises BadInput if it is damaged or too new."""
        try:
            document = json.loads(data)
            if check_version(document, VERSION, self._path) != 1:
                return Pages.model_validate(document)
            pages = Pages.model_validate(document | {"version": VERSION})
            # Version 1 did not record when an objective was done, so every save is taken to have it.
            pages.objectives = [one.model_copy(update={"saved_at": 0}) if one.done else one for one in pages.objectives]
            return pages
        except (ValueError, RecursionError) as error:
            cause = error.errors()[0]["loc"] if isinstance(error, ValidationError) else error
            raise BadInput(f"{self._path} is damaged ({cause}). Mend it, or move it away to start afresh.") from error

    def _write(self, **changes: object) -> None:
        """Store the journal with these fields replaced."""
        pages = self._read().model_copy(update=changes)
        write_atomically(self._path, pages.model_dump_json(indent=1).encode())
        self._pages = pages
