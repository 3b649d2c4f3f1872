"""Plain presses, as the agent spells them out."""

import math
from collections.abc import Sequence
from dataclasses import replace

from autopilot.result import Result, Stop
from autopilot.session import DEAF_FRAMES, LONGEST_SETTLE_FRAMES, LOOK_EVERY_FRAMES, SETTLED_FRAMES, Session
from gen1.observation import Observation
from hal.buttons import Button

PAUSE_FRAMES = 50  # the game halts for this long in mid-speech, and while it draws or closes a menu
BATTLE_PAUSE_FRAMES = 150  # a move's animation changes nothing that is read
LONGEST_REST_FRAMES = {"battle": 1200, "dialogue": 900, "transition": 900, "unknown": 180}


def press_each(
    session: Session, buttons: Sequence[Button], interval_frames: int | None, wait_frames: int | None
) -> Result:
    """Where a pause is None, wait for the screen to change and settle instead."""
    if session.is_frozen and len(buttons) == 1:
        session.try_although_frozen(buttons[0])
        return _come_to_rest(session)
    results: list[Result] = []
    pauses = [interval_frames] * (len(buttons) - 1) + [wait_frames]
    try:
        _wait_until_the_map_listens(session)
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


def hold(session: Session, button: Button, frames: int, wait_frames: int | None) -> Result:
    _wait_until_the_map_listens(session)
    began = session.now
    session.tap(button, frames)
    if wait_frames is not None:
        session.wait(wait_frames)
        return Result()
    result = _come_to_rest(session)
    if session.still_frames >= session.now - began:
        return Result("no_effect", f"Holding {button} changed nothing on screen.", cause="no_response")
    return result


def _press(session: Session, button: Button, pause_frames: int | None) -> Result:
    if pause_frames is None:
        result = session.press(button, settle=False)
        return _come_to_rest(session) if result.done else result
    session.tap(button)
    session.wait(pause_frames)
    return Result()


def _come_to_rest(session: Session) -> Result:
    """Wait for the screen to settle. One that does not ask for a press gets longer, since it may only be pausing."""
    began = session.now
    # Under lag, a change may belong to an earlier press, so the last one must have had time to show as well.
    while session.still_frames < _rest_frames(session.seen) or session.answered_frames < SETTLED_FRAMES:
        if session.now - began > LONGEST_REST_FRAMES.get(session.seen.scene, LONGEST_SETTLE_FRAMES):
            return Result(details={"still_changing": True})
        session.step(LOOK_EVERY_FRAMES)
    _wait_until_the_map_listens(session)
    return Result()


def _wait_until_the_map_listens(session: Session) -> None:
    session.wait_until(lambda seen: seen.scene != "overworld" or session.map_frames >= DEAF_FRAMES, DEAF_FRAMES)


def _rest_frames(seen: Observation) -> float:
    if seen.scene == "transition" or (seen.player and seen.player.stride):
        return math.inf
    if seen.menu or seen.prompt or seen.scene in ("overworld", "unknown"):
        return SETTLED_FRAMES
    return BATTLE_PAUSE_FRAMES if seen.scene == "battle" else PAUSE_FRAMES
