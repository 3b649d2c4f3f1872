"""Buildings with one door. No route passes through one, and they are most of the game's maps."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

from autopilot.world.chart import Spot, chart
from gen1.facts import OUTSIDE, Floor, GameFacts, Slide, Warp


def dead_ends(facts: GameFacts, goal_map: int | None) -> frozenset[int]:
    """The maps that a route to that one need not enter from outdoors. With none named, the goal may be in any."""
    if goal_map is None:
        return frozenset()
    return frozenset().union(*(building for building in _buildings(facts) if goal_map not in building))


@lru_cache(maxsize=4)
def _buildings(facts: GameFacts) -> list[frozenset[int]]:
    indoors = {game_map.id for game_map in facts.maps.values() if not facts.tilesets[game_map.tileset].outdoors}
    building = {map_id: frozenset([map_id]) for map_id in indoors}
    doors: defaultdict[int, set[Spot]] = defaultdict(set)  # by the map that they lead into
    for game_map in facts.maps.values():
        ways_out: list[Warp | Slide | Floor] = [*game_map.warps, *game_map.slides, *game_map.floors]
        if game_map.id in indoors:
            joined = building[game_map.id].union(*(building[way.to_map] for way in ways_out if way.to_map in indoors))
            building.update(dict.fromkeys(joined, joined))
            for warp in game_map.warps:
                if warp.to_map not in indoors and warp.to_map != OUTSIDE and warp.to_map in facts.maps:
                    doors[game_map.id].update(filter(None, [chart(facts, game_map.id).landing(warp)]))
        else:
            for warp in game_map.warps:
                doors[warp.to_map].add(Spot(game_map.id, warp.x, warp.y))
    return [maps for maps in set(building.values()) if _is_one_door({door for each in maps for door in doors[each]})]


def _is_one_door(squares: set[Spot]) -> bool:
    """It may be two squares wide."""
    pairs = combinations(squares, 2)
    return all(one.map_id == other.map_id and abs(one.x - other.x) + abs(one.y - other.y) == 1 for one, other in pairs)
