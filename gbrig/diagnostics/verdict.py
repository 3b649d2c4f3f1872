"""From the evidence to a finding for each line."""

from collections import Counter
from collections.abc import Mapping

from gbrig.diagnostics.evidence import Evidence, Wire, held_on_card
from hal.buttons import Button
from hal.finding import Finding, State

STEADY_LOOKS = 2  # a torn frame may show a word once


def judge_wiring(evidence: Evidence, names: Mapping[Button, str]) -> list[Finding]:
    """`names` are what a person would call each line, such as GPIO 16."""
    if any(held_on_card(trial.before) is not None for trial in evidence.trials):
        return _judge_from_card(evidence, names)
    if stuck := evidence.stuck_button():
        later = f"it cannot be checked while {stuck.name} is stuck."
        return [_stuck(line, names) if line is stuck else _about(line, names, "unchecked", later) for line in Button]
    wires = {line: evidence.wires(line) for line in Button}
    presses = {line: {wire for wire in found if wire} for line, found in wires.items() if len(found) == 1}
    return [_judge_from_game(line, wires[line], presses, names) for line in Button]


def _judge_from_card(evidence: Evidence, names: Mapping[Button, str]) -> list[Finding]:
    trials = [(trial, idle) for trial in evidence.trials if (idle := held_on_card(trial.before)) is not None]
    stuck = frozenset.intersection(*(idle for _, idle in trials))
    presses: dict[Button, set[Button]] = {}
    for trial, _ in trials:
        shown = Counter(button for seen in trial.after for button in held_on_card(seen) or ())
        if trial.line:
            presses[trial.line] = {button for button, looks in shown.items() if looks >= STEADY_LOOKS} - stuck
    return [
        _stuck(line, names)
        if line in stuck
        else _judge_presses(line, presses, names)
        if line in presses
        else _about(line, names, "unchecked", "the test card was left before its turn. Run doctor again.")
        for line in Button
    ]


def _judge_presses(line: Button, presses: Mapping[Button, set[Button]], names: Mapping[Button, str]) -> Finding:
    others = sorted(presses[line] - {line})
    if not presses[line]:
        advice = "Check its wire, its resistor, and which way round its optocoupler is."
        return _about(line, names, "fault", f"dead: it presses nothing. {advice}")
    if not others:
        return _about(line, names, "ok", "works")
    other = others[0]
    if line in presses[line] or presses.get(other) == {other}:
        advice = "Look for solder or a stray strand that joins the two."
        return _about(line, names, "fault", f"bridged to {' and '.join(b.name for b in others)}. {advice}")
    advice = f"Exchange the wires of {names[line]} and {names[other]}, or pins.{line} and pins.{other} in the settings."
    return _about(line, names, "fault", f"swapped: it presses {other.name}. {advice}")


def _judge_from_game(
    line: Button, wires: frozenset[Wire], presses: Mapping[Button, set[Button]], names: Mapping[Button, str]
) -> Finding:
    card = "The practice cartridge's test card tells for certain."
    if not wires:
        return _about(line, names, "fault", f"it answers now one way and now another: loose, or bridged. {card}")
    if presses.get(line):
        return _judge_presses(line, presses, names)
    if line in wires:
        advice = "Mend any other fault, stand in the open with an item in the bag, and run doctor again."
        return _about(line, names, "unchecked", f"the game gave no chance to see it work. {advice}")
    unaccounted_for = wires.difference(*presses.values())
    kinds = "dead or stuck" if unaccounted_for == {None} else "dead, stuck or swapped"
    return _about(line, names, "fault", f"{kinds}: the game does not answer to it. Check its wire. {card}")


def _stuck(line: Button, names: Mapping[Button, str]) -> Finding:
    advice = "Look for a short to ground, or a missing pull-up, at its input of the adapter."
    return _about(line, names, "fault", f"stuck: it is held while nothing is pressed. {advice}")


def _about(line: Button, names: Mapping[Button, str], state: State, text: str) -> Finding:
    return Finding(state, f"{line.name} ({names[line]})", text)
