"""Decides from the evidence whether each button's wire works, and describes the verdict to the user."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from hal.buttons import Button

Wire = Button | None  # what a line presses; None is nothing
ANY_WIRE: frozenset[Wire] = frozenset({*Button, None})


class WireState(StrEnum):
    """What is known of one button's wire, in the words that users are shown."""

    UNKNOWN = "not known yet"
    WORKS = "works"
    DEAD = "dead"
    STUCK = "stuck"
    DEAD_OR_STUCK = "dead or stuck"
    MISWIRED = "dead, stuck or swapped"
    SWAPPED = "swapped"
    BRIDGED = "bridged"
    ERRATIC = "loose or bridged"


EXPLANATIONS = {
    WireState.DEAD: "it presses nothing. Check its wire, its resistor, and which way round its optocoupler is.",
    WireState.STUCK: (
        "it is held while nothing is pressed. "
        "Look for a short to ground, or a missing pull-up, at its input of the adapter."
    ),
    WireState.DEAD_OR_STUCK: "the game does not answer to it. Check its wire, and its pin in the settings.",
    WireState.MISWIRED: "the game does not answer to it. Check its wire, and its pin in the settings.",
    WireState.ERRATIC: "it answers now one way and now another. Check its wire.",
}


@dataclass(frozen=True, slots=True)
class WireEvidence:
    """The evidence on each button's output line, from ordinary play or from `doctor`'s own presses."""

    possible: Mapping[Button, frozenset[Wire]] = field(default_factory=dict)  # all that each may be wired to
    stuck: frozenset[Button] = frozenset()  # seen to act with no press
    readout: Mapping[Button, frozenset[Button]] | None = None  # what each pressed, on a screen that lists held buttons


@dataclass(frozen=True, slots=True)
class WireVerdict:
    """The state of one button's output line, with any other buttons that are involved in its fault."""

    line: Button
    state: WireState
    others: tuple[Button, ...] = ()  # what it is swapped with or bridged to, or the stuck button that hides it

    @property
    def is_fault(self) -> bool:
        return self.state not in (WireState.UNKNOWN, WireState.WORKS)

    def describe(self, names: Mapping[Button, str] | None = None) -> str:
        """Describe this wire's state and what to do about it. `names` are the lines' labels, such as GPIO 16."""
        others = " and ".join(other.name for other in self.others)
        if self.state is WireState.SWAPPED:
            line, other = self.line, self.others[0]
            wires = " and ".join(names[each] if names else each.name for each in (line, other))
            advice = f"Exchange the wires of {wires}, or pins.{line} and pins.{other} in the settings."
            return f"swapped: it presses {others}. {advice}"
        if self.state is WireState.BRIDGED:
            return f"bridged to {others}. Look for solder or a stray strand that joins the two."
        if self.state is WireState.UNKNOWN and others:
            return f"{self.state}: it cannot be checked while {others} is stuck."
        return f"{self.state}: {EXPLANATIONS[self.state]}" if self.is_fault else str(self.state)


def judge(evidence: WireEvidence) -> dict[Button, WireVerdict]:
    """Return a verdict on whether each of the eight buttons' wires works. One with no evidence is unknown."""
    return {line: _judge_line(line, evidence) for line in Button}


def _judge_line(line: Button, evidence: WireEvidence) -> WireVerdict:
    """Decide from the evidence whether one button's wire works, and return the verdict."""
    if line in evidence.stuck:
        return WireVerdict(line, WireState.STUCK)
    if evidence.readout is not None:
        return _judge_presses(line, evidence.readout)
    if evidence.stuck:  # a held button can outrank the others, or undo what they do
        return WireVerdict(line, WireState.UNKNOWN, tuple(sorted(evidence.stuck)))
    wires = evidence.possible.get(line, ANY_WIRE)
    settled = {each: frozenset(filter(None, found)) for each, found in evidence.possible.items() if len(found) == 1}
    if not wires:
        return WireVerdict(line, WireState.ERRATIC)
    if settled.get(line):
        return _judge_presses(line, settled)
    if line in wires:
        return WireVerdict(line, WireState.UNKNOWN)
    presses_nothing = wires.difference(*settled.values()) == {None}
    return WireVerdict(line, WireState.DEAD_OR_STUCK if presses_nothing else WireState.MISWIRED)


def _judge_presses(line: Button, presses: Mapping[Button, frozenset[Button]]) -> WireVerdict:
    """Return the verdict on one button's wire, given which buttons each wire was seen to press."""
    if line not in presses:
        return WireVerdict(line, WireState.UNKNOWN)
    others = tuple(sorted(presses[line] - {line}))
    if not others:
        return WireVerdict(line, WireState.WORKS if presses[line] else WireState.DEAD)
    if line in presses[line] or presses.get(others[0]) == frozenset(others[:1]):
        return WireVerdict(line, WireState.BRIDGED, others)
    return WireVerdict(line, WireState.SWAPPED, others[:1])
