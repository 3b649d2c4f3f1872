"""Works out which tiles a walking player has trodden on, and what a stalled one has run into."""

from collections.abc import Iterable
from itertools import takewhile

from autopilot.mapping.ground import Surface
from autopilot.mapping.memory import MapMemory
from autopilot.mapping.places import TILE, Footing, Spot, across
from autopilot.mapping.strokes import Stroke
from vision.observation import Direction

ALIGNED_PIXELS = 2  # this near to a line of nodes, the player meets what the nodes do
REACHED_PIXELS = 3  # a player who moves freely is at a node when this near to it
TRIGGER_PIXELS = 6 * TILE  # to either side, for which the line that sets a speech off is taken to run
FOOT_REACH = 2  # to either side, of a player who moves freely: less than any game's own, so no wall is trodden


def trodden(memory: MapMemory, stroke: Stroke, last: Spot, here: Spot) -> set[Footing]:
    """Return what the player has walked onto between two looks. Being pushed another way does not count."""
    direction, gone = stroke.direction, here.along(stroke.direction, last)
    if not memory.gait.grid:
        feet = memory.feet._replace(reach=FOOT_REACH)
        return {feet.footing(here.toward(direction, -back)) for back in range(0, gone, FOOT_REACH)}
    lattice = memory.lattice(here.area)
    node = lattice.snap(here.toward(direction, ALIGNED_PIXELS - lattice.pitch // 2))  # the last that was reached
    return {memory.feet.footing(node)} if gone > 0 and node.along(direction, stroke.start) > ALIGNED_PIXELS else set()


def is_thing_ahead(here: Spot, direction: Direction, things: Iterable[Spot], grid: int) -> bool:
    """Say whether a sprite stands in the way. On a grid, one that is stepping in or out holds the square too."""
    side = across(direction)[0]
    return any(
        TILE // 2 <= spot.along(direction, here) <= 2 * TILE + (TILE + grid) // 2
        and abs(spot.along(side, here)) < 2 * TILE - ALIGNED_PIXELS
        for spot in things
    )


def blocked_nodes(memory: MapMemory, here: Spot, direction: Direction) -> list[Spot]:
    """Return the nodes that a stalled player could not enter, or none if it is unclear which tile is to blame."""
    lattice, side = memory.lattice(here.area), across(direction)[0]
    if memory.gait.grid:
        return [lattice.snap(here).toward(direction, lattice.pitch)]
    ahead, rules = lattice.snap(here.toward(direction, REACHED_PIXELS + TILE // 2)), memory.rules()

    def is_ground(node: Spot) -> bool:
        return rules.surface(memory.pair_at(node)) is Surface.GROUND

    off_line = here.along(side, ahead)
    if abs(off_line) > ALIGNED_PIXELS:
        beside = ahead.toward(side, TILE if off_line > 0 else -TILE)
        return [] if is_ground(ahead) or is_ground(beside) else [ahead]
    beyond = ahead.toward(direction, TILE)  # a game's own box may reach a tile further than the feet
    return [ahead, beyond] if is_ground(ahead) and not is_ground(beyond) else [ahead]


def trigger_nodes(memory: MapMemory, spot: Spot, direction: Direction) -> list[Spot]:
    """Return the ground at and beside a place whose speech has come up twice: a line that turns the player back."""
    rules, pitch, nodes = memory.rules(), memory.lattice(spot.area).pitch, [spot]
    for side in across(direction):
        line = (spot.toward(side, pixels) for pixels in range(pitch, TRIGGER_PIXELS + 1, pitch))
        nodes += takewhile(lambda node: rules.surface(memory.pair_at(node)) is Surface.GROUND, line)
    return nodes
