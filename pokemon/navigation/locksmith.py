"""Opens the locks on a journey's route, by detours to keyholes, switches, passwords and attendants."""

from collections import Counter
from dataclasses import dataclass, field

from pokemon.dialogue.speech import read_on, read_speech
from pokemon.facts import Square
from pokemon.menus.choosing import pick
from pokemon.navigation.errands import ERRAND_BUDGET_FRAMES, face, press_a
from pokemon.navigation.goals import Goal, sides_of
from pokemon.navigation.legs import Route
from pokemon.observation import Direction, Place
from pokemon.session import PokemonSession
from pokemon.story.locks import Lock, Press, lock_at
from pokemon.story.rules import story_tables
from pokemon.world.chart import chart
from pokemon.world.view import steps_apart

MAX_TRIES = 4  # of one lock, and of one press: a trainer fights before he talks
MAX_SIGHT_SQUARES = 4  # how far a trainer may have walked up to the player


@dataclass
class _Job:
    """The opening of one lock: the ways not yet tried, and what is left of the present one."""

    lock: Lock
    ways: list[tuple[Press, ...]]
    presses: list[Press] = field(default_factory=list)
    tries: int = 0  # of the first of `presses`


class Locksmith:
    """Plans one journey's detours to open locks, and makes their presses. A detour may meet a lock of its own."""

    def __init__(self, session: PokemonSession) -> None:
        self._session = session
        self._jobs: list[_Job] = []  # the last is being done
        self._attempts: Counter[Lock] = Counter()
        self._detours: dict[Place, tuple[dict[Place, Direction], Goal]] = {}  # kept, so that their routes are too
        self._sides: dict[Place, Direction] = {}

    def takes_on(self, route: Route) -> bool:
        """Begin to open the first lock on this route, and return whether there is one."""
        move = next((leg.move for leg in route if leg.move.kind == "open"), None)
        facts, setbacks = self._session.facts, self._session.navigation.setbacks
        if not move or not (lock := lock_at(story_tables(facts).locks, facts, move.over)):
            return False
        begun = [job.lock for job in self._jobs]
        if lock in begun:  # the way that was chosen lies behind the lock
            del self._jobs[begun.index(lock) + 1 :]
        else:
            self._attempts[lock] += 1
            self._jobs.append(
                _Job(lock, list(lock.ways) if self._attempts[lock] < MAX_TRIES and self._runs_today(lock) else [])
            )
        job = self._jobs[-1]
        if job.ways:
            job.presses, job.tries = list(job.ways.pop(0)), 0
        else:
            self._jobs.pop()
            why = f"is open only on {' and '.join(lock.days)}" if lock.days else "would not open"
            setbacks.fail(move, f"the way at {move.over.x},{move.over.y} {why}")
        return True

    def detour(self, goal: Goal) -> Goal | None:
        """Return the goal of standing where the next press is made, if a lock on the way to `goal` is being opened."""
        while self._jobs:
            job = self._jobs[-1]
            if not job.presses:
                self._note_open(self._jobs.pop().lock)
            elif job.tries >= MAX_TRIES or self._is_done(job.presses[0], job.tries):
                job.presses, job.tries = job.presses[1:], 0
            else:
                self._sides, detour = self._detour_to(job.presses[0], goal)
                return detour
        return None

    def press(self, here: Place) -> None:
        """Make the press at the end of the detour, and answer its question. A battle is left to the journey."""
        session, job = self._session, self._jobs[-1]
        session.budget.allow(ERRAND_BUDGET_FRAMES)
        is_answered = face(session, self._sides[here]) and session.seen.scene == "overworld" and press_a(session)
        job.tries += is_answered or session.seen.scene == "overworld"
        if is_answered:
            if (seen := read_on(session)).menu and seen.scene != "battle":
                pick(session, 0 if job.presses[0].yes_to in (seen.dialogue or "") else 1)
            read_speech(session)

    def _runs_today(self, lock: Lock) -> bool:
        """Return whether a ride may be on offer today, as far as is known."""
        is_daily = not lock.days or (lock.daily_until and not self._session.story.happened(lock.daily_until))
        return bool(is_daily) or self._session.seen.weekday in (None, *lock.days)

    def _is_done(self, press: Press, tries: int) -> bool:
        return bool(self._session.story.happened(press.until) if press.until else tries)

    def _detour_to(self, press: Press, goal: Goal) -> tuple[dict[Place, Direction], Goal]:
        facts = self._session.facts
        target = self._whereabouts(press.place(facts))
        if target not in self._detours:
            sides = sides_of(facts, target, press.facing)
            name = f"{goal.name}, by way of {target.x},{target.y} in {press.map}"
            self._detours[target] = sides, Goal(name, sides.__contains__, map_id=target.map_id, leave=goal.leave)
        return self._detours[target]

    def _whereabouts(self, home: Place) -> Place:
        """Return where the trainer who starts on this square now stands. Anything else is where it starts."""
        tracker = self._session.map_tracker
        occupied = tracker.scenery.occupied
        if not tracker.here or tracker.here.map_id != home.map_id or occupied.get(home.square) is not False:
            return home
        homes: set[Square] = {(each.x, each.y) for each in self._session.facts.maps[home.map_id].objects}
        strays = (Place(home.map_id, *square) for square, taken in occupied.items() if taken and square not in homes)
        return next((spot for spot in strays if steps_apart(spot, home) <= MAX_SIGHT_SQUARES), home)

    def _note_open(self, lock: Lock) -> None:
        """Record the doors as the lock should have left them. Those in view are checked at once."""
        facts, tracker = self._session.facts, self._session.map_tracker
        there = chart(facts, facts.map_named[lock.map].id)
        for swap in there.map.swaps if lock.blocks else ():
            tracker.scenery.see_gate(there, swap, (swap.block_x, swap.block_y) in lock.blocks)
        tracker.look_again()
