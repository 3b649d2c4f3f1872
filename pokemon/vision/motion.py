"""Map positions, and the positions that the player can reach from one by walking or through a warp."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from pokemon.facts import OUTSIDE, GameFacts, GameMap, Warp
from pokemon.world.chart import entered_from, place_at
from vision.observation import STEPS, Direction

SQUARE = 16  # pixels
DIRECTIONS = tuple(STEPS)


class Position(NamedTuple):
    """The player's square on a map, and any step under way. As in the game, `x` and `y` change when a step ends."""

    map_id: int
    x: int
    y: int
    direction: Direction | None = None  # of the step under way
    pixels: int = 0

    @property
    def scrolled(self) -> tuple[int, int]:
        """How many pixels the step under way has gone, in x and y."""
        dx, dy = STEPS[self.direction] if self.direction else (0, 0)
        return dx * self.pixels, dy * self.pixels

    @property
    def in_pixels(self) -> tuple[int, int]:
        """The player's x and y on the map in pixels, including the step under way."""
        dx, dy = self.scrolled
        return self.x * SQUARE + dx, self.y * SQUARE + dy

    def is_near(self, other: "Position", squares: int) -> bool:
        """Return whether the other is on the same map, and at most this many steps away."""
        return self.map_id == other.map_id and abs(self.x - other.x) + abs(self.y - other.y) <= squares


def positions_at(game_map: GameMap, x_pixels: int, y_pixels: int) -> Iterator[Position]:
    """Yield the positions at these map pixels: standing on a square, or between two and heading either way."""
    (x, past_x), (y, past_y) = divmod(x_pixels, SQUARE), divmod(y_pixels, SQUARE)
    if past_x and past_y:
        return
    found = [Position(game_map.id, x, y)]
    if past_x:
        found = [Position(game_map.id, x, y, "right", past_x), Position(game_map.id, x + 1, y, "left", SQUARE - past_x)]
    if past_y:
        found = [Position(game_map.id, x, y, "down", past_y), Position(game_map.id, x, y + 1, "up", SQUARE - past_y)]
    yield from (at for at in found if 0 <= at.x < game_map.width and 0 <= at.y < game_map.height)


def at_rest(facts: GameFacts, position: Position) -> Position | None:
    """Return the square on which the step under way ends, or None if that is off every map."""
    if position.direction is None:
        return position
    dx, dy = STEPS[position.direction]
    end = place_at(facts, facts.maps[position.map_id], position.x + dx, position.y + dy)
    return Position(*end) if end else None


def walked(
    facts: GameFacts, start: Position, offset: tuple[int, int], max_pixels: int, directions: Sequence[Direction]
) -> Iterator[Position]:
    """Yield each position within `max_pixels` of `start` at which the screen's first whole tile is at `offset`.

    A step always runs to its end, and only `directions` are tried for new ones.
    """
    if start.direction:
        for pixels in _strides(start.direction, offset):
            if 0 <= pixels - start.pixels <= max_pixels:
                yield start._replace(pixels=pixels)
        max_pixels -= SQUARE - start.pixels
    rest = at_rest(facts, start)
    if rest is None or max_pixels < 0:
        return
    reached, frontier = {rest}, {rest}
    for spare in range(max_pixels, -1, -SQUARE):
        for square in frontier:
            if offset == (0, 0):
                yield square
            for direction in directions:
                for pixels in _strides(direction, offset):
                    if pixels <= spare:
                        yield Position(square.map_id, square.x, square.y, direction, pixels)
        if spare >= SQUARE:
            ahead = (at_rest(facts, square._replace(direction=way)) for square in frontier for way in directions)
            frontier = {square for square in ahead if square} - reached
            reached |= frontier


def arrivals(facts: GameFacts, starts: Iterable[Position], within_squares: int) -> set[Position]:
    """Return where each door, ladder, pad, hole and lift near these positions leads, and any scripted warp of their
    map.
    """
    found: set[Position] = set()
    for start in filter(None, (at_rest(facts, position) for position in starts)):
        game_map = facts.maps[start.map_id]
        if scene := facts.release.story.scene_warps.get(game_map.name):
            found.add(Position(facts.map_named[scene[0]].id, *scene[1:]))
        for warp in game_map.warps:
            if abs(warp.x - start.x) + abs(warp.y - start.y) <= within_squares:
                found.update(_far_ends(facts, game_map, warp))
        for slide in game_map.slides:
            if slide.to_map != game_map.id and abs(slide.x - start.x) + abs(slide.y - start.y) <= within_squares:
                found.add(Position(slide.to_map, slide.to_x, slide.to_y))
    return found


def _far_ends(facts: GameFacts, game_map: GameMap, warp: Warp) -> Iterator[Position]:
    """Yield each square that a warp can lead to. A lift or a building's exit may have several."""
    ends = [(warp.to_map, warp.to_warp)]
    if game_map.floors:
        ends = [(floor.to_map, floor.to_warp) for floor in game_map.floors]
    elif warp.to_map == OUTSIDE:
        ends = [(outdoors.id, warp.to_warp) for outdoors in entered_from(facts).get(game_map.id, ())]
    for map_id, number in ends:
        if map_id in facts.maps and number < len(warps := facts.maps[map_id].warps):
            yield Position(map_id, warps[number].x, warps[number].y)


def offset_of(direction: Direction, pixels: int) -> tuple[int, int]:
    """Return where the screen's first whole tile lies, this far into a step."""
    dx, dy = STEPS[direction]
    return -dx * pixels % (SQUARE // 2), -dy * pixels % (SQUARE // 2)


def _strides(direction: Direction, offset: tuple[int, int]) -> Sequence[int]:
    """Return the distances into a step in that direction, in pixels, at which the tiles lie at this offset."""
    dx, dy = STEPS[direction]
    along, across = offset if dx else offset[::-1]
    if across:
        return ()
    pixels = -(dx + dy) * along % (SQUARE // 2)
    return (pixels, pixels + SQUARE // 2) if pixels else (SQUARE // 2,)
