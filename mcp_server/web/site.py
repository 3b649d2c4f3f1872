"""Serves HTTP routes at a network address, with each request's origin, rate and token checked first."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from fastapi import APIRouter

from common.errors import BadInput
from mcp_server.web.app import McpEndpoint, web_app
from mcp_server.web.guard import machine_names
from mcp_server.web.listener import bind, serving
from mcp_server.web.settings import TOKEN_VARIABLE, Address, WebSettings
from mcp_server.web.tokens import Tokens

EVERY_ADDRESS = ("0.0.0.0", "::")


@contextmanager
def published(
    web: WebSettings,
    address: Address,
    routes: APIRouter,
    tokens: Tokens,
    *,
    mcp: McpEndpoint | None = None,
    before_closing: Callable[[], None] = lambda: None,
) -> Iterator[str]:
    """Serve the routes, with access checks, while the block runs. Yield the origin, such as http://127.0.0.1:8765.

    Raises BadInput if other machines could reach the address and there is no token.
    """
    if not address.is_loopback and not tokens.access:
        raise BadInput(
            f"Other machines can reach {address.host}, so it needs a token. "
            f"Set web.token or {TOKEN_VARIABLE}; `gbrig token` makes one."
        )
    own_names = () if address.is_loopback else (address.host, *machine_names())
    app = web_app(routes, mcp, tokens, (*own_names, *web.host_names))
    with bind(address) as listening, serving(app, listening, before_closing):
        name = machine_names()[-1] if address.host in EVERY_ADDRESS else address.host
        yield f"http://{f'[{name}]' if ':' in name else name}:{listening.getsockname()[1]}"
