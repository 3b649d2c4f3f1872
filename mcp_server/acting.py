"""Runs one action, from its first press until what it changed is on disk."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from autopilot.budget import Checkpoint
from autopilot.result import Result, Stop
from autopilot.session import Session
from common.errors import BadInput
from hal.sim.battery import QUIET_FRAMES
from hal.sim.console import MAX_SAVE_FRAMES
from mcp_server.running import RunningGame


def run_action(
    game: RunningGame, action: Callable[[Session[Any]], Result], budget_frames: int, checkpoint: Checkpoint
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
        if warning := game.state.stuck.note_refusal():
            raise BadInput(f"{refusal} stuck_warning: {warning}") from refusal
        raise
    finally:
        if session.now > began:
            session.step(1, picture=True)  # so that a screenshot shows where the action ended
        game.store()
    _finish_saving(game)
    if battery and battery.failure and battery.saves > saves and result.done:
        return replace(result, outcome="interrupted", reason=battery.failure, cause="not_saved")
    return result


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
