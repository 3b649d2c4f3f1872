"""Which tools are of no use in the game at hand. With brief replies they are not listed, but can still be called."""

from collections.abc import Mapping

from mcp_server.game import Game
from mcp_server.registry import ActTool, ConsoleTool, Tool

READ_A_PACK = {"get_collision_map", "get_wide_map", "get_heard", "get_hint"}
READ_A_PROFILE = {
    *("list_profiles", "load_profile", "teach_font", "action", "read_hud"),
    *("probe_pixels", "wait_for_probe", "wait_for_picture", "wait_for_text"),
}
WITH_A_SECOND_GAME = "practice"  # which is played through a profile


def useless_tools(tools: Mapping[str, Tool], game: Game | None) -> set[str]:
    """While a console's game is not recognised, any tool may yet be needed."""
    if game is None:
        return set()
    useless = set()
    if game.hal.memory is None:
        useless |= {name for name, tool in tools.items() if isinstance(tool, ConsoleTool)}
    if game.watcher.no_pack:
        useless |= READ_A_PACK | {name for name, tool in tools.items() if isinstance(tool, ActTool) and tool.needs_pack}
    elif (facts := game.watcher.known_facts) and facts.game != WITH_A_SECOND_GAME:
        useless |= READ_A_PROFILE
    return useless
