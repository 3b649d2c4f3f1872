"""The agent's standing orders for battles that it leaves to the server."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import BaseModel, Field

from pokemon.observation import Pokemon

ALL_MEDICINE = "medicine"
FIGHTER_LEVEL_SHARE = 0.6

Percent = Annotated[int, Field(ge=0, le=100)]
Learning = Literal["ask", "auto", "never"]
Switching = Literal["forced", "better"]


class BattlePolicy(BaseModel, frozen=True, extra="forbid"):
    """Items and moves are held by their English names."""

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


def is_strong(member: Pokemon, party: Sequence[Pokemon]) -> bool:
    """Near enough to the party's highest level to be of use in a fight."""
    return (member.level or 0) >= FIGHTER_LEVEL_SHARE * max(other.level or 0 for other in party)


def fighter_slots(party: Sequence[Pokemon]) -> list[int]:
    """The lead and the strong. The rest are only carried, and get no medicine."""
    return [slot for slot, member in enumerate(party) if slot == 0 or is_strong(member, party)]
