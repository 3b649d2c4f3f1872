"""The agent's standing orders for battles that it leaves to the server."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

ALL_MEDICINE = "medicine"

Percent = Annotated[int, Field(ge=0, le=100)]
Learning = Literal["ask", "auto", "never"]
Switching = Literal["forced", "better"]


class BattlePolicy(BaseModel, frozen=True, extra="forbid"):
    """What the server may do in the battles that it plays. Items and moves go by their English names."""

    version: Annotated[int, Field(ge=1, le=1)] = 1
    items: tuple[str, ...] = ()  # those that may be spent
    heal_below: Percent = 50
    cure: bool = True
    revive: bool = True
    learn: Learning = "ask"
    keep_moves: tuple[str, ...] = ()
    switch: Switching = "forced"
    center_below: Percent = 0
    warn: bool = True
