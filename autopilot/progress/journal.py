"""The agent's own objectives and notes, kept in a file of their own, apart from the world memory."""

import json
from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ValidationError

from autopilot.observer import FinishedAction, Observer
from autopilot.progress.objectives import Kind, Objective, checked_target, progress
from hal.errors import BadInput, GbrigError
from hal.files import write_atomically

FILE_NAME = "journal.json"
VERSION = 1
MOST_OPEN_OBJECTIVES = 20
MOST_DONE_OBJECTIVES = 20  # older ones are forgotten
MOST_NOTES = 100
REVIEW_EVERY_ACTIONS = 50


class Pages(BaseModel, extra="forbid"):
    version: Literal[1] = 1
    last_id: int = 0
    objectives: list[Objective] = []
    notes: dict[str, str] = {}


class Journal:
    def __init__(self, watcher: Observer) -> None:
        self._watcher = watcher
        self._path = watcher.folder / FILE_NAME
        self._pages: Pages | None = None
        self._actions = 0
        self._remark: dict[str, object] = {}
        watcher.on_action.append(self._after_action)
        watcher.remarks.append(self._take_remark)
        watcher.on_playthrough.append(self._change_playthrough)

    @property
    def notes(self) -> Mapping[str, str]:
        return self._read().notes

    def note(self, topic: str, text: str) -> None:
        """Replace that topic's note; no text removes it."""
        notes = {**self.notes, topic: text}
        if not text:
            del notes[topic]
        if len(notes) > MOST_NOTES:
            raise BadInput(f"There are already {MOST_NOTES} notes. Remove one by giving its topic with empty text.")
        self._write(notes=notes)

    def objectives(self) -> list[dict[str, object]]:
        """Those still open, with their progress, and then those done."""
        self._actions = 0
        ordered = sorted(self._read().objectives, key=lambda objective: objective.done)
        return [self._shown(objective) for objective in ordered]

    def current(self) -> dict[str, object] | None:
        """The first open objective, for the overlay. Unlike `objectives`, it does not reset the reminder to review."""
        return next(map(self._shown, self._open()), None)

    def add(self, kind: Kind, text: str, target: str | int | None) -> None:
        pages = self._read()
        if len(self._open()) >= MOST_OPEN_OBJECTIVES:
            raise BadInput(f"{MOST_OPEN_OBJECTIVES} objectives are open already. Finish or drop one first.")
        target = checked_target(kind, target, self._watcher.known_facts)
        objective = Objective(id=pages.last_id + 1, kind=kind, text=text, target=target)
        self._write(last_id=objective.id, objectives=[*pages.objectives, objective])

    def finish(self, objective_id: int) -> None:
        finished = self._find(objective_id).model_copy(update={"done": True})
        others = [objective for objective in self._read().objectives if objective.id != objective_id]
        done = [*(objective for objective in others if objective.done), finished][-MOST_DONE_OBJECTIVES:]
        self._write(objectives=[*(objective for objective in others if not objective.done), *done])

    def drop(self, objective_id: int) -> None:
        dropped = self._find(objective_id)
        self._write(objectives=[objective for objective in self._read().objectives if objective is not dropped])

    def _change_playthrough(self) -> None:
        self._path, self._pages, self._actions = self._watcher.folder / FILE_NAME, None, 0

    def _open(self) -> list[Objective]:
        return [objective for objective in self._read().objectives if not objective.done]

    def _find(self, objective_id: int) -> Objective:
        by_id = {objective.id: objective for objective in self._read().objectives}
        if objective_id not in by_id:
            raise BadInput(f"There is no objective {objective_id}. The ids are: {sorted(by_id)}.")
        return by_id[objective_id]

    def _shown(self, objective: Objective) -> dict[str, object]:
        state = None if objective.done else progress(objective, self._watcher.seen).text
        return objective.model_dump(exclude_defaults=True) | ({"progress": state} if state else {})

    def _after_action(self, _: FinishedAction) -> None:
        try:
            self._review()
        except (GbrigError, OSError) as error:  # play goes on without a journal
            self._remark = {"review": f"The objectives could not be updated: {error}"}

    def _review(self) -> None:
        self._actions += 1
        met = [objective for objective in self._open() if progress(objective, self._watcher.seen).met]
        for objective in met:
            self.finish(objective.id)
        if met:
            self._remark = {"review": f"Achieved: {'; '.join(one.text for one in met)}. Review your objectives."}
        elif self._actions >= REVIEW_EVERY_ACTIONS and (remaining := self._open()):
            self._remark = {"review": f"Is this still the plan? {remaining[0].text} Review your objectives."}
            self._actions = 0

    def _take_remark(self) -> dict[str, object]:
        remark, self._remark = self._remark, {}
        return remark

    def _read(self) -> Pages:
        if self._pages is None:
            self._pages = self._parse(self._path.read_bytes()) if self._path.exists() else Pages()
        return self._pages

    def _parse(self, data: bytes) -> Pages:
        try:
            document = json.loads(data)
            version = document.get("version") if isinstance(document, dict) else None
            if isinstance(version, int) and version > VERSION:
                raise BadInput(f"{self._path} has version {version}, and this gbrig reads {VERSION}. Upgrade gbrig.")
            return Pages.model_validate(document)
        except (ValueError, RecursionError) as error:
            cause = error.errors()[0]["loc"] if isinstance(error, ValidationError) else error
            raise BadInput(f"{self._path} is damaged ({cause}). Mend it, or move it away to start afresh.") from error

    def _write(self, **changes: object) -> None:
        pages = self._read().model_copy(update=changes)
        write_atomically(self._path, pages.model_dump_json(indent=1).encode())
        self._pages = pages
