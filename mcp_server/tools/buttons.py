"""Defines the tools that press buttons directly, which work on any game."""

from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from pydantic import Field

from autopilot import pressing
from autopilot.result import Result, Stop
from autopilot.session import Session
from autopilot.tools import ButtonName, act_tool, assist
from common.errors import BadInput
from hal.interface import FRAMES_PER_SECOND
from mcp_server.pictures import screenshot

MAX_SEQUENCE_S = 30

Frames = Annotated[int, Field(ge=0, le=1800)]
Buttons = Annotated[list[ButtonName], Field(min_length=1, max_length=100)]
Interval = Annotated[int, Field(ge=0, le=10_000)]


@assist("buttons")
@act_tool
def press_button(
    session: Session[Any], button: ButtonName, wait_frames: Frames | None = None, include_image: bool = False
) -> Result:
    """Press a button. With no wait_frames, waits for the screen to change and settle. 60 frames are a second."""
    return _with_picture(session, pressing.press_each(session, [button], None, wait_frames), include_image)


@assist("buttons")
@act_tool
def press_buttons(
    session: Session[Any],
    buttons: Buttons,
    interval_ms: Interval | None = None,
    wait_frames: Frames | None = None,
    include_image: bool = False,
) -> Result:
    """Press buttons in turn, interval_ms apart (30 s in all at most) or else letting each settle."""
    result = pressing.press_each(session, buttons, _interval_frames(buttons, interval_ms), wait_frames)
    return _with_picture(session, result, include_image)


@assist("buttons")
@act_tool
def hold_button(
    session: Session[Any],
    button: ButtonName,
    frames: Annotated[int, Field(ge=1, le=600)] = 30,
    wait_frames: Frames | None = None,
) -> Result:
    """Hold a button for some frames."""
    return pressing.hold(session, button, frames, wait_frames)


@assist("buttons")
@act_tool
def press_button_fast(session: Session[Any], button: ButtonName, wait_frames: Frames = 0) -> Result:
    """Press a button and return at once."""
    return pressing.press_each(session, [button], None, wait_frames)


@assist("buttons")
@act_tool
def press_buttons_fast(session: Session[Any], buttons: Buttons, interval_ms: Interval = 100) -> Result:
    """Press buttons in turn, over 30 s at most, and return at once."""
    return pressing.press_each(session, buttons, _interval_frames(buttons, interval_ms), 0)


@assist("buttons")
@act_tool
def wait(session: Session[Any], seconds: Annotated[float, Field(ge=0, le=600)] = 1) -> Result:
    """Let the game run."""
    session.wait(round(seconds * FRAMES_PER_SECOND))
    return Result()


def _with_picture(session: Session[Any], result: Result, wanted: bool) -> Result:
    """Add a screenshot to the result, if one is wanted and there is a picture."""
    if not wanted:
        return result
    with suppress(Stop):  # the presses are made, and their result must not be lost to the budget
        session.step(1, picture=True)
    return replace(result, pictures=(screenshot(session.state),)) if session.state.screen() else result


def _interval_frames(buttons: Buttons, interval_ms: int | None) -> int | None:
    """Convert the interval between presses to frames. Raises BadInput if the sequence would take too long."""
    if interval_ms is None:
        return None
    if interval_ms * (len(buttons) - 1) > MAX_SEQUENCE_S * 1000:
        raise BadInput(f"These presses would take over {MAX_SEQUENCE_S} s. Split them over several calls.")
    return round(interval_ms / 1000 * FRAMES_PER_SECOND)
