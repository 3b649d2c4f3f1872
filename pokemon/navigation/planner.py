"""Finding the quickest route, over squares and over how the dungeon stands."""

from collections.abc import Callable
from itertools import pairwise

from pokemon.navigation.abilities import Abilities
from pokemon.navigation.boulders import floors_above
from pokemon.navigation.goals import Goal
from pokemon.navigation.graph import Leg, MoveGraph
from pokemon.navigation.wavefront import Wavefront
from pokemon.observation import Place
from pokemon.world.puzzle import Puzzle

State = tuple[Place, Puzzle]
Route = list[Leg]


def plan(ways: MoveGraph, means: Abilities, start: State, goal: Goal, keep_alive: Callable[[], object]) -> Route | None:
    """The quickest route or, if none is open, one with as few obstacles as can be.

    Boulders multiply the states to search, so their pushes are worked out only if a route turns out to need them,
    and only for the dungeon at hand.
    """
    hoped = Wavefront(ways, means, goal).search(*start, keep_alive)
    if not hoped or not _has_pushes(hoped) or any(leg.need and means.bars(leg.need) for leg in hoped):
        return hoped
    ways.pushing = True
    return _with_pushes(ways, means, hoped, goal, keep_alive) or Wavefront(ways, means, goal).search(*start, keep_alive)


def _with_pushes(
    ways: MoveGraph, means: Abilities, route: Route, goal: Goal, keep_alive: Callable[[], object]
) -> Route | None:
    """The same route, with the dungeon at its start solved alone. Outdoors it resets, so the rest still holds."""
    outdoors = {map_id for map_id, each in ways.facts.maps.items() if ways.facts.tilesets[each.tileset].outdoors}
    cuts = [index for index, leg in enumerate(route) if index == 0 or leg.move.start.map_id in outdoors]
    solved: Route = []
    for first, after_last in pairwise([*cuts, len(route)]):
        legs = route[first:after_last]
        if first and _has_pushes(legs):
            legs = [legs[0], *(leg._replace(rough=True) for leg in legs[1:])]
        elif _has_pushes(legs):
            start, end = legs[0].move.start, legs[-1].move.end
            aim = goal if after_last == len(route) else Goal(goal.name, end.__eq__, map_id=end.map_id)
            ways.yards = _yards_on(ways, legs)
            search = Wavefront(ways, means, aim, avoided=outdoors - {start.map_id, end.map_id})
            found, ways.yards = search.search(start, legs[0].before, keep_alive), ways.facts.maps
            if found is None:
                ways.give_up_on(legs)
                return None
            legs = found
        solved += legs
    return solved


def _has_pushes(route: Route) -> bool:
    return any(leg.need and leg.need.move == "STRENGTH" for leg in route)


def _yards_on(ways: MoveGraph, route: Route) -> set[int]:
    """The maps whose boulders this route counts on. Pushing any others only multiplies the states."""
    hopes = [leg.move for leg in route if _has_pushes([leg])]
    slides = [ways.chart(move.end.map_id).slides.get(move.end.square) for move in hopes]
    dams = {Place(*boulder) for slide in slides if slide for boulder in slide.dam}
    in_the_way = {move.over.map_id for move, slide in zip(hopes, slides, strict=True) if not (slide and slide.dam)}
    return in_the_way | floors_above(ways.facts, dams)
