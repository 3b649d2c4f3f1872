"""Follows routes through a game with no pack one straight run at a time, and keeps count of what went wrong."""

from collections import Counter
from dataclasses import replace
from itertools import takewhile

from autopilot.disclosure import Observed
from autopilot.mapping.chart import Chart, Mask
from autopilot.mapping.contact import ALIGNED_PIXELS
from autopilot.mapping.ground import Surface
from autopilot.mapping.memory import Door
from autopilot.mapping.places import OPPOSITE, TILE, Spot, across
from autopilot.mapping.planner import LEAN_PIXELS, Goal, Leg, Limits, Move, RouteSearch
from autopilot.mapping.strokes import STALL_FRAMES
from autopilot.mapping.tracker import shows_text
from autopilot.mapping.walker import Walker
from autopilot.result import Stop
from vision.observation import STEPS, Direction

MAX_TRIES = 4  # of one move from one node, before the call does without it
THING_WAIT_FRAMES = 120  # for which a way that a thing stood in is left alone
THING_WAIT_GROWTH = 30  # each time that it is still there, as one that stays twice is unlikely to go
DOOR_PUSH_PIXELS = 2 * TILE
DOOR_SEARCH_PIXELS, MAX_DOOR_SEARCH_RUNS = 6 * TILE, 48
DOOR_WAIT_FRAMES = 36  # from stepping into a doorway until the picture begins to fade
NOT_ANSWERING = Observed("The player does not move in any direction. A scene may be playing: look at the screen.")


class Traveller:
    """The walking of one call. The caller plans again after each run, since every run may teach the map something."""

    def __init__(self, walker: Walker, *, takes_doors: bool) -> None:
        self.walker, self.session, self.tracker = walker, walker.session, walker.tracker
        self.memory, self.takes_doors = walker.tracker.memory, takes_doors
        self.bumps = 0
        self._tries: Counter[Move] = Counter()
        self._held_up: dict[Move, int] = {}  # by a thing, until that frame
        self._thing_stalls: Counter[Spot] = Counter()
        self._things: set[Spot] = set()
        self._failed_doors: set[Spot] = set()
        self._cleared: set[Door] = set()
        self._stalled: set[Direction] = set()  # since the player last moved
        self._fell_short: Direction | None = None  # in the last run

    @property
    def is_held_up(self) -> bool:
        """Whether a thing has lately stood in the way."""
        return any(until > self.session.now for until in self._held_up.values())

    def search(self, goal: Goal, limits: Limits) -> RouteSearch:
        """Return a search for `goal` that avoids the things in view and whatever has failed in this call."""
        barred = [move for move, tries in self._tries.items() if tries >= MAX_TRIES]
        barred += [move for move, until in self._held_up.items() if until > self.session.now]
        limits = replace(
            limits,
            takes_doors=limits.takes_doors and self.takes_doors,
            things=self._recall_things(),
            texts=[spot for spot, _ in self.memory.words()],
            barred=barred,
            failed_doors=self._failed_doors,
        )
        return RouteSearch(self.memory, goal, limits)

    def plan(self, here: Spot, goal: Goal, limits: Limits) -> list[Leg] | None:
        """Return the route from here, without a first step onto ground at which the player already is."""
        route = self.search(goal, limits).search(here)
        if route and route[0].surface is Surface.GROUND and route[0].end.along(route[0].direction, here) < LEAN_PIXELS:
            return route[1:]
        return route

    def change_goal(self) -> None:
        """Begin the count of tries afresh, since a way to another goal may well pass the same corners."""
        self._tries.clear()

    def advance(self, here: Spot, route: list[Leg]) -> None:
        """Walk the first straight run of a route, or go through its first door."""
        self.tracker.planned = [leg.end for leg in route]
        first = route[0]
        if first.door:
            self.go_through(first.door)
            return
        if self._step_clear(here, route):
            return
        run = list(takewhile(lambda leg: leg.direction == first.direction and not leg.door, route))
        unseen = (index for index, leg in enumerate(run) if leg.surface is Surface.UNSEEN)
        last = run[next(unseen, -1)]  # what lies beyond will be in view by then
        self._walk(here, first, last)
        if self.memory.gait.grid and last.surface not in (Surface.GROUND, Surface.UNSEEN) and not self._stalled:
            self._await_cut()

    def _step_clear(self, here: Spot, route: list[Leg]) -> bool:
        """Step out of a doorway that the route does not take, and say whether that was needed.

        A player who moves freely is put down so near to a door that a step aside can slide back into it.
        """
        for door in () if self.memory.gait.grid else self.memory.doors():
            is_taken = any(leg.door == door for leg in route)
            if door.spot.is_near(here, TILE) and not is_taken and door not in self._cleared:
                self._cleared.add(door)
                self.walker.walk(OPPOSITE[door.direction], TILE + TILE // 2)
                return True
        return False

    def _walk(self, here: Spot, first: Leg, last: Leg) -> None:
        """Walk straight from `here` over `first` to `last`, and note why if the player does not get there."""
        direction, gait = first.direction, self.memory.gait
        if self._tries[first.end, direction]:
            self._align(here, last.end, direction)
        self._tries[first.end, direction] += 1
        pixels, firmly = last.end.along(direction, here), self._fell_short == direction
        if gait.grid:
            firmly |= first.surface is not Surface.GROUND
        elif last.surface is not Surface.GROUND and (last.surface is not Surface.UNSEEN or last is first):
            pixels += round(STALL_FRAMES * gait.speed)  # a wall lets the player get near, and only a stall shows it
        stroke = self.walker.walk(direction, pixels, firmly=firmly)
        if stroke is None or not stroke.is_plain:
            return
        self._fell_short = None if stroke.first_move else direction
        if stroke.first_move:
            self._stalled.clear()
        if stroke.stopped_by:
            self._note_stall(stroke.end, direction, by_thing=stroke.stopped_by == "thing")
            self._align(stroke.end, last.end, direction)

    def go_through(self, door: Door) -> None:
        """Go through the door at which the player stands. Stairs may need a step off and on again."""
        tracker, cuts = self.tracker, self.tracker.cuts

        def answers(direction: Direction, pixels: int = DOOR_PUSH_PIXELS) -> bool:
            self.walker.walk(direction, pixels, firmly=True)
            self._await_cut()
            return tracker.cuts != cuts or not tracker.here or shows_text(self.session.seen)

        self._await_cut()
        for direction in (door.direction, OPPOSITE[door.direction], *across(door.direction)):
            before = tracker.here
            if tracker.cuts != cuts or not before or answers(direction):
                return
            if tracker.here and not tracker.here.is_near(before, TILE // 2) and answers(OPPOSITE[direction]):
                return
        self._failed_doors.add(door.spot)
        self.memory.forget_door(door)
        # A player who was found late had most likely walked straight on from the door.
        if door.is_guess and not answers(door.direction, DOOR_SEARCH_PIXELS):
            self._search_around(door.spot)

    def _search_around(self, spot: Spot) -> None:
        """Try the tiles near a wrong guess at a door, until the picture cuts. The player may have been found late."""

        def untried(chart: Chart) -> Mask:
            known = chart.has(Surface.GROUND, Surface.WALL) | chart.trodden | chart.was_bumped()
            return chart.near([spot], DOOR_SEARCH_PIXELS) & ~known

        cuts = self.tracker.cuts
        for _ in range(MAX_DOOR_SEARCH_RUNS):
            here = self.walker.locate()
            if self.tracker.cuts != cuts or not (route := self.plan(here, untried, Limits())):
                return
            self.advance(here, route)

    def _recall_things(self) -> set[Spot]:
        """Return the things in view, and those that left it in this call: else a route would swing back to them."""
        kept = (spot for spot in self._things if not self.tracker.shows(spot))
        self._things = {*kept, *(spot for _, spot in self.tracker.things())}
        return self._things

    def _await_cut(self) -> None:
        """Wait a moment in what may be a doorway, so that the next press is not taken for the one that opened it."""
        frames = DOOR_WAIT_FRAMES + self.memory.gait.delay_frames
        self.session.wait_until(lambda _: not self.tracker.here, frames)

    def _note_stall(self, here: Spot, direction: Direction, *, by_thing: bool) -> None:
        lattice = self.memory.lattice(here.area)
        if by_thing:
            node = lattice.snap(here).toward(direction, lattice.pitch)
            until = self.session.now + THING_WAIT_FRAMES * THING_WAIT_GROWTH ** self._thing_stalls[node]
            self._held_up |= {(node, way): until for way in STEPS}
            self._thing_stalls[node] += 1
        else:
            self.bumps += 1
        self._stalled.add(direction)
        if len(self._stalled) == len(STEPS):
            self.tracker.forget_doubtful_bumps()
            raise Stop("interrupted", NOT_ANSWERING, cause="no_response")

    def _align(self, here: Spot, node: Spot, direction: Direction) -> None:
        """Move a player who is off the line of the route onto it, after a run that went wrong."""
        for side in () if self.memory.gait.grid else across(direction):
            if (off_line := node.along(side, here)) > ALIGNED_PIXELS:
                self.walker.walk(side, off_line)
