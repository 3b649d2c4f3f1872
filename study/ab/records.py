"""Reads the calls and screens of a recorded run, for a study's report."""

import bisect
import hashlib
import json
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from common.errors import BadInput
from mcp_server.host import Call
from mcp_server.record import ABOUT_FILE, CALLS_FILE, SCREENS_FOLDER, STUDY_RECORD
from mcp_server.replay.run import read_about, read_calls
from study.ab.row import Cost, Row


@dataclass(frozen=True)
class Record:
    """The recorded tool calls of one run."""

    run_folder: Path
    game: str | None
    calls: list[Call]

    def screen(self, call: Call) -> str | None:
        """Return the path, from the run's folder, of the screenshot at the end of a call, or None if there is none."""
        path = f"{STUDY_RECORD}/{SCREENS_FOLDER}/{call.last_frame}.png"
        return path if (self.run_folder / path).exists() else None

    def call_at(self, frame: int) -> int:
        """Return the number, from 1, of the last call that began before this frame."""
        return max(1, bisect.bisect_left(self.calls, frame, key=lambda call: call.first_frame))

    def completed(self, row: Row) -> Row:
        """Return the row with the digest of its trajectory, and migrated if it is from the first release."""
        calls = json.dumps([(call.tool, call.arguments) for call in self.calls], sort_keys=True)
        row = row.model_copy(update={"trajectory": hashlib.sha256(calls.encode()).hexdigest()[:16]})
        return row if row.task else self._with_whole_calls(row)

    def _with_whole_calls(self, row: Row) -> Row:
        """Extend each milestone's time to the end of its call. The first release stopped the clocks in mid-call."""

        def whole(cost: Cost) -> Cost:
            if not 0 < cost.calls <= len(self.calls) or (call := self.calls[cost.calls - 1]).last_frame <= cost.frames:
                return cost
            wall_s = max(cost.wall_s, round(call.started_at + call.seconds - self.calls[0].started_at, 2))
            return cost.model_copy(update={"frames": call.last_frame, "wall_s": wall_s})

        return row.model_copy(update={"milestones": {name: whole(cost) for name, cost in row.milestones.items()}})


def read_record(run_folder: Path) -> Record:
    """Read a run's record. If it is missing or damaged, as after a crash, return an empty one."""
    folder = run_folder / STUDY_RECORD
    try:
        return Record(run_folder, read_about(folder / ABOUT_FILE).game, read_calls(folder / CALLS_FILE))
    except BadInput:
        return Record(run_folder, None, [])


def read_json(file: Path) -> dict[str, Any]:
    """Return the object in one of a run's JSON files, or an empty one if a crash left none."""
    with suppress(OSError, ValueError, TypeError, RecursionError):
        return dict(json.loads(file.read_bytes()))
    return {}


def read_json_lines(file: Path) -> Iterator[Any]:
    """Yield each whole line of a run's file of JSON lines. A run that was killed may have left half a line."""
    for line in file.read_bytes().splitlines():
        with suppress(ValueError, RecursionError):
            yield json.loads(line)
