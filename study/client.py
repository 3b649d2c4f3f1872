"""Connects to a server in this process, and stops a client's work when asked."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

import anyio
from mcp import Client
from mcp.server.mcpserver import MCPServer

from common.errors import GbrigError

POLL_S = 0.1


@asynccontextmanager
async def open_client(server: MCPServer, **options: Any) -> AsyncIterator[Client]:
    """Connect an MCP client. A GbrigError in the block is raised as it is, and not inside an ExceptionGroup."""
    async with Client(server, **options) as client:
        try:
            yield client
            return
        except GbrigError as error:
            failure = error
    raise failure


@asynccontextmanager
async def cancel_when(should_stop: Callable[[], object]) -> AsyncIterator[None]:
    """Run the block, and cancel it once `should_stop` returns a true value."""

    async def poll() -> None:
        while not should_stop():
            await anyio.sleep(POLL_S)
        tasks.cancel_scope.cancel()

    async with anyio.create_task_group() as tasks:
        tasks.start_soon(poll)
        yield
        tasks.cancel_scope.cancel()
