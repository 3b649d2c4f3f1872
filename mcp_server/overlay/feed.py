"""Hands each panel's newest contents to every viewer. A slow viewer skips ahead, and holds up nobody."""

import asyncio
import json
import threading
from collections.abc import AsyncIterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from fastapi.sse import format_sse_event

MAX_VIEWERS = 100
OPERATOR_PANELS = frozenset({"capture", "reading", "map", "rig", "shadow", "notices"})


@dataclass(slots=True, eq=False)
class _Viewer:
    """One open event stream, with the flag that wakes it."""

    operator_view: bool
    news: asyncio.Event = field(default_factory=asyncio.Event)


class Feed:
    """Sends panels' contents to the pages as server-sent events. `publish` and `close` are safe from any thread."""

    def __init__(self) -> None:
        self.game_files: Path | None = None  # the folder of the script and style that draw the game's own panels
        self._contents: dict[str, object] = {}
        self._events: dict[str, bytes] = {}  # encoded once, however many watch
        self._viewers: tuple[_Viewer, ...] = ()
        self._loop: asyncio.AbstractEventLoop | None = None
        self._closed = False
        self._publishing = threading.Lock()

    @property
    def viewers(self) -> int:
        return len(self._viewers)

    @property
    def has_operator_view(self) -> bool:
        return any(viewer.operator_view for viewer in self._viewers)

    def publish(self, panels: Mapping[str, object]) -> None:
        """Set these panels' contents, by name, and wake the viewers if any has changed."""
        with self._publishing:
            known = self._contents
            changed = {name: new for name, new in panels.items() if name not in known or known[name] != new}
            self._contents |= changed
            events = {name: format_sse_event(event=name, data_str=json.dumps(new)) for name, new in changed.items()}
            self._events = self._events | events
        if changed:
            self._wake(operator_views_only=changed.keys() <= OPERATOR_PANELS)

    def close(self) -> None:
        """End every viewer's stream, once the last contents have gone out."""
        self._closed = True
        self._wake(operator_views_only=False)

    async def stream(self, *, operator_view: bool) -> AsyncIterator[bytes]:
        """Yield one viewer's events: every panel at first, and then those that change. It runs on the web thread."""
        self._loop, viewer = asyncio.get_running_loop(), _Viewer(operator_view)
        self._viewers += (viewer,)
        sent: dict[str, bytes] = {}
        try:
            while True:
                viewer.news.clear()
                closed, events = self._closed, self._events
                fresh = [
                    event
                    for name, event in events.items()
                    if event is not sent.get(name) and (operator_view or name not in OPERATOR_PANELS)
                ]
                sent = events
                if fresh:
                    yield b"".join(fresh)
                if closed:  # the last contents have gone out
                    return
                await viewer.news.wait()
        finally:
            self._viewers = tuple(other for other in self._viewers if other is not viewer)

    def _wake(self, *, operator_views_only: bool) -> None:
        def wake() -> None:
            for viewer in self._viewers:
                if viewer.operator_view or not operator_views_only:
                    viewer.news.set()

        if self._loop and self._viewers:
            self._loop.call_soon_threadsafe(wake)
