"""Finds the tools that are of no use in the game at hand. With brief replies they are not listed."""

from collections.abc import Mapping

from autopilot.tools import Needs, Tool
from mcp_server.running import RunningGame


def useless_tools(tools: Mapping[str, Tool], game: RunningGame | None) -> set[str]:
    """Return the tools that need what this game lacks. With the power off, any may yet be needed."""
    if game is None:
        return set()
    lacks = {
        Needs.EMULATOR: game.hal.memory is None,
        Needs.PACK: game.state.no_pack,
        Needs.PROFILE: not game.plugin.uses_profiles,
    }
    return {name for name, tool in tools.items() if any(lacks[need] for need in lacks if need in tool.tags)}
