"""Goals that name a kind of place."""

from autopilot.navigation.goals import Goal, off_map, on_map, sides_of
from autopilot.navigation.shortcuts import Leave
from autopilot.result import Stop
from autopilot.watcher import Watcher
from autopilot.world.chart import MapMove, Spot, chart
from gen1.facts import GameFacts
from gen1.observation import STEPS, Direction
from hal.errors import BadInput

SIDE_SQUARES = 3  # doors this near to the furthest one are on the same side of the map


def leave(facts: GameFacts, here: Spot, direction: Direction | None, *, outdoors: bool) -> Goal:
    """The next map, in a direction if one is given. From indoors, `outdoors` goes on through every floor."""
    there = chart(facts, here.map_id)
    if direction is None:
        if outdoors and not there.tileset.outdoors:
            return Goal(
                "the outdoors", lambda spot: facts.tilesets[facts.maps[spot.map_id].tileset].outdoors, any_twin=True
            )
        return off_map(here.map_id)
    for link in there.map.connections:
        if link.direction == direction:
            return on_map(link.map_id, facts.maps[link.map_id].name)
    middle = Spot(here.map_id, there.map.width // 2, there.map.height // 2)
    reach = {square: _along(direction, middle, Spot(here.map_id, *square)) for square in there.warps}
    doors = {square for square, far in reach.items() if far >= max(0, max(reach.values()) - SIDE_SQUARES)}
    if not doors:
        raise Stop(
            "blocked", f"{there.map.name} has no way out on that side. get_wide_map lists its exits.", cause="no_route"
        )

    def crossing(move: MapMove) -> bool:
        return move.over.map_id == here.map_id != move.end.map_id and move.over.square in doors

    return Goal(f"the exit on the {direction} side", crossing=crossing, any_twin=True)


def explore(watcher: Watcher, here: Spot, direction: Direction | None, map_id: int | None) -> Goal:
    """The nearest square that has never been in view."""
    memory = watcher.surveyor.memory
    seen = {each: set(memory.squares(each)) for each in watcher.facts.maps}
    return Goal(
        "unexplored ground",
        lambda spot: spot.square not in seen[spot.map_id] and _wanted(spot, here, direction, map_id),
        map_id=here.map_id if direction else map_id,
    )


def find_grass(watcher: Watcher, here: Spot, direction: Direction | None, map_id: int | None) -> Goal:
    facts, memory = watcher.facts, watcher.surveyor.memory

    def holds(spot: Spot) -> bool:
        there, known = chart(facts, spot.map_id), memory.known(spot)
        wild = there.tile(spot.x, spot.y) == there.tileset.grass and bool(known or not watcher.seen_only)
        return spot != here and wild and _wanted(spot, here, direction, map_id)

    return Goal("tall grass", holds, map_id=here.map_id if direction else map_id)


def nurse_spots(watcher: Watcher, map_id: int | None) -> list[Spot]:
    """Return where nurses stand. A town's id selects its Pokémon Center."""
    named = [game_map for game_map in watcher.facts.maps.values() if map_id in (None, game_map.id)]
    inside = {warp.to_map for game_map in named for warp in game_map.warps}
    maps = [
        game_map for game_map in watcher.facts.maps.values() if game_map.id in inside or map_id in (None, game_map.id)
    ]
    nurses = [Spot(game_map.id, *game_map.nurse) for game_map in maps if game_map.nurse]
    if not nurses:
        raise BadInput("No nurse works there. Leave target_map_id out for the nearest Pokémon Center.")
    return nurses


def nurse_sides(watcher: Watcher, map_id: int | None) -> dict[Spot, Direction]:
    """Return where to stand to talk to those nurses, and which way to face."""
    nurses = nurse_spots(watcher, map_id)
    return {spot: side for nurse in nurses for spot, side in sides_of(watcher.facts, nurse).items()}


def beside_nurse(watcher: Watcher, map_id: int | None, shortcuts: Leave = "none") -> Goal:
    return Goal("a Pokémon Center", nurse_sides(watcher, map_id).__contains__, any_twin=True, leave=shortcuts)


def _wanted(spot: Spot, here: Spot, direction: Direction | None, map_id: int | None) -> bool:
    if map_id is not None and spot.map_id != map_id:
        return False
    return direction is None or (spot.map_id == here.map_id and _along(direction, here, spot) > 0)


def _along(direction: Direction, origin: Spot, spot: Spot) -> int:
    dx, dy = STEPS[direction]
    return dx * (spot.x - origin.x) + dy * (spot.y - origin.y)
