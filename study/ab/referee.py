"""Judges a run's milestones and enforces its budget. The agent has no access to it."""

import json
import time
from collections.abc import Callable, Container, Mapping
from typing import Protocol

from hal.interface import FRAMES_PER_SECOND
from mcp_server.host import Call
from study.ab.row import Cost, Ending
from study.llm.spending import Usage
from study.route import Condition, State

OVER = "The study's run is over."


class Allowance(Protocol):
    """The part of a budget that the referee enforces."""

    @property
    def calls(self) -> int: ...

    @property
    def game_minutes(self) -> float: ...


class Rules(Protocol):
    """Tells the referee what the game's present state means for a run."""

    goal: str  # the last milestone
    judge_every_frames: int

    def judge(self, passed: Container[str]) -> tuple[list[str], str | None]:
        """Return the milestones that are newly reached, and the reason if the run has failed."""


class RouteRules:
    """The rules of a run along a route: its milestones count in any order, and it cannot be failed."""

    judge_every_frames = 60  # less than the shortest visit to a map

    def __init__(self, milestones: Mapping[str, Condition], truth: Callable[[], State]) -> None:
        self.goal, self._milestones, self._truth = [*milestones][-1], milestones, truth

    def judge(self, passed: Container[str]) -> tuple[list[str], None]:
        truth = self._truth()
        return [name for name, test in self._milestones.items() if name not in passed and test.holds(truth)], None


class Referee:
    """Notes the cost at which each milestone is reached, and ends the run at the goal, a failure or the budget."""

    def __init__(self, rules: Rules, budget: Allowance, stop: Callable[[str], None], first_frame: int = 0) -> None:
        """Begin to count at `first_frame`. `stop` is given the reason when the agent has to be stopped."""
        self.spent = Cost()
        self.passed: dict[str, Cost] = {}
        self.failure: str | None = None  # the reason, if the rules have failed the run
        self.stuck_episodes = 0
        self.last_said = ""
        self.ending: Ending | None = None  # once it is set, nothing more is counted
        self.model_usage: Callable[[], Usage] | None = None
        self._rules, self._budget, self._stop = rules, budget, stop
        self._began_s = time.monotonic()
        self._first_frame = self._judged_at = first_frame
        self._unbilled: list[str] = []
        self._stuck = False

    def on_look(self, frame: int) -> None:
        """Check the rules and the budget of game time, as often as the rules ask."""
        if frame - self._judged_at >= self._rules.judge_every_frames and not self.ending:
            self._judge(frame)
            if self.failure:
                self._stop(OVER)
            elif frame - self._first_frame >= self._budget.game_minutes * 60 * FRAMES_PER_SECOND:
                self._stop("The study's budget of game time is spent.")

    def on_call(self, call: Call) -> None:
        """Count a finished tool call, check the rules, and end the run if it is over."""
        if self.ending:
            return
        if call.tool == "say":
            self.last_said = str(call.arguments.get("text", ""))
        elif "scene" in call.content:
            self.stuck_episodes += "stuck_warning" in call.content and not self._stuck
            self._stuck = "stuck_warning" in call.content
        self.on_step(call.last_frame, len(json.dumps(call.told, ensure_ascii=False, separators=(",", ":"))))

    def on_step(self, frame: int, observation_chars: int = 0) -> None:
        """Count one action that ended at `frame`, as `on_call` does, for a harness that plays without the tools."""
        if self.ending:
            return
        self._judge(frame)
        self.spent = self._cost(frame - self._first_frame)
        self.spent.calls += 1
        self.spent.observation_chars += observation_chars
        for name in self._unbilled:  # a milestone costs the whole of the call in which it was passed
            self.passed[name] = self.spent.model_copy()
        self._unbilled.clear()
        self.ending = self._result() or self._spent_budget()
        if self.ending:
            self._stop(OVER)

    def on_agent_stopped(self) -> None:
        """Update the total cost, to include a model's last answers, which made no call but were paid for.

        In real time, the game may also have reached the goal since the last call.
        """
        if not self.ending:
            self.spent, self.ending = self._cost(self.spent.frames), self._result()

    def _judge(self, frame: int) -> None:
        """Note each milestone that is reached for the first time, or a failure. The first result stands."""
        self._judged_at = frame
        if not self._result():
            reached, self.failure = self._rules.judge(self.passed)
            self.passed |= {name: self._cost(frame - self._first_frame) for name in reached}
            self._unbilled += reached

    def _cost(self, frames: int) -> Cost:
        cost = self.spent.model_copy(update={"frames": frames, "wall_s": round(time.monotonic() - self._began_s, 2)})
        if self.model_usage:
            usage = self.model_usage()
            cost.tokens, cost.usd = usage.tokens, usage.usd
        return cost

    def _result(self) -> Ending | None:
        return "goal" if self._rules.goal in self.passed else "failed" if self.failure else None

    def _spent_budget(self) -> Ending | None:
        if self.spent.game_s >= self._budget.game_minutes * 60:
            return "out_of_game_time"
        return "out_of_calls" if self.spent.calls >= self._budget.calls else None
