"""Finds the cheapest route over the map of a game with no pack, where what is unknown only costs more."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from autopilot.mapping.chart import Chart, Mask
from autopilot.mapping.ground import BITS, Surface
from autopilot.mapping.memory import Door, MapMemory
from autopilot.mapping.places import TILE, Spot
from autopilot.routes.bitboard import Squares, Sweep, bits, packed, shifted, step_offsets
from autopilot.routes.search import Arrival, Layer, WaveSearch
from vision.observation import Direction

# What it costs to enter a node, chosen by judgement. An untried tile may be a door or a pit as well as a wall.
TRODDEN_TICKS = 2
TICKS = {
    Surface.GROUND: 3,
    Surface.UNSEEN: 9,
    Surface.PROMISING: 9,
    Surface.UNTRIED: 36,
    Surface.DOUBTFUL: 90,
    Surface.DOOR: 240,
    Surface.WALL: 300,
}
THING_TICKS, TEXT_TICKS = 24, 120
THROUGH_DOOR_TICKS, GUESSED_DOOR_TICKS = 30, 90
LEAN_PIXELS = TILE // 2 + 2
THING_PIXELS = TILE + TILE // 2  # two sprites this near overlap

Goal = Callable[[Chart], Mask | None]  # the nodes of an area at which a route may end
Move = tuple[Spot, Direction]  # a step onto a node


class Leg(NamedTuple):
    """One step of a route, or the passage through a door."""

    direction: Direction
    end: Spot
    surface: Surface  # at its end, when the route was planned
    door: Door | None = None


@dataclass(slots=True)
class Limits:
    """What one route may and may not do."""

    takes_doors: bool = False
    margin: int = 0  # pixels of unseen ground around each area that it may cross
    retries_walls: bool = False  # a gate may have opened, and a tile may be a wall in one place only
    known_only: bool = False  # it keeps to what is known to be ground
    things: Collection[Spot] = ()
    texts: Collection[Spot] = ()  # places where text came up by itself
    barred: Collection[Move] = ()
    failed_doors: Collection[Spot] = ()


@dataclass(eq=False, slots=True)
class AreaLayer(Layer):
    """Holds the route search's data for one area."""

    chart: Chart
    goal: Squares = 0
    doors: dict[int, Door] = field(default_factory=dict)  # by bit

    def bit(self, spot: Spot) -> int:
        row, column = self.chart.index(spot)
        return row * self.chart.shape[1] + column

    def spot(self, bit: int) -> Spot:
        return self.chart.spot(*divmod(bit, self.chart.shape[1]))


class RouteSearch(WaveSearch[AreaLayer, Leg]):
    """One search for a route to a goal."""

    def __init__(self, memory: MapMemory, goal: Goal, limits: Limits) -> None:
        super().__init__()
        self._memory, self._rules, self._goal, self._limits = memory, memory.rules(), goal, limits
        self._layers: dict[int, AreaLayer] = {}

    def search(self, start: Spot) -> list[Leg] | None:
        """Return the cheapest route, which is empty at the goal, or None if there is none."""
        first = self._layer(start.area)
        # A player who moves freely and leans on a wall is as near to the wall's node as to the ground's.
        nodes = map(first.spot, bits(packed(first.chart.near([start], LEAN_PIXELS) & first.chart.has(Surface.GROUND))))
        return self._run(first, first.bit(min(nodes, key=start.distance, default=start)), lambda: None)

    def reached(self, area: int) -> list[Spot]:
        """After a search that found no goal, return every node of an area that it could reach."""
        layer = self._layers.get(area)
        return list(map(layer.spot, bits(layer.reached))) if layer else []

    def _goal_in(self, layer: AreaLayer, wave: Squares) -> int | None:
        return next(bits(wave & layer.goal), None)

    def _ask(self, layer: AreaLayer, wave: Squares, tick: int) -> None:
        for bit, door in layer.doors.items():
            if not wave >> bit & 1:
                continue
            there, ticks = self._layer(door.to.area), GUESSED_DOOR_TICKS if door.is_guess else THROUGH_DOOR_TICKS
            arrival = Arrival(tick + ticks, layer, bit, tick, (Leg(door.direction, door.to, Surface.DOOR, door),))
            self._arrive(there, there.bit(door.to), arrival)

    def _swept_legs(self, layer: AreaLayer, bit: int, direction: Direction) -> tuple[Leg]:
        chart = layer.chart
        end = layer.spot(bit).toward(direction, chart.lattice.pitch)
        return (Leg(direction, end, Surface(chart.surface[chart.index(end)])),)

    def _direction_of(self, leg: Leg) -> Direction:
        return leg.direction

    def _layer(self, area: int) -> AreaLayer:
        if area not in self._layers:
            self._layers[area] = self._lay_out(Chart(self._memory, self._rules, area, self._limits.margin))
        return self._layers[area]

    def _lay_out(self, chart: Chart) -> AreaLayer:
        """Make an area's layer: the cost of each node, the steps that are open, and the doors."""
        limits, goal = self._limits, self._goal(chart)
        layer = AreaLayer(chart, 0 if goal is None else packed(goal), step_ticks=TRODDEN_TICKS)
        ticks = np.array([TICKS[surface] for surface in Surface])[chart.surface]
        ticks[chart.trodden & chart.has(Surface.GROUND)] = TRODDEN_TICKS
        ticks[chart.doorways] = TICKS[Surface.DOOR]
        for spots, pixels, toll in (limits.things, THING_PIXELS, THING_TICKS), (limits.texts, 0, TEXT_TICKS):
            ticks[chart.near(spots, pixels) & (ticks < toll)] = toll
        layer.tolls = [(packed(ticks == cost), cost) for cost in np.unique(ticks).tolist()]
        inside = packed(chart.inside)
        doors = packed(chart.near((door.spot for door in chart.doors), 0))
        if limits.known_only:
            inside &= packed(chart.has(Surface.GROUND)) | doors
        for direction, offset in step_offsets(chart.shape[1]).items():
            barred = packed(
                chart.near((spot for spot, way in limits.barred if way == direction), 0) | chart.seams(direction)
            )
            shut = packed(chart.has(Surface.WALL) | (chart.closed & BITS[direction] > 0))
            layer.steps.append(Sweep("step", direction, shifted(inside & ~barred & ~shut, -offset), offset))
            if limits.retries_walls:
                retry = Sweep("step", direction, shifted(inside & ~barred & shut, -offset), offset)
                layer.leaps.append((retry, TICKS[Surface.WALL]))
                layer.busy |= retry.starts
        if limits.takes_doors:
            layer.doors = {layer.bit(door.spot): door for door in chart.doors if door.spot not in limits.failed_doors}
            layer.busy |= sum(1 << bit for bit in layer.doors)
        return layer
