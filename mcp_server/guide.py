"""Makes the playing guide, which the server sends as its instructions."""

import re
from collections.abc import Collection
from importlib import resources

MAX_GUIDE_CHARACTERS = 2048  # some versions of Claude Code cut a server's instructions there
NEEDS = re.compile(r"<!-- (\w+) --> ")  # begins a line that is only for a client that has this tool


def playing_guide(game_lines: str, tools: Collection[str] | None = None) -> str:
    """Return the agent's playing guide, with the game's own lines inserted.

    Lines that need a tool outside `tools` are left out. With None, all are kept.
    """
    text = resources.files("mcp_server").joinpath("guide.md").read_text(encoding="utf-8").replace("{game}", game_lines)
    lines = text.splitlines(keepends=True)
    return "".join(
        NEEDS.sub("", line) for line in lines if tools is None or all(tool in tools for tool in NEEDS.findall(line))
    )
