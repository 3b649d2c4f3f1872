"""Writes a call's caption: its arguments in a few words, without those at their defaults."""

import inspect
import re
from collections.abc import Callable, Mapping
from functools import cache
from pathlib import PurePath

from autopilot.commentary import Commentator, Situation
from autopilot.tools import Tool
from mcp_server.host import Call
from mcp_server.registry import common_tools
from mcp_server.supervision.oversight import RunningCall

MAX_PHRASE = 90
IDENTIFIER = re.compile(r"[^\W_]+(?:_[^\W_]+)+")  # such as PEWTER_GYM


def phrase(call: Call | RunningCall, commentator: Commentator, before: Situation) -> str:
    """Return the call's arguments in a few words."""
    defaults = _defaults(commentator.tools)
    chosen = {key: value for key, value in call.arguments.items() if value != defaults.get((call.tool, key))}
    given = {key.removeprefix("target_"): value for key, value in chosen.items()}
    words = commentator.words(call.tool, given, call.content if isinstance(call, Call) else {}, before)
    words += [_word(key, value) for key, value in given.items()]
    return clipped(" · ".join(words), MAX_PHRASE)


def clipped(text: str, limit: int) -> str:
    """Return the text cut to `limit` characters, with an ellipsis if it was longer."""
    return text if len(text) <= limit else text[: limit - 1] + "…"


@cache
def _defaults(game_tools: Callable[[], Mapping[str, Tool]]) -> dict[tuple[str, str], object]:
    """Return the default of every tool's every argument, keyed by the two names."""
    signatures = {name: inspect.signature(tool.run) for name, tool in {**common_tools(), **game_tools()}.items()}
    return {(name, key): one.default for name, found in signatures.items() for key, one in found.parameters.items()}


def _word(key: str, value: object) -> str:
    """Return one argument as words for a caption."""
    label = key.replace("_", " ")
    if key == "rom_path":
        return PurePath(str(value)).name  # the folders are not for a stream
    if isinstance(value, list):
        return " ".join(map(str, value[:MAX_PHRASE]))
    if isinstance(value, str):
        text = value[: MAX_PHRASE + 1]
        text = text.replace("_", " ") if IDENTIFIER.fullmatch(text) else text
        return f"{label} {text}" if key.startswith("on_") else text
    return label if value is True else f"{label} {value:g}" if isinstance(value, float) else f"{label} {value}"
