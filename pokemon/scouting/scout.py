"""Surveys maps by walking to the nearest square that nobody has stood on, and testing the walls around it."""

import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence

from autopilot.result import Stop
from hal.buttons import Button
from pokemon.dialogue.speech import has_choice, read_speech
from pokemon.menus.choosing import close_menus
from pokemon.navigation.abilities import Need
from pokemon.navigation.goals import Goal
from pokemon.navigation.journey import Journey
from pokemon.navigation.route_follower import went_astray
from pokemon.navigation.straight import try_step
from pokemon.observation import Place
from pokemon.scouting.dispatch import Contradiction, Dispatch, Orders, Patch, Task
from pokemon.session import PokemonSession
from pokemon.world.chart import MapMove, chart
from pokemon.world.view import certain_spot, sprites, standing
from vision.observation import STEPS, Direction

DISPATCH_EVERY_FRAMES = 120
WAITING_DISPATCH_S = 0.2
MAX_OPENING_PRESSES = 80
MAX_VISITS = 3  # to a square where something keeps happening
MAX_SETBACKS = 20  # in a row, with nothing finished
CROSSINGS = ("door", "mat", "leave", "slide")
NOTHING_LEFT, OUT_OF_TIME = "nothing left within reach", "out of time"


class Scout:
    """Surveys the ground in one emulator, and reports through `exchange`.

    `maps`, unless empty, are the only ones to survey. It may pass through others.
    """

    def __init__(self, session: PokemonSession, maps: Collection[int], exchange: Callable[[Dispatch], Orders]) -> None:
        self._session, self._maps, self._exchange = session, maps, exchange
        self._map_tracker = session.map_tracker
        self._news, self._orders = Dispatch(), Orders([], frozenset())
        self._finished: set[Task] = set()
        self._visits: Counter[Place] = Counter()
        self._walls: set[Place] = set()
        self._last_move: MapMove | None = None
        self._stopped_at: Place | None = None
        self._setbacks = self._sent_at = 0
        self._map_tracker.memory.on_square.append(self._confirm)
        self._map_tracker.memory.on_warp.append(lambda start, end: self._news.warps.update({start: end}))

    def run(self, budget_frames: int) -> None:
        """Survey until nothing is left or the budget is spent. The last report says why it ended."""
        self._send()
        try:
            with self._session.acting(budget_frames, self._send_if_due):
                ending = self._roam() if self._reach_play() else "pressing A did not lead to the map"
        except Stop as stop:
            ending = OUT_OF_TIME if stop.result.outcome == "timeout" else str(stop)
        self._news.ending = ending
        self._session.step(2, picture=True)  # for a page that is opened only afterwards
        self._send()

    def _reach_play(self) -> bool:
        for _ in range(MAX_OPENING_PRESSES):
            self._session.press(Button.A)
            if self._session.seen.scene == "overworld":
                return True
        return False

    def _roam(self) -> str:
        """Survey square after square, and return why that ended."""
        goal = Goal(
            "unexplored ground",
            lambda spot: self._is_mine(Task("stand", spot)),
            lambda move: move.kind in CROSSINGS and self._is_mine(Task("cross", move.over)),
        )
        journey = Journey(self._session, lambda _: goal, checks_hp=False)
        journey.follower.on_walk, journey.follower.on_refusal = self._judge, self._refused
        while True:
            try:
                journey.go("run")
                if (here := certain_spot(self._session.seen)) and goal.holds(here):
                    self._survey(here)
            except Stop as stop:
                if stop.result.outcome == "blocked":
                    if not self._orders.taken:
                        return NOTHING_LEFT
                    self._wait_for_a_patch()
                    continue
                self._setbacks += 1
                if stop.result.outcome == "timeout" or self._setbacks > MAX_SETBACKS:
                    raise
                self._decline()

    def _wait_for_a_patch(self) -> None:
        """Wait until another scout releases the part of a map that it is surveying.

        A waiting scout holds no part, so they cannot deadlock.
        """
        taken = self._orders.taken
        while taken <= self._orders.taken:
            time.sleep(WAITING_DISPATCH_S)  # by the wall clock, so that no game time is spent in lock-step
            self._news.waiting = True
            self._send()

    def _decline(self) -> None:
        """Answer NO to any question, and avoid a square if that answer gets the player sent back."""
        asked_at = self._map_tracker.underfoot
        if asked_at and has_choice(self._session.seen):
            close_menus(self._session)
            read_speech(self._session)
            if self._map_tracker.here != asked_at:
                for spot in (asked_at, self._stopped_at or asked_at):  # a scene may have led the player on
                    self._session.navigation.setbacks.closed[spot] = Need("a toll", spot.map_id)

    def _is_mine(self, task: Task) -> bool:
        wanted = not self._maps or task.spot.map_id in self._maps
        return wanted and task not in self._finished and Patch.of(task.spot) not in self._orders.taken

    def _finish(self, task: Task) -> None:
        if task not in self._finished:
            self._finished.add(task)
            self._news.finished.append(task)
            self._setbacks = 0

    def _survey(self, here: Place) -> None:
        self._visits[here] += 1
        there = chart(self._session.facts, here.map_id)
        open_ways = {move.direction for move in there.moves(here) if move.kind != "surf"}
        walls = (way for way in STEPS if way not in open_ways and not there.may_fire(here.square, way))
        undisturbed = all(self._try_wall(here, way) for way in walls)
        if undisturbed or self._visits[here] >= MAX_VISITS:
            self._finish(Task("stand", here))

    def _try_wall(self, here: Place, direction: Direction) -> bool:
        """Walk into a supposed wall, and record what happens. Return False if the player is no longer standing here."""
        session, there, ahead = self._session, chart(self._session.facts, here.map_id), here.toward(direction)
        # Ground on another level, water and ledges are walls only from some sides, or only on foot.
        tile = there.tile(*ahead.square)
        solid = not (tile in there.ground or there.is_water(ahead.square) or there.is_ledge(ahead.square))
        if ahead in self._walls or ahead.square in sprites(session.seen, here):
            return True
        messages = self._map_tracker.messages
        try_step(session, direction)
        seen, actual = session.seen, certain_spot(session.seen)
        if not (standing(seen) and actual) or self._map_tracker.messages != messages:
            return False
        if actual != here:
            self._news.contradictions.append(Contradiction(here, direction, here, actual))
            if actual == ahead and solid:
                self._map_tracker.memory.saw_ground(ahead, True)
            self._walls.add(ahead)
            return False
        if solid and seen.player and seen.player.facing == direction:
            self._walls.add(ahead)
            if there.contains(*ahead.square):
                self._map_tracker.memory.bumped(ahead)
        return True

    def _judge(self, moves: Sequence[MapMove], made: int) -> None:
        """Compare a finished walk with what the pack predicted, and report any contradiction."""
        session, actual = self._session, certain_spot(self._session.seen)
        move = self._last_move = moves[min(made, len(moves) - 1)]
        self._stopped_at = self._map_tracker.underfoot
        if made == len(moves) and move.kind in CROSSINGS:
            self._finish(Task("cross", move.over))
        if made == len(moves) or not actual or not standing(session.seen):
            return
        failure = session.navigation.setbacks.failure(move)
        shut = actual == move.start and failure and move.over.square not in sprites(session.seen, actual)
        strayed = went_astray(moves, made, [actual])
        if shut or strayed:
            self._news.contradictions.append(Contradiction(move.start, move.direction, move.end, actual))
        if strayed:
            self._finish(Task("cross", move.over))

    def _refused(self, at: Place) -> None:
        """Report that a speech turned the player back at a place where the pack has no checkpoint."""
        if self._last_move and (actual := certain_spot(self._session.seen)):
            way = self._last_move.direction
            self._news.contradictions.append(Contradiction(at.toward(way, -1), way, at, actual))

    def _confirm(self, spot: Place) -> None:
        """Add a square to this scout's next report of findings, if the player has walked on it or bumped into it."""
        known = self._map_tracker.memory.known(spot)
        if known and (known.walked or known.bumped):
            self._news.squares[spot] = known

    def _send_if_due(self) -> None:
        if self._session.now - self._sent_at >= DISPATCH_EVERY_FRAMES:
            self._send()

    def _send(self) -> None:
        news, self._news, self._sent_at = self._news, Dispatch(), self._session.now
        news.here, news.frames = self._map_tracker.here, self._session.now
        heading = self._map_tracker.planned[-1] if self._map_tracker.planned else news.here
        news.patch = Patch.of(heading) if heading else None
        screen = self._session.state.screen() if self._orders.wants_picture or news.ending else None
        news.picture = screen.picture if screen else None
        self._orders = self._exchange(news)
        self._finished.update(self._orders.finished)
        if self._orders.wants_picture:
            self._session.screen.draw_once()
