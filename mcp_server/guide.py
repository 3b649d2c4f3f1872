"""Makes the playing guide, which the server sends as its instructions."""

import re
from collections.abc import Collection
from importlib import resources

from autopilot.assist import LEVELS
from autopilot.disclosure import Disclosure

MAX_GUIDE_CHARACTERS = 2048  # some versions of Claude Code cut a server's instructions there
NEEDS = re.compile(r"<!-- (\w+) --> ")  # begins a line that is only for a client with this tool, level or perception
WHOLE = Disclosure()


def playing_guide(game_lines: str, tools: Collection[str] | None = None, disclosure: Disclosure = WHOLE) -> str:
    """Return the agent's playing guide, with the game's own lines inserted.

    A line is left out if it needs a tool outside `tools` (None means all), another level of assistance, or `facts` or
    `pictures` when the agent gets the other.
    """
    text = resources.files("mcp_server").joinpath("guide.md").read_text(encoding="utf-8").replace("{game}", game_lines)
    unmet = {*LEVELS, "facts" if disclosure.pictures_only else "pictures"} - {disclosure.assist}
    modes = {*LEVELS, "facts", "pictures"}

    def is_met(need: str) -> bool:
        return need not in unmet if need in modes else tools is None or need in tools

    lines = text.splitlines(keepends=True)
    return "".join(NEEDS.sub("", line) for line in lines if all(map(is_met, NEEDS.findall(line))))
