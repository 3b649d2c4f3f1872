"""The format of a task, and where the shipped ones are found."""

import difflib
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Self

from pydantic import Field, StringConstraints, model_validator

from autopilot.assist import Assist
from common.documents import UserPath, read_toml, validated
from common.errors import BadInput
from pokemon.facts import GameFacts
from study.tasks.conditions import Condition, NameKind, Table
from study.tasks.script import Step

TASK_VERSION = 1
SHIPPED_TASKS = Path(__file__).parent
GOAL = "goal"  # the last milestone, which is the task's test

Text = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1)]


class Start(Table):
    """How to bring the game to where the agent takes over. With nothing set, that is power-on with no save."""

    save: UserPath | None = None
    """A battery file to power on with. It is never changed."""
    before: str | None = None
    """The label of a step in the reference player's route. The game is played up to there, saved and continued."""
    script: tuple[Step, ...] = ()
    """What is played next, with every tool."""
    expect: Condition | None = None
    """What must be true of the finished start."""

    @model_validator(mode="after")
    def _has_one_save(self) -> Self:
        if self.save and self.before:
            raise ValueError("save and before each give a save. Leave one out")
        return self


class TaskBudget(Table):
    """What a run may spend. It is the same at every level of assistance, so that levels can be compared."""

    calls: int = Field(ge=1, strict=True)
    game_minutes: float = Field(gt=0, allow_inf_nan=False)


class Task(Table):
    version: int = Field(default=TASK_VERSION, ge=1, le=TASK_VERSION)
    """The version of this file's format."""
    name: Text
    """The default is the file's name, after its game for a shipped task."""
    game: Annotated[Text, StringConstraints(to_lower=True)]
    """The name of a game pack, or else the title in the cartridge's header."""
    family: Text = "other"
    """The ability that it leans on."""
    instruction: Text
    """All that the agent is told."""
    start: Start = Start()
    milestone: dict[str, Condition] = Field(default_factory=dict)
    """What has to happen, in this order, before the test counts."""
    test: Condition
    """The run is passed as soon as this holds."""
    fail: dict[str, Condition] = Field(default_factory=dict)
    """The run is failed as soon as any of these holds. Each key is the reason."""
    budget: TaskBudget
    solution: dict[Assist, tuple[Step, ...]] = Field(default_factory=dict)
    """A script that passes it, for any of the levels of assistance."""

    @model_validator(mode="after")
    def _keeps_the_goals_name(self) -> Self:
        if GOAL in self.milestone:
            raise ValueError(f"milestone.{GOAL}: that name is the test's own. Choose another")
        return self

    @property
    def milestones(self) -> dict[str, Condition]:
        """The milestones in order, with the test last."""
        return self.milestone | {GOAL: self.test}

    @property
    def conditions(self) -> list[Condition]:
        """All that the referee judges."""
        return [*self.milestones.values(), *self.fail.values()]

    def check_names(self, pack: GameFacts | None) -> None:
        """Raise BadInput if a test names a fact that this game lacks, as it could then never hold."""
        conditions = [*self.conditions, *filter(None, [self.start.expect])]
        if pack is None:
            if any(condition.needs_pack for condition in conditions):
                raise BadInput(f"Task {self.name}: this cartridge has no game pack, so a test can use only ram.")
            return
        known: dict[NameKind, list[str | int]] = {
            "map": [*pack.maps, *(each.name for each in pack.maps.values())],
            "item": [each.name for each in pack.items.values()],
            "badge": [*pack.badges],
            "species": [each.name for each in pack.species.values()],
            "move": [each.name for each in pack.moves.values()],
        }
        for kind, name in (named for condition in conditions for named in condition.names()):
            if name not in known[kind]:
                near = _suggestion(str(name).upper(), map(str, known[kind]))
                raise BadInput(f"Task {self.name}: {pack.game} has no {kind} {name!r}.{near}")


def load_task(name: str | Path) -> Task:
    """Load a shipped task, such as practice/parcel, or a TOML file."""
    if isinstance(name, Path) or name.lower().endswith(".toml"):
        return _read(Path(name), Path(name).stem)
    if name not in _shipped_files():
        raise BadInput(f"There is no task {name!r}.{_suggestion(name, _shipped_files())} `gbrig tasks list` has all.")
    return _read(_shipped_files()[name], name)


def find_tasks(choices: Iterable[str | Path] = ()) -> list[Task]:
    """Load the tasks that are chosen by game (red), family (red/menus), name, file or folder. The default is all."""
    found: dict[str, Task] = {}
    for task in (task for choice in [*choices] or [""] for task in _chosen(choice)):
        if found.setdefault(task.name, task) != task:
            raise BadInput(f"Two different tasks are called {task.name!r}. Rename a file, or give it a name.")
    return [*found.values()]


def _chosen(choice: str | Path) -> list[Task]:
    if isinstance(choice, str) and choice not in _shipped_files():
        game, _, family = choice.partition("/")
        of_game = [load_task(name) for name in _shipped_files() if game in ("", name.partition("/")[0])]
        if (game or not choice) and (tasks := [task for task in of_game if family in ("", task.family)]):
            return tasks
    if not Path(choice).is_dir():
        return [load_task(choice)]
    if not (files := sorted(Path(choice).glob("[!.]*.[tT][oO][mM][lL]"))):
        raise BadInput(f"The folder {choice} has no .toml file.")
    return [*map(load_task, files)]


def _read(path: Path, name: str) -> Task:
    document = read_toml(path)
    if "version" not in document:
        raise BadInput(f"{path} is not a task, or lacks its version. Begin it with: version = {TASK_VERSION}")
    return validated(Task, {"name": name} | document, str(path), path.parent)


@cache
def _shipped_files() -> dict[str, Path]:
    return {f"{file.parent.name}/{file.stem}": file for file in sorted(SHIPPED_TASKS.glob("*/*.toml"))}


def _suggestion(name: str, known: Iterable[str]) -> str:
    return "".join(f" Did you mean {near!r}?" for near in difflib.get_close_matches(name, [*known], n=1))
