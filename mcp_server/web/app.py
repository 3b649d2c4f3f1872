"""Builds the web application: the MCP endpoint and the overlay's routes, behind middleware that checks each request."""

import logging
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, nullcontext

from fastapi import APIRouter, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from mcp.server.mcpserver import MCPServer
from mcp.server.transport_security import RequestBodyLimitMiddleware, TransportSecuritySettings
from starlette.types import ASGIApp, Receive, Scope, Send

from common.errors import GbrigError
from mcp_server.hangup import cancelling_call_of
from mcp_server.supervision.lease import PadLease
from mcp_server.web.guard import MCP_PATH, Guard
from mcp_server.web.sessions import SESSION_HEADER, Sessions
from mcp_server.web.tokens import Tokens

log = logging.getLogger(__name__)

MAX_BODY_BYTES = 256 << 10
MAX_SESSIONS = 500  # each may hold a socket, and a process commonly has 1,024


class McpEndpoint:
    """Serves MCP over HTTP, and frees the buttons for other clients when a session of the older protocol ends."""

    def __init__(self, server: MCPServer, lease: PadLease) -> None:
        left_to_the_guard = TransportSecuritySettings(enable_dns_rebinding_protection=False)
        server.streamable_http_app(transport_security=left_to_the_guard, max_sessions=None)
        self.sessions, self._lease = server.session_manager, lease
        self._open = Sessions(self.sessions.handle_request, MAX_SESSIONS)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        session = Request(scope).headers.get(SESSION_HEADER)
        if not session:
            player = self._lease.last_holder
            send = self._open.noting_new(scope, send, player and player.session)
            await self.sessions.handle_request(scope, receive, send)
            return
        if scope["method"] == "DELETE":
            self._lease.leave(session)
        standing = self._lease.connection(session) if scope["method"] == "GET" else nullcontext()
        with standing, self._open.using(session, scope["method"]), cancelling_call_of(scope):
            await self.sessions.handle_request(scope, receive, send)


def web_app(routes: APIRouter, mcp: McpEndpoint | None, tokens: Tokens, host_names: Iterable[str]) -> ASGIApp:
    """Return the ASGI application that serves these routes and MCP, with Guard checking each request first."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        async with mcp.sessions.run() if mcp else nullcontext():
            yield

    app = FastAPI(lifespan=lifespan, openapi_url=None)
    app.include_router(routes)
    if mcp:
        app.router.add_route(MCP_PATH, mcp)  # type: ignore[arg-type]  # Starlette takes an ASGI application too

    @app.exception_handler(GbrigError)
    async def refuse(_: Request, error: GbrigError) -> JSONResponse:
        return JSONResponse({"detail": str(error)}, 409)

    @app.exception_handler(RequestValidationError)
    async def refuse_malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        fault = error.errors()[0]
        return JSONResponse({"detail": f"{fault['loc'][-1]!a}: {fault['msg']}"}, 422)

    @app.exception_handler(Exception)
    async def report(request: Request, error: Exception) -> JSONResponse:
        log.error("A request for %a failed", request.scope["path"], exc_info=error)
        return JSONResponse({"detail": "The server failed. Its log says why."}, 500)

    return Guard(RequestBodyLimitMiddleware(app, MAX_BODY_BYTES), tokens, host_names)
