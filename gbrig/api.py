"""The public Python API: open a rig, press buttons and observe. docs/python.md describes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from anyio.from_thread import start_blocking_portal
from mcp import Client
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import CallToolResult

from autopilot.nopack.observation import NoPackObservation
from common.errors import GbrigError
from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import load_settings
from hal.buttons import Button
from hal.frame import Pixels
from mcp_server.host import Host
from mcp_server.pictures import screenshot
from mcp_server.server import GameServer, build_server
from pokemon.observation import Observation, ScreenName
from study.replies import fields_of, text_of

__all__ = ["Button", "GbrigError", "NoPackObservation", "Observation", "Rig", "ScreenName", "open_rig"]


class Rig:
    """A running game. Its actions are the server's tools, with the same checks, policy and record."""

    def __init__(self, host: Host, server: GameServer) -> None:
        self._host, self._server = host, server

    def observe(self) -> Observation | NoPackObservation:
        """Return what is known now. It presses nothing, and at speed 0 no time passes."""
        seen: Observation | NoPackObservation = self._host.game.state.shown
        return seen

    def screenshot(self) -> Pixels:
        """Return the screen, as 144×160 pixels of blue, green and red."""
        return screenshot(self._host.game.state).copy()

    def press(self, *buttons: Button | str) -> dict[str, Any]:
        """Press each button in turn, letting the screen settle after each, and return the tool's reply."""
        return self.call("press_buttons", buttons=list(buttons))

    def wait(self, seconds: float) -> dict[str, Any]:
        return self.call("wait", seconds=seconds)

    def call(self, tool: str, /, **arguments: object) -> dict[str, Any]:
        """Call any tool, and return the reply that an agent would get. A refusal raises GbrigError."""
        try:
            fields = self._server.call_in_process(tool, arguments)
        except ToolError as refusal:
            raise GbrigError(str(refusal)) from refusal
        if fields is not None:
            return fields
        with start_blocking_portal() as portal:
            result = portal.call(self._call_over_mcp, tool, arguments)
        if result.is_error:
            raise GbrigError(text_of(result))
        return fields_of(result)

    async def _call_over_mcp(self, tool: str, arguments: dict[str, object]) -> CallToolResult:
        async with Client(self._server) as client:
            return await client.call_tool(tool, arguments)


@contextmanager
def open_rig(**settings: Any) -> Iterator[Rig]:
    """Open a game and yield its Rig. `settings` override the settings file.

    Leaving the block releases the buttons and stores the save.
    """
    chosen = load_settings(None, settings)
    with open_host(chosen) as host:
        yield Rig(host, build_server(host, offered_tools(chosen)))
