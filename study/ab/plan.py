"""The format of a study's plan: its goal, seeds, budget, agent and arms."""

from collections import Counter
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from common.documents import UserPath, read_toml, validated
from hal.bench.faults import Faults
from study.llm.settings import Dollars, ModelChoice, Table
from study.llm.spending import Limits

PLAN_VERSION = 1


def _not_empty(items: tuple[object, ...]) -> tuple[object, ...]:
    if not items:
        raise ValueError("it needs at least one item")
    return items


NotEmpty = AfterValidator(_not_empty)  # min_length counts only valid items, so it would report a bad one twice


class Arm(Table):
    name: Annotated[str, Field(pattern=r"^[A-Za-z0-9][\w+.-]{0,39}$")]
    """Names its folder, and its rows in the report."""
    perception: Literal["vision", "ram", "screenshot"]
    """What the agent is told of the game."""
    ram_scope: Literal["full", "screen"] = "screen"
    """For ram: only what the screen could show, or everything, such as the enemy's exact HP."""
    replies: Literal["full", "brief"] = "full"
    """The kind of reply. With agent.llm the default is brief."""
    hal: Literal["sim", "bench", "pi"] = "sim"
    """Where the game runs."""
    model: Literal["dmg", "cgb"] = "dmg"
    """The console that is emulated."""
    rig: str = "gbahd-720p-mjpeg"
    """For the bench: the capture that it models."""
    lag_ms: int = 0
    """For the bench: the capture's lag."""
    faults: Faults = Field(default_factory=Faults)
    """For the bench: as the table of that name in the settings."""
    map_known: Literal["all", "seen"] = "all"
    """Whether maps and routes use the whole game pack, or only ground that the run has seen."""
    hints: bool = True
    """Whether the agent is offered the walkthrough. It never is where only what was seen is known."""
    shadow: bool = True
    """For vision on an emulator: compare it with RAM at every look, which costs wall time."""

    @model_validator(mode="after")
    def _has_no_unused_setting(self) -> Self:
        """Reject a setting that has no effect on this arm, since it would misdescribe the arm."""
        if self.hal != "bench" and (unused := sorted({"rig", "lag_ms", "faults"} & self.model_fields_set)):
            raise ValueError(f'{unused[0]} has no effect on hal {self.hal}. Set hal = "bench", or leave it out')
        if self.perception != "ram" and "ram_scope" in self.model_fields_set:
            raise ValueError(f"ram_scope has no effect on perception {self.perception}. Leave it out")
        return self


class Budget(Table):
    calls: int = Field(default=1000, ge=1)
    """Tool calls in a run."""
    game_minutes: float = Field(default=240, gt=0, allow_inf_nan=False)
    """Game time in a run."""
    wall_minutes: float = Field(default=60, gt=0, le=7 * 24 * 60)
    """Wall time in a run. One that outlasts this is killed, and counts as hung. An API's outages are left out."""
    tokens: int | None = Field(default=None, ge=1)
    """For agent.llm: tokens in a run, in and out. The default is 10,000,000 for a model with no known price."""
    usd: Dollars | None = None
    """For agent.llm: US dollars in a run. The default is 20, unless tokens is set."""

    @property
    def limits(self) -> Limits:
        """The limits on tokens and dollars, which the model's loop enforces. The referee enforces the rest."""
        return Limits(tokens=self.tokens, usd=self.usd)


class Agent(ModelChoice):
    command: Annotated[tuple[str, ...], NotEmpty] | None = None
    """An MCP client, with {url}, {token}, {mcp_config} and {prompt} filled in. Or else the reference player."""
    prompt: str = ""
    """What the model or the command is asked to do. The default for a model is to reach the goal."""

    @model_validator(mode="after")
    def _is_one_agent(self) -> Self:
        if self.llm and self.command:
            raise ValueError("llm and command each name an agent. Leave one out")
        unused = [name for name in ModelChoice.model_fields if getattr(self, name) != getattr(ModelChoice(), name)]
        if unused and not self.llm:
            raise ValueError(f"{unused[0]} has no effect without llm. Name a model, or leave it out")
        return self


class Plan(Table):
    version: int = Field(default=PLAN_VERSION, ge=1, le=PLAN_VERSION)
    """The version of this file's format."""
    title: str = Field(default="", max_length=200)
    """The report's heading."""
    goal: str
    """A goal of `gbrig simulate`. Its milestones are what the referee judges."""
    rom: UserPath | None = None
    """A dump of your own cartridge. The default is the practice cartridge."""
    save: UserPath | None = None
    """A battery file that each run gets a copy of. The default is power-on with none."""
    seeds: Annotated[tuple[Annotated[int, Field(ge=0, strict=True)], ...], Field(max_length=10_000), NotEmpty]
    """Each arm runs once with each."""
    budget: Budget = Field(default_factory=Budget)
    agent: Agent = Field(default_factory=Agent)
    arms: Annotated[tuple[Arm, ...], Field(max_length=12), NotEmpty]

    @field_validator("arms")
    @classmethod
    def _brief_for_a_model(cls, arms: tuple[Arm, ...], info: ValidationInfo) -> tuple[Arm, ...]:
        """Make brief replies the default of each arm when a language model plays."""
        if not info.data.get("agent", Agent()).llm:
            return arms
        return tuple(a if "replies" in a.model_fields_set else a.model_copy(update={"replies": "brief"}) for a in arms)

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        for key, values in {"seeds": self.seeds, "arms": [arm.name.lower() for arm in self.arms]}.items():
            if repeated := [value for value, count in Counter(values).items() if count > 1]:
                raise ValueError(f"{key} has {repeated[0]!r} twice")
        if not self.agent.llm and self.budget.limits.caps_spending:
            raise ValueError("a budget of tokens or dollars needs agent.llm. Name a model, or leave it out")
        scripted = not (self.agent.command or self.agent.llm)
        if scripted and (blind := [arm.name for arm in self.arms if arm.perception == "screenshot"]):
            raise ValueError(
                f"arm {blind[0]}: the reference player cannot look at pictures, so it cannot play the screenshot "
                "perception. Name an agent.llm or an agent.command, or leave that arm out"
            )
        return self


def load_plan(path: Path) -> Plan:
    return validated(Plan, read_toml(path), str(path), path.parent)
