"""Joins the outdoor maps into one picture, and marks the ground that has been walked."""

from collections import deque
from functools import lru_cache

import numpy as np

from autopilot.panels import Way
from hal.frame import Pixels
from pokemon.facts import GameFacts, Square
from pokemon.observation import Place
from pokemon.terrain import MARGIN, neighbour_origin, terrain
from pokemon.world.memory import WorldMemory

# Blue, green, red and opacity.
WALL, GROUND, WATER, WALKED = (80, 48, 42, 255), (143, 98, 89, 255), (150, 95, 40, 255), (105, 231, 185, 255)
UNVISITED_OPACITY = 90
SURROUNDINGS = 12  # squares shown around the maps that were visited


@lru_cache(maxsize=4)
def entrances(facts: GameFacts) -> dict[int, Place]:
    """Return, for each indoor map, the outdoor door that leads to it through the fewest other maps."""
    found: dict[int, Place] = {}
    waiting = deque(each for each in facts.maps.values() if each.connections)
    while waiting:
        here = waiting.popleft()
        for warp in here.warps:
            there = facts.maps.get(warp.to_map)
            if there and not there.connections and there.id not in found:
                found[there.id] = found.get(here.id, Place(here.id, warp.x, warp.y))
                waiting.append(there)
    return found


def outdoor_map(facts: GameFacts, map_id: int) -> int:
    """Return the town or route that a map is in. An outdoor map is its own."""
    door = entrances(facts).get(map_id)
    return door.map_id if door else map_id


def way_so_far(facts: GameFacts, memory: WorldMemory, here: Place) -> Way:
    """Return a picture of the region with the walked squares marked, and the player's pixel in it.

    Each pixel is one square. A player who is indoors is shown at the door.
    """
    here = entrances(facts).get(here.map_id, here)
    origins, land = _joined(facts, here.map_id)
    picture = land.copy()
    corners = []
    for map_id, (left, top) in origins.items():
        walked = [square for square, known in dict(memory.squares(map_id)).items() if known.walked]
        if walked or map_id == here.map_id:
            right, bottom = left + facts.maps[map_id].width, top + facts.maps[map_id].height
            corners += [(left, top), (right, bottom)]
            area = picture[top:bottom, left:right]
            area[:, :, 3] = 255
            area[[y for _, y in walked], [x for x, _ in walked]] = WALKED
    low, high = np.min(corners, 0), np.max(corners, 0)
    margin = SURROUNDINGS + (max(high - low) - (high - low)) // 2  # a lone route is no more than a strip
    (left, top), (right, bottom) = np.maximum(low - margin, 0), high + margin
    x, y = origins[here.map_id]
    return Way(picture[top:bottom, left:right], (int(x + here.x - left), int(y + here.y - top)))


@lru_cache(maxsize=2)
def _joined(facts: GameFacts, first: int) -> tuple[dict[int, Square], Pixels]:
    """Draw the outdoor maps connected to `first` as one picture. Return each map's corner in it, and the picture."""
    origins, waiting = {first: (0, 0)}, [facts.maps[first]]
    for here in waiting:
        for link in here.connections:
            if link.map_id not in origins:
                waiting.append(there := facts.maps[link.map_id])
                (x, y), (dx, dy) = origins[here.id], neighbour_origin(here, link, there)
                origins[there.id] = x + dx, y + dy
    left, top = (min(corner[axis] for corner in origins.values()) - SURROUNDINGS for axis in (0, 1))
    origins = {map_id: (x - left, y - top) for map_id, (x, y) in origins.items()}
    width = max(origins[each.id][0] + each.width for each in waiting) + SURROUNDINGS
    height = max(origins[each.id][1] + each.height for each in waiting) + SURROUNDINGS
    land = np.zeros((height, width, 4), np.uint8)
    for each in waiting:
        (x, y), ground = origins[each.id], terrain(facts, each.id)
        colours = np.full((256, 4), WALL, np.uint8)
        colours[list(ground.tileset.water)], colours[list(ground.tileset.walkable)] = WATER, GROUND
        colours[:, 3] = UNVISITED_OPACITY
        land[y : y + each.height, x : x + each.width] = colours[ground.squares[MARGIN:-MARGIN, MARGIN:-MARGIN]]
    return origins, land
