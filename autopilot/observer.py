"""Looks at the game, and passes each observation and message to whoever listens."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from autopilot.result import Result
from autopilot.sight import ReleaseFinder, Sight
from calibration.screen import Screen
from gen1.facts import GameFacts
from gen1.messages import Transcript
from gen1.observation import UNREADABLE_SCENES, Observation, ScreenName
from gen1.recall import Recall
from hal.errors import BadInput
from hal.notices import Notices

log = logging.getLogger(__name__)

MOST_UNREPORTED_MESSAGES = 200
NOT_RECOGNISED = (
    "No game with a pack has been recognised on screen. Get past the opening with press_button; "
    "for any other game, use the button tools and get_screenshot."
)
UNSUPPORTED = (
    "The title screen or the menus are of a release that gbrig does not support. "
    "If that is wrong, the owner can name the release with --game."
)


@dataclass(frozen=True, slots=True)
class FinishedAction:
    name: str
    arguments: Mapping[str, object]
    result: Result
    heard: tuple[str, ...]


class Observer:
    def __init__(
        self, sight: Sight, folder: Path, *, seen_only: bool = False, hints: bool = True, notices: Notices | None = None
    ) -> None:
        self.notices = notices or Notices()
        self.no_pack: str | None = None  # why the game has none, where its ROM tells
        self.folder = folder  # this playthrough's own, in the state folder
        self.seen_only = seen_only  # the operator limits the agent to the ground that it has seen
        self.hints = hints and not seen_only  # the agent may be told what only a walkthrough knows
        self.seen = Observation("unknown")
        self.game: str | None = None  # once it is settled; until then `known_facts` are of one that looks the same
        self.now = 0  # the clock's frame at the last look
        self.queued_frames = 0  # for which the present action waited for its turn
        self.lock = threading.RLock()  # held during a look and its listeners, and during an observe tool
        self.on_look: list[Callable[[Observation], None]] = []
        self.on_message: list[Callable[[str], None]] = []
        self.on_action: list[Callable[[FinishedAction], None]] = []
        self.remarks: list[Callable[[], Mapping[str, object]]] = []  # each adds keys to every report of the state
        self.on_playthrough: list[Callable[[], None]] = []  # after `folder` has changed
        self.on_close: list[Callable[[], None]] = []
        self._sight = sight
        self._finder = sight if isinstance(sight, ReleaseFinder) else None
        self._transcript = Transcript()
        self.recall: Recall | None = None
        self._recall_facts: GameFacts | None = None
        self._unreported: deque[str] = deque(maxlen=MOST_UNREPORTED_MESSAGES)

    @property
    def known_facts(self) -> GameFacts | None:
        return self._sight.facts

    @property
    def facts(self) -> GameFacts:
        if self._sight.facts is None:
            self.require_pack()
            raise BadInput(NOT_RECOGNISED)
        return self._sight.facts

    @property
    def possible_facts(self) -> tuple[GameFacts, ...]:
        """The facts of each release that may be running. Tell the agent only what all of them agree on."""
        if self._finder:
            return self._finder.possible_facts
        return (self._sight.facts,) if self._sight.facts else ()

    @property
    def game_on_screen(self) -> str | None:
        """The release, if it is certain without the help of `expect_release`."""
        return self._finder.game_on_screen if self._finder else self.game

    def expect_release(self, game: str | None) -> None:
        """Take the game for this release, the playthrough's, unless the screen rules it out. None undoes that."""
        if self._finder:
            with self.lock:
                self._finder.expect_release(game)

    def require_pack(self) -> None:
        """A console's game may yet be recognised, so this refuses only where the ROM or the screen has settled it."""
        if why := self.no_pack or (UNSUPPORTED if self.seen.screen == ScreenName.UNSUPPORTED else None):
            raise BadInput(
                f"This tool needs a game pack, and there is none. {why} "
                "Use the button tools and get_screenshot, or load_profile."
            )

    def change_playthrough(self, folder: Path) -> None:
        with self.lock:
            self.folder = folder
            for listener in self.on_playthrough:
                listener()

    def screen(self) -> Screen | None:
        with self.lock:
            return self._sight.screen()

    def look(self, frame: int, *, frozen: bool = False) -> Observation:
        with self.lock:
            self.now = frame
            seen = self._sight.look()
            if frozen:
                seen = Observation("no_signal", screen=ScreenName.FROZEN, game=seen.game)
            if (seen.scene, seen.screen) != (self.seen.scene, self.seen.screen):
                log.debug("Frame %d: scene %s, screen %s", frame, seen.scene, seen.screen)
            if seen.game or seen.scene not in UNREADABLE_SCENES or seen.screen == ScreenName.UNSUPPORTED:
                self.game = seen.game
            self._hear(self._transcript.feed(seen, frame))
            self.seen = self._with_memory(seen)
            for listener in self.on_look:
                listener(self.seen)
            return self.seen

    def hear_out(self) -> None:
        """Take what stands complete on screen for said, without waiting for its box to close."""
        with self.lock:
            self._hear(self._transcript.flush())

    def take_heard(self) -> tuple[str, ...]:
        """The messages that have been shown since this was last called."""
        with self.lock:
            self.hear_out()
            heard = tuple(self._unreported)
            self._unreported.clear()
            return heard

    def close(self) -> None:
        with self.lock:
            while self.on_close:
                self.on_close.pop()()

    def _hear(self, messages: list[str]) -> None:
        self._unreported.extend(messages)
        for message in messages:
            log.debug("Frame %d: heard %r", self.now, message)
            for listener in self.on_message:
                listener(message)

    def _with_memory(self, seen: Observation) -> Observation:
        facts = self._sight.facts
        if facts is not self._recall_facts:
            self.recall, self._recall_facts = Recall(facts) if facts else None, facts
        return self.recall.feed(seen, self.now) if self.recall else seen
