"""The interface of a puzzle that one call of `talk_to` solves, such as a gym's hidden switches."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from autopilot.result import Result
from pokemon.facts import Square

if TYPE_CHECKING:  # the session holds the story's tables, which name this type
    from pokemon.session import PokemonSession


class Puzzle(Protocol):
    """A puzzle's solver and its progress. The same one is run again when a call that ran out of time is repeated."""

    def run(
        self, session: "PokemonSession", inspect: Callable[[Square], str], walk_to: Callable[[Square], object]
    ) -> Result:
        """Solve the puzzle. `inspect` presses A at a square and returns its message, and `walk_to` goes to one."""
