"""Where a journey ends."""

from collections.abc import Callable
from dataclasses import dataclass

from pokemon.facts import GameFacts
from pokemon.navigation.shortcuts import Leave
from pokemon.observation import Place
from pokemon.world.chart import MapMove, chart
from vision.observation import STEPS, Direction


@dataclass(frozen=True)
class Goal:
    name: str  # as in "There is no route to ..."
    holds: Callable[[Place], bool] = lambda _: False
    crossing: Callable[[MapMove], bool] | None = None  # making such a move also ends it, wherever that leads
    map_id: int | None = None  # if `holds` is true on this map alone, which saves the search from asking elsewhere
    spot: Place | None = None
    any_twin: bool = False  # the same on every map that looks like this one, so it does not matter which this is
    leave: Leave = "none"  # which shortcuts a route to it may take


def on_map(map_id: int, name: str) -> Goal:
    return Goal(name, lambda spot: spot.map_id == map_id, map_id=map_id)


def on_square(target: Place, map_name: str) -> Goal:
    """A door, a hole or a spinner cannot be stood on, so there the goal is to go through."""
    return Goal(
        f"{target.x},{target.y} in {map_name}",
        lambda spot: spot == target,
        lambda move: move.over == target and move.kind in ("door", "slide"),
        target.map_id,
        target,
    )


def off_map(map_id: int) -> Goal:
    return Goal("another map", lambda spot: spot.map_id != map_id)


def sides_of(facts: GameFacts, target: Place, facing: Direction | None = None) -> dict[Place, Direction]:
    """Where to stand to talk to this square, and which way to face."""
    there, sides = chart(facts, target.map_id), {}
    for side in [facing] if facing else STEPS:
        beside = target.toward(side, -1)
        sides[target.toward(side, -2) if there.tile(*beside.square) in there.tileset.counters else beside] = side
    return sides
