"""Checks every request before it reaches a route: its Host and Origin, its rate, and its token."""

import html
import re
import socket
import time
from collections import OrderedDict
from collections.abc import Hashable, Iterable
from typing import NamedTuple

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from mcp_server.web.tokens import Tokens

MCP_PATH, CONTROLS_PATH, STOP_PATH = "/mcp", "/controls/", "/controls/stop"
REQUESTS_PER_SECOND = {"mcp": 100, "operator": 60, "stop": 5, "pages": 50, "refused": 20}
BURST_S = 5
MAX_TRACKED = 1024
LOOPBACK_NAMES = ("localhost", "127.0.0.1", "::1")
HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+?)\.?)(?::[0-9]{1,5})?", re.ASCII)
PAGE_POLICY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
HEADERS = {
    "content-security-policy": PAGE_POLICY,
    "cross-origin-resource-policy": "same-origin",
    "x-content-type-options": "nosniff",
    "referrer-policy": "same-origin",
    "cache-control": "no-store",
}
NEEDS_TOKEN = "This needs the server's token: send `Authorization: Bearer TOKEN`, or open the page with ?token=TOKEN."
NEEDS_OPERATOR = "The controls need the operator's token."
OPEN_THE_LINK = (
    "This page needs the server's token. Open the link that gbrig printed, or add ?token=TOKEN to this address. "
    "The token is web.token in the settings, or GBRIG_TOKEN."
)
PAGE = (
    '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width, initial-scale=1">'
    "<title>gbrig</title><h1>gbrig</h1><p>{}</p></html>"
)


class _Refusal(NamedTuple):
    """The status, reason and headers with which a request is turned down."""

    status: int
    reason: str
    headers: dict[str, str] | None = None

    def response(self, request: Request) -> Response:
        """Return the refusal as a page for a browser, and as JSON for anything else."""
        if "text/html" not in request.headers.get("accept", ""):
            return JSONResponse({"detail": self.reason}, self.status, self.headers)
        words = OPEN_THE_LINK if self.reason == NEEDS_TOKEN else self.reason
        return HTMLResponse(PAGE.format(html.escape(words)), self.status, self.headers)


class RateLimit:
    """Limits the rate of requests, with a token bucket for each machine and kind of request.

    A flood therefore cannot delay the operator's emergency stop.
    """

    def __init__(self) -> None:
        self._buckets: OrderedDict[Hashable, tuple[float, float]] = OrderedDict()

    def allows(self, machine: str, kind: str) -> bool:
        """Count a request, and say whether it is within the limit."""
        now, rate = time.monotonic(), REQUESTS_PER_SECOND[kind]
        left, then = self._buckets.pop((machine, kind), (rate * BURST_S, now))
        left = min(left + (now - then) * rate, rate * BURST_S)
        self._buckets[machine, kind] = left - (left >= 1), now
        if len(self._buckets) > MAX_TRACKED:
            self._buckets.popitem(last=False)
        return left >= 1


class Guard:
    """ASGI middleware that refuses foreign, unauthorised or too frequent requests, and adds security headers."""

    def __init__(self, app: ASGIApp, tokens: Tokens, host_names: Iterable[str]) -> None:
        self._app, self._tokens = app, tokens
        self._names = {name.lower() for name in (*LOOPBACK_NAMES, *host_names)}
        self._rate = RateLimit()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        request = Request(scope)
        refusal = self._foreign(request) or self._unauthorised(request)
        if not self._rate.allows(request.client.host if request.client else "", self._kind(request, bool(refusal))):
            refusal = _Refusal(429, "Too many requests. Try again in a second.", {"retry-after": "1"})

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if not refusal and self._tokens.access and "token" in request.query_params:
                    cookie = f"{_cookie_name(request)}={self._tokens.access}; Path=/; HttpOnly; SameSite=Strict"
                    headers.append("set-cookie", cookie)
            await send(message)

        await (refusal.response(request) if refusal else self._app)(scope, receive, send_with_headers)

    def _foreign(self, request: Request) -> _Refusal | None:
        """Return a refusal if the request's Host or Origin is not this server's."""
        host = ",".join(request.headers.getlist("host")).lower()
        found = HOST.fullmatch(host)
        reached_at = request.scope["server"][0].removeprefix("::ffff:")
        if not found or (found[1] or found[2]) not in (*self._names, reached_at):
            return _Refusal(421, "That Host is not this server's. If it should be, add it to web.host_names.")
        own_origins = f"http://{host}", f"https://{host}"
        if any(origin.lower() not in own_origins for origin in request.headers.getlist("origin")):
            return _Refusal(403, "Requests from another Origin are refused.")
        return None

    def _unauthorised(self, request: Request) -> _Refusal | None:
        """Return a refusal if the request lacks the token that its path needs."""
        path, bearer = request.scope["path"], _bearer(request)
        if self._tokens.is_operator(bearer):
            return _Refusal(403, "The operator's token is not for MCP clients.") if _is_mcp(request) else None
        from_browser = request.query_params.get("token") or request.cookies.get(_cookie_name(request), "")
        if not self._tokens.grants_access(bearer if bearer or _is_mcp(request) else from_browser):
            return _Refusal(401, NEEDS_TOKEN, {"www-authenticate": "Bearer"})
        if path.startswith(CONTROLS_PATH) and path != STOP_PATH:  # whoever can watch may stop, but not undo it
            return _Refusal(403, NEEDS_OPERATOR)
        return None

    def _kind(self, request: Request, refused: bool) -> str:
        """Return which rate limit the request counts against."""
        if refused:
            return "refused"
        if self._tokens.is_operator(_bearer(request)):
            return "operator"
        return "mcp" if _is_mcp(request) else "stop" if request.scope["path"] == STOP_PATH else "pages"


def machine_names() -> tuple[str, ...]:
    """Return this machine's host name, and its name under .local."""
    name = socket.gethostname()
    return name, f"{name.partition('.')[0]}.local"


def _is_mcp(request: Request) -> bool:
    return bool(request.scope["path"].rstrip("/") == MCP_PATH)


def _bearer(request: Request) -> str:
    """Return the request's bearer token, or "" if it has none."""
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if scheme.lower() == "bearer" else ""


def _cookie_name(request: Request) -> str:
    return f"gbrig-{request.scope['server'][1]}"  # browsers share a host's cookies between its ports
