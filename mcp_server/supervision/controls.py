"""The operator's controls: pause, emergency stop, taking over, and holding an agent that announces a memory edit."""

import logging
import threading
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from common.errors import BadInput
from hal.buttons import Button
from mcp_server.host import Call, Host
from mcp_server.supervision.keeping import keep, recall
from mcp_server.supervision.pilot import ManualPilot
from mcp_server.supervision.tripwire import tripping_sentences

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


class StoredControls(BaseModel, extra="forbid"):
    """The operator's settings that must survive a restart."""

    version: Literal[1] = 1
    stopped: bool = False
    tripped: str | None = None  # a sentence on each line
    held: Literal["paused", "person"] | None = None
    person_played: bool = False  # and the agent has yet to hear of it


class Controls:
    """Decides who may play, and stops the agent acting when it may not. Safe from any thread.

    The state is stored in `latch_file`. With none, a restart forgets a stop.
    """

    def __init__(self, host: Host, latch_file: Path | None, *, tripwire_holds: bool) -> None:
        self.on_event: list[Callable[[str, Mapping[str, object]], None]] = []
        self.tripwire_holds = tripwire_holds
        self._host, self._latch_file = host, latch_file
        self._latches = latches = recall(latch_file, StoredControls, "play starts stopped") or StoredControls(
            stopped=True
        )
        self.mode: Mode = "stopped" if latches.stopped else latches.held or "agent"
        self.tripped_sentences = tuple(latches.tripped.split("\n")) if latches.tripped else ()  # oldest first
        self._pilot = ManualPilot(host) if self.mode == "person" else None
        self._person_played = latches.person_played
        self._lock = threading.RLock()
        self._apply()
        host.on_call.append(self._check_tripwire)
        host.news.append(self._remark)

    @property
    def tripped(self) -> str | None:
        """The sentences in which the agent announced an edit of memory or saves, one on each line, or None."""
        return "\n".join(self.tripped_sentences) or None

    def set_mode(self, mode: Mode) -> None:
        """Give play to the agent or a person, or pause or stop it. Raises BadInput for a pause during a stop."""
        with self._lock:
            if mode == self.mode:
                return
            if self.mode == "stopped" and mode == "paused":
                raise BadInput("Play is stopped. Resume it, or take over.")
            self._end_takeover()
            self.mode = mode
            self._apply()
            if mode == "person":
                self._pilot, self._person_played = ManualPilot(self._host), True
            self._announce("controls", {"mode": mode})

    def hold(self, buttons: Iterable[Button]) -> None:
        """Hold these buttons for the person who has taken over. Raises BadInput if nobody has."""
        if (pilot := self._pilot) is None:
            raise BadInput("Take over first.")
        pilot.hold(buttons)

    def clear_tripwire(self, seen: Collection[str] | None = None) -> None:
        """Dismiss the flagged sentences in which the agent announced an edit of memory or saves.

        If `seen` is given, only those that the operator has seen are dismissed, and any that came since are kept.
        """
        with self._lock:
            left = tuple(one for one in self.tripped_sentences if seen is not None and one not in seen)
            if left != self.tripped_sentences:
                self.tripped_sentences = left
                self._apply()
                self._announce("tripwire_cleared", {})

    def close(self) -> None:
        with self._lock:
            self._end_takeover()

    def _end_takeover(self) -> None:
        """Stop playing a person's presses, if one has taken over."""
        if self._pilot:
            self._pilot.stop()
            self._pilot = None

    def _check_tripwire(self, call: Call) -> None:
        """Set off the tripwire if the call's text announces an edit of memory, saves or RAM."""
        for sentence in tripping_sentences(call):
            with self._lock:
                self.tripped_sentences = tuple(dict.fromkeys((*self.tripped_sentences, sentence)))
                self._apply()
                log.warning("Tripwire: the agent wrote %a", sentence)
                self._announce("tripwire", {"text": sentence})

    def _apply(self) -> None:
        """Block or unblock the agent's actions, according to the operator's mode and any announced memory edit."""
        self._host.restrain("operator", REASONS[self.mode])
        self._host.restrain("tripwire", TRIPPED if self.tripped and self.tripwire_holds else None)

    def _announce(self, kind: str, details: Mapping[str, object]) -> None:
        """Store the controls' state, and tell the listeners of the event."""
        self._store()
        for listener in self.on_event:
            listener(kind, details)

    def _store(self) -> None:
        """Write the controls' state to its file, if it has changed."""
        held = self.mode if self.mode == "paused" or self.mode == "person" else None
        stopped = self.mode == "stopped"
        latches = StoredControls(stopped=stopped, tripped=self.tripped, held=held, person_played=self._person_played)
        if latches == self._latches:
            return
        if keep(self._latch_file, latches, "the controls and the tripwire"):
            self._latches = latches
        elif self._latch_file and self._host.restraint:
            with suppress(OSError):
                self._latch_file.write_bytes(b"")  # this fits on a full disk, and starts the next server stopped
                self._latches = StoredControls(stopped=True)

    def _remark(self, keep: bool) -> dict[str, object]:
        """Return a reply's `controls` field: why the agent may not act, or a one-time note that a person has played."""
        with self._lock:
            if reason := self._host.restraint:
                return {"controls": reason}
            played = self._person_played
            if played and not keep:
                self._person_played = False
                self._store()
            return {"controls": HANDED_BACK} if played else {}
