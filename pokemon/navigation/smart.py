"""Makes goals for a kind of place: an exit, unexplored ground, grass or a nurse."""

from autopilot.result import Stop
from common.errors import BadInput
from pokemon.facts import GameFacts
from pokemon.navigation.goals import Goal, off_map, on_map, sides_of
from pokemon.navigation.shortcuts import Leave
from pokemon.observation import STEPS, Direction, Place
from pokemon.state import PokemonState
from pokemon.world.chart import MapMove, chart, outdoor_maps

SIDE_SQUARES = 3  # doors this near to the furthest one are on the same side of the map


def leave(facts: GameFacts, here: Place, direction: Direction | None, *, outdoors: bool) -> Goal:
    """Return the goal of reaching the next map, in a direction if one is given.

    `outdoors` goes on through every floor.
    """
    there = chart(facts, here.map_id)
    if direction is None:
        if outdoors and not there.outdoors:
            return Goal("the outdoors", lambda spot: spot.map_id in outdoor_maps(facts), any_twin=True)
        return off_map(here.map_id)
    for link in there.map.connections:
        if link.direction == direction:
            return on_map(link.map_id, facts.maps[link.map_id].name)
    middle = Place(here.map_id, there.map.width // 2, there.map.height // 2)
    reach = {square: _along(direction, middle, Place(here.map_id, *square)) for square in there.warps}
    doors = {square for square, far in reach.items() if far >= max(0, max(reach.values()) - SIDE_SQUARES)}
    if not doors:
        reason = f"{there.map.name} has no way out on that side. get_wide_map lists its exits."
        raise Stop("blocked", reason, cause="no_route")

    def crossing(move: MapMove) -> bool:
        return move.over.map_id == here.map_id != move.end.map_id and move.over.square in doors

    return Goal(f"the exit on the {direction} side", crossing=crossing, any_twin=True)


def explore(state: PokemonState, here: Place, direction: Direction | None, map_id: int | None) -> Goal:
    """Return the goal of reaching a square that has never been in view."""
    memory = state.map_tracker.memory
    seen = {each: set(memory.squares(each)) for each in state.facts.maps}
    return Goal(
        "unexplored ground",
        lambda spot: spot.square not in seen[spot.map_id] and _wanted(spot, here, direction, map_id),
        map_id=here.map_id if direction else map_id,
    )


def find_grass(state: PokemonState, here: Place, direction: Direction | None, map_id: int | None) -> Goal:
    """Return the goal of reaching another square of tall grass."""
    facts, memory = state.facts, state.map_tracker.memory

    def holds(spot: Place) -> bool:
        there, known = chart(facts, spot.map_id), memory.known(spot)
        wild = there.tile(spot.x, spot.y) == there.tileset.grass and bool(known or not state.seen_only)
        return spot != here and wild and _wanted(spot, here, direction, map_id)

    return Goal("tall grass", holds, map_id=here.map_id if direction else map_id)


def nurse_spots(facts: GameFacts, map_id: int | None) -> list[Place]:
    """Return where nurses stand. A town's id selects its Pokémon Center."""
    named = [game_map for game_map in facts.maps.values() if map_id in (None, game_map.id)]
    inside = {warp.to_map for game_map in named for warp in game_map.warps}
    maps = (each for each in facts.maps.values() if each.id in inside or map_id in (None, each.id))
    nurses = [Place(each.id, *each.nurse) for each in maps if each.nurse]
    if not nurses:
        raise BadInput("No nurse works there. Leave target_map_id out for the nearest Pokémon Center.")
    return nurses


def nurse_sides(facts: GameFacts, map_id: int | None) -> dict[Place, Direction]:
    """Return where to stand to talk to those nurses, and which way to face."""
    return {spot: side for nurse in nurse_spots(facts, map_id) for spot, side in sides_of(facts, nurse).items()}


def beside_nurse(facts: GameFacts, map_id: int | None, shortcuts: Leave = "none") -> Goal:
    """Return the goal of standing at a nurse's counter: on or in this map if one is given, or else anywhere."""
    return Goal("a Pokémon Center", nurse_sides(facts, map_id).__contains__, any_twin=True, leave=shortcuts)


def _wanted(spot: Place, here: Place, direction: Direction | None, map_id: int | None) -> bool:
    if map_id is not None and spot.map_id != map_id:
        return False
    return direction is None or (spot.map_id == here.map_id and _along(direction, here, spot) > 0)


def _along(direction: Direction, origin: Place, spot: Place) -> int:
    """Return how many squares a place lies from the origin in this direction. It is negative if behind."""
    dx, dy = STEPS[direction]
    return dx * (spot.x - origin.x) + dy * (spot.y - origin.y)
