"""Applies a task's tests to the game, for the referee."""

from collections.abc import Callable, Container
from itertools import takewhile

from study.tasks.facts import Facts
from study.tasks.task import GOAL, Task


class TaskRules:
    """A task's milestones count only in order, and a fail test wins over them. An unknown fact decides nothing."""

    goal = GOAL
    judge_every_frames = 8  # a step on the bicycle, since a task may test for one square

    def __init__(self, task: Task, facts: Callable[[], Facts], at_start: Facts) -> None:
        self._milestones, self._fail, self._facts, self._at_start = task.milestones, task.fail, facts, at_start

    def judge(self, passed: Container[str]) -> tuple[list[str], str | None]:
        now, start = self._facts(), self._at_start
        for reason, test in self._fail.items():
            if test.verdict(now, start):
                return [], reason
        waiting = (name for name in self._milestones if name not in passed)
        return [*takewhile(lambda name: self._milestones[name].verdict(now, start), waiting)], None
