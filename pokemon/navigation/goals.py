"""Defines where a journey ends."""

from collections.abc import Callable
from dataclasses import dataclass

from pokemon.facts import GameFacts
from pokemon.navigation.shortcuts import Leave
from pokemon.observation import STEPS, Direction, Place
from pokemon.world.chart import MapMove, chart


@dataclass(frozen=True)
class Goal:
    """Defines where a journey ends: on a square for which `holds` is true, or with a move for which `crossing` is."""

    name: str  # as in "There is no route to ..."
    holds: Callable[[Place], bool] = lambda _: False
    crossing: Callable[[MapMove], bool] | None = None  # making such a move also ends it, wherever that leads
    map_id: int | None = None  # if `holds` is true on this map alone, which saves the search from asking elsewhere
    spot: Place | None = None
    any_twin: bool = False  # it is the same goal on every look-alike map, so the map need not be known
    leave: Leave = "none"  # which shortcuts a route to it may take
    is_wanted: Callable[[], bool] = lambda: True  # if this turns false while on another map, the journey ends


def on_map(map_id: int, name: str) -> Goal:
    """Return the goal of being anywhere on this map."""
    return Goal(name, lambda spot: spot.map_id == map_id, map_id=map_id)


def on_square(target: Place, map_name: str) -> Goal:
    """Return the goal of standing on a square, or of going through it if it is a door, a hole or a spinner."""

    def crossing(move: MapMove) -> bool:
        return move.over == target and move.kind in ("door", "slide")

    return Goal(f"{target.x},{target.y} in {map_name}", lambda spot: spot == target, crossing, target.map_id, target)


def off_map(map_id: int) -> Goal:
    """Return the goal of being on any other map than this one."""
    return Goal("another map", lambda spot: spot.map_id != map_id)


def sides_of(facts: GameFacts, target: Place, facing: Direction | None = None) -> dict[Place, Direction]:
    """Return the places from which one can talk to this square, each with the way to face."""
    there, sides = chart(facts, target.map_id), {}
    for side in [facing] if facing else STEPS:
        beside = target.toward(side, -1)
        sides[target.toward(side, -2) if there.tile(*beside.square) in there.tileset.counters else beside] = side
    return sides
