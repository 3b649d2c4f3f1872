"""Helps to find a way when the operator limits the agent to what it has seen."""

from collections.abc import Iterator

from pokemon.facts import GameFacts
from pokemon.navigation.goals import Goal
from pokemon.navigation.ground import KnownGround
from pokemon.navigation.legs import Route
from pokemon.observation import PLAYER_ROW, Place
from pokemon.world.chart import chart
from pokemon.world.memory import WorldMemory

EDGES_AHEAD = 2  # a route and the town beyond it


def maps_in_reach(facts: GameFacts, memory: WorldMemory, here: Place) -> set[int]:
    """Return the maps visited and their near neighbours on the town map. A route through others would be a guess."""
    maps = {here.map_id, *filter(memory.visited, facts.maps)}
    for _ in range(EDGES_AHEAD):
        maps |= {link.map_id for map_id in maps for link in facts.maps[map_id].connections}
    return maps


def search_order(facts: GameFacts, here: Place, goal: Goal, in_reach: set[int]) -> Iterator[set[int]]:
    """Yield the sets of maps to explore in turn: those beside an outdoor goal, this map, then all in reach."""
    if chart(facts, here.map_id).outdoors and goal.map_id in in_reach:
        yield {link.map_id for link in facts.maps[goal.map_id].connections} | {goal.map_id}
    yield {here.map_id}
    yield in_reach


def anything_new(ground: KnownGround, maps: set[int]) -> Goal:
    """Return the goal of reaching an unseen square or an untried door on these maps."""
    return Goal(
        "unseen ground",
        lambda spot: spot.map_id in maps and not ground.is_known(spot),
        lambda move: move.over.map_id in maps and ground.is_known(move.over) and ground.is_untried(move),
    )


def up_to_unseen_obstacle(ground: KnownGround, route: Route) -> Route:
    """Return the route cut at the square from which its first unseen obstacle will come into view."""
    for index, leg in enumerate(route):
        move = leg.move
        if not ground.is_known(move.over):
            there = chart(ground.facts, move.start.map_id)
            walks_on = any((real.kind, real.end) == (move.kind, move.end) for real in there.moves(move.start))
            if not walks_on or move.over.square in there.slides or move.over.square in there.gates:
                return route[: max(1, index + 1 - PLAYER_ROW)]
    return route
