"""The outcome of one run."""

from typing import Literal

from pydantic import BaseModel

from hal.interface import FRAMES_PER_SECOND

Ending = Literal[
    "goal",
    "failed",
    "agent_stopped",
    "out_of_calls",
    "out_of_game_time",
    "out_of_tokens",
    "out_of_money",
    "hung",
    "crashed",
]


class Cost(BaseModel):
    """What had been spent at some point of a run."""

    frames: int = 0
    wall_s: float = 0
    calls: int = 0
    observation_chars: int = 0
    tokens: int | None = None  # only a language model's run has these
    usd: float | None = None

    @property
    def game_s(self) -> float:
        return self.frames / FRAMES_PER_SECOND


class Agreement(BaseModel):
    """Counts the looks at which vision's value for one field matched RAM, differed from it, or was missing."""

    agreed: int = 0
    disagreed: int = 0
    missing: int = 0

    @property
    def looks(self) -> int:
        return self.agreed + self.disagreed + self.missing


class Row(BaseModel):
    """The result of one run: how it ended, and what it had cost at each milestone."""

    arm: str
    seed: int
    ending: Ending
    note: str = ""  # the agent's last words, or the error
    total: Cost = Cost()
    milestones: dict[str, Cost] = {}  # those that were reached
    stuck_episodes: int = 0
    agreement: dict[str, Agreement] = {}

    @property
    def reached(self) -> bool:
        return self.ending == "goal"
