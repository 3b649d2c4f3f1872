"""The public Python API: open a rig, press, observe. docs/python.md describes it."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client

from common.errors import GbrigError
from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import load_settings
from hal.buttons import Button
from hal.frame import Pixels
from mcp_server.host import Host
from mcp_server.pictures import screenshot
from mcp_server.server import build_server
from pokemon.observation import Observation, ScreenName
from study.replies import fields_of, text_of

__all__ = ["Button", "GbrigError", "Observation", "Rig", "ScreenName", "open_rig"]


class Rig:
    """A running game. Its actions are the server's tools, with the same checks, policy and record."""

    def __init__(self, host: Host, client: Client, portal: BlockingPortal) -> None:
        self._host, self._client, self._portal = host, client, portal

    def observe(self) -> Observation:
        """What is known now. It presses nothing, and at speed 0 no time passes."""
        seen = self._host.game.state.seen
        return Observation(seen.scene, seen.screen) if self._host.game.state.no_pack else seen

    def screenshot(self) -> Pixels:
        """The screen, as 144×160 pixels of blue, green and red."""
        return screenshot(self._host.game.state).copy()

    def press(self, *buttons: Button | str) -> dict[str, Any]:
        """Press each in turn, and let the screen settle after each."""
        return self.call("press_buttons", buttons=list(buttons))

    def wait(self, seconds: float) -> dict[str, Any]:
        return self.call("wait", seconds=seconds)

    def call(self, tool: str, /, **arguments: object) -> dict[str, Any]:
        """Any tool, with the reply that an agent would get. A call that is refused raises GbrigError."""
        result = self._portal.call(self._client.call_tool, tool, arguments)
        if result.is_error:
            raise GbrigError(text_of(result))
        return fields_of(result)


@contextmanager
def open_rig(**settings: Any) -> Iterator[Rig]:
    """Takes the keys of the settings file, and they outrank it. Leaving lets go of every button and stores the save."""
    chosen = load_settings(None, settings)
    failure: BaseException | None = None
    with open_host(chosen) as host, start_blocking_portal() as portal:
        client = Client(build_server(host, offered_tools(chosen)))
        with portal.wrap_async_context_manager(client):
            try:
                yield Rig(host, client, portal)
            except BaseException as error:  # the client would wrap it in an ExceptionGroup
                failure = error
    if failure:
        raise failure
