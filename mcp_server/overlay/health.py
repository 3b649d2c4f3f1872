"""Judges the rig's health: each gauge against its normal range, with what to do when it is outside."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

from autopilot.wires.judgement import WireState

Level = Literal["good", "check", "fault"]
VERDICTS = {
    "good": "No fault seen",
    "unknown": "Not known yet",
    "check": "Worth a look",
    "fault": "The rig is not well",
}
NOT_CHECKED = "not checked"
DOCTOR = "`gbrig doctor` tests the capture and each wire. Stop this server first."
MIN_RATE, FAULTY_RATE = 0.9, 0.75  # of the frames that the capture's mode should give
MAX_DAMAGED_PERCENT, FAULTY_DAMAGED_PERCENT = 0.5, 5
MAX_DOUBTFUL_PERCENT, FAULTY_DOUBTFUL_PERCENT = 2, 10
MAX_LAG_MS, FAULTY_LAG_MS = 400, 600  # the play loop allows for 600 ms of lag at most
MIN_LOOKS, FAULTY_LOOKS = 10, 4
SIGNAL_ADVICE = {
    "searching": "The game has not been found in the picture. See the raw capture, or run `gbrig calibrate`.",
    "frozen": "The picture does not change. Unplug the capture device, and plug it in again.",
}
NO_SIGNAL = "There is no picture. Check that the console is on, and then the HDMI and USB cables."


@dataclass(frozen=True, slots=True)
class Gauge:
    """One figure on the operator's Rig panel, with its normal range and how it is judged."""

    name: str
    value: str | float | None  # None until it has been measured
    unit: str
    normal: str
    meaning: str
    level: Level | None
    advice: str  # for when it is not good


def verdict(rig: Mapping[str, Any]) -> dict[str, object]:
    """Judge the hardware's health for the operator's Rig panel, and return a verdict, next steps and gauges.

    `rig` holds the HAL's description and recent measurements.
    """
    gauges = list(_gauges(rig))
    ill = [gauge for level in ("fault", "check") for gauge in gauges if gauge.level == level]
    in_doubt = any(gauge.name == "Buttons" and gauge.level is None for gauge in gauges)
    level = str(ill[0].level) if ill else "unknown" if in_doubt else "good"
    unchecked = _unchecked(rig, gauges) if level == "good" else ""
    return {
        "level": level,
        "verdict": f"{VERDICTS[level]}. Not checked: {unchecked}" if unchecked else VERDICTS[level],
        "steps": [gauge.advice for gauge in ill] + ([DOCTOR] if ill and rig["hal"] != "sim" else []),
        "gauges": [asdict(gauge) for gauge in gauges],
    }


def _unchecked(rig: Mapping[str, Any], gauges: list[Gauge]) -> str:
    """Return the gauges and buttons that have not been checked yet, as text. An emulator has none."""
    if rig["hal"] == "sim":
        return ""
    unmeasured = [gauge.name.lower() for gauge in gauges if gauge.value in (None, NOT_CHECKED)]
    return ", ".join([*unmeasured, *map(str.upper, _unknown_wires(rig))])


def _unknown_wires(rig: Mapping[str, Any]) -> list[str]:
    """Return the buttons whose wires have not been judged yet."""
    return [line for line, state in rig["wires"].items() if state == WireState.UNKNOWN]


def _gauges(rig: Mapping[str, Any]) -> Iterator[Gauge]:
    """Yield the health gauges, each a measurement with its grade, that apply to this hardware or emulator."""
    yield _picture(rig)
    if rig["hal"] != "sim":
        yield _buttons(rig)
        yield from _capture(rig)
    lag_ms = None if rig["silent_buttons"] else rig["lag_ms"]  # a faulty wire spoils the timing of presses
    meaning = "From a press to its showing. It is measured by three presses in a menu, or steps from a standstill."
    advice = "Presses show late. Take out any scaler or splitter that is not needed, or lower the capture's size."
    yield _at_most("Lag", lag_ms, "ms", MAX_LAG_MS, FAULTY_LAG_MS, meaning, advice)
    if rig["real_time"]:
        meaning = "How often the screen is read."
        advice = "The machine is not keeping up. Close other programs, check its cooling, or lower the capture's size."
        yield _at_least("Looks", rig["looks_per_s"], "per s", MIN_LOOKS, FAULTY_LOOKS, meaning, advice)
    else:
        yield Gauge("Lock-step", rig["game_fps"], "fps", "any", "The game runs only during a call.", None, "")


def _picture(rig: Mapping[str, Any]) -> Gauge:
    """Return the gauge of whether the game is found in the capture."""
    signal = rig["signal"]
    level: Level | None = "good" if signal == "good" else "check" if signal == "searching" else "fault"
    advice = SIGNAL_ADVICE.get(signal, NO_SIGNAL)
    if signal == "frozen" and rig["silent_buttons"]:
        level = None  # the faulty wire explains it
    elif signal == "frozen" and (names := " or ".join(rig["unanswered_buttons"]).upper()):
        advice = (
            f"The picture does not change. It is not known yet whether the capture is frozen, or the wire of {names} "
            "faulty. Press another button, and if that does not show, unplug the capture device and plug it in again."
        )
    meaning = "Whether the game can be found in what is captured."
    return Gauge("Picture", "found" if signal == "good" else signal, "", "found", meaning, level, advice)


def _buttons(rig: Mapping[str, Any]) -> Gauge:
    """Return the gauge of whether the buttons' wires work."""
    faulty, answering, unknown = rig["silent_buttons"], rig["answering_buttons"], _unknown_wires(rig)
    level: Level | None
    if faulty:
        value, note, level = ", ".join(f"{line.upper()} {rig['wires'][line]}" for line in faulty), "", "fault"
    elif not answering:
        value, note, level = str(WireState.UNKNOWN), "", None
    else:
        value = f"{len(answering)} of {len(rig['wires'])}"
        note = f"answer; {WireState.UNKNOWN}: {', '.join(unknown).upper()}" if unknown else "answer"
        level = None if rig["unanswered_buttons"] else "good"
    meaning = "A wire is blamed only when neither a cut scene, the capture nor another wire explains what the game did."
    return Gauge("Buttons", value, note, "all answer", meaning, level, " ".join(rig["wire_faults"]))


def _capture(rig: Mapping[str, Any]) -> Iterator[Gauge]:
    """Yield the gauges of the capture device: frame rate, damaged frames, unclear pixels and reopenings."""
    if not rig["real_time"]:
        yield Gauge("Capture", NOT_CHECKED, "", "any", "Lost frames can be counted only in real time.", None, "")
    elif mode_fps := rig.get("capture_mode_fps"):
        lowest, faulty = math.ceil(MIN_RATE * mode_fps), FAULTY_RATE * mode_fps
        advice = "Frames are being lost. Give the capture device a USB 3 port of its own, or lower its size."
        yield _at_least("Capture", rig["arriving_fps"], "fps", lowest, faulty, "The frames that arrive whole.", advice)
    damaged, doubtful = rig["damaged_percent"], rig["doubtful_percent"]
    meaning = "The frames that arrive with a part missing. They are thrown away."
    advice = "Frames arrive damaged. Try a shorter USB cable, with no hub."
    yield _at_most("Damaged", damaged, "% of frames", MAX_DAMAGED_PERCENT, FAULTY_DAMAGED_PERCENT, meaning, advice)
    meaning = "The pixels whose shade is unclear."
    advice = "The picture is soft, or has moved. Turn off the scaler's smoothing, and run `gbrig calibrate`."
    yield _at_most("Doubtful", doubtful, "% of pixels", MAX_DOUBTFUL_PERCENT, FAULTY_DOUBTFUL_PERCENT, meaning, advice)
    yield Gauge(
        "Reopened",
        rig.get("capture_reopened"),
        "times",
        "not lately",
        "How often the capture device fell silent, and was opened again.",
        "check" if rig["reopened_lately"] else "good",
        "The capture device dropped out a moment ago. Check its plug, and the power supply.",
    )


def _at_most(
    name: str, value: float | None, unit: str, limit: float, faulty: float, meaning: str, advice: str
) -> Gauge:
    """Return the gauge of a figure that is normal up to `limit`, and a fault above `faulty`."""
    return Gauge(name, value, unit, f"up to {limit}", meaning, _level(value, limit, faulty), advice)


def _at_least(name: str, value: float | None, unit: str, limit: int, faulty: float, meaning: str, advice: str) -> Gauge:
    """Return the gauge of a figure that is normal from `limit` up, and a fault below `faulty`."""
    level = None if value is None else _level(-value, -limit, -faulty)
    return Gauge(name, value, unit, f"{limit} or more", meaning, level, advice)


def _level(value: float | None, limit: float, faulty: float) -> Level | None:
    """Grade a figure for which lower is better: good up to `limit`, worth a check up to `faulty`, then a fault."""
    return None if value is None else "good" if value <= limit else "check" if value <= faulty else "fault"
