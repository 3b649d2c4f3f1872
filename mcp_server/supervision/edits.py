"""Reports outside edits of gbrig's stored knowledge of the game."""

from collections.abc import Callable, Mapping

from mcp_server.host import Host
from mcp_server.running import RunningGame


def report_edits(host: Host, report: Callable[[str, Mapping[str, object]], None]) -> None:
    """Call `report` once for each outside edit that is detected, in this game and every later one."""

    def follow(game: RunningGame) -> None:
        edits, told = game.state.memory_edits, 0

        def check(_: object = None) -> None:
            nonlocal told
            for text in edits[told:]:
                report("memory_edited", {"text": text})
            told = len(edits)

        check()
        game.state.on_action.append(check)  # runs after the followers, which detect the edits

    host.on_game.append(follow)
    if host.running:
        follow(host.running)
