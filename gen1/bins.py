"""Solve the Vermilion Gym's puzzle: two switches, hidden in bins, that must be found one straight after the other.

It works in any language, because no word is matched. An empty bin's message is learnt from a bin that never holds the
first switch, and the door shows whether the second was found.
"""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from autopilot.result import Result
from gen1.story.cast import BIN_SQUARES
from pokemon.facts import Square
from pokemon.world.view import possible_spots

if TYPE_CHECKING:  # loading the generation need not load the play loop
    from pokemon.session import PokemonSession

MIN_SIMILARITY = 0.75  # chosen so that a misread letter or two does not make another message
BELOW_THE_DOOR = (4, 6)
MAX_ROUNDS = 40  # the second switch is found about every other time

# The first switch is in an even bin. The second is beside it, and in no neighbour more often than in this one.
_SECOND = {
    BIN_SQUARES[first]: BIN_SQUARES[second]
    for first, second in {0: 3, 2: 5, 4: 7, 6: 7, 8: 7, 10: 13, 12: 13, 14: 13}.items()
}
_NEVER_FIRST = BIN_SQUARES[1::2]


@dataclass
class BinSearch:
    """The progress of a search for the two switches. It is kept when a call runs out of time."""

    said: list[str] = field(default_factory=list)  # messages of a bin that never holds the first switch
    empty: str | None = None  # an empty bin's message
    reset: str | None = None  # what is said when the locks close again
    untried: set[Square] = field(default_factory=lambda: set(_SECOND))
    second: Square | None = None  # the bin to try next, once the first switch is found
    unconfirmed: str | None = None  # what the second bin said, until the door has been looked at
    aimed_at: Square | None = None
    rounds: int = 0

    def run(
        self, session: "PokemonSession", inspect: Callable[[Square], str], walk_to: Callable[[Square], object]
    ) -> Result:
        """Search until the door is open. `inspect` returns a bin's message, and `walk_to` goes to a square."""
        story = session.story
        while not story.happened("bins"):
            if self.rounds >= MAX_ROUNDS:
                return Result("no_effect", "The switches were not found. Repeat the call.", cause="no_response")
            if self.unconfirmed is not None:
                walk_to(BELOW_THE_DOOR)
                self.reset, self.unconfirmed = self.unconfirmed, None
            elif self.empty is None:
                self._learn(inspect(self._aim(session, _NEVER_FIRST)))
            elif self.second:
                said, self.second = inspect(self.second), None
                self.unconfirmed = None if self.reset and _alike(said, self.reset) else said
                self._begin_round()
            else:
                square = self._aim(session, self.untried)
                self._try_first(square, inspect(square))
        return Result()

    def _aim(self, session: "PokemonSession", squares: Collection[Square]) -> Square:
        """Return the square to search next: the earlier choice if it is among `squares`, or else the nearest."""
        if self.aimed_at is None or self.aimed_at not in squares:
            x, y = next((spot.square for spot in possible_spots(session.seen)), BELOW_THE_DOOR)
            self.aimed_at = min(sorted(squares), key=lambda square: abs(square[0] - x) + abs(square[1] - y))
        return self.aimed_at

    def _learn(self, said: str) -> None:
        """Record a bin's message. One that comes twice in a row is taken to be what an empty bin says.

        Once is not enough: if the first lock was left open, the first message is about its closing.
        """
        self.said.append(said)
        if len(self.said) > 1 and _alike(*self.said[-2:]):
            self.empty = said

    def _try_first(self, square: Square, said: str) -> None:
        """Record what a bin said when it was searched for the first switch."""
        self.untried.remove(square)
        if not _alike(said, self.empty or ""):
            self.second = _SECOND[square]
        elif not self.untried:  # all are empty once the door is open
            self.unconfirmed = self.reset or ""
            self._begin_round()

    def _begin_round(self) -> None:
        self.untried, self.aimed_at, self.rounds = set(_SECOND), None, self.rounds + 1


def _alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one, other).ratio() >= MIN_SIMILARITY
