"""Finds maps that a route search can skip: buildings with one door, lands behind a single gate, and other regions."""

from collections import defaultdict
from functools import lru_cache
from itertools import combinations

from autopilot.routes.bitboard import bits
from pokemon.facts import Floor, GameFacts, Slide, Warp
from pokemon.navigation.bitboard import bitboard
from pokemon.observation import Place
from pokemon.story.map_names import neighbours
from pokemon.story.rules import story_tables
from pokemon.world.chart import chart, outdoor_maps
from pokemon.world.view import steps_apart


def dead_ends(facts: GameFacts, goal_map: int | None) -> frozenset[int]:
    """Return the maps of the one-door buildings that do not hold the goal. Empty if the goal's map is unknown."""
    if goal_map is None:
        return frozenset()
    holders = {goal_map, *_entrances(facts).get(goal_map, ())}
    return frozenset().union(*(building for building in _buildings(facts) if building.isdisjoint(holders)))


def far_lands(facts: GameFacts, goal_map: int | None) -> dict[int, frozenset[int]]:
    """Return, for each gate that is the only link between two regions, the region without the goal.

    A search that has reached the gate need not look at that region again.
    """
    return {gate: far for gate, near, far in _parted_lands(facts) if goal_map in near}


def abroad(facts: GameFacts, start_map: int, goal_map: int | None) -> frozenset[int]:
    """Return the maps of the other regions, if a trip begins and ends in the home region and so never needs them."""
    home, others = _regions(facts)
    is_at_home = goal_map in home or goal_map in _entrances(facts)
    return others if start_map in home and is_at_home else frozenset()


@lru_cache(maxsize=4)
def _entrances(facts: GameFacts) -> dict[int, frozenset[int]]:
    """Return the maps that lead to each room of many buildings, and to each room behind it."""
    return {
        room: frozenset(floor.to_map for floor in shared.floors)
        for shared in facts.maps.values()
        if shared.is_shared
        for room in {shared.id, *(warp.to_map for warp in shared.warps)} & facts.maps.keys()
    }


@lru_cache(maxsize=4)
def _regions(facts: GameFacts) -> tuple[frozenset[int], frozenset[int]]:
    """Return the maps that are joined to the player's home within its region, and the maps of the other regions."""
    home = facts.map_named.get(story_tables(facts).home)
    others = {each.id for each in facts.maps.values() if home and each.region != home.region}
    return _land(facts, home.id, others) if home and others else frozenset(), frozenset(others)


@lru_cache(maxsize=4)
def _parted_lands(facts: GameFacts) -> list[tuple[int, frozenset[int], frozenset[int]]]:
    """Return (gate, one region, the other) for each gate that is the only link between two, in both orders."""
    found = []
    for gate, ends in neighbours(facts).items():
        outdoors = [map_id in outdoor_maps(facts) for map_id in (gate, *ends)]
        if outdoors == [False, True, True]:
            one, other = (_land(facts, end, {gate, *ends}) for end in ends)
            if one.isdisjoint(other) and not _can_cross(facts, *ends):
                found += [(gate, one, other), (gate, other, one)]
    return found


def _land(facts: GameFacts, start: int, bounds: set[int]) -> frozenset[int]:
    """Return the maps connected to `start` without passing through `bounds`."""
    links, land, ring = neighbours(facts), {start}, {start}
    while ring := {other for map_id in ring for other in links[map_id]} - land - bounds:
        land |= ring
    return frozenset(land)


def _can_cross(facts: GameFacts, one: int, other: int) -> bool:
    """Return whether one can walk or surf straight from one map to the other. Their shared edge may be all wall."""
    there = chart(facts, one)
    board = bitboard(there)
    edge = (board.spot(bit) for border in board.borders.values() for bit in bits(border))
    standable = (spot for spot in edge if there.tile(*spot.square) in there.ground or there.is_water(spot.square))
    return any(move.over.map_id == other for spot in standable for move in there.moves(spot))


@lru_cache(maxsize=4)
def _buildings(facts: GameFacts) -> list[frozenset[int]]:
    """Return each group of connected indoor maps that has only one door to the outside, and no train or ship."""
    shared = {each.id for each in facts.maps.values() if each.is_shared}
    indoors = facts.maps.keys() - outdoor_maps(facts) - shared
    building = {map_id: frozenset([map_id]) for map_id in indoors}
    doors: defaultdict[int, set[Place]] = defaultdict(set)  # by the map that they lead into
    for game_map in facts.maps.values():
        ways_out: list[Warp | Slide | Floor] = [*game_map.warps, *game_map.slides, *game_map.floors]
        if game_map.id in indoors:
            joined = building[game_map.id].union(*(building[way.to_map] for way in ways_out if way.to_map in indoors))
            building.update(dict.fromkeys(joined, joined))
            for warp in game_map.warps:
                if warp.to_map in outdoor_maps(facts):
                    doors[game_map.id].update(filter(None, [chart(facts, game_map.id).landing(warp)]))
        elif game_map.id not in shared:
            for warp in game_map.warps:
                doors[warp.to_map].add(Place(game_map.id, warp.x, warp.y))
    stations = {facts.map_named[lock.map].id for lock in story_tables(facts).locks if lock.ends}
    enclosed = (maps for maps in set(building.values()) if maps.isdisjoint(stations))
    return [maps for maps in enclosed if _is_one_door({door for each in maps for door in doors[each]})]


def _is_one_door(squares: set[Place]) -> bool:
    """Return whether these squares form a single door, which may be two squares wide."""
    return all(steps_apart(*pair) == 1 for pair in combinations(squares, 2))
