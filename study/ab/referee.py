"""Judges a run's milestones and enforces its budget. The agent has no access to it."""

import json
import time
from collections.abc import Callable, Mapping

from hal.interface import FRAMES_PER_SECOND
from mcp_server.host import Call
from study.ab.plan import Budget
from study.ab.row import Cost, Ending
from study.llm.spending import Usage
from study.route import Condition, State

JUDGE_EVERY_FRAMES = 60  # less than the shortest visit to a map
Milestones = Mapping[str, Condition]  # in order; the last is the goal


class Referee:
    """Notes the cost at which each milestone is reached, and ends the run at the goal or when the budget is spent."""

    def __init__(
        self, milestones: Milestones, budget: Budget, truth: Callable[[], State], stop: Callable[[str], None]
    ) -> None:
        self.spent = Cost()
        self.passed: dict[str, Cost] = {}
        self.stuck_episodes = 0
        self.last_said = ""
        self.ending: Ending | None = None  # once it is set, nothing more is counted
        self.model_usage: Callable[[], Usage] | None = None
        self._milestones, self._budget, self._truth, self._stop = milestones, budget, truth, stop
        self._began_s = time.monotonic()
        self._judged_at = 0
        self._unbilled: list[str] = []
        self._stuck = False

    def on_look(self, frame: int) -> None:
        """Check the milestones and the budget of game time, at most once in JUDGE_EVERY_FRAMES."""
        if frame - self._judged_at >= JUDGE_EVERY_FRAMES and not self.ending:
            self._judge(frame)
            if frame >= self._budget.game_minutes * 60 * FRAMES_PER_SECOND:
                self._stop("The study's budget of game time is spent.")

    def on_call(self, call: Call) -> None:
        """Count a finished tool call, check the milestones, and end the run if it is over."""
        if self.ending:
            return
        self._judge(call.last_frame)
        self.spent = self._cost(call.last_frame)
        self.spent.calls += 1
        self.spent.observation_chars += len(json.dumps(call.told, ensure_ascii=False, separators=(",", ":")))
        for name in self._unbilled:  # a milestone costs the whole of the call in which it was passed
            self.passed[name] = self.spent.model_copy()
        self._unbilled.clear()
        if call.tool == "say":
            self.last_said = str(call.arguments["text"])
        elif "scene" in call.content:
            self.stuck_episodes += "stuck_warning" in call.content and not self._stuck
            self._stuck = "stuck_warning" in call.content
        self.ending = self._verdict()
        if self.ending:
            self._stop("The study's run is over.")

    def on_agent_stopped(self) -> None:
        """Update the total cost, to include a model's last answers, which made no call but were paid for."""
        if not self.ending:
            self.spent = self._cost(self.spent.frames)

    def _judge(self, frame: int) -> None:
        """Note each milestone that the game's state now satisfies for the first time."""
        self._judged_at = frame
        truth = self._truth()
        for name, condition in self._milestones.items():
            if name not in self.passed and condition.holds(truth):
                self.passed[name] = self._cost(frame)
                self._unbilled.append(name)

    def _cost(self, frame: int) -> Cost:
        cost = self.spent.model_copy(update={"frames": frame, "wall_s": round(time.monotonic() - self._began_s, 2)})
        if self.model_usage:
            usage = self.model_usage()
            cost.tokens, cost.usd = usage.tokens, usage.usd
        return cost

    def _verdict(self) -> Ending | None:
        """Return why the run must end now, or None if it goes on."""
        if [*self._milestones][-1] in self.passed:
            return "goal"
        if self.spent.game_s >= self._budget.game_minutes * 60:
            return "out_of_game_time"
        return "out_of_calls" if self.spent.calls >= self._budget.calls else None
