"""A lower bound on the frames still to go: as the crow flies, from door to door.

The planner needs none. It is here for programs that were written against it.
"""

import heapq
from collections import defaultdict
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from autopilot.world.chart import STEP_FRAMES, Spot, arrival, chart
from gen1.facts import GameFacts, GameMap
from gen1.terrain import neighbour_origin


class Rectangle(NamedTuple):
    map_id: int
    left: int
    top: int
    right: int  # inclusive
    bottom: int

    def steps_to(self, other: "Rectangle") -> int:
        across = max(0, self.left - other.right, other.left - self.right)
        return across + max(0, self.top - other.bottom, other.top - self.bottom)


class Heuristic:
    def __init__(self, facts: GameFacts, map_id: int, spot: Spot | None) -> None:
        self._facts = facts
        self._exits: defaultdict[int, dict[Rectangle, int]] = defaultdict(dict)  # by map, with the steps beyond each
        self._grids: dict[int, list[list[int]]] = {}
        queue = [(0, _point(spot) if spot else _whole(facts.maps[map_id]))]
        while queue:
            steps, box = heapq.heappop(queue)
            if box not in self._exits[box.map_id]:
                self._exits[box.map_id][box] = steps
                for way_out, way_in in _entrances(facts).get(box.map_id, ()):
                    if way_out not in self._exits[way_out.map_id]:
                        heapq.heappush(queue, (steps + way_in.steps_to(box), way_out))

    def frames(self, spot: Spot) -> int:
        map_id, x, y = spot
        return (self._grids.get(map_id) or self._grid(map_id))[y][x]

    def _grid(self, map_id: int) -> list[list[int]]:
        game_map = self._facts.maps[map_id]
        xs, ys = np.arange(game_map.width), np.arange(game_map.height)[:, None]
        options = [
            steps + abs(xs - xs.clip(box.left, box.right)) + abs(ys - ys.clip(box.top, box.bottom))
            for box, steps in self._exits[map_id].items()
        ]
        self._grids[map_id] = (np.min(options or [0 * (xs + ys)], axis=0) * STEP_FRAMES).tolist()
        return self._grids[map_id]


@lru_cache(maxsize=8)
def estimate(facts: GameFacts, map_id: int, spot: Spot | None) -> Heuristic:
    return Heuristic(facts, map_id, spot)


@lru_cache(maxsize=4)
def _entrances(facts: GameFacts) -> dict[int, list[tuple[Rectangle, Rectangle]]]:
    """For each map, where one leaves another map and where one then arrives."""
    entrances = defaultdict(list)
    for game_map in facts.maps.values():
        whole = _whole(game_map)
        jumps = [(Spot(game_map.id, s.x, s.y), Spot(s.to_map, s.to_x, s.to_y)) for s in game_map.slides]
        for warp in game_map.warps:
            floors = [arrival(facts, floor.to_map, floor.to_warp) for floor in game_map.floors]
            ends = floors or [chart(facts, game_map.id).landing(warp)]
            jumps += [(Spot(game_map.id, warp.x, warp.y), end) for end in ends if end]
        for start, end in jumps:
            entrances[end.map_id].append((_point(start), _point(end)))
        for link in game_map.connections:
            neighbour = facts.maps[link.map_id]
            x, y = neighbour_origin(game_map, link, neighbour)
            entrances[neighbour.id].append(
                (_nearest(whole, neighbour, x, y), _nearest(_whole(neighbour), game_map, -x, -y))
            )
    return entrances


def _point(spot: Spot) -> Rectangle:
    return Rectangle(spot.map_id, spot.x, spot.y, spot.x, spot.y)


def _whole(game_map: GameMap) -> Rectangle:
    return Rectangle(game_map.id, 0, 0, game_map.width - 1, game_map.height - 1)


def _nearest(box: Rectangle, other: GameMap, x: int, y: int) -> Rectangle:
    """The part of the box's edge that faces a map whose origin is at x, y."""
    left, right = (min(max(edge, 0), box.right) for edge in (x, x + other.width - 1))
    top, bottom = (min(max(edge, 0), box.bottom) for edge in (y, y + other.height - 1))
    return Rectangle(box.map_id, left, top, right, bottom)
