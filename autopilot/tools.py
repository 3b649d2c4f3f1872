"""Declares tools. What a tool may do follows from the type of its first argument, which the server supplies."""

import importlib
import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from types import ModuleType
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar, cast

from pydantic import BeforeValidator, WithJsonSchema

from autopilot.answer import Answer
from autopilot.assist import Assist, includes
from autopilot.result import Result
from autopilot.session import Session
from autopilot.state import GameState
from hal.buttons import Button

Arguments = ParamSpec("Arguments")
AnyState = TypeVar("AnyState", bound=GameState[Any])
AnySession = TypeVar("AnySession", bound=Session[Any])


def _any_case(value: object) -> object:
    """Return a string trimmed and in lower case, and any other value as it is."""
    return value.strip().lower() if isinstance(value, str) else value


AnyCase = BeforeValidator(_any_case)  # for a choice of lower-case words: Annotated[Direction, AnyCase]
ButtonName = Annotated[Button, AnyCase, WithJsonSchema({"type": "string", "enum": [str(b) for b in Button]})]


class Needs(Enum):
    """The requirements that a tool can declare, such as an emulator or a game whose screens can be read.

    A tool that declares none is offered in every game and perception.
    """

    PERCEPTION = auto()  # an observation, which the screenshot perception does not give
    PACK = auto()  # a game whose screens can be read
    MESSAGES = auto()  # a game whose messages are read; without one the tool still works, but has nothing to tell
    PROFILE = auto()  # a game that has screens which no pack reads
    HINTS = auto()  # the operator's permission to give walkthrough hints
    EMULATOR = auto()


@dataclass(frozen=True, slots=True)
class Tool:
    """A function that the agent can call. Its signature is its schema, and its docstring is its description."""

    run: Callable[..., Any]
    tags: frozenset[Enum] = field(default=frozenset(), kw_only=True)  # what it `Needs`, and any tags of its game's
    level: Assist = field(default="full", kw_only=True)  # the lowest that has it
    below: "Tool | None" = field(default=None, kw_only=True)  # what has its name at lower levels
    for_pictures: Callable[..., Any] | None = field(default=None, kw_only=True)  # replaces `run` with pictures only

    def at(self, level: Assist) -> "Tool | None":
        """Return this tool as an agent at `level` has it, or None if it does not exist there."""
        if includes(level, self.level):
            return self
        return tagged(*self.tags)(self.below).at(level) if self.below else None


@dataclass(frozen=True, slots=True)
class ObserveTool(Tool):
    """A tool that reads the game's state, and cannot press buttons or let time pass."""

    run: Callable[Concatenate[GameState[Any], ...], Answer]
    read_only: bool = True


@dataclass(frozen=True, slots=True)
class ActTool(Tool):
    """A tool that plays the game: it has sole use of the Session, to press buttons and wait, until it returns."""

    run: Callable[Concatenate[Session[Any], ...], Result]


AnyTool = TypeVar("AnyTool", bound=Tool)


def observe_tool(run: Callable[Concatenate[AnyState, Arguments], Answer]) -> ObserveTool:
    """Decorate a function as a tool that only reads the game's state."""
    return ObserveTool(cast("Any", run))


def note_tool(run: Callable[Concatenate[AnyState, Arguments], Answer]) -> ObserveTool:
    """Declare a tool that cannot press buttons, but stores or passes on what the agent writes."""
    return ObserveTool(cast("Any", run), read_only=False)


def act_tool(run: Callable[Concatenate[AnySession, Arguments], Result]) -> ActTool:
    """Declare a tool that presses buttons or lets time pass."""
    return ActTool(cast("Any", run))


def tagged(*tags: Enum) -> Callable[[AnyTool], AnyTool]:
    """Return a decorator that adds tags to a tool: what it needs, or how its game should treat its replies."""
    return lambda tool: replace(tool, tags=tool.tags | frozenset(tags))


def assist(level: Assist, below: Tool | None = None) -> Callable[[AnyTool], AnyTool]:
    """Return a decorator that gives a tool to agents at `level` and above. A tool without it exists only at full.

    Lower levels get the tool `below` under the same name: it has its own schema and description, and these tags.
    """
    return lambda tool: replace(tool, level=level, below=below)


def tools_at(level: Assist, tools: Mapping[str, Tool]) -> dict[str, Tool]:
    """Return the tools that exist at a level of assistance, each in the form that it has there."""
    return {name: found for name, tool in tools.items() if (found := tool.at(level))}


def tools_in(package: ModuleType) -> dict[str, Tool]:
    """Return the tools that the modules of a package declare, by name. Those with a private name are left out."""
    modules = (
        importlib.import_module(f"{package.__name__}.{each.name}") for each in pkgutil.iter_modules(package.__path__)
    )
    public = ((name, value) for module in modules for name, value in vars(module).items() if not name.startswith("_"))
    return {name: tool for name, tool in public if isinstance(tool, Tool)}
