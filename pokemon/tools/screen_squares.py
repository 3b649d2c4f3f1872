"""Lets an agent that gets only pictures, and so knows no coordinates, name a square by its place on screen."""

import inspect
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from autopilot.disclosure import Neutral
from autopilot.result import Result
from autopilot.tools import ActTool
from common.errors import BadInput
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS
from pokemon.session import PokemonSession
from pokemon.world.view import possible_spots

EXPLAINED = (
    f" With on_screen, the square is a column (0-{VIEW_COLUMNS - 1}) and row (0-{VIEW_ROWS - 1}) of the screen as it is"
    f" now, where the player is at {PLAYER_COLUMN},{PLAYER_ROW}."
)


def takes_screen_squares(x_name: str, y_name: str) -> Callable[[ActTool], ActTool]:
    """Return a decorator that, with pictures only, adds `on_screen` to a tool whose square has these argument names."""

    def decorate(tool: ActTool) -> ActTool:
        @wraps(tool.run)
        def run(session: PokemonSession, /, *, on_screen: bool = False, **arguments: Any) -> Result:
            if on_screen:
                arguments[x_name], arguments[y_name] = _on_the_map(session, arguments[x_name], arguments[y_name])
            return tool.run(session, **arguments)

        signature = inspect.signature(tool.run)
        added = inspect.signature(run, follow_wrapped=False).parameters["on_screen"].replace(annotation=bool)
        run.__signature__ = signature.replace(parameters=[*signature.parameters.values(), added])  # type: ignore[attr-defined]
        run.__doc__ = f"{tool.run.__doc__}{EXPLAINED}"
        return replace(tool, for_pictures=run)

    return decorate


def _on_the_map(session: PokemonSession, column: int | None, row: int | None) -> tuple[int, int]:
    """Return the map coordinates of a square on screen."""
    if column is None or row is None or column >= VIEW_COLUMNS or row >= VIEW_ROWS:
        raise BadInput(Neutral(f"Give a column below {VIEW_COLUMNS} and a row below {VIEW_ROWS}."))
    squares = {spot.square for spot in possible_spots(session.seen)}
    if session.seen.scene != "overworld" or len(squares) != 1:
        raise BadInput(Neutral("on_screen needs a view of the map that tells where the player is."))
    x, y = squares.pop()
    return x + column - PLAYER_COLUMN, y + row - PLAYER_ROW
