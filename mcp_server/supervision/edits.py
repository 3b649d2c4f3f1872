"""Passes on each edit of the world memory that has been detected, once."""

from collections.abc import Callable, Mapping

from mcp_server.host import Host
from mcp_server.running import RunningGame


def report_edits(host: Host, report: Callable[[str, Mapping[str, object]], None]) -> None:
    def follow(game: RunningGame) -> None:
        edits, told = game.state.memory_edits, 0

        def check(_: object = None) -> None:
            nonlocal told
            for text in edits[told:]:
                report("memory_edited", {"text": text})
            told = len(edits)

        check()
        game.state.on_action.append(check)  # after the map_tracker's own, which looks at the file

    host.on_game.append(follow)
    if host.running:
        follow(host.running)
