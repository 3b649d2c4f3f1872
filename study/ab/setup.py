"""Describes an arm's settings in words, for the report."""

from hal.bench.faults import Faults
from study.ab.plan import Arm

PERCEPTIONS = {"vision": "vision", "screenshot": "screenshots"}
SCOPES = {"screen": "RAM, what the screen shows", "full": "RAM, all of it"}
MODELS = {"dmg": "Game Boy", "cgb": "Game Boy Color"}


def setup(arm: Arm) -> dict[str, str]:
    """Return a description of each of an arm's settings, by the name that the report gives the setting."""
    return {
        "perception": PERCEPTIONS.get(arm.perception, SCOPES[arm.ram_scope]),
        "replies": arm.replies,
        "console": "a real one" if arm.hal == "pi" else f"{MODELS[arm.model]}, emulated",
        "rig": f"bench: {arm.rig}, {arm.lag_ms} ms of lag" if arm.hal == "bench" else arm.hal,
        "faults": ", ".join(fault_words(arm.faults)) or "none injected",
        "map": "only what was seen" if arm.map_known == "seen" else "all known" + ", no hints" * (not arm.hints),
    }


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
