"""Opens a recorded run for replay: its tool calls and its pictures. All times are in the console's frames."""

import bisect
import hashlib
import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from autopilot.assist import Assist, default_assist
from autopilot.commentary import Commentator
from common.documents import validated
from common.errors import BadInput
from hal.cartridge import Cartridge, read_cartridge
from hal.sim.rerun import INPUTS_FILE, MAX_RECORD_FRAMES, Rerun
from mcp_server.host import Call
from mcp_server.overlay.activity import log_line
from mcp_server.overlay.milestones import MilestoneLog
from mcp_server.record import ABOUT_FILE, CALLS_FILE, RECORD_VERSION, SCREENS_FOLDER, STUDY_RECORD
from mcp_server.replay.film import Film, Stills
from mcp_server.replay.packed import PackedReply

MAX_SUGGESTED = 3


class About(BaseModel):
    """The description of a recorded run, read from its record.json: format version, game, ROM and settings."""

    version: int = Field(default=RECORD_VERSION, ge=1, le=RECORD_VERSION)
    game: str | None = None
    rom: Path | None = None
    rom_sha256: str | None = None
    console_speed: float = Field(default=1, ge=0.5, le=2)
    perception: str = "vision"
    assist: Assist | None = None  # a record from before there were levels has none


@dataclass(frozen=True, slots=True)
class Run:
    """A recorded run that has been opened: its calls, their lines for the log, and its pictures."""

    game: str | None
    commentator: Commentator
    calls: list[Call]  # in the order of their beginning
    film: Film
    folder: Path = Path()
    assist: Assist = "full"
    lines: list[dict[str, Any]] = field(init=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "lines", call_lines(self.calls, self.commentator))

    def begun_by(self, frame: int) -> int:
        """Return how many calls had begun before that frame."""
        return bisect.bisect_left(self.calls, frame, key=lambda call: call.first_frame)

    def close(self) -> None:
        self.film.close()


def call_lines(calls: list[Call], commentator: Commentator) -> list[dict[str, Any]]:
    """Return each call as a line of the overlay's log, with the milestones that it reached."""
    log = MilestoneLog()
    lines: list[dict[str, Any]] = []
    for call in calls:
        line = log_line(call, commentator, log.situation)
        lines.append(line | {"milestones": log.follow(call, commentator)})
    return lines


def open_run(
    folder: Path,
    rom: Path | None,
    commentator_for: Callable[[str | None], Commentator],
    shipped_roms: Mapping[str | None, Path],
) -> Run:
    """Open the record in `folder`, or in a study run's folder. `rom` overrides the ROM that the record names."""
    if not _is_record(folder) and _is_record(folder / STUDY_RECORD):
        folder /= STUDY_RECORD
    if not _is_record(folder):
        inside = sorted(str(path.parent) for depth in range(1, 5) for path in folder.glob("*/" * depth + ABOUT_FILE))
        advice = f"Name one inside it, such as {', '.join(inside[:MAX_SUGGESTED])}" if inside else "--record makes one"
        raise BadInput(f"{folder} is not a recorded run. {advice}.")
    about = read_about(folder / ABOUT_FILE)
    calls = read_calls(folder / CALLS_FILE, about.console_speed)
    film: Film
    if (folder / INPUTS_FILE).is_file():
        film = Rerun(folder, _cartridge(about, rom or shipped_roms.get(about.game)))
    elif calls and not about.rom:
        film = Stills(folder / SCREENS_FOLDER, max(call.last_frame for call in calls))
    else:
        raise BadInput(f"{folder} has no {INPUTS_FILE if about.rom else 'calls'}, so there is nothing to show.")
    assist = about.assist or default_assist(pictures_only=about.perception == "screenshot")
    return Run(about.game, commentator_for(about.game), calls, film, folder.resolve(), assist)


def _is_record(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (ABOUT_FILE, INPUTS_FILE))


def read_about(path: Path) -> About:
    """Read a record's record.json. A missing file gives the defaults."""
    try:
        return validated(About, json.loads(path.read_bytes()) if path.exists() else {}, str(path))
    except (ValueError, RecursionError):
        raise BadInput(f"{path} is not JSON. Delete it, and name the ROM with --rom.") from None


def read_calls(path: Path, console_speed: float = 1) -> list[Call]:
    """Read a record's calls in the order in which they began, with frames scaled by `console_speed`."""
    calls: list[Call] = []
    parse = TypeAdapter(Call).validate_json
    if not path.exists():
        return []
    with path.open(encoding="utf-8-sig", errors="replace") as lines:
        for number, line in enumerate(lines, 1):
            try:
                call = parse(line)
            except ValidationError:
                if not line.strip() or not line.endswith("\n"):  # a kill can cut the last line short
                    continue
                raise BadInput(f"{path}, line {number}: this is not a call. Delete the line.") from None
            frames = call.first_frame, call.last_frame
            if not all(0 <= frame <= MAX_RECORD_FRAMES for frame in frames):
                raise BadInput(f"{path}, line {number}: a frame is out of range. Delete the line.")
            first, last = (int(frame * console_speed) for frame in frames)
            if call.tool == "load_rom" and "error" not in call.content:
                first = 0  # it began in the run before
            elif calls and not any(frames):
                first = calls[-1].last_frame  # the emulator was off
            content, brief = PackedReply(call.content), call.brief and PackedReply(call.brief)
            calls.append(replace(call, first_frame=first, last_frame=max(first, last), content=content, brief=brief))
    return sorted(calls, key=lambda call: call.first_frame)


def _cartridge(about: About, rom: Path | None) -> Cartridge:
    """Read the ROM that the run was played on. Raises BadInput if it is missing, or its hash differs."""
    path = rom or about.rom
    if path is None or not (rom or path.is_file()):
        raise BadInput(f"The record's ROM{f', {str(path)!a},' if path else ''} is not here. Name it with --rom.")
    cartridge = read_cartridge(path)
    if about.rom_sha256 not in (None, hashlib.sha256(cartridge.data).hexdigest(), cartridge.dump_sha256):
        raise BadInput(f"{path} is not the ROM that this run was played on. Name that one with --rom.")
    return cartridge
