"""Searches for a route by Dijkstra's algorithm, expanding all the squares of equal cost at once.

Plain moves are swept on bitboards. A subclass lays out the boards, and supplies the special moves, such as doors.
"""

import heapq
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

from autopilot.routes.bitboard import Squares, Sweep, shifted
from vision.observation import Direction


class Arrival(NamedTuple):
    """Records how the route search reached a square by a special move, such as a door, for tracing the route back."""

    tick: int
    layer: Any  # the layer and the bit where the move began
    bit: int
    left_at: int
    legs: tuple[Any, ...]


@dataclass(eq=False, slots=True, kw_only=True)
class Layer:
    """Holds the moves of one map, and the squares that one search has reached on it. Costs are in whole ticks."""

    step_ticks: int
    tolls: list[tuple[Squares, int]] = field(default_factory=list)  # disjoint squares whose entering costs other ticks
    steps: list[Sweep] = field(default_factory=list)
    leaps: list[tuple[Sweep, int]] = field(default_factory=list)  # sweeps with ticks of their own
    busy: Squares = 0  # where there is anything but steps
    reached: Squares = 0
    waves: dict[int, Squares] = field(default_factory=dict)  # by tick
    arrivals: dict[int, Arrival] = field(default_factory=dict)  # by bit


AnyLayer = TypeVar("AnyLayer", bound=Layer)
Leg = TypeVar("Leg")


class WaveSearch(ABC, Generic[AnyLayer, Leg]):
    """One search for the cheapest route, over any number of layers."""

    def __init__(self) -> None:
        self._agenda: dict[int, dict[AnyLayer, Squares]] = {}
        self._ticks: list[int] = []  # the agenda's, as a heap

    @abstractmethod
    def _goal_in(self, layer: AnyLayer, wave: Squares) -> int | None:
        """Return the bit of a square in `wave` that ends the route, if there is one."""

    @abstractmethod
    def _ask(self, layer: AnyLayer, wave: Squares, tick: int) -> None:
        """Call `_arrive` for each special move from the squares in `wave`, of which some are `busy`."""

    @abstractmethod
    def _swept_legs(self, layer: AnyLayer, bit: int, direction: Direction) -> Iterable[Leg]:
        """Return the legs of a swept move from this square."""

    @abstractmethod
    def _direction_of(self, leg: Leg) -> Direction:
        """Return the direction in which a leg sets out."""

    def _is_over(self, next_tick: int) -> bool:
        """Return whether to give up before the squares that are due at this tick."""
        return False

    def _admits(self, layer: AnyLayer, wave: Squares, tick: int) -> bool:
        """Return whether the search goes on from these newly reached squares, of which there may be none."""
        return True

    def _run(self, first: AnyLayer, bit: int, keep_alive: Callable[[], object]) -> list[Leg] | None:
        """Return the cheapest route from a square to the goal, or None."""
        self._schedule(0, first, 1 << bit)
        while self._ticks and not self._is_over(self._ticks[0]):
            keep_alive()
            tick = heapq.heappop(self._ticks)
            for layer, squares in self._agenda.pop(tick).items():
                wave = squares & ~layer.reached
                if self._admits(layer, wave, tick) and wave:
                    layer.reached |= wave
                    layer.waves[tick] = layer.waves.get(tick, 0) | wave
                    if (end := self._goal_in(layer, wave)) is not None:
                        return self._trace(layer, end, tick, ())
                    self._spread(layer, wave, tick)
        return None

    def _arrive(self, there: AnyLayer, end: int, arrival: Arrival) -> None:
        """Queue a square that a special move reaches, if this is the soonest way there."""
        rival = there.arrivals.get(end)
        if not there.reached >> end & 1 and (rival is None or arrival.tick < rival.tick):
            there.arrivals[end] = arrival
            self._schedule(arrival.tick, there, 1 << end)

    def _schedule(self, tick: int, layer: AnyLayer, squares: Squares) -> None:
        if (due := self._agenda.get(tick)) is None:
            due = self._agenda[tick] = {}
            heapq.heappush(self._ticks, tick)
        due[layer] = due.get(layer, 0) | squares

    def _spread(self, layer: AnyLayer, wave: Squares, tick: int) -> None:
        """Schedule every square that is one move on from the frontier squares in `wave`."""
        ahead = 0
        for _, _, starts, offset in layer.steps:
            ahead |= (wave & starts) << offset if offset > 0 else (wave & starts) >> -offset
        ahead &= ~layer.reached
        for squares, cost in layer.tolls:
            if dear := ahead & squares:
                self._schedule(tick + cost, layer, dear)
                ahead ^= dear
        if ahead:
            self._schedule(tick + layer.step_ticks, layer, ahead)
        if wave & layer.busy:
            for sweep, cost in layer.leaps:
                if landed := shifted(wave & sweep.starts, sweep.offset) & ~layer.reached:
                    self._schedule(tick + cost, layer, landed)
            self._ask(layer, wave, tick)

    def _trace(self, layer: AnyLayer, bit: int, tick: int, last: tuple[Leg, ...]) -> list[Leg]:
        """Return the route to a reached square, by walking back to the start. `last` is appended to it."""
        backwards = list(last[::-1])
        while tick or bit in layer.arrivals:
            arrival = layer.arrivals.get(bit)
            if arrival and arrival.tick == tick:
                backwards += arrival.legs[::-1]
                _, layer, bit, tick, _ = arrival
                continue
            heading = self._direction_of(backwards[-1]) if backwards else None
            sweep, tick = _swept_from(layer, bit, tick, heading)
            bit -= sweep.offset
            backwards += self._swept_legs(layer, bit, sweep.direction)
        return backwards[::-1]


def _swept_from(layer: Layer, bit: int, tick: int, heading: Direction | None) -> tuple[Sweep, int]:
    """Return the sweep that reached a square, and the tick of the square before.

    Straight lines are preferred, because lag can cost a step at each corner.
    """
    options = [(sweep, before) for sweep in layer.steps if (before := _step_back(layer, sweep, bit, tick)) is not None]
    if not options:
        return next((sweep, tick - cost) for sweep, cost in layer.leaps if _began(layer, sweep, bit, tick - cost))
    straight_on = (option for option in options if option[0].direction == heading)
    return next(straight_on, None) or max(options, key=lambda option: _run_length(layer, option[0], bit, tick))


def _run_length(layer: Layer, sweep: Sweep, bit: int, tick: int) -> int:
    length = 0
    while (before := _step_back(layer, sweep, bit - length * sweep.offset, tick)) is not None:
        length, tick = length + 1, before
    return length


def _step_back(layer: Layer, sweep: Sweep, bit: int, tick: int) -> int | None:
    cost = next((cost for squares, cost in layer.tolls if squares >> bit & 1), layer.step_ticks)
    return tick - cost if _began(layer, sweep, bit, tick - cost) else None


def _began(layer: Layer, sweep: Sweep, end: int, tick: int) -> bool:
    """Return whether the search's frontier at time `tick` held a square from which a move of `sweep` leads to `end`."""
    return bool((layer.waves.get(tick, 0) & sweep.starts) >> (end - sweep.offset) & 1)
