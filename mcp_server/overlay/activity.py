"""The action log, and what the agent has said."""

import inspect
import time
from collections import deque
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import PurePath
from typing import Any

from gen1.facts import GameFacts
from mcp_server.host import Call
from mcp_server.registry import all_tools
from mcp_server.supervision.oversight import Begun

LOG_LINES = 30
LONGEST_PHRASE = 90
LONGEST_REASON = 240
NOTICEABLE_S = 0.25  # a quicker call shows only when it has ended
EVENTS = {
    "agent": "The agent has the controls",
    "paused": "Paused",
    "person": "A person took over",
    "stopped": "Emergency stop",
    "tripwire": "Tripwire",
    "tripwire_cleared": "Tripwire cleared",
}


class Activity:
    def __init__(self) -> None:
        self.said: str | None = None
        self.calls = 0
        self._recent: deque[Call | tuple[float, str]] = deque(maxlen=LOG_LINES)

    def call(self, call: Call) -> None:
        """On the play loop's time, so it only keeps the call."""
        self.calls += 1
        if call.tool == "say" and "error" not in call.content:
            self.said = str(call.arguments["text"])
        elif call.content.get("outcome") != "input_required":
            self._recent.append(call)

    def event(self, kind: str, details: Mapping[str, object]) -> None:
        self._recent.append((time.time(), EVENTS[str(details.get("mode", kind))]))

    def lines(self, under_way: Iterable[Begun], facts: GameFacts | None) -> list[dict[str, Any]]:
        """Newest first, with repeats folded into a count."""
        lines: list[dict[str, Any]] = []
        for entry in self._recent.copy():
            line = log_line(entry, facts) if isinstance(entry, Call) else {"at": entry[0], "tool": entry[1]}
            if lines and all(lines[-1].get(key) == line.get(key) for key in ("tool", "phrase", "outcome")):
                line["times"] = lines.pop().get("times", 1) + 1
            lines.append(line)
        lines += [
            {"at": call.started_at, "tool": call.tool, "phrase": _phrase(call, facts), "outcome": "running"}
            for call in under_way
            if time.time() - call.started_at > NOTICEABLE_S
        ]
        return lines[::-1]


@cache
def _defaults() -> dict[tuple[str, str], object]:
    signatures = {name: inspect.signature(tool.run) for name, tool in all_tools().items()}
    return {(name, key): one.default for name, found in signatures.items() for key, one in found.parameters.items()}


def _phrase(call: Call | Begun, facts: GameFacts | None) -> str:
    """The arguments as a viewer would read them: words alone, numbers with their names, and no defaults."""
    chosen = {key: value for key, value in call.arguments.items() if value != _defaults().get((call.tool, key))}
    given = {key.removeprefix("target_"): value for key, value in chosen.items()}
    words = []
    if facts and isinstance(map_id := given.get("map_id"), int) and map_id in facts.maps:
        del given["map_id"]
        words.append(facts.maps[map_id].name.replace("_", " "))
    if "x" in given and "y" in given:
        words.append(f"{given.pop('x')}, {given.pop('y')}")
    words += [_word(key, value) for key, value in given.items()]
    return _clipped(" · ".join(words), LONGEST_PHRASE)


def _word(key: str, value: object) -> str:
    label = key.replace("_", " ")
    if key == "rom_path":
        return PurePath(str(value)).name  # the folders are not for a stream
    if isinstance(value, list):
        return " ".join(map(str, value[:LONGEST_PHRASE]))
    if isinstance(value, str):
        return f"{label} {value}" if key.startswith("on_") else value[: LONGEST_PHRASE + 1]
    return label if value is True else f"{label} {value:g}" if isinstance(value, float) else f"{label} {value}"


def log_line(call: Call, facts: GameFacts | None) -> dict[str, Any]:
    told = call.content
    return {
        "at": call.started_at,
        "tool": call.tool,
        "phrase": _phrase(call, facts),
        "outcome": "error" if "error" in told else told.get("outcome", "looked"),
        "reason": _clipped(str(told.get("error") or told.get("reason") or told.get("answer") or ""), LONGEST_REASON),
    }


def _clipped(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"
