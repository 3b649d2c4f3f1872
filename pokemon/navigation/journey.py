"""Plan, walk a stretch, deal with whatever happened, and plan again."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import get_args

from autopilot.result import Result, Stop
from pokemon.battle.care import mind_poison
from pokemon.battle.readiness import stop_if_low_on_hp
from pokemon.dialogue.speech import read_speech
from pokemon.navigation.abilities import Need
from pokemon.navigation.collecting import Collector
from pokemon.navigation.control import OnBattle, regain_control
from pokemon.navigation.errands import run_errand
from pokemon.navigation.goals import Goal, off_map
from pokemon.navigation.graph import Leg, checkpoint_at
from pokemon.navigation.guards import up_to_next_guard
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.planner import Route
from pokemon.navigation.recovery import find_position
from pokemon.navigation.resting import RestStops
from pokemon.navigation.riding import mount, should_ride
from pokemon.navigation.safari_steps import mind_safari_route
from pokemon.navigation.smart import leave
from pokemon.navigation.walker import Walk, rest
from pokemon.observation import Observation, Place
from pokemon.session import PokemonSession
from pokemon.story.figures import may_start_scene
from pokemon.world.chart import STEP_FRAMES, MapMove, Walked, chart
from pokemon.world.scenery import SPRITES_RETURN_FRAMES
from pokemon.world.view import possible_spots, sprites, standing
from vision.observation import Direction

WALKED = get_args(Walked)
WAIT_FOR_PERSON_FRAMES = 300
MAX_WAITS = 4
MAX_TRIES = 3
PROBE_STEPS = 6
MAX_QUOTE = 80
CURRENT_FRAMES = 60  # by when a current has carried the player off
ENCOUNTER_FRAMES = 40  # from the end of a step to the first sign of a battle


def went_astray(moves: Sequence[MapMove], made: int, spots: Collection[Place]) -> bool:
    """Whether the door, hole or spinner at which a walk failed led somewhere else, or nowhere."""
    stuck = moves[made]
    if stuck.kind == "slide" and stuck.over in spots:
        return True
    return stuck.kind not in ("step", "jump") and not any(move.start in spots or move.over in spots for move in moves)


def _squares(seen: Observation) -> int:
    """Count the squares that the player may be on. The same square of twin maps counts once."""
    return len({spot.square for spot in possible_spots(seen)})


def _is_off_map(seen: Observation) -> bool:
    return seen.scene != "overworld"


def _is_riding(seen: Observation) -> bool:
    return bool(seen.player and seen.player.riding == "bicycle")


class Journey:
    """It outlives a call, so that repeating the call goes on from where it stopped.

    One that `settles` makes sure that its last step has set off no scene.
    """

    def __init__(
        self,
        session: PokemonSession,
        goal_from: Callable[[Place], Goal],
        *,
        minds_hp: bool = True,
        picks_up: bool = False,
        settles: bool = False,
        on_walk: Callable[[Sequence[MapMove], int], None] = lambda moves, made: None,
        on_refusal: Callable[[Place], None] = lambda at: None,
        rests: RestStops | None = None,
        minds_hp_after_battle: bool = False,
    ) -> None:
        """`rests` may take the player to a Pokémon Center on the way."""
        self._rests, self._minds_hp_after_battle = rests, minds_hp_after_battle
        self._session, self._goal_from, self._minds_hp = session, goal_from, minds_hp
        self._on_walk, self._on_refusal = on_walk, on_refusal
        self._collector, self._settles, self._may_ride = Collector(session) if picks_up else None, settles, True
        self._goal: Goal | None = None  # set once the start is known
        self._navigator, self._map_tracker = Navigator(session.state), session.map_tracker
        self._setbacks = self._navigator.setbacks
        self._other_starts: set[int] = set()
        self._messages = self._map_tracker.messages
        self._battles = self._map_tracker.story.battles
        self._safari_goal: Goal | None = None  # the aim whose cost in Safari steps has been judged
        self._way_out: Goal | None = None
        self._left_once: set[int] = set()
        self._crossed = self._probing = False
        self._tries: Counter[tuple[Place, str, Direction]] = Counter()
        self._turned_back: Counter[Place] = Counter()
        self._last_move: MapMove | None = None
        self._navigator.set_out()

    def go(self, on_battle: OnBattle) -> Result:
        while True:
            may_ride = self._may_ride
            try:
                return self._go(on_battle)
            except Stop as stop:
                if stop.result.cause != "in_battle":  # a trainer came up just as a menu was wanted
                    raise
                self._may_ride = may_ride

    def _go(self, on_battle: OnBattle) -> Result:
        try:
            while True:
                regain_control(self._session, on_battle, self._spoken_to)
                self._session.wait_until(lambda _: not self._map_tracker.scenery.missed, 2 * SPRITES_RETURN_FRAMES)
                here = self._whereabouts()
                if here is None or self._session.seen.scene != "overworld":
                    continue
                goal, spots = self._goal_at(here), possible_spots(self._session.seen)
                lost = len({spot.square for spot in spots} if goal.any_twin else spots) > 1
                if self._crossed or (not lost and goal.holds(here)):
                    if self._arrived_without_encounter(here):
                        self._crossed = False
                        return Result()
                    continue
                warned = set(self._session.navigation.warned)
                if self._rests and self._rests.take(here, goal, on_battle):
                    self._navigator.set_out()
                    self._session.navigation.warned = warned
                    continue
                if self._minds_hp or (self._minds_hp_after_battle and self._battles != self._map_tracker.story.battles):
                    stop_if_low_on_hp(self._session)
                # Among twins, go on if the map is known and the goal is elsewhere. Otherwise walk out to find out.
                self._probing = lost and (self._probing or self._session.seen.map_id is None or goal.holds(here))
                aim = leave(self._session.facts, here, None, outdoors=True) if self._probing else goal
                if self._collector and not lost and self._collect(self._collector, here):
                    continue
                if (route := self._route(here, aim)) and not self._mounted(aim, route):
                    mind_poison(self._session, len(route))
                    route = self._collector.as_far_as_a_ball(route) if self._collector else route
                    route = self._rests.up_to_turn_off(route) if self._rests else route
                    self._advance(route[:PROBE_STEPS] if self._probing else route, goal)
        finally:
            self._map_tracker.planned = ()

    def _collect(self, collector: Collector, here: Place) -> bool:
        """Whether there was a ball to go for."""
        if not (detour := collector.detour(self._navigator, here)):
            return False
        if detour.holds(here):
            collector.take(here)
            return True
        try:
            self._advance(self._planned(here, detour), detour)
        except Stop as stop:
            if stop.result.cause not in ("no_route", "obstacle", "route_unseen", "circling"):
                raise
            collector.give_up()
        return True

    def _mounted(self, aim: Goal, route: Route) -> bool:
        if aim.leave == "none" or not self._may_ride or not should_ride(self._session, route):
            return False
        self._may_ride = False  # so that one who cannot be seen to ride does not get off and on for ever
        self._may_ride = mount(self._session) and self._session.wait_until(_is_riding, SPRITES_RETURN_FRAMES)
        return True

    def _route(self, here: Place, aim: Goal) -> Route:
        """Empty if things have changed meanwhile."""
        if self._messages != self._map_tracker.messages:
            self._messages = self._map_tracker.messages
            self._map_tracker.scenery.doubt_view(here)
            self._map_tracker.look_again()
        if self._way_out and self._way_out.holds(here):
            self._way_out = None
            self._setbacks.forget_people()
        try:
            return self._planned(here, self._way_out or aim)
        except Stop as stop:
            if stop.result.outcome == "blocked" and _squares(self._session.seen) > 1:  # `here` is only a guess
                find_position(self._session, lambda seen: standing(seen) and _squares(seen) == 1)
                self._navigator.set_out()
                return []
            if stop.result.outcome == "blocked" and self._last_move and self._was_a_scene():
                return []
            # A trainer stays where he walked to, until the map is entered again. If he bars the way, go out and in.
            barred = any(spot.map_id == here.map_id and spot in self._setbacks.closed for spot in self._setbacks.waits)
            if stop.result.outcome != "blocked" or not barred or here.map_id in self._left_once:
                raise
            self._left_once.add(here.map_id)
            self._way_out = off_map(here.map_id)
            return self._navigator.route(self._session, here, self._way_out)

    def _planned(self, here: Place, aim: Goal) -> Route:
        route = self._navigator.route(self._session, here, aim)
        if aim is not self._safari_goal and self._map_tracker.story.safari.steps is not None:
            self._safari_goal = aim
            mind_safari_route(self._session, route)
        return route

    def _was_a_scene(self) -> bool:
        """Whoever bars the way may have just come on, for a scene that the last step set off."""
        read_speech(self._session)
        return self._messages != self._map_tracker.messages or not standing(self._session.seen)

    def _goal_at(self, here: Place) -> Goal:
        """A goal such as "that square" is relative to the start, which may turn out to be another of its twins."""
        if not self._goal or here.map_id in self._other_starts:
            self._goal = self._goal_from(here)
            self._other_starts = {spot.map_id for spot in possible_spots(self._session.seen)} - {here.map_id}
        return self._goal

    def _whereabouts(self) -> Place | None:
        if not possible_spots(self._session.seen) and self._session.seen.scene == "overworld":
            find_position(self._session, lambda seen: standing(seen) and possible_spots(seen))
        spots = possible_spots(self._session.seen)
        return self._navigator.likeliest(spots) if spots else None

    def _arrived_without_encounter(self, here: Place) -> bool:
        there = chart(self._session.facts, here.map_id)
        wild = there.tile(*here.square) == there.tileset.grass or there.is_water(here.square) or there.tileset.stairs
        if wild and self._session.wait_until(_is_off_map, STEP_FRAMES - self._session.screen.map_frames):
            return False  # the map shows for a moment between the flashes that open a battle
        if not self._last_move:
            return True
        if self._settles and may_start_scene(self._session.facts, here.map_id, here.square):
            self._messages = self._map_tracker.messages
            was_a_scene = self._was_a_scene()
            if was_a_scene and self._session.seen.scene == "overworld":
                self._spoken_to(here)
            self._last_move = None
            return not was_a_scene and here in possible_spots(self._session.seen)
        self._last_move = None
        return not (wild and self._session.wait_until(_is_off_map, ENCOUNTER_FRAMES))

    def _advance(self, route: Route, goal: Goal) -> None:
        route = up_to_next_guard(self._session, route, goal)
        leg = route[0]
        move = leg.move
        if leg.move.kind not in WALKED:
            self._last_move = None
            if (failure := run_errand(self._session, leg)) and self._session.seen.scene == "overworld":
                self._setbacks.shortcuts.add(move.kind)
                self._count_failure(move, f"at {move.over.x},{move.over.y} {failure.rstrip('.')}", MAX_TRIES - 1)
        elif move.over.map_id == move.start.map_id and move.over.square in sprites(self._session.seen, move.start):
            self._wait_for_person(move)
        else:
            moves = self._stretch(route[:1] if leg.tests_dam else route)
            self._on_walk(moves, self._walk(moves))
        if leg.tests_dam:
            self._judge_dam(leg)

    def _judge_dam(self, leg: Leg) -> None:
        """Learn whether the current is stopped, from whether the player stays in it."""
        session, scenery = self._session, self._map_tracker.scenery
        session.wait(CURRENT_FRAMES + session.lag.frames)
        if session.seen.scene == "overworld" and (spots := possible_spots(session.seen)):
            is_whole = leg.move.end in spots and standing(session.seen)
            self._map_tracker.story.note_dam(leg.tests_dam, is_whole)
            if is_whole:
                scenery.puzzle = scenery.puzzle._replace(toggled=scenery.puzzle.toggled | leg.tests_dam)

    def _stretch(self, route: Route) -> list[MapMove]:
        """As much of the route as can be walked without stopping."""
        moves: list[MapMove] = []
        for leg in route:
            if leg.move.kind not in WALKED or ((leg.look_first or leg.rough) and moves):
                break
            moves.append(leg.move)
            if leg.move.kind not in ("step", "jump") or self._ends_on_mat(leg):
                break
        return moves

    def _ends_on_mat(self, leg: Leg) -> bool:
        """Any direction held as this step ends would set the mat off."""
        move = leg.move
        return chart(self._session.facts, move.end.map_id).may_fire(move.end.square, move.direction)

    def _walk(self, moves: list[MapMove]) -> int:
        """Returns how many of the moves were made."""
        session, messages = self._session, self._map_tracker.messages
        made = Walk(session, moves, self._is_risky).run()
        self._navigator.walked(made)
        self._last_move = moves[min(made, len(moves) - 1)]
        crossing = self._goal and self._goal.crossing
        spots = possible_spots(session.seen)
        if crossing and crossing(moves[-1]) and (made == len(moves) or moves[-1].end in spots):
            self._crossed = True
        if made == len(moves) or not standing(session.seen):
            self._tries.pop((moves[0].start, moves[0].kind, moves[0].direction), None)
            return made
        stuck = moves[made]
        if made == 0 and stuck.start in spots:
            self._bump(stuck, messages)
        elif went_astray(moves, made, spots):
            self._count_failure(stuck, f"the way at {stuck.over.x},{stuck.over.y} leads somewhere else", MAX_TRIES)
        return made

    def _is_risky(self, spot: Place, direction: Direction) -> bool:
        there = chart(self._session.facts, spot.map_id)
        if there.may_fire(spot.square, direction):
            return True
        return there.contains(*spot.square) and any(
            move.direction == direction and (move.kind not in ("step", "surf") or move.over.square in there.slides)
            for move in there.moves(spot)
        )

    def _bump(self, move: MapMove, messages: int) -> None:
        """No step came of it. It is a wall only if the player has the controls, faces it, and nobody is there."""
        session = self._session
        if move.over.square in sprites(session.seen, move.start):
            return
        if self._tries[move.start, move.kind, move.direction]:
            read_speech(session)  # this waits out a trainer's approach or a cut scene
        seen = session.seen
        if self._map_tracker.messages != messages or not standing(seen) or move.start not in possible_spots(seen):
            return
        if self._count_failure(move, f"something at {move.over.x},{move.over.y} cannot be passed", MAX_TRIES):
            crowd = any(abs(x - move.over.x) + abs(y - move.over.y) <= 1 for x, y in sprites(seen, move.start))
            clear_view = seen.npcs is not None and not seen.dark and not crowd and self._map_tracker.here == move.start
            if move.kind == "step" and clear_view and seen.player and seen.player.facing == move.direction:
                self._map_tracker.memory.bumped(move.over)

    def _count_failure(self, move: MapMove, reason: str, most_tries: int) -> bool:
        self._tries[move.start, move.kind, move.direction] += 1
        given_up = self._tries[move.start, move.kind, move.direction] >= most_tries
        if given_up:
            self._setbacks.fail(move, reason)
        return given_up

    def _wait_for_person(self, move: MapMove) -> None:
        def has_changed(seen: Observation) -> bool:
            return not standing(seen) or spot.square not in sprites(seen, move.start)

        session, spot = self._session, move.over
        rest(session)
        if session.wait_until(has_changed, WAIT_FOR_PERSON_FRAMES):
            return
        waits = self._setbacks.waits[spot] = self._setbacks.waits.get(spot, 0) + 1
        people = session.facts.maps[spot.map_id].objects
        if waits >= MAX_WAITS or not any(person.wanders for person in people):
            self._setbacks.closed[spot] = Need(f"somebody at {spot.x},{spot.y} will not move", spot.map_id)

    def _spoken_to(self, at: Place | None) -> None:
        """A speech that leaves the player somewhere else was a refusal, if it comes at a checkpoint or comes again."""
        if not at or not self._last_move or at in possible_spots(self._session.seen):
            return
        self._turned_back[at] += 1
        if self._map_tracker.story.turned_back(at) and self._turned_back[at] == 1:
            return
        checkpoint = checkpoint_at(self._session.facts, at)
        if not checkpoint and self._turned_back[at] < 2:
            return
        if not checkpoint:
            self._on_refusal(at)
        favour = checkpoint and checkpoint.favour
        why = f"needs {favour}" if favour else f'is refused ("{self._map_tracker.last_message[:MAX_QUOTE]}")'
        for game_map in self._session.facts.maps.values():
            for other in game_map.checkpoints:
                if other is checkpoint or (favour and other.favour == favour):
                    self._close([Place(game_map.id, *square) for square in other.squares], why)
        self._close([at], why)

    def _close(self, spots: list[Place], why: str) -> None:
        for spot in spots:
            self._setbacks.closed[spot] = Need(f"the way at {spot.x},{spot.y} {why}", spot.map_id)
