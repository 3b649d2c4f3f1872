"""Describes an arm's settings in words, for the report."""

import textwrap
from pathlib import PureWindowsPath

from hal.bench.faults import Faults
from study.ab.arm import Arm

PERCEPTIONS = {"vision": "vision", "screenshot": "screenshots"}
SCOPES = {"screen": "RAM, what the screen shows", "full": "RAM, all of it"}
TUNING = {"thinking", "context_tokens", "answer_tokens", "force_calls"}
NOT_SET = "–"
MODELS = {"dmg": "Game Boy", "cgb": "Game Boy Color"}


def setup(arm: Arm) -> dict[str, str]:
    """Return a description of each of an arm's settings, by the name that the report gives the setting."""
    known = "only what was seen" if arm.map_known == "seen" else "all known" + ", no hints" * (not arm.hints)
    tuned = arm.model_dump(include=TUNING, exclude_defaults=True)
    return {
        "agent": arm.llm
        or (PureWindowsPath(arm.command[0]).name if arm.command else f"{arm.player or 'reference'} player"),
        "temperature": NOT_SET if arm.temperature is None else f"{arm.temperature:g}",
        "tuning": ", ".join(f"{key} {value}" for key, value in tuned.items()) or NOT_SET,
        "prompt": textwrap.shorten(arm.prompt, 40, placeholder="…") if arm.prompt and not arm.is_scripted else NOT_SET,
        "assist": str(arm.assist),
        "perception": PERCEPTIONS.get(arm.perception, SCOPES[arm.ram_scope]),
        "game pack": "none" if arm.game else "used",
        "replies": arm.replies,
        "console": "a real one" if arm.hal == "pi" else MODELS[arm.model or "dmg"] + ", emulated",
        "rig": f"bench: {arm.rig}, {arm.lag_ms} ms of lag" if arm.hal == "bench" else arm.hal,
        "faults": ", ".join(fault_words(arm.faults)) or "none injected",
        "map": known if arm.assist == "full" else NOT_SET,
    }


def differences(arm: Arm, other: Arm) -> list[str]:
    """Return the names of the settings in which two arms differ."""
    ours, theirs = ({**setup(each), "prompt": each.prompt * (not each.is_scripted)} for each in (arm, other))
    if arm.assist != other.assist:  # the level decides what is known of the map
        del ours["map"]
    if arm.command != other.command:
        ours["agent"] = str(arm.command)
    return [name for name in ours if ours[name] != theirs[name]]


def fault_words(faults: Faults) -> list[str]:
    """Return a phrase for each fault that is injected, such as "10% of frames dropped"."""
    words = []
    for name, value in faults:
        if value == Faults.model_fields[name].get_default(call_default_factory=True):
            continue
        if name in ("dead", "stuck"):
            words += [f"{button.name} wire {name}" for button in sorted(value)]
        elif name in ("swapped", "bridged"):
            words += [f"{one.name} and {other.name} wires {name}" for one, other in value]
        elif name in ("dropped", "repeated", "torn"):
            words.append(f"{100 * value:g}% of frames {name}")
        else:
            words.append(f"{name} = {value}")
    return words
