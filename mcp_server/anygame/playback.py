"""Plays a script's timed button presses, and takes the screenshots that it asks for."""

import threading
from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from autopilot.profiles.script import FRAME_MS, Timetable
from autopilot.result import Result, Stop
from autopilot.session import NO_SIGNAL, Session
from calibration.screen import Screen
from hal.buttons import Button
from mcp_server.anygame.filmstrip import filmstrips, numbered
from mcp_server.anygame.stops import StopWatcher

LEAD_IN_FRAMES = 2  # in real time, so that the first press falls on a frame's edge like the rest
LOOK_FRAMES = 2
SPARE_FRAMES = 120
LAG_UNKNOWN = "The capture's lag is not known yet, so the shots show a little earlier than their times."

Changes = deque[tuple[int, frozenset[Button]]]  # by the clock's frame
Arrival = tuple[int, Screen | None]


def play(session: Session[Any], timetable: Timetable) -> Result:
    """Play a script's timed presses to the end, and return how long it ran, with its screenshots laid out in grids."""
    stops = StopWatcher(session.state, timetable.stops)
    session.screen.keep_drawing()
    session.await_signal()
    session.freeze.excuse()  # from here on, no probe may press or delay a press
    session.wait(session.keypad.gap_frames)
    session.budget.allow(timetable.frames + SPARE_FRAMES)
    start = session.now + (LEAD_IN_FRAMES if session.real_time else 0)
    arrivals: list[Arrival] = []
    try:
        _run(session, timetable, start, arrivals, stops)
        ending, frames = Result(), timetable.frames
    except Stop as stop:
        ending, frames = stop.result, max(0, min(session.now - start, timetable.frames))
        if timetable.shots and ending.cause in ("text_appeared", "region_changed"):
            arrivals.append((session.state.now, session.state.screen()))
    lag = _capture_lag_frames(session)  # this script's own presses may have taught it
    shots = numbered((round((frame - start - (lag or 0)) * FRAME_MS), screen) for frame, screen in arrivals)
    details: dict[str, object] = {"played_ms": round(frames * FRAME_MS)}
    if shots:
        details["shots"] = [shot.fields() for shot in shots]
        details |= {"note": LAG_UNKNOWN} if lag is None else {}
    return replace(ending, details=details, pictures=filmstrips(shots))


def _run(session: Session[Any], timetable: Timetable, start: int, arrivals: list[Arrival], stops: StopWatcher) -> None:
    """Make a script's timed presses from frame `start`, and append each screenshot to `arrivals` as it comes in."""
    changes: Changes = deque((start + frame, held) for frame, held in timetable.changes.items())
    with _pressing(session, changes) as press:

        def meanwhile() -> int | None:
            stops.check(session.state.now - start - (_capture_lag_frames(session) or 0))
            return press()

        for frame in timetable.shots:
            _play_until_shown(session, start + frame, meanwhile)
            arrivals.append((session.state.now, session.state.screen()))
        _play_until_shown(session, start + timetable.frames, meanwhile)


def _play_until_shown(session: Session[Any], frame: int, meanwhile: Callable[[], int | None]) -> None:
    """Play until the picture of this frame has come through the capture.

    `meanwhile` does what is due between two looks, and gives the frame at which it next has work.
    """
    while True:
        due, now = meanwhile(), session.state.now
        end = frame + (_capture_lag_frames(session) or 0)
        if now >= end:
            return
        session.step(min(end, now + LOOK_FRAMES, due or end) - now)


@contextmanager
def _pressing(session: Session[Any], changes: Changes) -> Iterator[Callable[[], int | None]]:
    """Make a script's timed presses while the block runs, and yield a function to call between observations.

    In real time a thread makes them, so that a slow look cannot delay one. Otherwise the function does.
    """
    stopped = threading.Event()

    def press_what_is_due() -> int | None:
        while changes and changes[0][0] <= session.now:
            _hold_at(session, *changes.popleft())
        return changes[0][0] if changes else None

    def pass_on_a_failure() -> None:
        if presses.done():
            presses.result()

    def press() -> None:
        for frame, buttons in changes:
            while not stopped.is_set() and session.now < frame - LEAD_IN_FRAMES:
                stopped.wait(FRAME_MS / 1000)
            if stopped.is_set():
                return
            _hold_at(session, frame, buttons)

    if not session.real_time:
        yield press_what_is_due
        return
    with ThreadPoolExecutor(1, "script") as pool:
        presses = pool.submit(press)
        try:
            yield pass_on_a_failure
            presses.result()
        finally:
            stopped.set()


def _hold_at(session: Session[Any], frame: int, buttons: frozenset[Button]) -> None:
    """Wait for the frame without looking, and then hold exactly these buttons."""
    session.link.clock.wait_until(frame)
    session.budget.check_restraint()
    if buttons - session.keypad.held and session.seen.scene == "no_signal":
        raise Stop("interrupted", NO_SIGNAL, cause="no_signal")
    session.keypad.hold_in_script(frame, buttons)


def _capture_lag_frames(session: Session[Any]) -> int | None:
    """Return how old a picture is when it arrives, or None until presses have been watched through the capture."""
    if not session.link.has_wires:
        return 0
    return session.lag.capture_frames if session.link.through_capture else None
