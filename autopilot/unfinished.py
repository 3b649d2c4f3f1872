"""The calls that stopped half way, and how far each had got."""

from typing import NamedTuple

from autopilot.follower import FinishedAction, Follower


class UnfinishedCall(NamedTuple):
    arguments: tuple[object, ...]
    progress: object
    outlasts_interruptions: bool


class UnfinishedCalls(Follower):
    def __init__(self) -> None:
        self.by_name: dict[object, UnfinishedCall] = {}

    def on_action(self, action: FinishedAction) -> None:
        """Once another action has ended, the same request is a new one."""
        if action.result.outcome != "timeout":
            self.by_name = {name: call for name, call in self.by_name.items() if call.outlasts_interruptions}
