"""What has gone wrong beside play, for the log, the operator and the agent alike."""

import logging
import threading
from collections.abc import Callable

log = logging.getLogger(__name__)


class Notices:
    """Holds the newest sentence of each kind. Safe from any thread."""

    def __init__(self) -> None:
        self.on_notice: list[Callable[[str, str], None]] = []  # its kind and its text
        self._current: dict[str, str] = {}
        self._lasting: set[str] = set()
        self._untold: dict[str, None] = {}
        self._lock = threading.Lock()

    @property
    def current(self) -> dict[str, str]:
        return self._current.copy()

    def tell(self, kind: str, text: str) -> None:
        """Something has happened. The agent hears of it once."""
        with self._lock:
            self._current[kind], self._untold[text] = text, None
        self._announce(kind, text)

    def inform(self, text: str) -> None:
        """For the agent alone, once."""
        with self._lock:
            self._untold[text] = None

    def begin(self, kind: str, text: str) -> None:
        """Something is wrong until `end`. Every report says so, and the log says so once."""
        with self._lock:
            if self._current.get(kind) == text:
                return
            self._current[kind] = text
            self._lasting.add(kind)
        self._announce(kind, text)

    def end(self, kind: str) -> None:
        with self._lock:
            self._current.pop(kind, None)
            self._lasting.discard(kind)

    def clear(self) -> None:
        for kind in self.current:
            self.end(kind)

    def for_agent(self, *, keep: bool) -> list[str]:
        """With `keep`, what has happened is still news afterwards."""
        with self._lock:
            told = [*(self._current[kind] for kind in sorted(self._lasting)), *self._untold]
            if not keep:
                self._untold.clear()
            return told

    def _announce(self, kind: str, text: str) -> None:
        log.warning("%s", text)
        for listener in self.on_notice:
            listener(kind, text)
