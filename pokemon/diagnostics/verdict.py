"""Turns the evidence of a wiring test into the findings that `gbrig doctor` prints, one for each button."""

from collections.abc import Mapping

from autopilot.wires.judgement import WireState, WireVerdict, judge
from common.finding import Finding, State
from hal.buttons import Button
from pokemon.diagnostics.evidence import Evidence, has_no_save

UNSURE_FAULTS = (WireState.DEAD_OR_STUCK, WireState.MISWIRED, WireState.ERRATIC)
USE_THE_CARD = " The practice cartridge's test card tells for certain."
CARD_WAS_LEFT = ": the test card was left before its turn. Run doctor again."
NO_SAVE = ": the cartridge has no save, and doctor never starts a new game. Start one, and run doctor again."
NO_CHANCE = (
    ": the game gave no chance to see it work. "
    "Mend any other fault, stand in the open with an item in the bag, and run doctor again."
)


def judge_wiring(evidence: Evidence, names: Mapping[Button, str]) -> list[Finding]:
    """Return a finding for each line. `names` are what a person would call them, such as GPIO 16."""
    summary = evidence.summary()
    in_game = NO_SAVE if has_no_save(evidence.seen) else NO_CHANCE
    if_unknown = in_game if summary.readout is None else CARD_WAS_LEFT
    return [_finding(verdict, names, if_unknown) for verdict in judge(summary).values()]


def _finding(verdict: WireVerdict, names: Mapping[Button, str], if_unknown: str) -> Finding:
    text = verdict.describe(names)
    if verdict.state in UNSURE_FAULTS:
        text += USE_THE_CARD
    elif verdict.state is WireState.UNKNOWN and not verdict.others:
        text += if_unknown
    state: State = "fault" if verdict.is_fault else "ok" if verdict.state is WireState.WORKS else "unchecked"
    return Finding(state, f"{verdict.line.name} ({names[verdict.line]})", text)
