"""Herd the Farfetch'd of Ilex Forest back to its owner. Where it runs to depends on the side it is spoken to from."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from autopilot.result import Result
from pokemon.facts import Square
from pokemon.world.view import possible_spots, sprites

if TYPE_CHECKING:  # loading the generation need not load the play loop
    from pokemon.session import PokemonSession

HOME = (6, 28)
# For each of its stops: the square to speak to it from, and the stop that it then runs to.
STOPS: dict[Square, tuple[Square, Square]] = {
    (14, 31): ((14, 32), (15, 25)),
    (15, 25): ((15, 24), (15, 29)),
    (15, 29): ((15, 28), (10, 35)),
    (10, 35): ((11, 35), HOME),
    (20, 24): ((20, 23), (29, 22)),
    (29, 22): ((28, 22), (28, 31)),
    (28, 31): ((28, 30), (24, 35)),
    (24, 35): ((25, 35), (22, 31)),
    (22, 31): ((22, 32), (15, 29)),
}


@dataclass
class Herding:
    """The progress of the chase. It is kept when a call runs out of time."""

    expected: Square | None = None
    searched: frozenset[Square] = frozenset()  # the stops that it was not at
    is_speaking: bool = False

    def run(
        self, session: "PokemonSession", inspect: Callable[[Square], str], walk_to: Callable[[Square], object]
    ) -> Result:
        """Chase it until it is home. `inspect` speaks to what is on a square, and `walk_to` goes to one."""
        from pokemon.dialogue.speech import read_speech

        while not session.story.happened("farfetchd"):
            stop = self.expected or next((each for each in STOPS if each not in self.searched), None)
            if stop is None:
                return Result("no_effect", "Farfetch'd is not loose in the forest now.", cause="nothing_there")
            side, following = STOPS[stop]
            if not self.is_speaking:
                walk_to(side)
                if not any(stop in sprites(session.seen, spot) for spot in possible_spots(session.seen)):
                    self.expected, self.searched = None, self.searched | {stop}
                    continue
            self.is_speaking = True
            inspect(stop)
            read_speech(session)  # it runs off after its cry, and is in the way until it has
            self.expected, self.searched, self.is_speaking = following, frozenset(), False
            if following == HOME:
                session.story.learn("farfetchd", True)
        return Result()
