"""Plain presses, as the agent spells them out."""

from collections.abc import Sequence

from autopilot.result import Result, Stop
from autopilot.session import Session
from hal.buttons import Button


def press_each(
    session: Session, buttons: Sequence[Button], interval_frames: int | None, wait_frames: int | None
) -> Result:
    """Where a pause is None, wait for the screen to change and settle instead."""
    results: list[Result] = []
    pauses = [interval_frames] * (len(buttons) - 1) + [wait_frames]
    try:
        for button, pause_frames in zip(buttons, pauses, strict=True):
            results.append(_press(session, button, pause_frames))
    except Stop as stop:
        if len(buttons) == 1:
            raise
        # Repeating the whole call would press the first ones twice.
        reason = "This call has used its time. Send the rest." if stop.result.outcome == "timeout" else str(stop)
        return Result(stop.result.outcome, reason, {"presses_finished": len(results)})
    if len(buttons) > 1 and not any(result.done for result in results):
        return Result("no_effect", "None of these presses changed the screen.")
    return results[-1] if len(buttons) == 1 else Result(details=results[-1].details)


def hold(session: Session, button: Button, frames: int, wait_frames: int | None) -> Result:
    began = session.now
    session.tap(button, frames)
    if wait_frames is not None:
        session.wait(wait_frames)
        return Result()
    session.wait(session.lag_frames)
    session.settle()
    if session.still_frames >= session.now - began:
        return Result("no_effect", f"Holding {button} changed nothing on screen.")
    return Result()


def _press(session: Session, button: Button, pause_frames: int | None) -> Result:
    if pause_frames is None:
        return session.press(button)
    session.tap(button)
    session.wait(pause_frames)
    return Result()
