"""What the report takes from a run's record."""

import bisect
from dataclasses import dataclass
from pathlib import Path

from common.errors import BadInput
from mcp_server.host import Call
from mcp_server.record import ABOUT_FILE, CALLS_FILE, SCREENS_FOLDER, STUDY_RECORD
from mcp_server.replay.run import read_about, read_calls
from study.ab.row import Cost, Row


@dataclass(frozen=True)
class Record:
    run_folder: Path
    game: str | None
    calls: list[Call]

    def screen(self, call: Call) -> str | None:
        """The file of the screen on which it ended, from the run's folder."""
        path = f"{STUDY_RECORD}/{SCREENS_FOLDER}/{call.last_frame}.png"
        return path if (self.run_folder / path).exists() else None

    def call_at(self, frame: int) -> int:
        return max(1, bisect.bisect_left(self.calls, frame, key=lambda call: call.first_frame))

    def billed(self, row: Row) -> Row:
        """The first release stopped a milestone's clocks in mid-call. This leaves a later row as it is."""

        def whole(cost: Cost) -> Cost:
            if not 0 < cost.calls <= len(self.calls) or (call := self.calls[cost.calls - 1]).last_frame <= cost.frames:
                return cost
            wall_s = max(cost.wall_s, round(call.started_at + call.seconds - self.calls[0].started_at, 2))
            return cost.model_copy(update={"frames": call.last_frame, "wall_s": wall_s})

        return row.model_copy(update={"milestones": {name: whole(cost) for name, cost in row.milestones.items()}})


def read_record(run_folder: Path) -> Record:
    """A run that crashed may have left none that can be read, and is reported all the same."""
    folder = run_folder / STUDY_RECORD
    try:
        return Record(run_folder, read_about(folder / ABOUT_FILE).game, read_calls(folder / CALLS_FILE))
    except BadInput:
        return Record(run_folder, None, [])
