"""The visits to a Pokémon Center that the battle policy asks for on a journey: whether to go back to one, or on."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from autopilot.battle.care import estimated_party, needs_rest
from autopilot.navigation.control import OnBattle
from autopilot.navigation.goals import Goal, on_square
from autopilot.navigation.guards import sails_the_ship
from autopilot.navigation.navigator import Navigator
from autopilot.navigation.planner import Route
from autopilot.navigation.shortcuts import Leave
from autopilot.navigation.smart import beside_nurse
from autopilot.result import Result, Stop
from autopilot.session import Session
from autopilot.watcher import Watcher
from autopilot.world.chart import STEP_FRAMES, Spot
from gen1.battle.fitness import is_worn
from gen1.story.travel import landing_by

MAX_REST_STOPS = 6  # on one journey
SHORT_DETOUR_FRAMES = 150 * STEP_FRAMES  # always worth it: about from the back of a gym to its town's nurse, and back
# A longer detour may be this share of the way on to the next Center. A worn party may well lose on that way.
MAX_DETOUR_SHARE, MAX_DETOUR_SHARE_WORN = 0.5, 1.5


class RestPlan(NamedTuple):
    center: int  # the nurse's map
    from_map: int | None = None  # for a Center on the way: the outdoor map on which to turn off. None means now


def plan_rest(
    watcher: Watcher, navigator: Navigator, here: Spot, goal: Goal, leave: Leave, *, worn: bool
) -> RestPlan | None:
    """Choose the Center to heal at, or None if the journey is better finished first.

    The party turns back only if that adds little to the journey, next to the way on to the next Center. So boulders
    that would have to be pushed again count, and a Center that Dig reaches at once may be a poor choice.
    """
    onward = navigator.estimate(here, goal) or []
    ahead, way_on = _next_center(watcher, navigator, here, onward, leave)
    detours: dict[int, int] = {}
    for allowed in dict.fromkeys(("none", leave)):
        there = navigator.estimate(here, beside_nurse(watcher, None, allowed))
        if there is None or sails_the_ship(watcher, there):
            continue
        if not there:
            return RestPlan(here.map_id)
        rejoin = goal if onward else replace(on_square(here, ""), leave=leave)
        if (back := navigator.estimate_after(there, rejoin)) is not None:
            center, detour = there[-1].move.end.map_id, _frames(there) + _frames(back) - _frames(onward)
            detours[center] = min(detour, detours.get(center, detour))
    share = MAX_DETOUR_SHARE_WORN if worn else MAX_DETOUR_SHARE
    best = min(detours, key=detours.__getitem__, default=None)
    if best is None or detours[best] > max(SHORT_DETOUR_FRAMES, share * way_on):
        return ahead
    return ahead if ahead and ahead.center == best else RestPlan(best)


def _next_center(
    watcher: Watcher, navigator: Navigator, here: Spot, onward: Route, leave: Leave
) -> tuple[RestPlan | None, float]:
    """Return the first Center that the route passes, if any, and the frames until the party could be healed."""
    facts = watcher.facts
    centers = {landing_by(facts, each.id): each.id for each in facts.maps.values() if each.nurse}
    for index, (move, *_) in enumerate(onward):
        center = centers.get(facts.maps[move.end.map_id].name)
        if center is None or move.end.map_id == move.start.map_id:
            continue
        # A route may cross a part of the map from which the Center cannot be reached, as on Route 4.
        so_far, maps = onward[: index + 1], {move.end.map_id, center}
        aside = navigator.estimate_after(so_far, beside_nurse(watcher, center), maps)
        if aside is not None and move.end.map_id != here.map_id:
            return RestPlan(center, move.end.map_id), _frames(so_far) + _frames(aside)
    beyond = navigator.estimate_after(onward, beside_nurse(watcher, None, leave)) if onward else None
    return None, float("inf") if beyond is None else _frames(onward) + _frames(beyond)


def _frames(route: Route) -> int:
    return sum(leg.move.frames for leg in route)


class RestStops:
    """One journey's visits to a Center. `heal` goes to the nurse of a map, and has the party healed."""

    def __init__(self, session: Session, leave: Leave, heal: Callable[[int, OnBattle], Result]) -> None:
        self._session, self._leave, self._heal = session, leave, heal
        self._left = MAX_REST_STOPS
        self._plan: RestPlan | None = None
        self._planned_for: bool | None = None  # whether the party was worn, once there is a plan

    def take(self, here: Spot, goal: Goal, on_battle: OnBattle) -> bool:
        """Go and heal if that is due now, and return whether the player went."""
        session, watcher = self._session, self._session.watcher
        in_safari = watcher.surveyor.story.safari.inside  # leaving would end the game, and nothing there does harm
        if not self._left or in_safari or not needs_rest(session, watcher.adviser.policy.center_below):
            self._plan = self._planned_for = None
            return False
        worn = is_worn(session.facts, estimated_party(session))
        if self._planned_for != worn:
            navigator = Navigator(watcher, session.keep_up) if session.real_time else Navigator(watcher)
            self._plan, self._planned_for = plan_rest(watcher, navigator, here, goal, self._leave, worn=worn), worn
        if not self._plan or self._plan.from_map not in (None, here.map_id):
            return False
        self._plan = RestPlan(self._plan.center)
        result = self._heal(self._plan.center, "stop" if on_battle == "stop" else "run")
        if result.outcome in ("interrupted", "timeout") and result.cause != "obstacle":
            raise Stop.because_of(result)
        self._left, self._plan, self._planned_for = self._left - 1 if result.done else 0, None, None
        return True

    def up_to_turn_off(self, route: Route) -> Route:
        """Cut the route where it enters the map of the Center that is to be visited on the way."""
        town = self._plan and self._plan.from_map
        return route[: next((n + 1 for n, leg in enumerate(route) if leg.move.end.map_id == town), len(route))]
