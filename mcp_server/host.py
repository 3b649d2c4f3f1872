"""Keeps the game running, and gives it to one action at a time."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path
from typing import Any

from autopilot.answer import Answer
from autopilot.brief import News, Report
from autopilot.budget import Checkpoint
from autopilot.follower import FinishedAction
from autopilot.result import Result
from autopilot.session import Session
from common.errors import BadInput, DeviceError, StillRunning
from common.notices import Notices
from hal.frame import Pixels
from hal.interface import FRAMES_PER_SECOND
from mcp_server.acting import disclosed, run_action
from mcp_server.running import RunningGame

log = logging.getLogger(__name__)

REAL_TIME_BUDGET_FRAMES = round(45 * FRAMES_PER_SECOND)  # clients commonly give up after a minute
LOCK_STEP_BUDGET_FRAMES = round(12 * 60 * FRAMES_PER_SECOND)
CHECKPOINT_S = 0.05  # how soon a queued call notices that it was cancelled
IDLE_S = 0.1
CLOSING_TIMEOUT_S = 3
SWITCHING_OFF_TIMEOUT_S = 15  # a slow card has to take the battery, and a silent capture device takes seconds
HUNG_TIMEOUT_S = 2  # for the thread of a hung emulator to come free
BATTERY_EVERY_S = 2
OUT_OF_TIME = "This call used its time waiting for earlier ones, and did nothing. Repeat it."
SWITCHED_OFF = "The emulator is off. Start a game with load_rom."

OpenGame = Callable[[Path | None, bool | None], AbstractContextManager[RunningGame]]  # (another ROM, with a window)


@dataclass(frozen=True, slots=True)
class Reply:
    """What a tool call returns to its client: JSON fields, and any pictures."""

    content: dict[str, Any]
    pictures: tuple[Pixels, ...] = ()
    report: Report | None = None  # if it tells the state


@dataclass(frozen=True, slots=True)
class Call:
    """The record of one finished tool call: its arguments, reply and timing. Recordings and the overlay use it."""

    tool: str
    arguments: Mapping[str, object]
    content: Mapping[str, object]  # the full reply; a refusal is {"error": text}
    started_at: float  # Unix time
    seconds: float
    first_frame: int
    last_frame: int
    brief: Mapping[str, object] | None = None  # the brief reply, if the agent got that instead

    @property
    def told(self) -> Mapping[str, object]:
        """The reply as the agent got it: the brief one if there was one, and else the full one."""
        return self.content if self.brief is None else self.brief


@dataclass
class Host:
    """Owns the running game: switches it on and off, runs actions one at a time, and makes their replies."""

    open_game: OpenGame
    find_rom: Callable[[str], Path]  # refuses what the operator has not allowed
    on_call: list[Callable[[Call], None]] = field(default_factory=list)
    on_game: list[Callable[[RunningGame], None]] = field(default_factory=list)  # after each switching on
    remarks: list[Callable[[], Mapping[str, object]]] = field(default_factory=list)  # each adds keys to replies
    # Remarks that are told once. Each is called with `keep`, which is true for an observe tool: that uses none up.
    news: list[Callable[[bool], Mapping[str, object]]] = field(default_factory=list)
    notices: Notices = field(default_factory=Notices)
    brief_replies: bool = False

    def __post_init__(self) -> None:
        self.running: RunningGame | None = None
        self._restraints: dict[str, str] = {}
        self._open = ExitStack()
        self._turn = threading.Lock()
        self._queue: list[object] = []  # a ticket for each thread that has the turn, or waits for it
        self._queue_moved = threading.Condition()
        self._earlier_frames = 0
        self._lost: Exception | None = None  # from switching a game off, such as a save that was never written
        self._closed = threading.Event()
        self._closing = threading.Lock()
        self._idler = threading.Thread(target=self._watch_while_idle, name="idle watch", daemon=True)

    @property
    def game(self) -> RunningGame:
        """The running game. Raises BadInput if the emulator is off."""
        if self.running is None:
            raise BadInput(SWITCHED_OFF)
        return self.running

    @property
    def restraint(self) -> str | None:
        """The reason why the agent may not act now, such as an operator's pause, or None if it may."""
        return next(iter(self._restraints.copy().values()), None)

    @property
    def now(self) -> int:
        """The number of frames run since the server started, over all the games that it has switched on."""
        game = self.running
        return self._earlier_frames + (game.session.now if game else 0)

    @property
    def hang(self) -> str | None:
        """The error message for callers while the emulator is hung, or None while it responds."""
        return self.notices.current.get("hung")

    def __enter__(self) -> "Host":
        self.switch_on()
        self._idler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def restrain(self, cause: str, reason: str | None) -> None:
        """Interrupt the present action and refuse later ones, giving `reason`. A reason of None lifts this `cause`.

        The agent may act again once every cause has been lifted.
        """
        if reason:
            self._restraints[cause] = reason
        else:
            self._restraints.pop(cause, None)
        if game := self.running:
            game.session.budget.restraint = self.restraint
            if reason:
                game.hal.pad.release_all()

    @contextmanager
    def turn(self, checkpoint: Checkpoint = lambda: None) -> Iterator[None]:
        """Wait in a queue for sole use of the game, and hold it during the block.

        Callers are served in order, and `checkpoint` is called while they wait.
        """
        ticket = object()
        self._queue.append(ticket)
        try:
            while not self._wait_to_lead(ticket):
                checkpoint()
            with self._turn:
                yield
        finally:
            with self._queue_moved:
                self._queue.remove(ticket)
                self._queue_moved.notify_all()

    def _wait_to_lead(self, ticket: object) -> bool:
        """Wait up to CHECKPOINT_S for the ticket to reach the head of the queue, and say whether it has."""
        with self._queue_moved:
            return self._queue_moved.wait_for(lambda: self._queue[0] is ticket, CHECKPOINT_S)

    def switch_on(self, rom: Path | None = None, window: bool | None = None) -> None:
        """Switch off any running game, and start this ROM, or with None the one in the settings."""
        self.switch_off()
        if self._earlier_frames:
            gc.collect()  # an emulator is megabytes in a few objects with cycles, which the collector is slow to reach
        self._run(self._open.enter_context(self.open_game(rom, window)))

    def _run(self, game: RunningGame) -> None:
        """Make this the running game, and tell the listeners."""
        self.running = game
        game.session.budget.restraint = self.restraint
        for listener in self.on_game:
            listener(game)

    def switch_off(self) -> None:
        """Close the running game, which writes its battery save. An error is raised, and kept for `close`."""
        self._earlier_frames, self.running = self.now, None
        try:
            self._open.close()
        except Exception as error:
            self._lost = error
            raise
        finally:
            self.notices.clear()

    def close(self) -> None:
        """Interrupt play and switch the game off. If a save was lost, this and each later call raise that error."""
        with self._closing:
            if not self._closed.is_set():
                self._closed.set()
                self.restrain("closing", "The server is shutting down.")
                self._switch_off_in_time()
        if self._lost:
            raise self._lost

    def answer(self, answer: Answer, tags: frozenset[Enum] = frozenset()) -> Reply:
        """Make the reply of a tool that has pressed nothing."""
        if not answer.with_state:
            return Reply(answer.details, answer.pictures)
        state = self.game.state
        with state.lock:
            rest = answer.details | self._remarks(keep=True)
            report = Report(state.shown, state.reporter, rest, tags)
            return Reply(state.reporter.full_state(report.seen) | rest, answer.pictures, report)

    def act(
        self,
        name: str,
        arguments: Mapping[str, object],
        action: Callable[[Session[Any]], Result],
        checkpoint: Checkpoint,
        arrived_at: int | None = None,
        tags: frozenset[Enum] = frozenset(),
    ) -> Reply:
        """Wait for a turn, run the action, and return its reply.

        `arrived_at` is the value of `now` when the call came in. In real time the budget counts from then, as the
        client's own time-out does.
        """
        arrived_at = self.now if arrived_at is None else arrived_at

        def check() -> None:
            checkpoint()
            if hang := self.hang:
                raise DeviceError(hang)

        def check_in_queue() -> None:
            check()
            if self.running and self._budget(arrived_at) <= 0:
                raise _OutOfTime

        try:
            with self.turn(check_in_queue):
                game = self.game
                game.session.pages_turned.clear()
                if self.restraint:
                    result = Result("interrupted", self.restraint, cause="restrained")
                else:
                    check_in_queue()
                    game.session.budget.queued_frames = self.now - arrived_at if game.session.real_time else 0
                    result = run_action(game, action, tags, self._budget(arrived_at), check)
                    if hang := self.hang:
                        raise DeviceError(hang)
                reply = self._report(game, name, arguments, result, tags)
                self._follow_the_cartridge(game)
                return reply
        except _OutOfTime:
            return Reply({"outcome": "timeout", "reason": OUT_OF_TIME, "cause": "out_of_time"})

    def _follow_the_cartridge(self, game: RunningGame) -> None:
        """Go on with another plug-in, if the game has named one. The caller has the turn."""
        if game.successor and (successor := game.successor(game)):
            self._run(successor)

    def _budget(self, arrived_at: int) -> int:
        """Return how many frames are left to an action whose call came in at `arrived_at`."""
        game = self.game
        if not game.session.real_time:
            return LOCK_STEP_BUDGET_FRAMES
        return round(REAL_TIME_BUDGET_FRAMES * min(1, game.speed)) - (self.now - arrived_at)

    def _report(
        self, game: RunningGame, name: str, arguments: Mapping[str, object], result: Result, tags: frozenset[Enum]
    ) -> Reply:
        """Tell the followers that an action has ended, and make its reply."""
        state, reporter = game.state, game.state.reporter
        with state.lock:
            heard = state.take_heard()
            state.end_action(action := FinishedAction(name, arguments, result, heard, tags))
            seen, news = state.shown, reporter.take_news(action)
            result = disclosed(game, result, tags)
            if state.pictures_only:
                heard, news = (), News()
            ending = {
                "outcome": result.outcome,
                "reason": result.reason,
                "cause": result.cause,
                "events": [*news.events],
            }
            rest = result.details | {key: value for key, value in ending.items() if value} | self._remarks(keep=False)
            content = reporter.state_after_action(seen) | rest | ({"heard": list(heard)} if heard else {})
        return Reply(content, result.pictures, Report(seen, reporter, rest, tags, news))

    def _remarks(self, *, keep: bool) -> dict[str, object]:
        """Collect the extra fields for a reply, such as notices. With `keep`, one-time ones stay for the next reply."""
        remarks = [self.game.state.remarks(), *(remark() for remark in self.remarks)]
        remarks += [news(keep) for news in self.news]
        if notices := self.notices.for_agent(keep=keep):
            remarks.append({"notices": notices})
        return {key: value for remark in remarks for key, value in remark.items()}

    def _switch_off_in_time(self) -> None:
        """Switch the game off on another thread, and give up at a time limit.

        A hung tool or emulator must not keep the server alive, or the battery unwritten.
        """

        def switch_off() -> None:
            idle = self._turn.acquire(timeout=CLOSING_TIMEOUT_S)
            with suppress(Exception):  # `switch_off` has kept it in `_lost`
                self.switch_off()
            if idle:
                self._turn.release()

        thread = threading.Thread(target=switch_off, name="closing", daemon=True)
        thread.start()
        for waited_s in range(SWITCHING_OFF_TIMEOUT_S):
            if self.hang and waited_s >= HUNG_TIMEOUT_S + CLOSING_TIMEOUT_S:
                break
            thread.join(1)
        if thread.is_alive():
            self._lost = StillRunning("The game could not be switched off in time. Its last save is as it was.")

    def _watch_while_idle(self) -> None:
        """Between calls, keep looking at a game that runs in real time, and check an emulator's battery save.

        A console plays on while the agent thinks, so its messages and steps would otherwise be missed.
        """
        battery_due, last_fault = 0.0, None
        while not self._closed.is_set():
            game = self.running
            if game and game.battery and not self._queue and time.monotonic() >= battery_due:
                battery_due = time.monotonic() + BATTERY_EVERY_S
                with self._turn:
                    if self.running is game:
                        game.battery.check()
                        game.battery.retry()
            if game is None or not game.session.real_time or self.hang:
                self._closed.wait(IDLE_S)
                continue
            with self._queue_moved:
                if not self._queue_moved.wait_for(lambda: not self._queue, IDLE_S):
                    continue
            with self._turn:
                try:
                    if self.running is game:
                        game.session.step(picture=True)
                        self._follow_the_cartridge(game)
                except Exception as error:
                    if repr(error) != last_fault and not self.hang:
                        log.exception("A look at the game failed")
                    last_fault = repr(error)
                    self._closed.wait(1)


class _OutOfTime(Exception):
    """Raised when a tool call has spent its whole time budget waiting in the queue behind other calls."""
