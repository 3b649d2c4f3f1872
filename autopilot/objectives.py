"""Objectives, and the interface through which a game says that one has been met."""

from typing import Literal, NamedTuple

from pydantic import BaseModel

from common.errors import BadInput

Kind = Literal["gym", "grind", "heal", "explore", "story"]


class Objective(BaseModel, frozen=True, extra="forbid"):
    """One goal that the agent has set itself."""

    id: int
    kind: Kind
    text: str
    target: str | int | None = None  # with none, only a heal objective finishes by itself
    done: bool = False
    saved_at: int | None = None  # the play time, in frames, of the first save in which it was done


class Progress(NamedTuple):
    """Whether an objective is met, and a few words on how far along it is."""

    met: bool = False
    text: str | None = None


class Targets:
    """Checks objectives' targets against the game. This base class, for a game that is not read, accepts none."""

    def checked(self, kind: Kind, target: str | int) -> str | int:
        """Return the target in the game's own spelling. Raises BadInput if the game has no such thing."""
        raise BadInput("Leave the target out: nothing reads this game to judge it.")

    def progress(self, objective: Objective) -> Progress:
        """Return how far along the objective is now."""
        return Progress()
