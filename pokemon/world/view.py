"""Works out where an observation is on the map."""

from collections.abc import Iterator

from pokemon.facts import Square
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, VIEW_COLUMNS, VIEW_ROWS, Npc, Observation, Place


def certain_spot(seen: Observation) -> Place | None:
    """Return the player's place, or None if it is not known for certain."""
    player = seen.player
    if seen.map_id is None or player is None or player.x is None or player.y is None:
        return None
    return Place(seen.map_id, player.x, player.y)


def possible_spots(seen: Observation) -> list[Place]:
    """Return every place that the player may be on. There are several where views look alike."""
    spot = certain_spot(seen)
    return [spot] if spot else [Place(place.map_id, place.x, place.y) for place in seen.places]


def standing(seen: Observation) -> bool:
    """Return whether the map is showing and the player is not in the middle of a step."""
    return seen.scene == "overworld" and not (seen.player and seen.player.stride)


def in_view(here: Place) -> Iterator[tuple[int, int, Square]]:
    """Yield the screen row, the screen column and the map coordinates of each square in view."""
    for row in range(VIEW_ROWS):
        for column in range(VIEW_COLUMNS):
            yield row, column, (here.x + column - PLAYER_COLUMN, here.y + row - PLAYER_ROW)


def sprites(seen: Observation, here: Place) -> dict[Square, Npc]:
    """Return the sprites in view by their map coordinates, given the player's place."""
    return {(here.x + npc.dx, here.y + npc.dy): npc for npc in seen.npcs or ()}


def steps_apart(one: Place, other: Place) -> float:
    """Return the steps between two places if nothing is in the way. It is infinite if their maps differ."""
    return abs(one.x - other.x) + abs(one.y - other.y) if one.map_id == other.map_id else float("inf")


def is_within(one: Square, other: Square, squares: int) -> bool:
    """Return whether two squares are at most this far apart on both axes."""
    return abs(one[0] - other[0]) <= squares and abs(one[1] - other[1]) <= squares
