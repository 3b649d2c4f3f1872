"""What an agent is told to do must be possible: the tools and arguments that reasons and errors name exist."""

import ast
import inspect
import re
from functools import cache
from pathlib import Path
from typing import get_args

import pytest

from autopilot.result import Cause
from gbrig.games import all_tools
from gbrig.settings import Settings
from mcp_server.guide import playing_guide
from pokemon.game import PokemonGame

ROOT = Path(__file__).parents[2]
SPEAK_TO_THE_AGENT = (
    "autopilot/**/*.py",
    "pokemon/**/*.py",
    "mcp_server/*.py",
    "mcp_server/tools/*.py",
    "mcp_server/anygame/*.py",
)
ARGUMENTS = {
    name: list(inspect.signature(tool.for_pictures or tool.run).parameters.values())[1:]
    for name, tool in all_tools().items()
}
NAMES = {name: {argument.name for argument in arguments} for name, arguments in ARGUMENTS.items()}
REPLY_KEYS = {"stuck_warning", "things", *get_args(Cause)}
CALL = re.compile(r"\b([a-z_]+)\(([^)]*)\)")
IDENTIFIER = re.compile(r"(?<![\w./{-])[a-z]+(?:_[a-z]+)+(?![\w/]|\.\w)")
QUOTED = re.compile(r"`([a-z_]+)`|\b([a-z_]+)=")


def sentences(file):
    """Every string of three words or more that is not a docstring."""
    tree = ast.parse(file.read_text(encoding="utf-8"))
    inner = {id(part) for node in ast.walk(tree) if isinstance(node, ast.JoinedStr) for part in node.values}
    inner |= {id(node.value) for node in ast.walk(tree) if isinstance(node, ast.Expr)}
    for node in ast.walk(tree):
        if isinstance(node, ast.JoinedStr | ast.Constant) and id(node) not in inner:
            parts = getattr(node, "values", [node])
            text = "".join(str(part.value) if isinstance(part, ast.Constant) else "…" for part in parts)
            is_code = re.match(r"(PRAGMA|SELECT|CREATE|INSERT|DELETE) ", text) or "\\b" in text  # SQL, or a pattern
            if text.count(" ") >= 2 and not is_code:
                yield text


@cache
def values_of(tool):
    """The words that its arguments' types list, and those that its description quotes."""
    listed = re.findall(r"'(\w+)'", " ".join(str(argument.annotation) for argument in ARGUMENTS[tool]))
    return {*listed, *re.findall(r'"(\w+)"', all_tools()[tool].run.__doc__)}


@cache
def known_beside(owners):
    """The words that may be named in a sentence about these tools."""
    own = (word for tool in owners for word in (*NAMES[tool], *values_of(tool)))
    return {*NAMES, *REPLY_KEYS, *Settings.model_fields, *own}


def faults(text):
    tools = [word for word in re.findall(r"[a-z_]+", text) if word in NAMES]
    # An argument belongs to a tool that is named beside it, if any is.
    known = known_beside(frozenset(tools if any("_" in tool for tool in tools) else NAMES))
    named = [*IDENTIFIER.findall(text), *(quoted or given for quoted, given in QUOTED.findall(text))]
    yield from (word for word in named if word not in known)
    for tool, given in CALL.findall(text):
        if tool not in NAMES:
            yield tool
        else:
            words = re.findall(r"\b[a-z_]+\b", re.sub(r'"[^"]*"', "", given) if not values_of(tool) else given)
            yield from (f"{tool}({word})" for word in words if word not in NAMES[tool] | values_of(tool))


def test_every_tool_and_argument_that_a_reason_names_exists():
    files = [file for pattern in SPEAK_TO_THE_AGENT for file in ROOT.glob(pattern)]
    texts = [(file.name, text) for file in files for text in sentences(file)]
    assert sum("get_screenshot" in text for _, text in texts) >= 3
    assert [(name, text, list(faults(text))) for name, text in texts if list(faults(text))] == []


def test_every_tool_that_the_guide_and_the_descriptions_name_exists():
    known = {*NAMES, *REPLY_KEYS, "wait_for"} | {word for tool in NAMES for word in (*NAMES[tool], *values_of(tool))}
    for text in (playing_guide(PokemonGame.guide), *(tool.run.__doc__ for tool in all_tools().values())):
        assert set(IDENTIFIER.findall(text)) <= known, text


@pytest.mark.parametrize(
    "reason",
    ["Use get_big_map for that.", "Repeat save_game with `on_battle`.", "Now try battle(dance).", "Then call leave()."],
)
def test_advice_that_cannot_work_is_caught(reason):
    assert list(faults(reason))
