"""Which pushes are worth making. Trying every push of every boulder would drown the search."""

from collections import deque
from collections.abc import Iterator
from functools import lru_cache

from autopilot.world.chart import Chart, Move, Spot
from gen1.facts import Square
from gen1.observation import STEPS, Direction

PUSH_FRAMES = 80
LONGEST_SHOVE = 4  # pushes in a line, to get past a boulder


class Yard:
    """One map, with everything standing still but one boulder."""

    def __init__(self, chart: Chart, fixed: frozenset[Square]) -> None:
        self._chart, self._fixed = chart, fixed
        self._steps: dict[Spot, list[Move]] = {}

    def shove(self, player: Spot, direction: Direction) -> tuple[Move, ...]:
        """Push straight on until that opens ground which was out of reach."""
        boulder = player.toward(direction)
        reachable = set(self._paths(player, boulder))
        moves: list[Move] = []
        for _ in range(LONGEST_SHOVE):
            follow = [step for step in self._steps_from(player) if step.direction == direction]
            if not follow or not self._yields(player, direction):
                break
            moves += [_push(player, direction), *follow]
            player, boulder = boulder, boulder.toward(direction)
            reachable.add(player)
            if boulder.square in self._chart.slides or self._paths(player, boulder).keys() - reachable:
                return tuple(moves)
        return ()

    def deliveries(self, player: Spot, direction: Direction, targets: set[Square]) -> Iterator[tuple[Move, ...]]:
        """The fewest pushes, beginning with this one, that bring the boulder to each target."""
        first: tuple[Spot, Direction, tuple[Move, ...]] = (player, direction, ())
        queue, tried = deque([first] if self._yields(player, direction) else []), {(player, direction)}
        while queue and targets:
            player, direction, before = queue.popleft()
            moves, boulder = (*before, _push(player, direction)), player.toward(direction, 2)
            if boulder.square in targets:
                targets = targets - {boulder.square}
                yield moves
            sides = {boulder.toward(side, -1): side for side in STEPS}
            sides = {s: side for s, side in sides.items() if (s, side) not in tried and self._yields(s, side)}
            if boulder.square in self._chart.slides or not sides:
                continue
            paths = self._paths(player, boulder, set(sides))
            for stand, side in sides.items():
                if stand in paths:
                    tried.add((stand, side))
                    queue.append((stand, side, (*moves, *_trace(paths, stand))))

    def _yields(self, player: Spot, direction: Direction) -> bool:
        """The game compares the height of the player's square, not the boulder's, with where the boulder goes."""
        chart, to = self._chart, player.toward(direction, 2).square
        if not chart.contains(*to) or not chart.contains(*player.square) or to in self._fixed:
            return False
        tile = chart.tile(*to)
        level = not chart.parted(chart.tile(*player.square), tile)
        return tile in chart.ground and tile != chart.tileset.stairs and level and not chart.fires_underfoot(to)

    def _steps_from(self, spot: Spot) -> list[Move]:
        if spot not in self._steps:
            self._steps[spot] = [
                move
                for move in self._chart.moves(spot)
                if move.kind == "step" and move.end.map_id == spot.map_id
                if move.end.square not in self._fixed and move.end.square not in self._chart.slides
            ]
        return self._steps[spot]

    def _paths(self, start: Spot, boulder: Spot, wanted: set[Spot] | None = None) -> dict[Spot, Move | None]:
        """The last step to each square in reach; it stops early once it has all that are wanted."""
        paths: dict[Spot, Move | None] = {start: None}
        queue = deque([start])
        while queue and (wanted is None or not wanted <= paths.keys()):
            for step in self._steps_from(queue.popleft()):
                if step.end not in paths and step.end != boulder:
                    paths[step.end] = step
                    queue.append(step.end)
        return paths


@lru_cache(maxsize=4096)
def useful_pushes(
    chart: Chart, fixed: frozenset[Square], targets: frozenset[Square], player: Spot, direction: Direction
) -> tuple[tuple[Move, ...], ...]:
    """Each way to go on from pushing the boulder in front: out of the way, onto a switch or down a hole."""
    yard = Yard(chart, fixed)
    return tuple(filter(None, (yard.shove(player, direction), *yard.deliveries(player, direction, set(targets)))))


def _push(player: Spot, direction: Direction) -> Move:
    return Move("push", direction, player, player.toward(direction), player, PUSH_FRAMES)


def _trace(paths: dict[Spot, Move | None], end: Spot) -> list[Move]:
    steps = []
    while step := paths[end]:
        steps.append(step)
        end = step.start
    return steps[::-1]
