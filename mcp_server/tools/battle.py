"""Battles."""

from typing import Annotated, Literal

from pydantic import Field

from autopilot.battle.autoplay import finish_battle
from autopilot.battle.turn import take_turn
from autopilot.result import Result
from autopilot.session import Session
from mcp_server.registry import AnyCase, game_tool

Name = Annotated[str, Field(max_length=40, coerce_numbers_to_str=True)]


@game_tool
def battle(
    session: Session,
    action: Annotated[Literal["move", "switch", "item", "run", "look", "auto", "flee"], AnyCase],
    name: Name | None = None,
    target: Name | None = None,
) -> Result:
    """One turn: the named move, switch, item (a ball; on `target`; Safari BALL, BAIT, ROCK) or run. Stops at the next
    decision, with advice: damage as % of the enemy's full HP. look reads on and lists your moves. auto fights the
    battle out; flee runs if it can."""
    if action != "auto" and action != "flee":
        return take_turn(session, action, name, target)
    return finish_battle(session, flee=action == "flee")
