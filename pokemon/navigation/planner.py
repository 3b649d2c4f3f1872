"""Finds the quickest route, over squares and puzzle states."""

from collections.abc import Callable
from itertools import pairwise

from pokemon.navigation.abilities import Abilities
from pokemon.navigation.boulders import floors_above, floors_feeding, has_boulders_in_a_row
from pokemon.navigation.goals import Goal
from pokemon.navigation.graph import MoveGraph
from pokemon.navigation.legs import Route
from pokemon.navigation.wavefront import Wavefront
from pokemon.observation import Place
from pokemon.world.chart import outdoor_maps
from pokemon.world.puzzle import Puzzle

State = tuple[Place, Puzzle]


def plan(
    graph: MoveGraph, abilities: Abilities, start: State, goal: Goal, keep_alive: Callable[[], object]
) -> Route | None:
    """Return the quickest route or, if none is open, one with as few obstacles as possible.

    Boulders multiply the states to search, so pushes are worked out only if the route needs them, and only for the
    dungeon at its start.
    """
    hoped = Wavefront(graph, abilities, goal).search(*start, keep_alive)
    if not hoped or not _has_pushes(hoped) or any(leg.need and abilities.bars(leg.need) for leg in hoped):
        return hoped
    graph.pushing = True
    solved = _with_pushes(graph, abilities, hoped, goal, keep_alive)
    return solved or Wavefront(graph, abilities, goal).search(*start, keep_alive)


def _with_pushes(
    graph: MoveGraph, abilities: Abilities, route: Route, goal: Goal, keep_alive: Callable[[], object]
) -> Route | None:
    """Return the route with the pushes of its first dungeon worked out, or None if no pushes solve it.

    Puzzles reset outdoors, so the rest of the route stays valid.
    """
    outdoors = outdoor_maps(graph.facts)
    cuts = [index for index, leg in enumerate(route) if index == 0 or leg.move.start.map_id in outdoors]
    solved: Route = []
    for first, after_last in pairwise([*cuts, len(route)]):
        legs = route[first:after_last]
        if first and _has_pushes(legs):
            legs = [legs[0], *(leg._replace(rough=True) for leg in legs[1:])]
        elif _has_pushes(legs):
            start, end = legs[0].move.start, legs[-1].move.end
            aim = goal if after_last == len(route) else Goal(goal.name, end.__eq__, map_id=end.map_id)
            graph.boulder_maps = maps = _boulder_maps(graph, legs)
            is_crowded = any(has_boulders_in_a_row(graph.facts.maps[map_id]) for map_id in maps)
            for graph.nudging in (False, True) if is_crowded else (False,):
                search = Wavefront(graph, abilities, aim, avoided=outdoors - {start.map_id, end.map_id})
                if (found := search.search(start, legs[0].before, keep_alive)) is not None:
                    break
            graph.boulder_maps, graph.nudging = graph.facts.maps, False
            if found is None:
                # Mark these boulder puzzles unsolved, so that replanning avoids them.
                graph.setbacks.unsolved.update(leg.need for leg in legs if leg.need)
                return None
            legs = found
        solved += legs
    return solved


def _has_pushes(route: Route) -> bool:
    return any(leg.need and leg.need.move == "STRENGTH" for leg in route)


def _boulder_maps(graph: MoveGraph, route: Route) -> set[int]:
    """Return the maps whose boulders this route needs. Pushing any others would only multiply the states."""
    hopes = [leg.move for leg in route if _has_pushes([leg])]
    slides = [graph.ground.chart(move.end.map_id).slides.get(move.end.square) for move in hopes]
    dams = {Place(*boulder) for slide in slides if slide for boulder in slide.dam}
    in_the_way = {move.over.map_id for move, slide in zip(hopes, slides, strict=True) if not (slide and slide.dam)}
    return in_the_way | floors_above(graph.facts, dams) | floors_feeding(graph.facts, in_the_way)
