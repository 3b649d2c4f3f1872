"""Keeps the overlay's log of recent calls, and what the agent last said."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from typing import Any

from autopilot.commentary import Commentator, Situation
from mcp_server.host import Call
from mcp_server.overlay.milestones import MilestoneLog
from mcp_server.overlay.phrases import clipped, phrase
from mcp_server.supervision.oversight import RunningCall

LOG_LINES = 30
MAX_REASON = 240
NOTICEABLE_S = 0.25  # a quicker call shows only when it has ended
NOTHING_KNOWN = Situation()
EVENTS = {
    "agent": "The agent has the controls",
    "paused": "Paused",
    "person": "A person took over",
    "stopped": "Emergency stop",
    "answer": "A person answered",
}


class Activity:
    """Collects finished calls and the operator's actions, for the overlay's log and its milestones."""

    def __init__(self, commentator: Callable[[], Commentator]) -> None:
        self.said: str | None = None
        self.milestones = MilestoneLog()
        self._commentator = commentator
        self._recent: deque[tuple[Call, Situation] | dict[str, Any]] = deque(maxlen=LOG_LINES)

    def call(self, call: Call) -> None:
        """Add a finished call to the log. This runs on the play loop's thread, so it is put into words later."""
        if call.tool == "say" and "error" not in call.content:
            self.said = str(call.arguments["text"])
        elif call.content.get("outcome") != "input_required":
            self._recent.append((call, self.milestones.situation))
        self.milestones.follow(call, self._commentator())

    def event(self, kind: str, details: Mapping[str, object]) -> None:
        """Add a use of the controls, or a person's answer, to the log."""
        name = EVENTS.get(str(details.get("mode", kind)), kind.capitalize())
        answer = clipped(str(details.get("answer", "")), MAX_REASON)
        self._recent.append({"at": time.time(), "tool": name, "reason": answer})

    def lines(self, under_way: Iterable[RunningCall]) -> list[dict[str, Any]]:
        """Return the log's lines with the calls still running, the newest first. Repeats fold into a count."""
        commentator = self._commentator()
        entries = [
            entry.copy() if isinstance(entry, dict) else log_line(entry[0], commentator, entry[1])
            for entry in self._recent.copy()
        ]
        now = self.milestones.situation
        entries += [
            {"at": call.started_at, "tool": call.tool, "phrase": phrase(call, commentator, now), "outcome": "running"}
            for call in under_way
            if time.time() - call.started_at > NOTICEABLE_S
        ]
        lines: list[dict[str, Any]] = []
        for line in sorted(entries, key=lambda line: line["at"]):
            if lines and all(lines[-1].get(key) == line.get(key) for key in ("tool", "phrase", "outcome", "reason")):
                line["times"] = lines.pop().get("times", 1) + 1
            lines.append(line)
        return lines[::-1]


def log_line(call: Call, commentator: Commentator, before: Situation = NOTHING_KNOWN) -> dict[str, Any]:
    """Return a finished call as a line of the log: its time, tool, caption, outcome and reason."""
    told = call.content
    return {
        "at": call.started_at,
        "tool": call.tool,
        "phrase": phrase(call, commentator, before),
        "outcome": "error" if "error" in told else told.get("outcome", "looked"),
        "reason": clipped(str(told.get("error") or told.get("reason") or told.get("answer") or ""), MAX_REASON),
    }
