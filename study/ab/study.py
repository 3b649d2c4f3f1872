"""A study in full: its plan, with the tasks or the goal that the plan names, and the runs that they make."""

import hashlib
import re
from collections import Counter
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel

from common.errors import BadInput
from study.ab.arm import INSTRUCTION, Arm
from study.ab.ledger import Ledger
from study.ab.plan import Budget, Measure, Plan
from study.ab.row import FLOOR_NAME, Row, RunKey
from study.llm import prompts
from study.route import load_route
from study.tasks.task import Task, find_tasks

STUDY_VERSION = 2
MIN_UNITS = 6  # five that all point one way do so by chance one time in sixteen
FLOOR = Arm(name="floor", player="random", perception="screenshot", assist="buttons")


class Problem(BaseModel):
    """What one run is to achieve, and within what budget: a short task, or a goal from power-on or a save."""

    name: str
    instruction: str
    milestones: list[str]  # the last is success
    budget: Budget
    task: Task | None = None
    save_sha256: str | None = None  # of a save that the task starts from

    @property
    def task_name(self) -> str:
        """The name that its runs are filed under. It is empty for a goal."""
        return self.name if self.task else ""

    def without_paths(self) -> dict[str, Any]:
        """Return the problem as JSON, without the path of its save."""
        return self.model_dump(mode="json", exclude={"task": {"start": {"save"}}}, exclude_defaults=True)

    def prompt_for(self, arm: Arm) -> str:
        """Return what an arm's agent is asked. Its prompt goes before a task's instruction, and replaces a goal's."""
        if INSTRUCTION in arm.prompt:
            return arm.prompt.replace(INSTRUCTION, self.instruction)
        return f"{arm.prompt}\n\n{self.instruction}".strip() if self.task else arm.prompt or self.instruction


class Trial(BaseModel):
    """One run that a study is to make: an arm on a problem, with a seed."""

    arm: Arm
    problem: Problem
    seed: int
    is_floor: bool = False
    ledger: Ledger | None = None  # only on the study's own machine

    @property
    def key(self) -> RunKey:
        return RunKey(arm=FLOOR_NAME if self.is_floor else self.arm.name, task=self.problem.task_name, seed=self.seed)

    def row(self, **outcome: Any) -> Row:
        """Return this trial's row, with the given outcome."""
        return Row(**self.key.model_dump(), assist=self.arm.assist, **outcome)


class Study(BaseModel):
    """The contents of study.json. With the runs, it is all that a report or an export needs."""

    version: int
    plan: Plan
    problems: list[Problem]
    digests: dict[str, str]  # SHA-256 of the ROM and the save
    first_analysis: tuple[Measure, str] | None  # the plan's primary and unit before any run; version 1 had none
    has_floor: bool  # false for real consoles alone, with no ROM to emulate

    @classmethod
    def of(cls, plan: Plan, game: str | None = None) -> Self:
        """Load the tasks or the goal that a plan names. `game` decides a goal that several games have."""
        files, problems = {"rom": plan.rom, "save": plan.save}, _problems(plan, game)
        names = {"tasks": [problem.name for problem in problems]} if plan.tasks else {}
        return cls(
            version=STUDY_VERSION,
            plan=Plan.model_validate(plan.model_dump(exclude_unset=True, exclude={*files}) | names),
            problems=problems,
            digests={key: _digest(path) for key, path in files.items() if path},
            first_analysis=(plan.primary, plan.unit),
            has_floor=True,
        )

    @classmethod
    def from_version_1(cls, identity: dict[str, Any], seeds: list[int]) -> Self:
        """Migrate the identity that version 1 stored: a plan with no seeds and no defaults, and digests for files."""
        digests = {key: identity[key] for key in ("rom", "save") if key in identity}
        keys = {key: value for key, value in identity.items() if key not in digests}
        arms = [{"replies": "full"} | arm for arm in identity["arms"]]
        study = cls.of(Plan.model_validate(keys | {"arms": arms, "seeds": seeds or [0]}))
        return study.model_copy(update={"digests": digests, "first_analysis": None, "has_floor": False})

    @property
    def title(self) -> str:
        return self.plan.title or (self.problems[0].name if len(self.problems) == 1 else "A study of short tasks")

    @property
    def unit(self) -> str:
        """What counts as one observation: "task" or "seed"."""
        return self.plan.unit if len(self.problems) > 1 else "seed"

    @property
    def units(self) -> int:
        """The number of observations that a comparison rests on."""
        return len(self.problems) * (1 if self.unit == "task" else len(self.plan.seeds))

    @property
    def too_small(self) -> str:
        """A warning if the study has too few observations for any difference to hold, and else ""."""
        if self.units >= MIN_UNITS:
            return ""
        advice = 'Add tasks, or set unit = "seed" to learn about these tasks alone.'
        count = f"{self.units} {self.unit if len(self.problems) == 1 or self.unit == 'task' else 'pair'}"
        return (
            f"No difference can hold on {count}{'s' * (self.units > 1)}: a test needs at least {MIN_UNITS}. "
            f"{advice if self.unit == 'task' else 'Add seeds.'}"
        )

    def trials(self) -> list[Trial]:
        """Return every run, seed by seed and task by task, so that an interrupted study has whole pairs."""
        floor = FLOOR.model_copy(update={"model": self.plan.all_arms[0].model})
        arms = [(arm, False) for arm in self.plan.all_arms] + [(floor, True)] * self.has_floor
        return [
            Trial(arm=arm, problem=problem, seed=seed, is_floor=is_floor)
            for seed in self.plan.seeds
            for problem in self.problems
            for arm, is_floor in arms
        ]

    def continues(self, earlier: "Study") -> bool:
        """Return whether an earlier study's runs are this one's too: only seeds may differ, and tasks be added."""
        ours = {problem.name: problem.without_paths() for problem in self.problems}
        return (
            _conditions(self.plan) == _conditions(earlier.plan)
            and self.digests == earlier.digests
            and all(ours.get(problem.name) == problem.without_paths() for problem in earlier.problems)
        )


def folder_name(task: str) -> str:
    """Return a task's name as one that is safe for a folder."""
    return re.sub(r"[^\w+-]", "_", task)


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def _conditions(plan: Plan) -> list[dict[str, Any]]:
    return [arm.model_dump() | {"model": arm.model or "dmg"} for arm in plan.all_arms]


def _problems(plan: Plan, game: str | None) -> list[Problem]:
    if goal := plan.goal:
        milestones = [*load_route(goal, game=game).milestones]
        return [
            Problem(name=goal, instruction=prompts.GOAL.format(goal=goal), milestones=milestones, budget=plan.budget)
        ]
    tasks, overrides = find_tasks([*plan.tasks]), plan.budget.model_dump(exclude_unset=True)
    for name, count in Counter(folder_name(task.name).lower() for task in tasks).items():
        if count > 1:
            raise BadInput(f"Two of the plan's tasks would share the folder {name}. Rename one.")
    return [
        Problem(
            name=task.name,
            instruction=task.instruction,
            milestones=[*task.milestones],
            budget=Budget.model_validate(
                {"calls": task.budget.calls, "game_minutes": task.budget.game_minutes} | overrides
            ),
            task=task,
            save_sha256=_digest(task.start.save) if task.start.save else None,
        )
        for task in tasks
    ]
