"""The game's state as an MCP resource, which tells its subscribers when it changes."""

import asyncio
import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import anyio
from mcp.server.context import ServerRequestContext
from mcp.server.mcpserver import MCPServer
from mcp.server.subscriptions import InMemorySubscriptionBus, ResourceUpdated, ServerEvent
from mcp.shared.exceptions import MCPError
from mcp.types import INVALID_PARAMS, EmptyResult, SubscribeRequestParams, UnsubscribeRequestParams

from mcp_server.host import Host

STATE_URI = "gbrig://state"
CHECK_EVERY_S = 0.2
MAX_SESSIONS = 64  # a session of the older protocol may end without unsubscribing
SEND_TIMEOUT_S = 1


class StateResource(InMemorySubscriptionBus):
    """Serves gbrig://state and notifies subscribers of changes. It polls only while somebody is subscribed."""

    def __init__(self, host: Host) -> None:
        super().__init__()
        self._host = host
        self._subscribers: set[object] = set()
        self._sessions: dict[str | None, ServerRequestContext[Any, Any]] = {}
        self._watch: asyncio.Task[None] | None = None

    def offer_on(self, server: MCPServer) -> None:
        """Register the resource on a server, with the older protocol's subscription requests."""

        @server.resource(STATE_URI, name="state", mime_type="application/json")
        def state() -> str:
            """The game's state, as far as the agent is told it."""
            return json.dumps(self._state(), ensure_ascii=False)

        handle = server._lowlevel_server.add_request_handler  # MCPServer has no way to take the older subscriptions
        handle("resources/subscribe", SubscribeRequestParams, self._subscribe_session)
        handle("resources/unsubscribe", UnsubscribeRequestParams, self._unsubscribe_session)

    def subscribe(self, listener: Callable[[ServerEvent], None]) -> Callable[[], None]:
        unsubscribe = super().subscribe(listener)
        self._subscribers.add(unsubscribe)
        self._start_watching()

        def leave() -> None:
            unsubscribe()
            self._subscribers.discard(unsubscribe)

        return leave

    async def _subscribe_session(
        self, context: ServerRequestContext[Any, Any], params: SubscribeRequestParams
    ) -> EmptyResult:
        if str(params.uri) != STATE_URI:
            raise MCPError(INVALID_PARAMS, f"The only resource is {STATE_URI}.")
        self._sessions[session_id(context)] = context
        if len(self._sessions) > MAX_SESSIONS:
            del self._sessions[next(iter(self._sessions))]
        self._start_watching()
        return EmptyResult()

    async def _unsubscribe_session(
        self, context: ServerRequestContext[Any, Any], _: UnsubscribeRequestParams
    ) -> EmptyResult:
        self._sessions.pop(session_id(context), None)
        return EmptyResult()

    def _state(self) -> dict[str, Any]:
        game = self._host.running
        return game.state.reporter.full_state(game.state.shown) if game else {"scene": "no_signal"}

    def _timeless_state(self) -> dict[str, Any]:
        """Return the state without the ages of remembered facts, whose growth is not a change."""
        return self._state() | {"age_s": None}  # growing older is not a change

    def _start_watching(self) -> None:
        if self._watch is None or self._watch.done():
            self._watch = asyncio.create_task(self._tell_changes(self._timeless_state()))

    async def _tell_changes(self, told: dict[str, Any]) -> None:
        """Poll the state while there are subscribers, and notify them whenever it differs from `told`."""
        while self._subscribers or self._sessions:
            await asyncio.sleep(CHECK_EVERY_S)
            if (state := self._timeless_state()) != told:
                told = state
                await self.publish(ResourceUpdated(uri=STATE_URI))
                for context in list(self._sessions.values()):
                    with anyio.move_on_after(SEND_TIMEOUT_S), suppress(MCPError):
                        await context.session.send_resource_updated(STATE_URI)


def session_id(context: ServerRequestContext[Any, Any]) -> str | None:
    """Return the request's MCP session id. There is none on stdio, or in the newer protocol."""
    session: str | None = context.request.headers.get("mcp-session-id") if context.request else None
    return session
