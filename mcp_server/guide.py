"""Makes the playing guide, which the server sends as its instructions."""

import re
from collections.abc import Collection
from importlib import resources

MAX_GUIDE_CHARACTERS = 2048  # some versions of Claude Code cut a server's instructions there
NEEDS = re.compile(r"<!-- (\w+) --> ")  # begins a line that is only for a client that has this tool


def playing_guide(tools: Collection[str] | None = None) -> str:
    """Return the guide, with only the lines that are of use with these tools. With None, return every line."""
    lines = resources.files("mcp_server").joinpath("guide.md").read_text(encoding="utf-8").splitlines(keepends=True)
    return "".join(
        NEEDS.sub("", line) for line in lines if tools is None or all(tool in tools for tool in NEEDS.findall(line))
    )
