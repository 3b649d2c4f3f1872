"""The kinds of tool. What a tool may do follows from the type of its first argument, which the server supplies."""

import importlib
import pkgutil
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Annotated, Concatenate, ParamSpec

from pydantic import BeforeValidator, WithJsonSchema

from autopilot.result import Result
from autopilot.session import Session
from autopilot.watcher import Watcher
from hal.buttons import Button
from hal.frame import Pixels
from mcp_server import tools

if TYPE_CHECKING:
    from mcp_server.host import Host

Arguments = ParamSpec("Arguments")


def _any_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_any_case)  # for a choice of lower-case words: Annotated[Direction, AnyCase]
ButtonName = Annotated[Button, AnyCase, WithJsonSchema({"type": "string", "enum": [str(b) for b in Button]})]


@dataclass(frozen=True, slots=True)
class Answer:
    details: dict[str, object] = field(default_factory=dict)
    pictures: tuple[Pixels, ...] = ()  # BGR
    with_state: bool = False


@dataclass(frozen=True, slots=True)
class ObserveTool:
    """Is handed a Watcher, which has neither pad nor clock."""

    run: Callable[Concatenate[Watcher, ...], Answer]
    read_only: bool = True


@dataclass(frozen=True, slots=True)
class ActTool:
    """Is handed the Session, and has it alone until it returns."""

    run: Callable[Concatenate[Session, ...], Result]


@dataclass(frozen=True, slots=True)
class ConsoleTool:
    """Switches the emulator on or off, and so counts as acting."""

    run: Callable[Concatenate["Host", ...], Answer]


Tool = ObserveTool | ActTool | ConsoleTool


def observe_tool(run: Callable[Concatenate[Watcher, Arguments], Answer]) -> ObserveTool:
    return ObserveTool(run)


def note_tool(run: Callable[Concatenate[Watcher, Arguments], Answer]) -> ObserveTool:
    """Cannot press either, but keeps or passes on the agent's own words."""
    return ObserveTool(run, read_only=False)


def act_tool(run: Callable[Concatenate[Session, Arguments], Result]) -> ActTool:
    return ActTool(run)


def console_tool(run: Callable[Concatenate["Host", Arguments], Answer]) -> ConsoleTool:
    return ConsoleTool(run)


def all_tools() -> dict[str, Tool]:
    found: dict[str, Tool] = {}
    for entry in pkgutil.iter_modules(tools.__path__):
        module = importlib.import_module(f"{tools.__name__}.{entry.name}")
        found.update({name: tool for name, tool in vars(module).items() if isinstance(tool, Tool)})
    return found
