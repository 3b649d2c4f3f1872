"""Passes on each edit of the world memory that has been detected, once."""

from collections.abc import Callable, Mapping

from mcp_server.game import Game
from mcp_server.host import Host


def report_edits(host: Host, report: Callable[[str, Mapping[str, object]], None]) -> None:
    def follow(game: Game) -> None:
        edits, told = game.watcher.surveyor.memory.edits, 0

        def check(_: object = None) -> None:
            nonlocal told
            for text in edits[told:]:
                report("memory_edited", {"text": text})
            told = len(edits)

        check()
        game.watcher.on_action.append(check)  # after the surveyor's own, which looks at the file

    host.on_game.append(follow)
    if host.running:
        follow(host.running)
