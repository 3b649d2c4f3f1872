"""The format of a study's arms: who plays, what it is told and may ask for, and where the game runs."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from autopilot.assist import Assist, default_assist
from hal.bench.faults import Faults
from study.llm.settings import ModelChoice, ModelName, Table, Temperature, Thinking

PLAYER_KEYS = ("llm", "command", "player")  # each names who plays
INSTRUCTION = "{instruction}"


def _not_empty(items: tuple[object, ...]) -> tuple[object, ...]:
    if not items:
        raise ValueError("it needs at least one item")
    return items


def _not_a_language_model(name: object) -> object:
    if isinstance(name, str) and name not in ("dmg", "cgb"):
        raise ValueError("this is the console, dmg or cgb. Name a language model with llm")
    return name


NotEmpty = AfterValidator(_not_empty)  # min_length counts only valid items, so it would report a bad one twice
Name = Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w+.-]{0,119}$")]
Perception = Literal["vision", "ram", "screenshot"]
Replies = Literal["full", "brief"]


class Agent(ModelChoice):
    command: Annotated[tuple[str, ...], NotEmpty] | None = None
    """An MCP client, with {url}, {token}, {mcp_config} and {prompt} filled in."""
    player: Literal["reference", "random"] | None = None
    """A scripted player. With no llm and no command, the reference player plays."""
    prompt: str = ""
    """What the model or the command is told. A task's instruction goes after it, or in place of {instruction}."""

    @model_validator(mode="after")
    def _is_one_agent(self) -> Self:
        if len(named := [key for key in PLAYER_KEYS if getattr(self, key)]) > 1:
            raise ValueError(f"{named[0]} and {named[1]} each name an agent. Leave one out")
        return self

    @property
    def is_scripted(self) -> bool:
        return not (self.llm or self.command)

    def require_llm_for_its_settings(self) -> None:
        """Raise ValueError if a language model's setting is given, since this agent has no model to apply it to."""
        if unused := [key for key in ModelChoice.model_fields if getattr(self, key) != getattr(ModelChoice(), key)]:
            raise ValueError(f"{unused[0]} has no effect without llm. Name a model, or leave it out")


class Arm(Agent):
    name: Name
    """Names its folder, and its rows in the report."""
    perception: Perception = "vision"
    """What the agent is told of the game."""
    assist: Assist | None = None
    """What the agent may ask the server to do. The default is full, or buttons with perception screenshot."""
    game: Literal["none"] | None = None
    """Play with no game pack, as on a cartridge that gbrig does not know. The referee still judges from RAM."""
    ram_scope: Literal["full", "screen"] = "screen"
    """For ram: only what the screen could show, or everything, such as the enemy's exact HP."""
    replies: Replies = "full"
    """The kind of reply. With llm the default is brief."""
    hal: Literal["sim", "bench", "pi"] = "sim"
    """Where the game runs."""
    model: Annotated[Literal["dmg", "cgb"] | None, BeforeValidator(_not_a_language_model)] = None
    """The console that is emulated. The default is dmg, unless the cartridge needs cgb."""
    rig: str = "gbahd-720p-mjpeg"
    """For the bench: the capture that it models."""
    lag_ms: int = 0
    """For the bench: the capture's lag."""
    faults: Faults = Field(default_factory=Faults)
    """For the bench: as the table of that name in the settings."""
    map_known: Literal["all", "seen"] = "all"
    """At full assistance: whether maps and routes use the whole game pack, or only ground that the run has seen."""
    hints: bool = True
    """At full assistance: whether the walkthrough is offered. It never is where only what was seen is known."""
    shadow: bool = True
    """For vision on an emulator: compare it with RAM at every look, which costs wall time."""

    @model_validator(mode="after")
    def _has_no_unused_setting(self) -> Self:
        """Reject a setting that has no effect on this arm, since it would misdescribe the arm."""
        if self.hal != "bench" and (unused := sorted({"rig", "lag_ms", "faults"} & self.model_fields_set)):
            raise ValueError(f'{unused[0]} has no effect on hal {self.hal}. Set hal = "bench", or leave it out')
        if self.perception != "ram" and {"ram_scope", "perception"} <= self.model_fields_set:
            raise ValueError(f"ram_scope has no effect on perception {self.perception}. Leave it out")
        return self

    def completed(self, agent: Agent) -> "Arm":
        """Return the arm with what it leaves out taken from the plan's agent, or from defaults that depend on it."""
        inherited = agent.model_dump(exclude_unset=True)
        if any(getattr(self, key) for key in PLAYER_KEYS):
            foreign = agent.keys_not_for(self) if self.llm else [*ModelChoice.model_fields]
            if self.llm and not agent.llm and (unclear := [key for key in foreign if not getattr(self, key)]):
                raise ValueError(f"agent.{unclear[0]} may not be for {self.llm}. Put it in the arm that it is for")
            inherited = {key: value for key, value in inherited.items() if key not in (*PLAYER_KEYS, *foreign)}
        if not (self.llm or "llm" in inherited):
            self.require_llm_for_its_settings()
            inherited = {key: value for key, value in inherited.items() if key not in ModelChoice.model_fields}
        defaults = {
            "perception": self.perception,
            "assist": default_assist(pictures_only=self.perception == "screenshot"),
            "replies": "brief" if self.llm or "llm" in inherited else "full",
        }
        arm = Arm.model_validate(defaults | inherited | self.model_dump(exclude_unset=True))
        if arm.is_scripted and self.prompt:
            raise ValueError("prompt has no effect on a scripted player. Name an llm or a command, or leave it out")
        return arm


class Cross(Table):
    llm: tuple[ModelName, ...] = ()
    """Each arm runs with each of these models, and likewise with every combination of the keys below."""
    temperature: tuple[Temperature, ...] = ()
    """Sampling temperatures."""
    thinking: tuple[Thinking, ...] = ()
    """How hard the model thinks."""
    prompt: dict[Name, str] = Field(default_factory=dict)
    """Prompts, each under a short name."""
    assist: tuple[Assist, ...] = ()
    """Levels of assistance."""
    perception: tuple[Perception, ...] = ()
    """Perceptions."""
    replies: tuple[Replies, ...] = ()
    """Kinds of reply."""

    @model_validator(mode="after")
    def _repeats_nothing(self) -> Self:
        for key, values in self:
            if len(set(values)) < len(values):
                raise ValueError(f"{key} has a value twice")
        return self

    @property
    def levels(self) -> dict[str, dict[str, Any]]:
        """The values of each crossed key, by the labels that name them in arms and in the report."""
        labelled = {key: {str(value): value for value in values} for key, values in self}
        labelled["llm"] = {re.sub(r"[^\w+.-]", "_", name): name for name in self.llm}
        labelled["temperature"] = {f"t{value:g}": value for value in self.temperature}
        labelled["prompt"] = self.prompt
        return {key: values for key, values in labelled.items() if values}
