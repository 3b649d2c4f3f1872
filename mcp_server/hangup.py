"""Cancels a call when its client's connection closes.

In the older protocol a session outlives its connections, so the SDK lets such a call run on. Its reply would go
nowhere, and take with it what is told only once: an operator's answer, a notice, what was heard.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import anyio
from mcp.server.context import ServerRequestContext
from starlette.types import Scope

CALL_KEY = "gbrig.call"  # in a request's ASGI scope: the cancel scope of the call that it carries


@contextmanager
def cancelling_call_of(request: Scope) -> Iterator[None]:
    """Return a context that cancels the tool call carried by an HTTP request when serving that request ends."""
    request[CALL_KEY] = call = anyio.CancelScope()
    try:
        yield
    finally:
        call.cancel()


def until_hangup(context: ServerRequestContext[Any, Any]) -> anyio.CancelScope:
    """Return a scope that is cancelled when the call's HTTP request ends. On stdio the SDK sees to that."""
    scope: anyio.CancelScope | None = context.request.scope.get(CALL_KEY) if context.request else None
    return scope or anyio.CancelScope()
