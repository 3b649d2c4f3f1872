"""The interface through which a game puts calls into words, for the stream, the replay and a study's pages."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ValidationError

from autopilot.tools import Tool


class _Menu(BaseModel):
    options: list[str] = []


class ReplySummary(BaseModel):
    """The fields of a reply that tell the story."""

    scene: str | None = None
    outcome: str | None = None
    map_id: int | None = None
    menu: _Menu = _Menu()
    events: list[str] = []
    cause: str | None = None
    heard: list[str] = []
    review: str = ""

    @classmethod
    def of(cls, content: Mapping[str, Any]) -> Self:
        """Read a reply. A record can hold anything, so one that does not fit is empty."""
        try:
            return cls.model_validate(dict(content))
        except ValidationError:
            return cls()


class Situation(NamedTuple):
    """How things stood before a call, as far as replies have told."""

    map_id: int | None = None
    options: tuple[str, ...] = ()  # of the menu
    extra: tuple[str, ...] = ()  # whatever else a game's commentator keeps, such as who is being fought


class Commentator:
    """Knows nothing of any game. It works from replies alone, so that it serves a record as well as live play."""

    @classmethod
    def tools(cls) -> Mapping[str, Tool]:
        """Return the game's own tools, whose default arguments are not worth showing."""
        return {}

    def title(self, game: str | None) -> str:
        """Return the title that the pages show for the game of this name."""
        words = re.split("[-_ ]", game or "Game Boy")
        return " ".join(word[:1].upper() + word[1:] for word in words)

    def situation_after(self, before: Situation, reply: Mapping[str, Any]) -> Situation:
        """Return how things stand after a reply that tells the state."""
        told = ReplySummary.of(reply)
        return Situation(before.map_id if told.map_id is None else told.map_id, tuple(told.menu.options))

    def feats(self, told: ReplySummary) -> Iterable[str]:
        """Return the milestones that this reply tells of."""
        return ()

    def arrivals(self, told: ReplySummary) -> list[str]:
        """Return the milestone of being where this reply is, if the place is worth one."""
        return []

    def words(self, tool: str, given: dict[str, object], reply: Mapping[str, Any], before: Situation) -> list[str]:
        """Return the words for those arguments that need the game's knowledge, and take them out of `given`."""
        return []
