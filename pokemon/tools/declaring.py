"""Declares the tools that play Pokémon."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate

from autopilot.result import Result
from autopilot.tools import ActTool, Arguments, act_tool
from pokemon.dialogue.endings import run_and_settle
from pokemon.observer import NOT_RECOGNISED
from pokemon.session import PokemonSession


def game_tool(run: Callable[Concatenate[PokemonSession, Arguments], Result]) -> ActTool:
    """Decorate a function as a Pokémon tool that presses buttons and reads the game as it goes.

    The tool waits for the map to settle before it returns.
    """

    @wraps(run)
    def play(session: PokemonSession, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        session.state.require_pack()
        result = run_and_settle(session, lambda: run(session, *args, **kwargs))
        if result.outcome == "timeout" and not session.state.known_facts:
            return Result("blocked", NOT_RECOGNISED, cause="no_pack")
        return result

    return act_tool(play)
