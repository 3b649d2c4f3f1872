"""Carries out the raw button tools: press these buttons, and wait for the screen to settle."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from autopilot.result import Result, Stop
from autopilot.session import LOOK_EVERY_FRAMES, Session
from autopilot.timing.freeze import FROZEN
from autopilot.timing.rules import MAX_SETTLE_FRAMES, SETTLED_FRAMES
from hal.buttons import Button


def press_each(
    session: Session[Any], buttons: Sequence[Button], interval_frames: int | None, wait_frames: int | None
) -> Result:
    """Press the buttons in turn, `interval_frames` apart, and wait `wait_frames` after the last.

    Where either is None, wait for the screen to change and settle instead.
    """
    if session.freeze.frozen and len(buttons) == 1:
        session.keypad.check(frozenset(buttons))
        if not session.freeze.try_button(buttons[0], session.lag.frames):  # a waiting game can pass for a frozen one
            raise Stop("interrupted", FROZEN, cause="frozen_picture")
        return _wait_until_settled(session)
    results: list[Result] = []
    pauses = [interval_frames] * (len(buttons) - 1) + [wait_frames]
    try:
        _wait_until_map_takes_input(session)
        for button, pause_frames in zip(buttons, pauses, strict=True):
            results.append(_press(session, button, pause_frames))
    except Stop as stop:
        if len(buttons) == 1:
            raise
        # Repeating the whole call would press the first ones twice.
        reason = "This call has used its time. Send the rest." if stop.result.outcome == "timeout" else str(stop)
        return replace(stop.result, reason=reason, details={"presses_finished": len(results)})
    if len(buttons) > 1 and not any(result.done for result in results):
        return Result("no_effect", "None of these presses changed the screen.", cause="no_response")
    return results[-1] if len(buttons) == 1 else Result(details=results[-1].details)


def hold(session: Session[Any], button: Button, frames: int, wait_frames: int | None) -> Result:
    """Hold a button for `frames`, and then wait `wait_frames`, or with None until the screen settles."""
    _wait_until_map_takes_input(session)
    began = session.now
    session.tap(button, frames)
    if wait_frames is not None:
        session.wait(wait_frames)
        return Result()
    result = _wait_until_settled(session)
    if session.screen.still_frames >= session.now - began:
        return Result("no_effect", f"Holding {button} changed nothing on screen.", cause="no_response")
    return result


def _press(session: Session[Any], button: Button, pause_frames: int | None) -> Result:
    """Press one button, and then wait `pause_frames`, or with None until the screen has changed and settled."""
    if pause_frames is None:
        result = session.press(button, settle=False)
        return _wait_until_settled(session) if result.done else result
    session.tap(button)
    session.wait(pause_frames)
    return Result()


def _wait_until_settled(session: Session[Any]) -> Result:
    """Wait for the screen to settle. One that does not ask for a press gets longer, since it may only be pausing."""
    began = session.now
    # Under lag, a change may belong to an earlier press, so the last one must have had time to show as well.
    while (
        session.screen.still_frames < session.timing.rest_frames(session.seen)
        or not _has_shown(session)
        or _is_blank(session)
    ):
        if session.now - began > session.timing.max_rest_frames.get(session.seen.scene, MAX_SETTLE_FRAMES):
            return Result(details={"still_changing": True})
        session.step(LOOK_EVERY_FRAMES)
    _wait_until_map_takes_input(session)
    return Result()


def _is_blank(session: Session[Any]) -> bool:
    """Say whether a screen that is not being read is all one shade, as it is while a game draws the next."""
    screen = session.state.screen() if session.seen.scene == "unknown" else None
    return screen is not None and bool(screen.shades.min() == screen.shades.max())


def _has_shown(session: Session[Any]) -> bool:
    """Say whether enough time has passed for the last press to be visible on screen, allowing for the lag."""
    return session.state.now - session.pressed_at - session.lag.frames >= SETTLED_FRAMES


def _wait_until_map_takes_input(session: Session[Any]) -> None:
    """Wait out the frames for which the game ignores buttons after its map comes back into view."""
    deaf_frames = session.timing.deaf_frames
    session.wait_until(lambda seen: seen.scene != "overworld" or session.screen.map_frames >= deaf_frames, deaf_frames)
