"""Runs a journey: plans a route, walks a stretch, deals with whatever happened, and plans again."""

from collections.abc import Callable

from autopilot.result import Result, Stop
from pokemon.battle.care import stop_if_poison_is_fatal
from pokemon.battle.readiness import stop_if_low_on_hp
from pokemon.dialogue.speech import read_speech
from pokemon.navigation.collecting import Collector
from pokemon.navigation.control import OnBattle, regain_control
from pokemon.navigation.goals import Goal, off_map
from pokemon.navigation.guards import up_to_next_guard
from pokemon.navigation.legs import Route
from pokemon.navigation.locksmith import Locksmith
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.recovery import find_position
from pokemon.navigation.resting import RestStops
from pokemon.navigation.riding import mount, should_ride
from pokemon.navigation.route_follower import RouteFollower
from pokemon.navigation.safari_steps import check_safari_route
from pokemon.navigation.smart import leave
from pokemon.observation import Observation, Place
from pokemon.session import PokemonSession
from pokemon.story.figures import may_start_scene
from pokemon.world.chart import STEP_FRAMES, chart
from pokemon.world.scenery import SPRITES_RETURN_FRAMES
from pokemon.world.view import possible_spots, standing

PROBE_STEPS = 6  # between looks, while walking to find out which map this is
ENCOUNTER_FRAMES = 40  # from the end of a step to the first sign of a battle


def _squares(seen: Observation) -> int:
    """Count the squares that the player may be on. The same square of twin maps counts once."""
    return len({spot.square for spot in possible_spots(seen)})


def _is_off_map(seen: Observation) -> bool:
    return seen.scene != "overworld"


def _is_riding(seen: Observation) -> bool:
    return bool(seen.player and seen.player.riding == "bicycle")


class Journey:
    """One trip to a goal. It outlives a tool call, so that repeating the call resumes it."""

    def __init__(
        self,
        session: PokemonSession,
        goal_from: Callable[[Place], Goal],
        *,
        checks_hp: bool = True,
        picks_up: bool = False,
        settles: bool = False,
        rests: RestStops | None = None,
        checks_hp_after_battle: bool = False,
    ) -> None:
        """Begin a journey to the goal that `goal_from` makes from the starting place.

        `checks_hp` stops it when the party is low on HP, and `checks_hp_after_battle` does so only after a battle.
        `picks_up` collects item balls. `settles` waits at the end for any cut scene that the last step started.
        `rests` may take the player to a Pokémon Center on the way.
        """
        self._rests, self._minds_hp_after_battle = rests, checks_hp_after_battle
        self._session, self._goal_from, self._minds_hp = session, goal_from, checks_hp
        self._collector, self._settles, self._may_ride = Collector(session) if picks_up else None, settles, True
        self._goal: Goal | None = None  # set once the start is known
        self._navigator, self._map_tracker = Navigator(session.state), session.map_tracker
        self.follower, self._setbacks = RouteFollower(session, self._navigator), self._navigator.setbacks
        self._locksmith = Locksmith(session)
        self._other_starts: set[int] = set()
        self._messages = self._map_tracker.messages
        self._battles = self._map_tracker.story.battles
        self._safari_goal: Goal | None = None  # the aim whose cost in Safari steps has been judged
        self._way_out: Goal | None = None
        self._left_once: set[int] = set()
        self._probing = False
        self._navigator.set_out()

    def go(self, on_battle: OnBattle) -> Result:
        """Travel until the goal is reached. Raise Stop if the way is blocked or the agent has to decide something."""
        while True:
            may_ride = self._may_ride
            try:
                return self._go(on_battle)
            except Stop as stop:
                if stop.result.cause != "in_battle":  # a trainer came up just as a menu was wanted
                    raise
                self._may_ride = may_ride
            finally:
                self._map_tracker.planned = ()

    def _go(self, on_battle: OnBattle) -> Result:
        while True:
            regain_control(self._session, on_battle, self.follower.spoken_to)
            self._session.wait_until(lambda _: not self._map_tracker.scenery.missed, 2 * SPRITES_RETURN_FRAMES)
            here = self._position()
            if here is None or self._session.seen.scene != "overworld":
                continue
            goal, spots = self._goal_at(here), possible_spots(self._session.seen)
            lost = len({spot.square for spot in spots} if goal.any_twin else spots) > 1
            if here.map_id != goal.map_id and not goal.is_wanted():
                return Result()
            if self.follower.crossed or (not lost and goal.holds(here)):
                if self._arrived_without_encounter(here):
                    self.follower.crossed = False
                    return Result()
                continue
            warned = set(self._session.navigation.warned)
            if self._rests and self._rests.take(here, goal, on_battle):
                self._navigator.set_out()
                self._session.navigation.warned = warned
                continue
            if self._minds_hp or (self._minds_hp_after_battle and self._battles != self._map_tracker.story.battles):
                stop_if_low_on_hp(self._session)
            # If the place is in doubt and that matters to the goal, head outdoors until the view tells.
            self._probing = lost and (self._probing or self._session.seen.map_id is None or goal.holds(here))
            aim = leave(self._session.facts, here, None, outdoors=True) if self._probing else goal
            if self._collector and not lost and self._collect(self._collector, here):
                continue
            if not self._probing and (aim := self._locksmith.detour(goal) or goal) is not goal and aim.holds(here):
                self._locksmith.press(here)
                continue
            route = self._route(here, aim)
            if route and not self._locksmith.takes_on(route) and not self._mounted(aim, route):
                stop_if_poison_is_fatal(self._session, len(route))
                route = self._collector.as_far_as_a_ball(route) if self._collector else route
                route = self._rests.up_to_turn_off(route) if self._rests else route
                self._advance(route[:PROBE_STEPS] if self._probing else route, goal)

    def _collect(self, collector: Collector, here: Place) -> bool:
        """Go towards a nearby item ball, or pick it up. Return whether there was one."""
        if not (detour := collector.detour(self._navigator, here)):
            return False
        if detour.holds(here):
            collector.take(here)
            return True
        try:
            self._advance(self._plan(here, detour), detour)
        except Stop as stop:
            if stop.result.cause not in ("no_route", "obstacle", "route_unseen", "circling"):
                raise
            collector.give_up()
        return True

    def _mounted(self, aim: Goal, route: Route) -> bool:
        """Get on the bicycle if the route is long enough to be worth it. Return whether mounting was tried."""
        if aim.leave == "none" or not self._may_ride or not should_ride(self._session, route):
            return False
        self._may_ride = False  # so that one who cannot be seen to ride does not get off and on for ever
        self._may_ride = mount(self._session) and self._session.wait_until(_is_riding, SPRITES_RETURN_FRAMES)
        return True

    def _route(self, here: Place, aim: Goal) -> Route:
        """Return the route to walk next. It is empty if the situation has changed and must be looked at again."""
        if self._messages != self._map_tracker.messages:
            self._messages = self._map_tracker.messages
            self._map_tracker.scenery.doubt_view(here)
            self._map_tracker.look_again()
        if self._way_out and self._way_out.holds(here):
            self._way_out = None
            self._setbacks.forget_people()
        try:
            return self._plan(here, self._way_out or aim)
        except Stop as stop:
            if stop.result.outcome == "blocked" and _squares(self._session.seen) > 1:  # `here` is only a guess
                find_position(self._session, lambda seen: standing(seen) and _squares(seen) == 1)
                self._navigator.set_out()
                return []
            if stop.result.outcome == "blocked" and self.follower.last_move and self._was_a_scene():
                return []
            # A trainer stays where he walked to, until the map is entered again. If he bars the way, go out and in.
            barred = any(spot.map_id == here.map_id and spot in self._setbacks.closed for spot in self._setbacks.waits)
            if stop.result.outcome != "blocked" or not barred or here.map_id in self._left_once:
                raise
            self._left_once.add(here.map_id)
            self._way_out = off_map(here.map_id)
            return self._navigator.route(self._session, here, self._way_out)

    def _plan(self, here: Place, aim: Goal) -> Route:
        """Return the navigator's route, after warning once for each aim if it would use too many Safari steps."""
        route = self._navigator.route(self._session, here, aim)
        if aim is not self._safari_goal and self._map_tracker.story.safari.steps is not None:
            self._safari_goal = aim
            check_safari_route(self._session, route)
        return route

    def _was_a_scene(self) -> bool:
        """Wait out any cut scene that the last step started, and return whether there was one."""
        read_speech(self._session)
        return self._messages != self._map_tracker.messages or not standing(self._session.seen)

    def _goal_at(self, here: Place) -> Goal:
        """Return the goal, made anew if the start has turned out to be another map that looks the same."""
        if not self._goal or here.map_id in self._other_starts:
            self._goal = self._goal_from(here)
            self._other_starts = {spot.map_id for spot in possible_spots(self._session.seen)} - {here.map_id}
        return self._goal

    def _position(self) -> Place | None:
        """Return the player's likeliest place, walking about to find it if the view gives none."""
        if not possible_spots(self._session.seen) and self._session.seen.scene == "overworld":
            find_position(self._session, lambda seen: standing(seen) and possible_spots(seen))
        spots = possible_spots(self._session.seen)
        return self._navigator.likeliest(spots) if spots else None

    def _arrived_without_encounter(self, here: Place) -> bool:
        """Wait briefly at the goal, and return whether no battle or cut scene has begun there."""
        wild = chart(self._session.facts, here.map_id).may_be_wild(here.square)
        if wild and self._session.wait_until(_is_off_map, STEP_FRAMES - self._session.screen.map_frames):
            return False  # the map shows for a moment between the flashes that open a battle
        if not self.follower.last_move:
            return True
        if self._settles and may_start_scene(self._session.facts, here.map_id, here.square):
            self._messages = self._map_tracker.messages
            was_a_scene = self._was_a_scene()
            if was_a_scene and self._session.seen.scene == "overworld":
                self.follower.spoken_to(here)
            self.follower.last_move = None
            return not was_a_scene and here in possible_spots(self._session.seen)
        self.follower.last_move = None
        return not (wild and self._session.wait_until(_is_off_map, ENCOUNTER_FRAMES))

    def _advance(self, route: Route, aim: Goal) -> None:
        """Follow the route towards the goal or a detour's end, but no further than the next guarded move."""
        self.follower.advance(up_to_next_guard(self._session, route, aim), self._goal or aim)
