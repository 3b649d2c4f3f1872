"""The format of a study's plan: its goal or tasks, seeds, budget, agent and arms."""

import itertools
import math
from collections import Counter
from functools import cached_property
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, ValidationError, ValidationInfo, model_validator

from common.documents import UserPath, expand_home, explain, read_toml, validated
from study.ab.arm import Agent, Arm, Cross, NotEmpty
from study.llm.settings import Dollars, Table
from study.llm.spending import Limits

PLAN_VERSION = 1
MAX_ARMS = 72
LISTED = "arm"  # the factor whose levels are the arms that a plan lists

Measure = Literal["success", "calls", "game_s", "observation_chars", "tokens", "usd"]
Levels = dict[str, str]  # an arm's level of each factor


def _from_the_plans_folder(entry: str, info: ValidationInfo) -> str:
    """Make an entry of `tasks` absolute if it is a path. The names of games, families and tasks stay as they are."""
    is_path = entry.lower().endswith(".toml") or entry.startswith((".", "~"))
    return str(((info.context or Path()) / expand_home(Path(entry))).absolute()) if is_path else entry


class Budget(Table):
    calls: int = Field(default=1000, ge=1)
    """Tool calls in a run. The default for a task is its own."""
    game_minutes: float = Field(default=240, gt=0, allow_inf_nan=False)
    """Game time in a run. The default for a task is its own."""
    wall_minutes: float = Field(default=60, gt=0, le=7 * 24 * 60)
    """Wall time in a run. One that outlasts this is killed, and counts as hung. An API's outages are left out."""
    tokens: int | None = Field(default=None, ge=1)
    """For llm: tokens in a run, in and out. The default is 10,000,000 for a model with no known price."""
    usd: Dollars | None = None
    """For llm: US dollars in a run. The default is 20, unless tokens is set."""

    @property
    def limits(self) -> Limits:
        """The limits on tokens and dollars, which the model's loop enforces. The referee enforces the rest."""
        return Limits(tokens=self.tokens, usd=self.usd)


class Plan(Table):
    version: int = Field(default=PLAN_VERSION, ge=1, le=PLAN_VERSION)
    """The version of this file's format."""
    title: str = Field(default="", max_length=200)
    """The report's heading."""
    tasks: tuple[Annotated[str, Field(min_length=1), AfterValidator(_from_the_plans_folder)], ...] = ()
    """Short tasks: a game, a game/family, a task's name, a .toml file, or a folder that starts with ./"""
    goal: str | None = None
    """In place of tasks: a goal of `gbrig simulate`. Its milestones are what the referee judges."""
    rom: UserPath | None = None
    """A dump of your own cartridge. The default is the practice cartridge."""
    save: UserPath | None = None
    """For a goal: a battery file that each run gets a copy of. The default is power-on with none."""
    seeds: Annotated[tuple[Annotated[int, Field(ge=0, strict=True)], ...], Field(max_length=10_000), NotEmpty]
    """Each arm plays the goal, or each task, once with each."""
    primary: Measure = "success"
    """The measure that the study is about. The report corrects its comparisons apart from all the others."""
    unit: Literal["task", "seed"] = "task"
    """With several tasks, what counts as one observation. With seed, a finding is about these tasks alone."""
    budget: Budget = Field(default_factory=Budget)
    agent: Agent = Field(default_factory=Agent)
    cross: Cross = Field(default_factory=Cross)
    arms: Annotated[tuple[Arm, ...], Field(max_length=MAX_ARMS), NotEmpty] = ()

    @cached_property
    def design(self) -> list[tuple[Arm, Levels]]:
        """Every arm that is run, complete, with its level of each factor: the listed arms times the crossed values."""
        crossed, design = self.cross.levels, []
        for listed, *labels in itertools.product(self.arms or [None], *crossed.values()):
            levels = ({LISTED: listed.name} if listed else {}) | dict(zip(crossed, labels, strict=True))
            name, own = "-".join(levels.values()), listed.model_dump(exclude_unset=True) if listed else {}
            if twice := sorted(own.keys() & crossed.keys()):
                raise ValueError(f"arm {own['name']} sets {twice[0]}, and so does [cross]. Leave one out")
            keys = own | {key: values[levels[key]] for key, values in crossed.items()} | {"name": name}
            if "perception" in crossed and keys["perception"] != "ram":
                keys.pop("ram_scope", None)
            try:
                design.append((Arm.model_validate(keys).completed(self.agent), levels))
            except ValueError as error:
                fault = explain(error, Arm) if isinstance(error, ValidationError) else error
                raise ValueError(f"arm {name}: {fault}") from None
        return design

    @property
    def all_arms(self) -> list[Arm]:
        return [arm for arm, _ in self.design]

    @model_validator(mode="after")
    def _can_be_run(self) -> Self:
        if bool(self.goal) == bool(self.tasks):
            raise ValueError("a plan needs either tasks or a goal")
        if self.tasks and self.save:
            raise ValueError("save has no effect on tasks, which have their own starts. Leave it out")
        if not (self.arms or self.cross.levels):
            raise ValueError("a plan needs [[arms]], or a [cross] of settings")
        if (count := math.prod(map(len, [self.arms or [None], *self.cross.levels.values()]))) > MAX_ARMS:
            raise ValueError(f"[cross] makes {count} arms, and the limit is {MAX_ARMS}")
        for key, values in {"seeds": self.seeds, "arms": [arm.name.lower() for arm in self.all_arms]}.items():
            if repeated := [value for value, count in Counter(values).items() if count > 1]:
                raise ValueError(f"{key} has {repeated[0]!r} twice")
        if not any(arm.llm for arm in self.all_arms):
            self.agent.model_copy(update={"llm": None}).require_llm_for_its_settings()
            if self.budget.limits.caps_spending:
                raise ValueError("a budget of tokens or dollars needs agent.llm. Name a model, or leave it out")
        if self.primary in ("tokens", "usd") and not all(arm.llm for arm in self.all_arms):
            raise ValueError(f"primary is {self.primary}, which only an arm with llm has. Choose another measure")
        for arm in self.all_arms:
            if self.goal and arm.is_scripted and arm.player != "random":
                _require_a_route_player(arm)
        return self


def _require_a_route_player(arm: Arm) -> None:
    """Raise ValueError if the reference player could not follow its route to a goal in this arm."""
    advice = "Name an agent.llm or an agent.command, or leave that arm out"
    if arm.perception == "screenshot":
        raise ValueError(f"arm {arm.name}: the reference player cannot look at pictures. {advice}")
    if arm.assist != "full" or arm.game:
        raise ValueError(f"arm {arm.name}: the reference player needs a pack and full assistance for a goal. {advice}")


def load_plan(path: Path) -> Plan:
    return validated(Plan, read_toml(path), str(path), path.parent)
