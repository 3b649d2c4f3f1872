"""Keeps the game running, and gives it to one action at a time."""

import logging
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from autopilot.result import Result, Stop
from autopilot.session import Session
from autopilot.watcher import FinishedAction
from hal.errors import BadInput
from hal.frame import Pixels
from hal.interface import FRAMES_PER_SECOND
from mcp_server.game import Game
from mcp_server.registry import Answer
from mcp_server.report import Briefing, full_state

log = logging.getLogger(__name__)

REAL_TIME_BUDGET_FRAMES = round(45 * FRAMES_PER_SECOND)  # clients commonly give up after a minute
LOCK_STEP_BUDGET_FRAMES = round(12 * 60 * FRAMES_PER_SECOND)
POLL_S = 0.01
CLOSING_PATIENCE_S = 3
SWITCHED_OFF = "The emulator is off. Start a game with load_rom."

OpenGame = Callable[[Path | None, bool | None], AbstractContextManager[Game]]  # (another ROM, with a window)


@dataclass(frozen=True, slots=True)
class Reply:
    content: dict[str, Any]
    pictures: tuple[Pixels, ...] = ()


@dataclass(frozen=True, slots=True)
class Call:
    """A finished tool call, for records and the overlay."""

    tool: str
    arguments: Mapping[str, object]
    content: Mapping[str, object]  # what the agent was told; a refusal is {"error": text}
    started_at: float  # Unix time
    seconds: float
    first_frame: int
    last_frame: int


@dataclass
class Host:
    open_game: OpenGame
    find_rom: Callable[[str], Path]  # refuses what the operator has not allowed
    on_call: list[Callable[[Call], None]] = field(default_factory=list)
    on_game: list[Callable[[Game], None]] = field(default_factory=list)  # after each switching on
    remarks: list[Callable[[], Mapping[str, object]]] = field(default_factory=list)  # like a watcher's, across games

    def __post_init__(self) -> None:
        self.running: Game | None = None
        self._restraints: dict[str, str] = {}
        self._briefing = Briefing()
        self._open = ExitStack()
        self._turn = threading.Lock()
        self._queue: list[object] = []
        self._closed = threading.Event()
        self._idler = threading.Thread(target=self._watch_while_idle, name="idle watch", daemon=True)

    @property
    def game(self) -> Game:
        if self.running is None:
            raise BadInput(SWITCHED_OFF)
        return self.running

    @property
    def restraint(self) -> str | None:
        return next(iter(self._restraints.copy().values()), None)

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
        self.running = game = self._open.enter_context(self.open_game(rom, window))
        self._briefing = Briefing()
        game.session.restraint = self.restraint
        for listener in self.on_game:
            listener(game)

    def switch_off(self) -> None:
        self.running = None
        self._open.close()

    def close(self) -> None:
        self._closed.set()
        self.restrain("closing", "The server is shutting down.")
        idle = self._turn.acquire(timeout=CLOSING_PATIENCE_S)  # a hung tool must not keep the battery unwritten
        try:
            self.switch_off()
        finally:
            if idle:
                self._turn.release()

    def answer(self, answer: Answer) -> Reply:
        if not answer.with_state:
            return Reply(answer.details, answer.pictures)
        watcher = self.game.watcher
        with watcher.lock:
            return Reply(full_state(watcher.seen) | answer.details | self._remarks(), answer.pictures)

    def act(
        self,
        name: str,
        arguments: Mapping[str, object],
        action: Callable[[Session], Result],
        checkpoint: Callable[[], None],
    ) -> Reply:
        with self.turn(checkpoint):
            game = self.game
            result = Result("interrupted", self.restraint) if self.restraint else _run(game, action, checkpoint)
            with game.watcher.lock:
                heard = game.watcher.take_heard()
                for listener in game.watcher.on_action:
                    listener(FinishedAction(name, arguments, result, heard))
                ending = {"outcome": result.outcome, "reason": result.reason, "heard": list(heard)}
                content = self._briefing.brief_state(game.watcher.seen) | result.details
                content |= {key: value for key, value in ending.items() if value} | self._remarks()
            return Reply(content, result.pictures)

    def _remarks(self) -> dict[str, object]:
        sources = [*self.game.watcher.remarks, *self.remarks]
        return {key: value for remark in sources for key, value in remark().items()}

    def _watch_while_idle(self) -> None:
        """A console plays on while the agent thinks, so messages and steps must be followed meanwhile."""
        while not self._closed.is_set():
            game = self.running
            if self._queue or game is None or not game.session.real_time:
                self._closed.wait(POLL_S if self._queue else 10 * POLL_S)
                continue
            with self._turn:
                try:
                    if self.running is game:
                        game.session.step(picture=True)
                except Exception:
                    log.exception("A look at the game failed")
                    self._closed.wait(1)


def _run(game: Game, action: Callable[[Session], Result], checkpoint: Callable[[], None]) -> Result:
    session = game.session
    began = session.now
    try:
        with session.acting(REAL_TIME_BUDGET_FRAMES if session.real_time else LOCK_STEP_BUDGET_FRAMES, checkpoint):
            return action(session)
    except Stop as stop:
        return stop.result
    finally:
        if session.now > began:
            session.step(1, picture=True)  # so that a screenshot shows where the action ended
        game.store()
