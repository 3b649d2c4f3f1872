"""The parts of a route, and the record of those that have failed."""

from dataclasses import dataclass, field
from typing import NamedTuple

from pokemon.navigation.abilities import Need
from pokemon.observation import Place
from pokemon.world.chart import MapMove
from pokemon.world.puzzle import Puzzle


class Leg(NamedTuple):
    """One move of a planned route, with what the player needs to make it and the boulder and switch state around it."""

    move: MapMove
    before: Puzzle
    after: Puzzle
    need: Need | None = None
    look_first: bool = False  # stop short of it, to see whether it is open
    untried: bool = False  # a door whose far side is withheld, so that a route can only end with it
    rough: bool = False  # in a dungeon further on, whose pushes are worked out on getting there
    tests_dam: frozenset[Place] = frozenset()  # it enters a current, to test whether these boulders stop it


Route = list[Leg]


@dataclass
class Setbacks:
    """The squares, moves and shortcuts that failed when they were tried, so that replanning avoids them."""

    closed: dict[Place, Need] = field(default_factory=dict)
    failed: dict[tuple[Place, str, str], Need] = field(default_factory=dict)  # by start, kind and direction
    waits: dict[Place, int] = field(default_factory=dict)  # for somebody to move
    shortcuts: set[str] = field(default_factory=set)  # the kinds that the game has refused
    unsolved: set[Need] = field(default_factory=set)  # the boulder puzzles for which no solution was found

    def fail(self, move: MapMove, reason: str) -> None:
        self.failed[move.start, move.kind, move.direction] = Need(reason, move.start.map_id)

    def failure(self, move: MapMove) -> Need | None:
        return self.failed.get((move.start, move.kind, move.direction))

    def forget_people(self) -> None:
        """Reopen the squares that were closed because somebody would not move off them."""
        for spot in self.waits:
            self.closed.pop(spot, None)
        self.waits.clear()


def need_at(what: str, spot: Place, ending: str = "", move: str | None = None, item: str | None = None) -> Need:
    """Build the Need (an obstacle's requirement) for a square, with a description such as "a tree at 15,18".

    Text after a comma in `what` follows the coordinates.
    """
    noun, comma, remark = what.partition(",")
    return Need(f"{noun} at {spot.x},{spot.y}{comma}{remark}{ending}", spot.map_id, move, item)


def with_cost(leg: Leg, frames: int) -> Leg:
    """Return the leg with this many frames added to its cost."""
    return leg._replace(move=leg.move._replace(frames=leg.move.frames + frames))
