"""The outcome of one run."""

from typing import Literal

from pydantic import BaseModel

from autopilot.assist import Assist
from hal.interface import FRAMES_PER_SECOND

FLOOR_NAME = "random player"  # it has a space, which the name of a plan's arm cannot
COSTS = {
    "calls": "Tool calls",
    "game_s": "Game time (s)",
    "observation_chars": "Reply text (characters)",
    "wall_s": "Wall time (s)",
    "tokens": "Tokens",
    "usd": "Cost (US$)",
}
MODEL_COSTS = ("tokens", "usd")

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


class RunKey(BaseModel):
    """Says which of a study's runs is meant."""

    arm: str
    task: str = ""  # empty for a goal
    seed: int

    @property
    def label(self) -> str:
        return ", ".join(filter(None, [self.arm, self.task, f"seed {self.seed}"]))


class Row(RunKey):
    """The result of one run: how it ended, and what it had cost at each milestone."""

    assist: Assist | None = None  # the first release stored none, and it is filled in from the arm
    ending: Ending
    note: str = ""  # the agent's last words, or the error
    total: Cost = Cost()
    milestones: dict[str, Cost] = {}  # those that were reached
    stuck_episodes: int = 0
    agreement: dict[str, Agreement] = {}
    start: str = ""  # a digest of the save and the presses that made a task's start
    trajectory: str = ""  # a digest of the calls and their arguments, which tells a repeat of a run

    @property
    def reached(self) -> bool:
        return self.ending == "goal"

    @property
    def ran_out(self) -> bool:
        """Whether a limit ended the run, so that it might have succeeded with more."""
        return self.ending.startswith("out_of_")


def costs_of(rows: list[Row]) -> dict[str, str]:
    """Return the measures of cost to report, with their labels. Tokens and dollars are included only if known."""
    unknown = [name for name in MODEL_COSTS if all(getattr(row.total, name) is None for row in rows)]
    return {name: label for name, label in COSTS.items() if name not in unknown}
