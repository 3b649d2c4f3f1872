"""Pause, the emergency stop, taking over, and what follows from the tripwire."""

import logging
import threading
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ValidationError

from hal.buttons import Button
from hal.errors import BadInput
from hal.files import write_atomically
from mcp_server.host import Call, Host
from mcp_server.supervision.pilot import Pilot
from mcp_server.supervision.tripwire import tripped_by

log = logging.getLogger(__name__)

Mode = Literal["agent", "paused", "person", "stopped"]
WAIT = "Call wait(seconds=45), which ends as soon as you may act again."
REASONS: dict[Mode, str | None] = {
    "agent": None,
    "paused": f"The operator has paused play. {WAIT}",
    "person": f"A person has the controls. {WAIT}",
    "stopped": f"The emergency stop is on, and only the operator can lift it, on the overlay. {WAIT}",
}
TRIPPED = "You spoke of editing memory, saves or RAM, so acting waits for a person. Explain with ask_human."
HANDED_BACK = "A person played, and has handed the controls back. The game may have changed."


class Latches(BaseModel, extra="forbid"):
    """What a restart must not undo."""

    version: Literal[1] = 1
    stopped: bool = False
    tripped: str | None = None


class Controls:
    """Safe from any thread. With no `latch_file`, a restart forgets a stop."""

    def __init__(self, host: Host, latch_file: Path | None, *, tripwire_holds: bool) -> None:
        self.on_event: list[Callable[[str, Mapping[str, object]], None]] = []
        self.tripwire_holds = tripwire_holds
        self._host, self._latch_file = host, latch_file
        self._latches = _load(latch_file)
        self.mode: Mode = "stopped" if self._latches.stopped else "agent"
        self.tripped = self._latches.tripped  # the agent's sentence
        self._pilot: Pilot | None = None
        self._person_played = False
        self._lock = threading.RLock()
        self._apply()
        host.on_call.append(self._hear)
        host.remarks.append(self._remark)

    def set_mode(self, mode: Mode) -> None:
        with self._lock:
            if mode == self.mode:
                return
            if self.mode == "stopped" and mode == "paused":
                raise BadInput("Play is stopped. Resume it, or take over.")
            self._land()
            self.mode = mode
            self._apply()
            if mode == "person":
                self._pilot, self._person_played = Pilot(self._host), True
            self._announce("controls", {"mode": mode})

    def hold(self, buttons: Iterable[Button]) -> None:
        if (pilot := self._pilot) is None:
            raise BadInput("Take over first.")
        pilot.hold(buttons)

    def clear_tripwire(self) -> None:
        with self._lock:
            if self.tripped:
                self.tripped = None
                self._apply()
                self._announce("tripwire_cleared", {})

    def close(self) -> None:
        with self._lock:
            self._land()

    def _land(self) -> None:
        if self._pilot:
            self._pilot.land()
            self._pilot = None

    def _hear(self, call: Call) -> None:
        if sentence := tripped_by(call):
            with self._lock:
                self.tripped = sentence
                self._apply()
                log.warning("Tripwire: the agent wrote %a", sentence)
                self._announce("tripwire", {"text": sentence})

    def _apply(self) -> None:
        self._host.restrain("operator", REASONS[self.mode])
        self._host.restrain("tripwire", TRIPPED if self.tripped and self.tripwire_holds else None)

    def _announce(self, kind: str, details: Mapping[str, object]) -> None:
        for listener in self.on_event:
            listener(kind, details)
        latches = Latches(stopped=self.mode == "stopped", tripped=self.tripped)
        if self._latch_file and latches != self._latches:
            try:
                write_atomically(self._latch_file, latches.model_dump_json().encode())
                self._latches = latches
            except OSError as error:
                log.warning("A restart would forget the stop or the tripwire: %s", error)

    def _remark(self) -> dict[str, object]:
        if reason := self._host.restraint:
            return {"controls": reason}
        played, self._person_played = self._person_played, False
        return {"controls": HANDED_BACK} if played else {}


def _load(file: Path | None) -> Latches:
    if file is None or not file.exists():
        return Latches()
    try:
        return Latches.model_validate_json(file.read_bytes())
    except ValidationError as error:
        if error.errors()[0]["loc"] == ("version",):
            raise BadInput(f"{file} has a version that this gbrig cannot read. Upgrade gbrig, or delete it.") from None
        log.warning("%s is damaged, so play starts stopped. Resume it on the overlay.", file)
        return Latches(stopped=True)
