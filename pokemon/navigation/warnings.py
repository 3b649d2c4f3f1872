"""Measures a route for the warnings that the agent gets before it is taken."""

from pokemon.facts import GameFacts
from pokemon.navigation.legs import Route
from pokemon.story.map_names import doors_away
from pokemon.story.rules import story_tables
from pokemon.world.chart import outdoor_maps

MAX_EXTRA_MAPS = 3  # outdoor ones, over the fewest maps of any kind that lie between


def is_long_way_round(facts: GameFacts, route: Route) -> bool:
    """Return whether a route crosses many more outdoor maps than lie directly between its ends."""
    start, end = route[0].move.start.map_id, route[-1].move.end.map_id
    passed = ({leg.move.end.map_id for leg in route} & outdoor_maps(facts)) - {start}
    return len(passed) > MAX_EXTRA_MAPS and len(passed) > doors_away(facts, start).get(end, 0) + MAX_EXTRA_MAPS


def towns_on(facts: GameFacts, route: Route) -> list[str]:
    """Return the names of the towns that a route passes, in order."""
    names = dict.fromkeys(facts.maps[leg.move.end.map_id].name for leg in route[:-1])
    return [name for name in names if name in story_tables(facts).towns]


def safari_steps(facts: GameFacts, route: Route) -> int:
    """Return the steps that a route takes if it stays in the Safari Zone. If it leaves, they do not matter: 0."""
    if not all(leg.move.end.map_id in story_tables(facts).safari_maps for leg in route):
        return 0
    return sum(leg.move.kind != "leave" for leg in route)
