"""Which pushes are worth making. Trying every push of every boulder would drown the search."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from autopilot.world.chart import Chart, Move, Spot
from gen1.facts import Square
from gen1.observation import STEPS, Direction

PUSH_FRAMES = 80
LONGEST_SHOVE = 4  # pushes in a line, to get past a boulder


class Yard:
    """One map, with everything standing still but one boulder. A set of squares is an integer, with a bit for each."""

    def __init__(self, chart: Chart, fixed: frozenset[Square]) -> None:
        self._chart, self._fixed = chart, fixed
        self._free = ~sum(_bit(chart, square) for square in fixed | chart.slides.keys() if chart.contains(*square))

    def shove(self, player: Spot, direction: Direction) -> tuple[Move, ...]:
        """Push straight on until that opens ground which was out of reach."""
        boulder = player.toward(direction)
        reachable = self._reach(player, boulder)
        moves: list[Move] = []
        for _ in range(LONGEST_SHOVE):
            follow = [step for step in _steps(self._chart, player) if step.direction == direction]
            if not follow or not self._yields(player, direction):
                break
            moves += [_push(player, direction), *follow]
            player, boulder = boulder, boulder.toward(direction)
            reachable |= _bit(self._chart, player.square)
            if boulder.square in self._chart.slides or self._reach(player, boulder) & ~reachable:
                return tuple(moves)
        return ()

    def deliveries(self, player: Spot, direction: Direction, targets: set[Square]) -> Iterator[tuple[Move, ...]]:
        """The fewest pushes, beginning with this one, that bring the boulder to each target."""
        queue: deque[tuple[tuple[Spot, Direction], ...]] = deque(
            [((player, direction),)] if self._yields(player, direction) else []
        )
        tried = {(player, direction)}
        while queue and targets:
            pushes = queue.popleft()
            player, direction = pushes[-1]
            boulder = player.toward(direction, 2)
            if boulder.square in targets:
                targets = targets - {boulder.square}
                yield tuple(self._spell_out(pushes))
            if boulder.square in self._chart.slides:
                continue
            reach = 0
            for side in STEPS:
                stand = boulder.toward(side, -1)
                if (stand, side) not in tried and self._yields(stand, side):
                    reach = reach or self._reach(player, boulder)
                    if reach & _bit(self._chart, stand.square):
                        tried.add((stand, side))
                        queue.append((*pushes, (stand, side)))

    def _yields(self, player: Spot, direction: Direction) -> bool:
        to = _pushes(self._chart).get((player, direction))
        return to is not None and to not in self._fixed

    def _reach(self, start: Spot, boulder: Spot) -> int:
        can, width = _step_masks(self._chart), self._chart.map.width
        up, down, left, right = can["up"], can["down"], can["left"], can["right"]
        free = self._free & ~_bit(self._chart, boulder.square)
        reached, before = _bit(self._chart, start.square), 0
        while reached != before:
            before = reached
            reached |= free & (
                (reached & up) >> width | (reached & down) << width | (reached & left) >> 1 | (reached & right) << 1
            )
        return reached

    def _spell_out(self, pushes: tuple[tuple[Spot, Direction], ...]) -> Iterator[Move]:
        player = pushes[0][0]
        for stand, direction in pushes:
            yield from self._path(player, stand, stand.toward(direction))
            yield _push(stand, direction)
            player = stand

    def _path(self, start: Spot, end: Spot, boulder: Spot) -> list[Move]:
        paths: dict[Spot, list[Move]] = {start: []}
        queue = deque([start])
        while end not in paths:
            for step in _steps(self._chart, queue.popleft()):
                if step.end not in paths and step.end != boulder and self._free & _bit(self._chart, step.end.square):
                    paths[step.end] = [*paths[step.start], step]
                    queue.append(step.end)
        return paths[end]


@lru_cache(maxsize=4096)
def useful_pushes(
    chart: Chart, fixed: frozenset[Square], targets: frozenset[Square], player: Spot, direction: Direction
) -> tuple[tuple[Move, ...], ...]:
    """Each way to go on from pushing the boulder in front: out of the way, onto a switch or down a hole."""
    yard = Yard(chart, fixed)
    return tuple(filter(None, (yard.shove(player, direction), *yard.deliveries(player, direction, set(targets)))))


def _push(player: Spot, direction: Direction) -> Move:
    return Move("push", direction, player, player.toward(direction), player, PUSH_FRAMES)


def _bit(chart: Chart, square: Square) -> int:
    return 1 << square[1] * chart.map.width + square[0]


def _steps(chart: Chart, spot: Spot) -> list[Move]:
    return [move for move in chart.moves(spot) if move.kind == "step" and move.end.map_id == spot.map_id]


def _ground(chart: Chart) -> list[Spot]:
    squares = product(range(chart.map.width), range(chart.map.height))
    return [Spot(chart.map.id, x, y) for x, y in squares if chart.tile(x, y) in chart.ground]


@lru_cache(maxsize=16)
def _step_masks(chart: Chart) -> dict[Direction, int]:
    """The squares from which one can step each way."""
    masks = dict.fromkeys(STEPS, 0)
    for spot in _ground(chart):
        for step in _steps(chart, spot):
            masks[step.direction] |= _bit(chart, spot.square)
    return masks


@lru_cache(maxsize=16)
def _pushes(chart: Chart) -> dict[tuple[Spot, Direction], Square]:
    """Where a boulder goes, for each place and direction from which one can be pushed."""
    pushes = {}
    for player, direction in product(_ground(chart), STEPS):
        to = player.toward(direction, 2).square
        if chart.contains(*to) and (tile := chart.tile(*to)) in chart.ground and tile != chart.tileset.stairs:
            # The game compares the height of the player's square, not the boulder's, with where the boulder goes.
            level = not chart.parted(chart.tile(*player.square), tile)
            if level and (to in chart.slides or not chart.fires_underfoot(to)):
                pushes[player, direction] = to
    return pushes
