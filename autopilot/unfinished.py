"""The calls that stopped half way, and how far each had got."""

from typing import NamedTuple

from autopilot.observer import FinishedAction, Observer


class UnfinishedCall(NamedTuple):
    arguments: tuple[object, ...]
    progress: object
    outlasts_interruptions: bool


class UnfinishedCalls:
    def __init__(self, watcher: Observer) -> None:
        self.by_name: dict[object, UnfinishedCall] = {}
        watcher.on_action.append(self._forget)

    def _forget(self, action: FinishedAction) -> None:
        """Once another action has ended, the same request is a new one."""
        if action.result.outcome != "timeout":
            self.by_name = {name: call for name, call in self.by_name.items() if call.outlasts_interruptions}
