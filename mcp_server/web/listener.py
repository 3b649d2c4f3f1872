"""Runs a web application on a thread of its own, so that a busy MCP session cannot delay the emergency stop."""

import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

import uvicorn
from starlette.types import ASGIApp

from common.errors import BadInput, GbrigError
from mcp_server.web.settings import Address

CLOSING_TIMEOUT_S = 1


def bind(address: Address) -> socket.socket:
    """Return a socket that listens on the address. Raises BadInput if it cannot."""
    try:
        listening = socket.create_server(address, family=socket.AF_INET6 if ":" in address.host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise BadInput(f"Cannot listen on {address.host}:{address.port} ({cause}). Choose another address.") from None
    listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # else each small reply waits 40 ms for an ACK
    return listening


@contextmanager
def serving(app: ASGIApp, listening: socket.socket, before_closing: Callable[[], None]) -> Iterator[None]:
    """Serve the application on the socket while the block runs. `before_closing` is called ahead of shutdown."""
    config = uvicorn.Config(
        app,
        lifespan="on",
        ws="none",
        log_config=None,
        log_level="critical",  # below that it reports every stream that a shutdown cuts short
        access_log=False,  # a viewer's address holds the token
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=CLOSING_TIMEOUT_S,
    )
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listening],), name="web", daemon=True)
    thread.start()
    while not server.started:
        if not thread.is_alive():
            raise GbrigError("The web server did not start.")
        time.sleep(0.01)
    try:
        yield
    finally:
        before_closing()
        server.should_exit = True
        thread.join(3 * CLOSING_TIMEOUT_S)
