"""Finds a run's milestones, and the situation at each call, from the replies that the agent got."""

import re
from typing import NamedTuple

from autopilot.commentary import Commentator, ReplySummary, Situation
from mcp_server.host import Call

ACHIEVED = re.compile(r"Achieved: (.+)\. Review your objectives")


class Milestone(NamedTuple):
    """Something that the run achieved, and the call in which it did."""

    call: int  # counted from 1
    text: str


class MilestoneLog:
    """Follows a run call by call, for the stream, the replay and a study's pages.

    Milestones come from each reply's `events`, so what a save already had is never one, however late it is first seen.
    """

    def __init__(self) -> None:
        self.calls = 0
        self.situation = Situation()
        self.milestones: list[Milestone] = []  # of the game that is running
        self._passed: set[str] = set()

    def follow(self, call: Call, commentator: Commentator) -> list[str]:
        """Read a finished tool call's reply, and return any new milestones (achievements of the run) in it."""
        self.calls += 1
        told = ReplySummary.of(call.content)
        if call.tool == "load_rom" and "error" not in call.content:
            self.situation, self.milestones, self._passed = Situation(), [], set()
        arrivals = commentator.arrivals(told)
        if self.situation.map_id is None:
            self._passed.update(arrivals)  # the run began there
        achieved = (f"Achieved: {text}" for text in ACHIEVED.findall(told.review))
        reached = dict.fromkeys([*commentator.feats(told), *achieved, *arrivals])
        passed = [text for text in reached if text not in self._passed]
        self._passed.update(passed)
        self.milestones += [Milestone(self.calls, text) for text in passed]
        if told.scene:
            self.situation = commentator.situation_after(self.situation, call.content)
        return passed
