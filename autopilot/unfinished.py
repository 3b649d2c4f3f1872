"""Keeps the progress of tool calls that stopped half way, so that repeating one resumes it."""

from typing import NamedTuple

from autopilot.follower import FinishedAction, Follower


class UnfinishedCall(NamedTuple):
    """The arguments and saved progress of a call that stopped half way."""

    arguments: tuple[object, ...]
    progress: object
    outlasts_interruptions: bool


class UnfinishedCalls(Follower):
    """Keeps the latest unfinished call of each kind, for `autopilot.resuming`."""

    def __init__(self) -> None:
        self.by_name: dict[object, UnfinishedCall] = {}

    def on_action(self, action: FinishedAction) -> None:
        """Forget saved progress when an action ends other than by time-out, unless it outlasts interruptions."""
        if action.result.outcome != "timeout":
            self.by_name = {name: call for name, call in self.by_name.items() if call.outlasts_interruptions}
