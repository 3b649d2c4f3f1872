"""Finding the way when the operator limits the agent to what it has seen."""

from collections.abc import Iterator

from pokemon.facts import GameFacts
from pokemon.navigation.goals import Goal
from pokemon.navigation.graph import MoveGraph
from pokemon.navigation.planner import Route
from pokemon.observation import PLAYER_ROW, Place
from pokemon.world.chart import chart
from pokemon.world.memory import WorldMemory

EDGES_AHEAD = 2  # a route and the town beyond it


def maps_in_reach(facts: GameFacts, memory: WorldMemory, here: Place) -> set[int]:
    """The maps visited and their neighbours on the town map. A route through any others would be a guess."""
    maps = {here.map_id, *filter(memory.visited, facts.maps)}
    for _ in range(EDGES_AHEAD):
        maps |= {link.map_id for map_id in maps for link in facts.maps[map_id].connections}
    return maps


def search_order(facts: GameFacts, here: Place, goal: Goal, in_reach: set[int]) -> Iterator[set[int]]:
    """Where to look for a way: a building or cave to its end, outdoors beside the goal, and then ever further off."""
    if chart(facts, here.map_id).tileset.outdoors and goal.map_id in in_reach:
        yield {link.map_id for link in facts.maps[goal.map_id].connections} | {goal.map_id}
    yield {here.map_id}
    yield in_reach


def anything_new(ways: MoveGraph, maps: set[int]) -> Goal:
    return Goal(
        "unseen ground",
        lambda spot: spot.map_id in maps and not ways.is_known(spot),
        lambda move: move.over.map_id in maps and ways.is_known(move.over) and ways.is_untried(move),
    )


def while_unsurprised(ways: MoveGraph, route: Route) -> Route:
    """The route, cut at the square from which its first unseen obstacle will come into view."""
    for index, leg in enumerate(route):
        move = leg.move
        if not ways.is_known(move.over):
            there = chart(ways.facts, move.start.map_id)
            walks_on = any((real.kind, real.end) == (move.kind, move.end) for real in there.moves(move.start))
            if not walks_on or move.over.square in there.slides or move.over.square in there.gates:
                return route[: max(1, index + 1 - PLAYER_ROW)]
    return route
