"""Keeps the game running, and gives it to one action at a time."""

import gc
import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autopilot.observer import FinishedAction
from autopilot.result import Result
from autopilot.session import Session
from hal.errors import BadInput, DeviceError, StillRunning
from hal.frame import Pixels
from hal.interface import FRAMES_PER_SECOND
from hal.notices import Notices
from mcp_server.acting import run_action
from mcp_server.answer import Answer
from mcp_server.game import Game
from mcp_server.report import Briefing, Report, full_state

log = logging.getLogger(__name__)

REAL_TIME_BUDGET_FRAMES = round(45 * FRAMES_PER_SECOND)  # clients commonly give up after a minute
LOCK_STEP_BUDGET_FRAMES = round(12 * 60 * FRAMES_PER_SECOND)
POLL_S = 0.01
CLOSING_PATIENCE_S = 3
SWITCHING_OFF_PATIENCE_S = 15  # a slow card has to take the battery, and a silent capture device takes seconds
HUNG_PATIENCE_S = 2  # for the thread of a hung emulator to come free
BATTERY_EVERY_S = 2
OUT_OF_TIME = "This call used its time waiting for earlier ones, and did nothing. Repeat it."
SWITCHED_OFF = "The emulator is off. Start a game with load_rom."

OpenGame = Callable[[Path | None, bool | None], AbstractContextManager[Game]]  # (another ROM, with a window)


@dataclass(frozen=True, slots=True)
class Reply:
    content: dict[str, Any]
    pictures: tuple[Pixels, ...] = ()
    report: Report | None = None  # if it tells the state


@dataclass(frozen=True, slots=True)
class Call:
    """A finished tool call, for records and the overlay."""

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
        return self.content if self.brief is None else self.brief


@dataclass
class Host:
    open_game: OpenGame
    find_rom: Callable[[str], Path]  # refuses what the operator has not allowed
    on_call: list[Callable[[Call], None]] = field(default_factory=list)
    on_game: list[Callable[[Game], None]] = field(default_factory=list)  # after each switching on
    remarks: list[Callable[[], Mapping[str, object]]] = field(default_factory=list)  # like a watcher's, across games
    # Remarks that the client that plays must get. An observer is shown them with `keep` true, and does not use them up.
    news: list[Callable[[bool], Mapping[str, object]]] = field(default_factory=list)
    notices: Notices = field(default_factory=Notices)
    brief_replies: bool = False

    def __post_init__(self) -> None:
        self.running: Game | None = None
        self._restraints: dict[str, str] = {}
        self._briefing = Briefing()
        self._open = ExitStack()
        self._turn = threading.Lock()
        self._queue: list[object] = []
        self._earlier_frames = 0
        self._lost: Exception | None = None  # from switching a game off, such as a save that was never written
        self._closed = threading.Event()
        self._closing = threading.Lock()
        self._idler = threading.Thread(target=self._watch_while_idle, name="idle watch", daemon=True)

    @property
    def game(self) -> Game:
        if self.running is None:
            raise BadInput(SWITCHED_OFF)
        return self.running

    @property
    def restraint(self) -> str | None:
        return next(iter(self._restraints.copy().values()), None)

    @property
    def now(self) -> int:
        """Frames, counted on from one game to the next."""
        game = self.running
        return self._earlier_frames + (game.session.now if game else 0)

    @property
    def hang(self) -> str | None:
        """What to tell a caller, while the emulator is hung."""
        return self.notices.current.get("hung")

    def __enter__(self) -> "Host":
        self.switch_on()
        self._idler.start()
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def restrain(self, cause: str, reason: str | None) -> None:
        """Interrupt this action and refuse later ones with `reason`, until each cause is lifted with None."""
        if reason:
            self._restraints[cause] = reason
        else:
            self._restraints.pop(cause, None)
        if game := self.running:
            game.session.restraint = self.restraint
            if reason:
                game.hal.pad.release_all()

    @contextmanager
    def turn(self, checkpoint: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Sole use of the session, in order of asking."""
        ticket = object()
        self._queue.append(ticket)
        try:
            while self._queue[0] is not ticket:
                checkpoint()
                time.sleep(POLL_S)
            with self._turn:
                yield
        finally:
            self._queue.remove(ticket)

    def switch_on(self, rom: Path | None = None, window: bool | None = None) -> None:
        self.switch_off()
        if self._earlier_frames:
            gc.collect()  # an emulator is megabytes in a few objects with cycles, which the collector is slow to reach
        self.running = game = self._open.enter_context(self.open_game(rom, window))
        self._briefing = Briefing()
        game.session.restraint = self.restraint
        for listener in self.on_game:
            listener(game)

    def switch_off(self) -> None:
        self._earlier_frames, self.running = self.now, None
        try:
            self._open.close()
        except Exception as error:
            self._lost = error
            raise
        finally:
            self.notices.clear()

    def close(self) -> None:
        """Raises if something was lost, each time that it is called."""
        with self._closing:
            if not self._closed.is_set():
                self._closed.set()
                self.restrain("closing", "The server is shutting down.")
                self._switch_off_in_time()
        if self._lost:
            raise self._lost

    def answer(self, answer: Answer) -> Reply:
        if not answer.with_state:
            return Reply(answer.details, answer.pictures)
        watcher = self.game.watcher
        with watcher.lock:
            rest = answer.details | self._remarks(keep=True)
            seen, facts = watcher.seen, watcher.known_facts
            return Reply(full_state(seen, facts) | rest, answer.pictures, Report(seen, rest, facts=facts))

    def act(
        self,
        name: str,
        arguments: Mapping[str, object],
        action: Callable[[Session], Result],
        checkpoint: Callable[[], None],
        arrived_at: int | None = None,
    ) -> Reply:
        """In real time the budget counts from `arrived_at`, by `now`, since the client's patience does too."""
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
                if self.restraint:
                    result = Result("interrupted", self.restraint, cause="restrained")
                else:
                    check_in_queue()
                    game.watcher.queued_frames = self.now - arrived_at if game.session.real_time else 0
                    result = run_action(game, action, self._budget(arrived_at), check)
                    if hang := self.hang:
                        raise DeviceError(hang)
                return self._report(game, name, arguments, result)
        except _OutOfTime:
            return Reply({"outcome": "timeout", "reason": OUT_OF_TIME, "cause": "out_of_time"})

    def _budget(self, arrived_at: int) -> int:
        game = self.game
        if not game.session.real_time:
            return LOCK_STEP_BUDGET_FRAMES
        return round(REAL_TIME_BUDGET_FRAMES * min(1, game.speed)) - (self.now - arrived_at)

    def _report(self, game: Game, name: str, arguments: Mapping[str, object], result: Result) -> Reply:
        with game.watcher.lock:
            heard = game.watcher.take_heard()
            for listener in game.watcher.on_action:
                listener(FinishedAction(name, arguments, result, heard))
            seen, (messages, events) = game.watcher.seen, game.watcher.listener.take_news()
            ending = {"outcome": result.outcome, "reason": result.reason, "cause": result.cause, "events": list(events)}
            rest = result.details | {key: value for key, value in ending.items() if value} | self._remarks(keep=False)
            facts = game.watcher.known_facts
            content = self._briefing.brief_state(seen, facts) | rest | ({"heard": list(heard)} if heard else {})
        return Reply(content, result.pictures, Report(seen, rest, messages, is_action=True, facts=facts))

    def _remarks(self, *, keep: bool) -> dict[str, object]:
        remarks = [remark() for remark in (*self.game.watcher.remarks, *self.remarks)]
        remarks += [news(keep) for news in self.news]
        if notices := self.notices.for_agent(keep=keep):
            remarks.append({"notices": notices})
        return {key: value for remark in remarks for key, value in remark.items()}

    def _switch_off_in_time(self) -> None:
        """Neither a hung tool nor a hung emulator may keep the server alive, or the battery unwritten."""

        def switch_off() -> None:
            idle = self._turn.acquire(timeout=CLOSING_PATIENCE_S)
            with suppress(Exception):  # it is in `_lost`
                self.switch_off()
            if idle:
                self._turn.release()

        thread = threading.Thread(target=switch_off, name="closing", daemon=True)
        thread.start()
        for waited_s in range(SWITCHING_OFF_PATIENCE_S):
            if self.hang and waited_s >= HUNG_PATIENCE_S + CLOSING_PATIENCE_S:
                break
            thread.join(1)
        if thread.is_alive():
            self._lost = StillRunning("The game could not be switched off in time. Its last save is as it was.")

    def _watch_while_idle(self) -> None:
        """A console plays on while the agent thinks, so messages and steps must be followed meanwhile."""
        battery_due, last_fault = 0.0, None
        while not self._closed.is_set():
            game = self.running
            if game and game.battery and not self._queue and time.monotonic() >= battery_due:
                battery_due = time.monotonic() + BATTERY_EVERY_S
                with self._turn:
                    if self.running is game:
                        game.battery.check()
                        game.battery.retry()
            if self._queue or game is None or not game.session.real_time or self.hang:
                self._closed.wait(POLL_S if self._queue else 10 * POLL_S)
                continue
            with self._turn:
                try:
                    if self.running is game:
                        game.session.step(picture=True)
                except Exception as error:
                    if repr(error) != last_fault and not self.hang:
                        log.exception("A look at the game failed")
                    last_fault = repr(error)
                    self._closed.wait(1)


class _OutOfTime(Exception):
    pass
