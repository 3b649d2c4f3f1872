"""Carries out a route a stretch at a time, and learns from the moves that fail."""

from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import get_args

from pokemon.dialogue.speech import read_speech
from pokemon.navigation.abilities import Need
from pokemon.navigation.errands import run_errand
from pokemon.navigation.goals import Goal
from pokemon.navigation.legs import Leg, Route
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.obstacles import checkpoint_at
from pokemon.navigation.walker import Walk, rest
from pokemon.observation import Direction, Observation, Place
from pokemon.session import PokemonSession
from pokemon.world.chart import MapMove, Walked, chart
from pokemon.world.view import possible_spots, sprites, standing

WALKED = get_args(Walked)
WAIT_FOR_PERSON_FRAMES = 300
MAX_WAITS = 4  # for one person to move
MAX_TRIES = 3  # of one move, before it is taken to be impossible
MAX_QUOTE = 80  # characters of a refusal
CURRENT_FRAMES = 60  # by when a current has carried the player off


def went_astray(moves: Sequence[MapMove], made: int, spots: Collection[Place]) -> bool:
    """Return whether the door, hole or spinner at which a walk failed led somewhere unexpected, or nowhere."""
    stuck = moves[made]
    if stuck.kind == "slide" and stuck.over in spots:
        return True
    return stuck.kind not in ("step", "jump") and not any(move.start in spots or move.over in spots for move in moves)


class RouteFollower:
    """Makes one journey's moves, and records the walls, people and refusals that stop them as setbacks."""

    def __init__(self, session: PokemonSession, navigator: Navigator) -> None:
        self.on_walk: Callable[[Sequence[MapMove], int], None] = lambda moves, made: None
        self.on_refusal: Callable[[Place], None] = lambda at: None  # where the pack has no checkpoint
        self.last_move: MapMove | None = None  # where the last walk ended or failed
        self.crossed = False  # a move has been made that ends the journey by itself
        self._session, self._map_tracker = session, session.map_tracker
        self._navigator, self._setbacks = navigator, navigator.setbacks
        self._tries: Counter[tuple[Place, str, Direction]] = Counter()
        self._turned_back: Counter[Place] = Counter()

    def advance(self, route: Route, goal: Goal) -> None:
        """Carry out the start of a route: one errand, one wait for a person, or one unbroken walk."""
        leg, move = route[0], route[0].move
        if move.kind not in WALKED:
            self.last_move = None
            if (failure := run_errand(self._session, leg)) and self._session.seen.scene == "overworld":
                self._setbacks.shortcuts.add(move.kind)
                self._count_failure(move, f"at {move.over.x},{move.over.y} {failure.rstrip('.')}", MAX_TRIES - 1)
        elif move.over.map_id == move.start.map_id and move.over.square in sprites(self._session.seen, move.start):
            self._wait_for_person(move)
        else:
            moves = self._stretch(route[:1] if leg.tests_dam else route)
            self.on_walk(moves, self._walk(moves, goal))
        if leg.tests_dam:
            self._judge_dam(leg)

    def _judge_dam(self, leg: Leg) -> None:
        """Wait in a water current, and record whether boulders have stopped it.

        They have if the player is not carried off.
        """
        session, scenery = self._session, self._map_tracker.scenery
        session.wait(CURRENT_FRAMES + session.lag.frames)
        if session.seen.scene == "overworld" and (spots := possible_spots(session.seen)):
            is_whole = leg.move.end in spots and standing(session.seen)
            self._map_tracker.story.note_dam(leg.tests_dam, is_whole)
            if is_whole:
                scenery.puzzle = scenery.puzzle._replace(toggled=scenery.puzzle.toggled | leg.tests_dam)

    def _stretch(self, route: Route) -> list[MapMove]:
        """Return the route's first moves, as far as they can be walked without stopping."""
        moves: list[MapMove] = []
        for leg in route:
            if leg.move.kind not in WALKED or ((leg.look_first or leg.rough) and moves):
                break
            moves.append(move := leg.move)
            ends_on_mat = chart(self._session.facts, move.end.map_id).may_fire(move.end.square, move.direction)
            # A direction that is still held would trigger the mat.
            if move.kind not in ("step", "jump") or move.end != move.over or ends_on_mat:
                break
        return moves

    def _walk(self, moves: list[MapMove], goal: Goal) -> int:
        """Walk these moves, record any failure, and return how many were made."""
        session, messages = self._session, self._map_tracker.messages
        made = Walk(session, moves, self._is_risky).run()
        self._navigator.walked(made)
        self.last_move = moves[min(made, len(moves) - 1)]
        if made == len(moves):
            self._await_landing(moves[-1])
        spots = possible_spots(session.seen)
        if goal.crossing and goal.crossing(moves[-1]) and (made == len(moves) or moves[-1].end in spots):
            self.crossed = True
        if made == len(moves) or not standing(session.seen):
            self._tries.pop((moves[0].start, moves[0].kind, moves[0].direction), None)
            return made
        stuck = moves[made]
        trapdoor = chart(session.facts, stuck.over.map_id).trapdoors.get(stuck.over.square)
        if made == 0 and stuck.start in spots:
            self._bump(stuck, messages)
        elif trapdoor and stuck.kind == "door" and stuck.over in spots:
            self._map_tracker.scenery.opened[stuck.over.map_id, trapdoor] = False
            self._setbacks.fail(stuck, f"the way at {stuck.over.x},{stuck.over.y} is still covered")
        elif went_astray(moves, made, spots):
            self._count_failure(stuck, f"the way at {stuck.over.x},{stuck.over.y} leads somewhere else", MAX_TRIES)
        return made

    def _await_landing(self, move: MapMove) -> None:
        """Wait for the player to come down, if this move led into a hole."""
        there, frames = chart(self._session.facts, move.over.map_id), self._session.facts.release.travel.fall_frames
        if frames and move.kind == "door" and there.tile(*move.over.square) in there.tileset.holes:
            self._session.wait(frames)

    def _is_risky(self, spot: Place, direction: Direction) -> bool:
        """Return whether a stray step from here in this direction could not be taken back, as off a ledge."""
        there = chart(self._session.facts, spot.map_id)
        if there.may_fire(spot.square, direction):
            return True
        return there.contains(*spot.square) and any(
            move.direction == direction
            and (move.kind not in ("step", "surf") or move.over.square in there.slides or move.over.square in there.ice)
            for move in there.moves(spot)
        )

    def _bump(self, move: MapMove, messages: int) -> None:
        """Count a step that did not happen. Record a wall only if the player faces it with nobody near."""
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

    def _count_failure(self, move: MapMove, reason: str, max_tries: int) -> bool:
        """Count a failed move, close it to planning after `max_tries`, and return whether it is closed."""
        self._tries[move.start, move.kind, move.direction] += 1
        given_up = self._tries[move.start, move.kind, move.direction] >= max_tries
        if given_up:
            self._setbacks.fail(move, reason)
        return given_up

    def _wait_for_person(self, move: MapMove) -> None:
        """Wait for somebody to step out of the way, and close their square to planning if they will not."""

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

    def spoken_to(self, at: Place | None) -> None:
        """Close a square to planning if a speech there sent the player back, at a checkpoint or for a second time."""
        if not at or not self.last_move or at in possible_spots(self._session.seen):
            return
        self._turned_back[at] += 1
        if self._map_tracker.story.turned_back(at) and self._turned_back[at] == 1:
            return
        checkpoint = checkpoint_at(self._session.facts, at)
        if not checkpoint and self._turned_back[at] < 2:
            return
        if not checkpoint:
            self.on_refusal(at)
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
