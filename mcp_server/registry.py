"""Defines the kinds of tool that only the server has, and picks the tools to offer."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Concatenate

from autopilot.answer import Answer
from autopilot.tools import ActTool, Arguments, Needs, ObserveTool, Tool, tools_in
from common.errors import BadInput
from mcp_server import tools
from mcp_server.host import Host
from mcp_server.running import RunningGame
from mcp_server.supervision.policy import Policy

Ask = Callable[[str], Awaitable[Answer]]


@dataclass(frozen=True, slots=True)
class ConsoleTool(Tool):
    """A tool that switches the emulator on or off, and so counts as acting."""

    run: Callable[Concatenate[Host, ...], Answer]


@dataclass(frozen=True, slots=True)
class QuestionTool(Tool):
    """A tool that asks a person a question. It is given a function for asking, and no access to the game."""

    run: Callable[Concatenate[Ask, ...], Awaitable[Answer]]


class Scope(Enum):
    NO_PACK = auto()  # tags a tool that only a game with no pack has


class Toolbox(dict[str, Tool]):
    """The tools that a server offers, by name. A game with no pack has its own set, with some of the same names."""

    def __init__(self, tools: Mapping[str, Tool], no_pack: Mapping[str, Tool]) -> None:
        super().__init__(tools)
        self.no_pack = no_pack


def console_tool(run: Callable[Concatenate[Host, Arguments], Answer]) -> ConsoleTool:
    """Declare a tool that switches the emulator on or off."""
    return ConsoleTool(run, tags=frozenset({Needs.EMULATOR}))


def question_tool(run: Callable[Concatenate[Ask, Arguments], Awaitable[Answer]]) -> QuestionTool:
    """Declare a tool that asks a person."""
    return QuestionTool(run)


def acts(tool: Tool) -> bool:
    """Say whether the tool can change the game, by pressing buttons or switching the emulator."""
    return isinstance(tool, ActTool | ConsoleTool)


def is_read_only(tool: Tool) -> bool:
    """Say whether the tool changes nothing at all, not even the agent's notes."""
    return isinstance(tool, ObserveTool) and tool.read_only


def common_tools() -> dict[str, Tool]:
    """Return the tools that every game has."""
    return tools_in(tools)


def permitted(every: Mapping[str, Tool], policy: Policy) -> dict[str, Tool]:
    """Return the tools that the operator allows. The rest do not exist, as far as a client can tell."""
    acting = sorted(name for name, tool in every.items() if acts(tool))
    if strangers := [name for name in policy.act_tools or () if name not in acting]:
        raise BadInput(f"policy.act_tools: {strangers[0]!r} is not an act tool. Choose from: {', '.join(acting)}.")
    if policy.read_only:
        return {name: tool for name, tool in every.items() if is_read_only(tool)}
    allowed = acting if policy.act_tools is None else policy.act_tools
    return {name: tool for name, tool in every.items() if name in allowed or not acts(tool)}


def useless_tools(tools: Mapping[str, Tool], game: RunningGame | None) -> set[str]:
    """Return the names of the tools that need what this game lacks. With the power off there are none."""
    if game is None:
        return set()
    lacks = {
        Needs.EMULATOR: game.hal.memory is None,
        Needs.PROFILE: not game.plugin.uses_profiles,
    }
    return {name for name, tool in tools.items() if any(lacks[need] for need in lacks if need in tool.tags)}
