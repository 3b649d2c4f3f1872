"""Checks each tool call of the fan (the random test player) against the emulator's RAM, and lists the faults."""

import json
import logging
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from typing import Any, Literal

from mcp_server.host import Call
from pokemon.facts import GameFacts
from pokemon.reporting import PokemonReporter
from pokemon.vision.shadow import POSITION, Shadow
from study.fan.claims import Change, has_happened
from study.fan.deeds import Deeds
from study.fan.truth import Truth

log = logging.getLogger(__name__)

FaultKind = Literal["wrong_fact", "tool_error", "false_done", "false_no_effect", "no_progress"]
UNTOLD = (*PokemonReporter.hidden, POSITION)  # a position has a check of its own
UNFINISHED = ("timeout", "interrupted")  # the agent is told to repeat these
WALKING_TOOLS = ("hunt", "train", "shop", "navigate_to", "navigate_smart")  # they may walk and find nothing
SHADOW_FIGURES = ("wrong_positions", "wrong_remembered_facts")


@dataclass(frozen=True, slots=True)
class Fault:
    kind: FaultKind
    call: int  # its line in the record's calls.jsonl
    tool: str
    arguments: Mapping[str, object]
    evidence: str

    def __str__(self) -> str:
        return f"{self.kind} in call {self.call}, {self.tool} {_as_json(self.arguments)}: {self.evidence}"


class Judge:
    """Checks tool replies against the emulator's RAM, and collects wrong facts, false outcomes and stalls.

    Pass every finished call to `on_call`. The game must be in lock-step, so that nothing changes between two calls.
    """

    def __init__(self, facts: GameFacts, truth: Callable[[], Truth], shadow: Shadow | None = None) -> None:
        self.faults: list[Fault] = []
        self.deeds = Deeds(facts)
        self.calls = 0
        self.claims_checked = 0
        self._facts, self._truth, self._shadow = facts, truth, shadow
        self._wrong: Counter[str] = Counter()  # the shadow's figures after the last call
        self._last = self._first_try = truth()
        self._unfinished: tuple[str, Mapping[str, object]] | None = None  # the last action, if it is to be repeated
        self._stops: list[tuple[object, object]] = []  # the cause and the truth at each stop of that action

    def on_call(self, call: Call) -> None:
        self.calls += 1
        arguments = {key: value for key, value in call.arguments.items() if value is not None}
        for kind, evidence in self._faults_of(call.tool, arguments, call.content):
            self.faults.append(Fault(kind, self.calls, call.tool, arguments, evidence))
            log.warning("%s", self.faults[-1])

    def _faults_of(
        self, tool: str, arguments: Mapping[str, Any], reply: Mapping[str, Any]
    ) -> list[tuple[FaultKind, str]]:
        found: list[tuple[FaultKind, str | None]] = [("wrong_fact", self._wrong_fact())]
        before, after = self._last, self._truth()
        self._last = after
        if "error" in reply:
            found.append(("tool_error", str(reply["error"])))
        elif "outcome" in reply:
            if self._unfinished != (tool, arguments):
                self._first_try, self._stops = before, []
            self._unfinished = (tool, arguments) if reply["outcome"] in UNFINISHED else None
            whole = Change(self._facts, tool, arguments, reply, self._first_try, after)
            this_try = Change(self._facts, tool, arguments, reply, before, after)
            found.append(("false_done", self._false_done(whole)))
            found.append(("false_no_effect", _false_no_effect(this_try)))
            found.append(("no_progress", self._no_progress(this_try)))
            self.deeds.note(this_try)
        return [(kind, evidence) for kind, evidence in found if evidence]

    def _wrong_fact(self) -> str | None:
        """Describe where vision disagreed with RAM during the last tool call, or return None.

        That is a position that was wrong at any look, or anything that the agent is told wrongly as the call ends.
        """
        if not self._shadow:
            return None
        verdict = self._shadow.verdict()
        wrong = Counter({name: verdict[name] for name in SHADOW_FIGURES})
        new, self._wrong = wrong - self._wrong, wrong
        if new:
            return f"{_as_json(new)}, the last {_as_json(self._shadow.recent[-1])}"
        told = {name: both for name, both in self._shadow.differences.items() if name not in UNTOLD}
        return f"The reply has {told}" if told else None

    def _false_done(self, change: Change) -> str | None:
        if change.reply["outcome"] != "done" or (happened := has_happened(change)) is None:
            return None
        self.claims_checked += 1
        return None if happened else f"It did not happen. {_differences(change)}"

    def _no_progress(self, change: Change) -> str | None:
        """Return a fault's text if a repeated call stopped twice for one cause in the same game state, or else None.

        Training that has run out of time twice must have earned the trainee, who leads, some experience in between.
        """
        if change.reply["outcome"] not in UNFINISHED:
            return None
        is_training = change.tool == "train" and change.reply["outcome"] == "timeout"
        stop = change.reply.get("cause"), change.after.lead_experience if is_training else change.after
        is_repeated = stop in self._stops
        self._stops.append(stop)
        return f"It stopped again with nothing changed: {change.reply.get('reason')}" if is_repeated else None


def _false_no_effect(change: Change) -> str | None:
    if change.reply["outcome"] != "no_effect" or change.after == change.before:
        return None
    if change.tool == "talk_to":
        had_effect = change.party_has_changed or any(change.gained(item) > 0 for item in change.after.bag)
    else:
        had_effect = change.tool not in WALKING_TOOLS or bool(has_happened(change))
    return f"It had an effect. {_differences(change)}" if had_effect else None


def _differences(change: Change) -> str:
    def shown(truth: Truth, name: str) -> object:
        if name == "party":
            return [f"{member.name} L{member.level} {member.hp}HP" for member in truth.party]
        if name == "bag":
            return {item: count for item, count in truth.bag.items() if change.gained(item)}
        return getattr(truth, name)

    names = [field.name for field in fields(Truth) if field.name not in ("enemy", "lead_experience")]
    changed = [name for name in names if getattr(change.before, name) != getattr(change.after, name)]
    lines = [f"{name} went from {shown(change.before, name)} to {shown(change.after, name)}" for name in changed]
    return f"In memory, {'; '.join(lines) or 'nothing changed'}."


def _as_json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
