"""How an action ended."""

from dataclasses import dataclass, field
from typing import Literal

from hal.frame import Pixels

Outcome = Literal["done", "blocked", "interrupted", "no_effect", "timeout"]


@dataclass(frozen=True, slots=True)
class Result:
    outcome: Outcome = "done"
    reason: str | None = None  # why it is not done, and what to try
    details: dict[str, object] = field(default_factory=dict)  # further keys for the caller
    pictures: tuple[Pixels, ...] = ()  # BGR

    @property
    def done(self) -> bool:
        return self.outcome == "done"


class Stop(Exception):
    """Ends the whole action, from any depth, with this result."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.result = Result(outcome, reason)
