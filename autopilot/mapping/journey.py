"""Walks to a place or an area in a game with no pack, over what is known and on into what is not."""

import math
from collections.abc import Callable

import numpy as np

from autopilot.disclosure import Observed
from autopilot.mapping.chart import Chart, Mask
from autopilot.mapping.ground import Surface
from autopilot.mapping.places import TILE, Spot
from autopilot.mapping.planner import Goal, Leg, Limits
from autopilot.mapping.strokes import POSE_PIXELS
from autopilot.mapping.traveller import THING_WAIT_FRAMES, Traveller
from autopilot.mapping.walker import Walker
from autopilot.result import Result
from hal.frame import WIDTH
from vision.observation import Direction

ARRIVED_PIXELS = TILE + TILE // 2  # a place beside a wall can be this far from the nearest node
MAX_FRUITLESS_BUMPS = 40  # with no gain on the target; a maze of many kinds of wall needs about half as many
MAX_RETRY_RUNS = 9  # on routes through walls, once there is no other: enough to try about three of them
MAX_IDLE_WALKS = 2  # presses that move nothing, such as a turn on the spot
MAX_WAITS = 4  # for things to get out of the way
NO_DOOR = Observed("No door that has been walked through leads to that area.")
HELD_UP = Observed("Something stands in the way. Repeat the call to try again.")


def cut_result(here: Spot) -> Result:
    """Return the result of a walk that the game cut short by showing another place."""
    reason = Observed(f"The picture cut to area {here.area} at {here.x},{here.y}, as at a door.")
    return Result("interrupted", reason, cause="cut")


def on_spot(target: Spot) -> Goal:
    """Return the goal of the node at `target`, or of those nearest to it if that is a wall."""

    def goal(chart: Chart) -> Mask | None:
        if chart.area != target.area:
            return None
        distances = chart.distances(target)
        ground = chart.near([target], TILE - 1) & chart.has(Surface.GROUND)
        allowed = ground if ground.any() else ~chart.has(Surface.WALL) & chart.inside
        return np.asarray(allowed & (distances == distances[allowed].min()), np.bool_)

    return goal


def in_area(area: int) -> Goal:
    """Return the goal of any node of an area."""
    return lambda chart: chart.inside if chart.area == area else None


class Journey:
    """One walk to a goal. `remaining` says how far a place is from it, by which progress is judged."""

    def __init__(self, traveller: Traveller, goal: Goal, remaining: Callable[[Spot], float], margin: int = 0) -> None:
        self._traveller, self._goal, self._remaining = traveller, goal, remaining
        self._limits = Limits(takes_doors=True, margin=margin)
        self._best, self._bumps_at_best = math.inf, 0
        self._retries = self._waits = 0

    def run(self, max_frames: float = math.inf, *, retries_walls: bool = True) -> Result | None:
        """Walk until the goal is reached or the picture cuts. Return None if there is no way, or after `max_frames`."""
        traveller, tracker = self._traveller, self._traveller.tracker
        here = traveller.walker.locate()
        self._retries = 0 if retries_walls else MAX_RETRY_RUNS
        give_up = traveller.session.now + max_frames
        while route := self._plan(here):
            if traveller.session.now >= give_up:
                return None
            cuts, door = tracker.cuts, next((leg.door for leg in route if leg.door), None)
            traveller.advance(here, route)
            here = traveller.walker.locate()
            if tracker.cuts != cuts and not (door and door.to.area == here.area):
                return cut_result(here)
        if route is None and traveller.is_held_up:
            return Result("blocked", HELD_UP, cause="obstacle")
        return None if route is None else Result()

    def _plan(self, here: Spot) -> list[Leg] | None:
        """Return the route from here. If there is none, wait for things to move, and then try walls again."""
        traveller = self._traveller
        if (remaining := self._remaining(here)) < self._best:
            self._best, self._bumps_at_best = remaining, traveller.bumps
        if traveller.bumps - self._bumps_at_best > MAX_FRUITLESS_BUMPS:
            return None
        route = traveller.plan(here, self._goal, self._limits)
        while route is None and traveller.is_held_up and self._waits < MAX_WAITS:
            self._waits += 1
            traveller.session.wait(THING_WAIT_FRAMES)
            route = traveller.plan(here, self._goal, self._limits)
        if route is None and self._retries < MAX_RETRY_RUNS:
            self._retries += 1
            route = traveller.plan(here, self._goal, Limits(True, self._limits.margin, retries_walls=True))
        return route


def walk_straight(walker: Walker, direction: Direction, steps: int) -> Result:
    """Walk that many of the game's steps in a line, or of two tiles each if it has none, and tell how many it was."""
    start = here = walker.locate()
    step, cuts, idle_walks = walker.tracker.memory.gait.grid or 2 * TILE, walker.tracker.cuts, 0
    while (left := steps * step - here.along(direction, start)) >= TILE // 2:
        stroke = walker.walk(direction, left, firmly=idle_walks > 0)
        before, here = here, walker.locate()
        idle_walks += here.along(direction, before) <= POSE_PIXELS
        if walker.tracker.cuts != cuts:
            return cut_result(here)
        if (stroke and stroke.stopped_by) or idle_walks > MAX_IDLE_WALKS:
            reason = Observed(f"A {stroke.stopped_by if stroke and stroke.stopped_by else 'wall'} is in the way.")
            return Result("blocked", reason, {"steps": round(here.along(direction, start) / step)}, cause="obstacle")
    return Result(details={"steps": steps})


def go_to_area(traveller: Traveller, area: int) -> Result:
    """Walk through known doors into an area."""
    result = Journey(traveller, in_area(area), lambda _: 0).run()
    return result or Result("blocked", NO_DOOR, cause="no_route")


def go_to(traveller: Traveller, target: Spot) -> Result:
    """Walk to a place, which may be unseen, or as near to it as there is a way."""

    def remaining(here: Spot) -> float:
        return here.distance(target) if here.area == target.area else math.inf

    result = Journey(traveller, on_spot(target), remaining, margin=WIDTH).run()
    if result is None:
        search = traveller.search(lambda _: None, Limits(takes_doors=True, known_only=True))
        search.search(traveller.walker.locate())
        if not (nearest := min(search.reached(target.area), key=target.distance, default=None)):
            return Result("blocked", NO_DOOR, cause="no_route")
        result = Journey(traveller, on_spot(nearest), nearest.distance).run() or Result()
    here = traveller.walker.locate()
    if not result.done or here.is_near(target, ARRIVED_PIXELS):
        return result
    traveller.walker.refuse_if_level()
    reason = Observed(f"No way there was found. The player is as near as the known ground leads, at {here.x},{here.y}.")
    return Result("blocked", reason, cause="no_route")
