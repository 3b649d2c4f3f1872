"""Decides when and where a journey visits a Pokémon Center, if the battle policy asks for healing."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import Literal, NamedTuple

from autopilot.result import Result, Stop
from pokemon.battle.care import estimated_party, needs_rest
from pokemon.battle.party import is_low_on_hp, is_worn
from pokemon.navigation.control import OnBattle
from pokemon.navigation.goals import Goal, on_square
from pokemon.navigation.guards import sails_the_ship
from pokemon.navigation.legs import Route
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.shortcuts import Leave
from pokemon.navigation.smart import beside_nurse
from pokemon.observation import Place
from pokemon.session import PokemonSession
from pokemon.state import PokemonState
from pokemon.story.map_names import landing_by
from pokemon.world.chart import STEP_FRAMES

MAX_REST_STOPS = 6  # on one journey
SHORT_DETOUR_FRAMES = 150 * STEP_FRAMES  # always worth it: about from the back of a gym to its town's nurse, and back
# A longer detour may be this share of the way on to the next Center. These are judgements, not measurements.
MAX_DETOUR_SHARE, MAX_DETOUR_SHARE_SPENT = 0.5, 1.5
TRAINER_FRAMES = 2500  # about what a trainer's battle takes
SIGHT_SQUARES = 4  # how far most trainers see

# tired: the policy asks for rest. worn: the party is unfit for a hard battle. spent: it may lose to any trainer.
Wear = Literal["tired", "worn", "spent"]


class RestPlan(NamedTuple):
    """The Pokémon Center to heal at, and when to turn off for it."""

    center: int  # the nurse's map
    from_map: int | None = None  # for a Center on the way: the outdoor map on which to turn off. None means now


def plan_rest(
    state: PokemonState, navigator: Navigator, here: Place, goal: Goal, leave: Leave, wear: Wear
) -> RestPlan | None:
    """Choose the Center to heal at, or None if the journey is better finished first.

    The party turns back only if the detour is small compared with the way on to the next Center. The detour includes
    the way back, with any boulders to push again, so a Center that Dig reaches at once may be a poor choice.
    """
    onward = navigator.estimate(here, goal) or []
    ahead, way_on = _next_center(state, navigator, here, onward, leave)
    options: list[tuple[bool, int, int]] = []  # whether a spent party would meet a trainer, the detour, the Center
    for allowed in dict.fromkeys(("none", leave)):
        there = navigator.estimate(here, beside_nurse(state.facts, None, allowed))
        if there is None or sails_the_ship(state, there):
            continue
        if not there:
            return RestPlan(here.map_id)
        rejoin = goal if onward else replace(on_square(here, ""), leave=leave)
        if (back := navigator.estimate_after(there, rejoin)) is not None:
            is_risky = wear == "spent" and _trainers_on(state, there) > 0
            options.append((is_risky, _frames(there) + _frames(back) - _frames(onward), there[-1].move.end.map_id))
    if not options:
        return ahead
    _, detour, center = min(options)
    if detour > _max_detour_frames(state, way_on, wear) or (ahead and ahead.center == center):
        return ahead
    return RestPlan(center)


def _next_center(
    state: PokemonState, navigator: Navigator, here: Place, onward: Route, leave: Leave
) -> tuple[RestPlan | None, Route | None]:
    """Return the first Center that the route passes, if any, and the way on as far as a nurse, if there is one."""
    facts = state.facts
    centers = {landing_by(facts, each.id): each.id for each in facts.maps.values() if each.nurse}
    for index, (move, *_) in enumerate(onward):
        center = centers.get(facts.maps[move.end.map_id].name)
        if center is None or move.end.map_id in (move.start.map_id, here.map_id):
            continue
        # A route may cross a part of the map from which the Center cannot be reached, as on Route 4.
        so_far, maps = onward[: index + 1], {move.end.map_id, center}
        if (aside := navigator.estimate_after(so_far, beside_nurse(facts, center), maps)) is not None:
            return RestPlan(center, move.end.map_id), so_far + aside
    beyond = navigator.estimate_after(onward, beside_nurse(facts, None, leave)) if onward else None
    return None, None if beyond is None else onward + beyond


def _max_detour_frames(state: PokemonState, way_on: Route | None, wear: Wear) -> float:
    """Return the longest detour that is worth making, given the way on to the next nurse."""
    if way_on is None:
        return math.inf
    trainers = 0 if wear == "tired" else _trainers_on(state, way_on)
    if wear == "spent" and trainers:
        return math.inf  # a blackout would cost the same detour, and half of the money
    share = MAX_DETOUR_SHARE_SPENT if wear == "spent" else MAX_DETOUR_SHARE
    return max(SHORT_DETOUR_FRAMES, share * _frames(way_on) + trainers * TRAINER_FRAMES)


def _trainers_on(state: PokemonState, route: Route) -> int:
    """Count the trainers who would see the player on this route. One whose view has been walked through is beaten."""
    spots, count = {leg.move.end for leg in route}, 0
    for map_id in {spot.map_id for spot in spots}:
        for each in state.facts.maps[map_id].objects:
            if each.kind == "trainer" and each.facing:
                watched = [Place(map_id, each.x, each.y).toward(each.facing, n + 1) for n in range(SIGHT_SQUARES)]
                crossed = [state.map_tracker.memory.known(spot) for spot in watched if spot in spots]
                count += bool(crossed) and not any(known and known.walked for known in crossed)
    return count


def _wear(session: PokemonSession) -> Wear:
    party = estimated_party(session)
    return "spent" if is_low_on_hp(party) else "worn" if is_worn(session.facts, party) else "tired"


def _frames(route: Route) -> int:
    return sum(leg.move.frames for leg in route)


class RestStops:
    """Makes one journey's visits to a Pokémon Center. `heal` travels to a map's nurse and has the party healed."""

    def __init__(self, session: PokemonSession, leave: Leave, heal: Callable[[int, OnBattle], Result]) -> None:
        self._session, self._leave, self._heal = session, leave, heal
        self._left = MAX_REST_STOPS
        self._plan: RestPlan | None = None
        self._planned_for: Wear | None = None

    def take(self, here: Place, goal: Goal, on_battle: OnBattle) -> bool:
        """Go and heal if that is due now, and return whether the player went."""
        session, state = self._session, self._session.state
        in_safari = session.story.safari.inside  # leaving would end the game, and nothing there does harm
        if not self._left or in_safari or not needs_rest(session, session.adviser.policy.center_below):
            self._plan = self._planned_for = None
            return False
        if self._planned_for != (wear := _wear(session)):
            navigator = Navigator(state, session.keep_up) if session.real_time else Navigator(state)
            self._plan, self._planned_for = plan_rest(state, navigator, here, goal, self._leave, wear), wear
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
