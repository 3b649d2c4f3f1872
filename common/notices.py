"""Collects warnings about things outside the game, such as a failed save, for the log, operator and agent."""

import logging
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)


class Notices:
    """Holds the newest warning of each kind, and those that the agent has yet to see. Safe from any thread."""

    def __init__(self) -> None:
        self.on_notice: list[Callable[[str, str], None]] = []  # its kind and its text
        self._current: dict[str, str] = {}
        self._lasting: set[str] = set()
        self._unseen: dict[str, None] = {}
        self._lock = threading.Lock()

    @property
    def current(self) -> dict[str, str]:
        return self._current.copy()

    def tell(self, kind: str, text: str) -> None:
        """Report a one-off event: log it, call the listeners, and show it to the agent once."""
        with self._lock:
            self._current[kind], self._unseen[text] = text, None
        self._announce(kind, text)

    def inform(self, text: str) -> None:
        """Queue a message that only the agent sees, once."""
        with self._lock:
            self._unseen[text] = None

    def begin(self, kind: str, text: str) -> None:
        """Report a lasting problem. It is logged once, and shown in every report until `end` is called."""
        with self._lock:
            if self._current.get(kind) == text:
                return
            self._current[kind] = text
            self._lasting.add(kind)
        self._announce(kind, text)

    def end(self, kind: str) -> None:
        """Withdraw the warning of this kind."""
        with self._lock:
            self._current.pop(kind, None)
            self._lasting.discard(kind)

    def clear(self) -> None:
        for kind in self.current:
            self.end(kind)

    def for_agent(self, *, keep: bool) -> list[str]:
        """Return the lasting problems and the unseen messages. Unless `keep` is set, the messages count as seen."""
        with self._lock:
            told = [*(self._current[kind] for kind in sorted(self._lasting)), *self._unseen]
            if not keep:
                self._unseen.clear()
            return told

    def _announce(self, kind: str, text: str) -> None:
        log.warning("%s", text)
        for listener in self.on_notice:
            listener(kind, text)
