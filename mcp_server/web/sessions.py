"""Limits the number of open sessions of the older MCP protocol, which clients often never close."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager

from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Scope, Send

SESSION_HEADER = "mcp-session-id"


class Sessions:
    """Tracks MCP sessions, and ends the least needed when there are too many. Use it on the web thread only."""

    def __init__(self, app: ASGIApp, limit: int) -> None:
        self._app, self._limit = app, limit
        self._by_last_use: dict[str, None] = {}
        self._requests = Counter[tuple[str, str]]()  # under way, by session and method

    @contextmanager
    def using(self, session: str, method: str) -> Iterator[None]:
        """Count a request of this session as under way during the block, and then mark the session as just used."""
        self._requests[session, method] += 1
        try:
            yield
        finally:
            self._requests -= Counter([(session, method)])
            if session in self._by_last_use:
                del self._by_last_use[session]
                if method != "DELETE":
                    self._by_last_use[session] = None

    def noting_new(self, scope: Scope, send: Send, spared: str | None) -> Send:
        """Wrap `send` to notice a response that opens a session, and to end another if there are then too many.

        The session `spared` is ended last.
        """

        async def note(message: Message) -> None:
            opens = message["type"] == "http.response.start" and message["status"] < 400
            if opens and (session := Headers(raw=message["headers"]).get(SESSION_HEADER)):
                if len(self._by_last_use) >= self._limit:
                    await self._end(min(self._by_last_use, key=lambda one: self._need(one, spared)), scope)
                self._by_last_use[session] = None
            await send(message)

        return note

    def _need(self, session: str, spared: str | None) -> tuple[bool, ...]:
        """Return a sort key that puts first the sessions that would be missed least."""
        return session == spared, (session, "POST") in self._requests, (session, "GET") in self._requests

    async def _end(self, session: str, like: Scope) -> None:
        """End a session by sending the request that its client should have sent. The SDK has no other way."""

        async def receive() -> Message:
            return {"type": "http.request"}

        async def discard(_: Message) -> None:
            pass

        del self._by_last_use[session]
        headers = [(SESSION_HEADER.encode(), session.encode())]
        await self._app({**like, "method": "DELETE", "headers": headers}, receive, discard)
