"""Runs one action, from its first press until what it changed is on disk, and words its result for the agent."""

from collections.abc import Callable
from dataclasses import replace
from enum import Enum
from typing import Any

from autopilot.budget import Checkpoint
from autopilot.disclosure import Role
from autopilot.profiles.script import FRAME_MS
from autopilot.result import Result, Stop
from autopilot.session import Session
from common.errors import BadInput
from hal.sim.battery import QUIET_FRAMES
from hal.sim.console import MAX_SAVE_FRAMES
from mcp_server.anygame.filmstrip import filmstrips, numbered
from mcp_server.running import RunningGame


def run_action(
    game: RunningGame,
    action: Callable[[Session[Any]], Result],
    tags: frozenset[Enum],
    budget_frames: int,
    checkpoint: Checkpoint,
) -> Result:
    """Run an action within its budget, and return its result once the record and any save are written."""
    session, battery = game.session, game.battery
    began, saves = session.now, battery.saves if battery else 0
    try:
        with session.acting(budget_frames, checkpoint):
            result = action(session)
    except Stop as stop:
        result = stop.result
    except BadInput as refusal:
        words = game.state.disclosure.refusal(refusal, of_skill=Role.SKILL in tags)
        warning = game.state.stuck.note_refusal()
        raise BadInput(f"{words} stuck_warning: {warning}" if warning else words) from refusal
    finally:
        if session.now > began:
            session.step(1, picture=True)  # so that a screenshot shows where the action ended
        game.store()
    _finish_saving(game)
    if battery and battery.failure and battery.saves > saves and result.done:
        return replace(result, outcome="interrupted", reason=battery.failure, cause="not_saved")
    return result


def disclosed(game: RunningGame, result: Result, tags: frozenset[Enum]) -> Result:
    """Return an action's result as the agent may be told it.

    An agent with only pictures has not heard the speech that a skill read, so it gets a filmstrip of the pages.
    """
    state, pages = game.state, game.session.pages_turned
    result = state.disclosure.result(result, of_skill=Role.SKILL in tags)
    if not (state.pictures_only and Role.SKILL in tags and (screen := state.screen())):
        return result
    strips = filmstrips(numbered((round((frame - pages[0][0]) * FRAME_MS), page) for frame, page in pages))
    return replace(result, pictures=(*strips, screen.colours))


def _finish_saving(game: RunningGame) -> None:
    """Run the game on until any battery save in progress is on disk, so that the reply comes after it.

    A game with no plug-in may write for ever, so it is not waited for.
    """
    for _ in range(MAX_SAVE_FRAMES // QUIET_FRAMES):
        if game.state.no_pack or not (game.battery and game.battery.saving):
            return
        game.session.wait(QUIET_FRAMES)
        game.session.step(1, picture=True)
        game.store()
