"""Observes the game, and passes each observation and text-box message to its listeners (followers) in order."""

import logging
import threading
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Generic

from autopilot.assist import Assist
from autopilot.disclosure import Disclosure
from autopilot.follower import FinishedAction, Follower
from autopilot.perception import Perception
from calibration.screen import Screen
from common.errors import BadInput
from common.notices import Notices
from vision.observation import FROZEN_SCREEN, Seen

log = logging.getLogger(__name__)

MAX_UNREPORTED_MESSAGES = 200  # a battle has a few dozen
MAX_RECENT_MESSAGES = 1000
NEEDS_PACK = (
    "This tool needs a game pack, and there is none. {} Use the button tools and get_screenshot, or load_profile."
)


class Observer(Generic[Seen]):
    """Observes the game, keeps the newest observation, and passes it on to listeners (followers).

    It has no access to the buttons or the clock, so it cannot change the game.
    """

    def __init__(self, perception: Perception[Seen], first: Seen, folder: Path, notices: Notices | None = None) -> None:
        self.seen = first
        self.now = 0  # the clock's frame at the last look
        self.game: str | None = None  # its name, once that is settled
        self.no_pack: str | None = None  # why the game has none, where its ROM tells
        self.assist: Assist = "full"  # how much the agent may hand to the server
        self.pictures_only = False  # the agent is told nothing that is read from the game
        self.folder = folder  # this playthrough's own, in the state folder
        self.notices = notices or Notices()
        self.recent_messages: deque[str] = deque(maxlen=MAX_RECENT_MESSAGES)
        self.lock = threading.RLock()  # held during a look and its followers, and during an observe tool
        self.followers: Sequence[Follower] = ()
        # For those who only watch, such as the overlay and a referee. They are told after every follower.
        self.on_look: list[Callable[[Seen], None]] = []
        self.on_action: list[Callable[[FinishedAction], None]] = []
        self._perception = perception
        self._unreported: deque[str] = deque(maxlen=MAX_UNREPORTED_MESSAGES)

    @property
    def is_recognised(self) -> bool:
        """Whether the game is one whose screens can be read."""
        return self.game is not None

    @property
    def is_reading(self) -> bool:
        """Whether the last picture was too much for one look, so that the next looks will finish reading it."""
        return False

    @property
    def disclosure(self) -> Disclosure:
        """The rules for what the agent may be told."""
        return Disclosure(self.assist, self.pictures_only)

    @property
    def shown(self) -> Seen:
        """The newest observation, as far as the agent may be told it."""
        return self.disclosure.observation(self.seen)

    def require_pack(self) -> None:
        """Raise BadInput if the cartridge is known to have no game pack, the plug-in that reads its screens."""
        if self.no_pack:
            raise BadInput(NEEDS_PACK.format(self.no_pack))

    def screen(self) -> Screen | None:
        """Return the newest picture of the game, or None while it has not been found in the capture."""
        with self.lock:
            return self._perception.screen()

    def look(self, frame: int, *, frozen: bool = False) -> Seen:
        """Observe the game, and return the observation after passing it on to the followers.

        They get any messages that have just ended first. With `frozen`, the scene is reported as `no_signal`.
        """
        with self.lock:
            self.now = frame
            seen = self._read(self._perception.look())
            if frozen:
                seen = type(seen)("no_signal", screen=FROZEN_SCREEN, game=seen.game)
            if (seen.scene, seen.screen) != (self.seen.scene, self.seen.screen):
                log.debug("Frame %d: scene %s, screen %s", frame, seen.scene, seen.screen)
            self._hear(self._messages_ended_by(seen))
            self.seen = self._with_memory(seen)
            for follower in self.followers:
                follower.on_look(self.seen)
            for listener in self.on_look:
                listener(self.seen)
            return self.seen

    def hear_out(self) -> None:
        """Send listeners any message that is now complete on screen, without waiting for its text box to close."""
        with self.lock:
            self._hear(self._messages_standing())

    def take_heard(self) -> tuple[str, ...]:
        """Return the messages that have been shown since this was last called."""
        with self.lock:
            self.hear_out()
            heard = tuple(self._unreported)
            self._unreported.clear()
            return heard

    def end_action(self, action: FinishedAction) -> None:
        """Tell the followers, and then the listeners, that an action has ended."""
        with self.lock:
            for follower in self.followers:
                follower.on_action(action)
            for listener in self.on_action:
                listener(action)

    def remarks(self) -> dict[str, object]:
        """Collect the extra fields that each listener (follower) adds to a reply that includes the game's state."""
        remarks = {key: value for follower in self.followers for key, value in follower.remarks().items()}
        return self.disclosure.remarks(remarks)

    def change_playthrough(self, folder: Path) -> None:
        """Switch to another playthrough's folder, and have the followers reload from it."""
        with self.lock:
            self.folder = folder
            for follower in self.followers:
                follower.on_playthrough()

    def close(self) -> None:
        """Have each listener (follower) save its state, in reverse order. Closing twice is harmless."""
        with self.lock:
            followers, self.followers = self.followers, ()
            for follower in reversed(followers):
                follower.on_close()

    def _read(self, seen: Seen) -> Seen:
        """Return the observation with whatever only this state can read from its picture added."""
        return seen

    def _messages_ended_by(self, seen: Seen) -> list[str]:
        """Return the messages that this observation shows to have ended. A game with a text box overrides it."""
        return []

    def _messages_standing(self) -> list[str]:
        """Return messages complete on screen but not yet passed on. A game with a text box overrides it."""
        return []

    def _with_memory(self, seen: Seen) -> Seen:
        """Return the observation with facts remembered from earlier screens added. By default there are none."""
        return seen

    def _hear(self, messages: list[str]) -> None:
        """Send text-box messages to each listener (follower), and keep them for the next reply."""
        self._unreported.extend(messages)
        for message in messages:
            log.debug("Frame %d: heard %r", self.now, message)
            for follower in self.followers:
                follower.on_message(message)
            self.recent_messages.append(message)
