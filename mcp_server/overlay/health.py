"""Whether the rig is well: each gauge against its normal range, and what to do when it is outside."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from typing import Any, Literal

Level = Literal["good", "check", "fault"]
VERDICTS: dict[Level | None, str] = {"good": "No fault seen", "check": "Worth a look", "fault": "The rig is not well"}
DOCTOR = "`gbrig doctor` tests the capture and each wire. Stop this server first."
LOWEST_RATE, FAULTY_RATE = 0.9, 0.75  # of the frames that the capture's mode should give
MOST_DAMAGED_PERCENT, FAULTY_DAMAGED_PERCENT = 0.5, 5
MOST_DOUBTFUL_PERCENT, FAULTY_DOUBTFUL_PERCENT = 2, 10
LONGEST_LAG_MS, FAULTY_LAG_MS = 400, 600  # the play loop waits no longer than the second
FEWEST_LOOKS, FAULTY_LOOKS = 10, 4
SIGNAL_ADVICE = {
    "searching": "The game has not been found in the picture. See the raw capture, or run `gbrig calibrate`.",
    "frozen": "The picture does not change. Unplug the capture device, and plug it in again.",
}
NO_SIGNAL = "There is no picture. Check that the console is on, and then the HDMI and USB cables."


@dataclass(frozen=True, slots=True)
class Gauge:
    name: str
    value: str | float | None  # None until it has been measured
    unit: str
    normal: str
    meaning: str
    level: Level | None
    advice: str  # for when it is not good


def verdict(rig: Mapping[str, Any]) -> dict[str, object]:
    """`rig` has the HAL's description, and the figures of the last few seconds."""
    gauges = list(_gauges(rig))
    ill = [gauge for level in ("fault", "check") for gauge in gauges if gauge.level == level]
    level = ill[0].level if ill else "good"
    return {
        "level": level,
        "verdict": VERDICTS[level],
        "steps": [gauge.advice for gauge in ill] + ([DOCTOR] if ill and rig["hal"] != "sim" else []),
        "gauges": [asdict(gauge) for gauge in gauges],
    }


def _gauges(rig: Mapping[str, Any]) -> Iterator[Gauge]:
    signal = rig["signal"]
    yield Gauge(
        "Picture",
        "found" if signal == "good" else signal,
        "",
        "found",
        "Whether the game can be found in what is captured.",
        "good" if signal == "good" else "check" if signal == "searching" else "fault",
        SIGNAL_ADVICE.get(signal, NO_SIGNAL),
    )
    if rig["hal"] != "sim":
        yield _buttons(rig["answering_buttons"], rig["silent_buttons"])
        yield from _capture(rig)
    yield Gauge(
        "Lag",
        rig["lag_ms"],
        "ms",
        f"up to {LONGEST_LAG_MS}",
        "From a press to its showing. It is measured by three presses in a menu, or steps from a standstill.",
        _level(rig["lag_ms"], LONGEST_LAG_MS, FAULTY_LAG_MS),
        "Presses show late. Take out any scaler or splitter that is not needed, or lower the capture's size.",
    )
    if rig["real_time"]:
        yield Gauge(
            "Looks",
            looks := rig["looks_per_s"],
            "per s",
            f"{FEWEST_LOOKS} or more",
            "How often the screen is read.",
            None if looks is None else _level(-looks, -FEWEST_LOOKS, -FAULTY_LOOKS),
            "The machine is not keeping up. Close other programs, check its cooling, or lower the capture's size.",
        )
    else:
        yield Gauge("Lock-step", rig["game_fps"], "fps", "any", "The game runs only during a call.", None, "")


def _buttons(answering: list[str], silent: list[str]) -> Gauge:
    names = ", ".join(silent).upper()
    return Gauge(
        "Buttons",
        f"{names} silent" if silent else len(answering) or None,
        "" if silent else "seen to work",
        "none silent",
        "A button is silent when three presses in a row changed nothing, on screens where they must.",
        "fault" if silent else "good" if answering else None,
        f"Pressing {names} changes nothing. Check the wire, and its pin in the settings.",
    )


def _capture(rig: Mapping[str, Any]) -> Iterator[Gauge]:
    if rig["real_time"] and (mode_fps := rig.get("capture_mode_fps")):
        fps, lowest = rig["arriving_fps"], math.ceil(LOWEST_RATE * mode_fps)
        yield Gauge(
            "Capture",
            fps,
            "fps",
            f"{lowest} or more",
            "The frames that arrive whole.",
            None if fps is None else _level(-fps, -lowest, -FAULTY_RATE * mode_fps),
            "Frames are being lost. Give the capture device a USB 3 port of its own, or lower its size.",
        )
    yield Gauge(
        "Damaged",
        rig["damaged_percent"],
        "% of frames",
        f"up to {MOST_DAMAGED_PERCENT}",
        "The frames that arrive with a part missing. They are thrown away.",
        _level(rig["damaged_percent"], MOST_DAMAGED_PERCENT, FAULTY_DAMAGED_PERCENT),
        "Frames arrive damaged. Try a shorter USB cable, with no hub.",
    )
    yield Gauge(
        "Doubtful",
        rig["doubtful_percent"],
        "% of pixels",
        f"up to {MOST_DOUBTFUL_PERCENT}",
        "The pixels whose shade is unclear.",
        _level(rig["doubtful_percent"], MOST_DOUBTFUL_PERCENT, FAULTY_DOUBTFUL_PERCENT),
        "The picture is soft, or has moved. Turn off the scaler's smoothing, and run `gbrig calibrate`.",
    )
    yield Gauge(
        "Reopened",
        rig.get("capture_reopened"),
        "times",
        "not lately",
        "How often the capture device fell silent, and was opened again.",
        "check" if rig["reopened_lately"] else "good",
        "The capture device dropped out a moment ago. Check its plug, and the power supply.",
    )


def _level(value: float | None, most: float, faulty: float) -> Level | None:
    return None if value is None else "good" if value <= most else "check" if value <= faulty else "fault"
