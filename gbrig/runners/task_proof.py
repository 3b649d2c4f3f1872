"""Proves a task: its scripted solutions pass it, and neither doing nothing nor pressing only A does."""

import math
from dataclasses import dataclass

import anyio

from autopilot.assist import LEVELS, Assist
from common.errors import BadInput
from gbrig.runners.tasks import TaskRun, open_task
from gbrig.settings import Settings
from hal.buttons import Button
from hal.interface import FRAMES_PER_SECOND
from study.ab.referee import Allowance
from study.ab.row import Ending
from study.client import open_client
from study.tasks.solver import solve
from study.tasks.task import Task

PRESS_FRAMES, RELEASE_FRAMES = 8, 52  # one press a second, which lets most text finish


@dataclass(frozen=True, slots=True)
class Attempt:
    """How one player did at a task."""

    player: str  # a solution's level, or "idle", or "only A"
    ending: Ending
    calls: int
    game_s: float
    note: str = ""

    @property
    def is_as_it_should_be(self) -> bool:
        return (self.ending == "goal") == (self.player in LEVELS)


def prove(task: Task, settings: Settings) -> list[Attempt]:
    """Play each of the task's solutions at its own level, and then the two players that must fail."""
    if settings.hal == "pi":
        raise BadInput("A proof plays each task several times, so it needs an emulator. Use --hal sim or bench.")
    if not task.solution:
        raise BadInput(f"Task {task.name} has no [solution], so it cannot be proved.")
    solved = [play_solution(task, settings, level) for level in LEVELS if level in task.solution]
    return [*solved, *play_mindlessly(task, settings)]


def play_solution(task: Task, settings: Settings, level: Assist) -> Attempt:
    async def play(run: TaskRun) -> str:
        async with open_client(run.server) as client:
            return await solve(client, task, level)

    record = settings.record and settings.record / task.name / level
    with open_task(task, settings.model_copy(update={"assist": level, "record": record})) as run:
        return _attempt(level, run, anyio.run(play, run))


def play_mindlessly(task: Task, settings: Settings, budget: Allowance | None = None) -> list[Attempt]:
    """Do nothing for the whole budget of game time, and then press only A for the whole budget of calls."""
    blind = {"hal": "sim", "speed": 0, "perception": "screenshot", "assist": "buttons", "shadow": False, "record": None}
    with open_task(task, settings.model_copy(update=blind), budget=budget) as run:
        frames = math.ceil((budget or task.budget).game_minutes * 60 * FRAMES_PER_SECOND)
        _hold(run, (), frames)
        run.referee.on_step(run.host.now)
        idle = _attempt("idle", run)
        run.rewind(settings.seed)
        while not run.referee.ending:
            _hold(run, (Button.A,), PRESS_FRAMES)
            _hold(run, (), RELEASE_FRAMES)
            run.referee.on_step(run.host.now)
        return [idle, _attempt("only A", run)]


def _hold(run: TaskRun, buttons: tuple[Button, ...], frames: int) -> None:
    """Run the emulator with these buttons held. Nothing looks at its screen, which makes this quick."""
    hal = run.host.game.hal
    hal.pad.hold(buttons)
    for left in range(frames, 0, -RELEASE_FRAMES):
        hal.clock.wait_until(hal.clock.frame + min(left, RELEASE_FRAMES), picture=False)
        run.referee.on_look(hal.clock.frame)


def _attempt(player: str, run: TaskRun, note: str = "") -> Attempt:
    referee = run.referee
    ending = referee.ending or "agent_stopped"
    note = referee.failure or ("" if ending == "goal" else note)
    return Attempt(player, ending, referee.spent.calls, round(referee.spent.game_s, 1), note)
