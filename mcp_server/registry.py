"""The kinds of tool. What a tool may do follows from the type of its first argument, which the server supplies."""

import importlib
import pkgutil
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Annotated, Concatenate, ParamSpec

from pydantic import BeforeValidator, WithJsonSchema

from autopilot.result import Result
from autopilot.session import Session
from autopilot.watcher import Watcher
from hal.buttons import Button
from hal.errors import BadInput
from mcp_server import tools
from mcp_server.answer import Answer as Answer  # a tool's module takes it from here, with its decorator
from mcp_server.host import Host
from mcp_server.supervision.policy import Policy

Arguments = ParamSpec("Arguments")


def _any_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_any_case)  # for a choice of lower-case words: Annotated[Direction, AnyCase]
ButtonName = Annotated[Button, AnyCase, WithJsonSchema({"type": "string", "enum": [str(b) for b in Button]})]


@dataclass(frozen=True, slots=True)
class ObserveTool:
    """Is handed a Watcher, which has neither pad nor clock."""

    run: Callable[Concatenate[Watcher, ...], Answer]
    read_only: bool = True


@dataclass(frozen=True, slots=True)
class ActTool:
    """Is handed the Session, and has it alone until it returns."""

    run: Callable[Concatenate[Session, ...], Result]
    needs_pack: bool = False


@dataclass(frozen=True, slots=True)
class ConsoleTool:
    """Switches the emulator on or off, and so counts as acting."""

    run: Callable[Concatenate[Host, ...], Answer]


Ask = Callable[[str], Awaitable[Answer]]


@dataclass(frozen=True, slots=True)
class QuestionTool:
    """Is handed a way to ask a person, and nothing of the game."""

    run: Callable[Concatenate[Ask, ...], Awaitable[Answer]]


Tool = ObserveTool | ActTool | ConsoleTool | QuestionTool


def acts(tool: Tool) -> bool:
    return isinstance(tool, ActTool | ConsoleTool)


def is_read_only(tool: Tool) -> bool:
    return isinstance(tool, ObserveTool) and tool.read_only


def observe_tool(run: Callable[Concatenate[Watcher, Arguments], Answer]) -> ObserveTool:
    return ObserveTool(run)


def note_tool(run: Callable[Concatenate[Watcher, Arguments], Answer]) -> ObserveTool:
    """A tool that cannot press buttons, but stores or passes on what the agent writes."""
    return ObserveTool(run, read_only=False)


def act_tool(run: Callable[Concatenate[Session, Arguments], Result]) -> ActTool:
    return ActTool(run)


def game_tool(run: Callable[Concatenate[Session, Arguments], Result]) -> ActTool:
    """An act tool that reads the game as it goes."""
    return ActTool(run, needs_pack=True)


def console_tool(run: Callable[Concatenate[Host, Arguments], Answer]) -> ConsoleTool:
    return ConsoleTool(run)


def question_tool(run: Callable[Concatenate[Ask, Arguments], Awaitable[Answer]]) -> QuestionTool:
    return QuestionTool(run)


def all_tools() -> dict[str, Tool]:
    found: dict[str, Tool] = {}
    for entry in pkgutil.iter_modules(tools.__path__):
        module = importlib.import_module(f"{tools.__name__}.{entry.name}")
        found.update({name: tool for name, tool in vars(module).items() if isinstance(tool, Tool)})
    return found


def permitted(offered: Mapping[str, Tool], policy: Policy) -> dict[str, Tool]:
    """Those that the operator allows. The rest do not exist, as far as a client can tell."""
    acting = sorted(name for name, tool in all_tools().items() if acts(tool))
    if strangers := [name for name in policy.act_tools or () if name not in acting]:
        raise BadInput(f"policy.act_tools: {strangers[0]!r} is not an act tool. Choose from: {', '.join(acting)}.")
    if policy.read_only:
        return {name: tool for name, tool in offered.items() if is_read_only(tool)}
    allowed = acting if policy.act_tools is None else policy.act_tools
    return {name: tool for name, tool in offered.items() if name in allowed or not acts(tool)}
