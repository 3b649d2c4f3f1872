"""The interface through which a game writes captions of tool calls, for the stream, the replay and a study's pages."""

import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Self

from pydantic import BaseModel, ValidationError

from autopilot.tools import Tool


class _Menu(BaseModel):
    options: list[str] = []


class ReplySummary(BaseModel):
    """The fields of a tool's reply from which its caption and milestones are made."""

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
        """Parse a reply. One that does not fit, as in a damaged record, gives an empty summary."""
        try:
            return cls.model_validate(dict(content))
        except ValidationError:
            return cls()


class Situation(NamedTuple):
    """Where the player was and what was on screen before a call, as far as earlier replies have told."""

    map_id: int | None = None
    options: tuple[str, ...] = ()  # of the menu
    extra: tuple[str, ...] = ()  # whatever else a game's commentator keeps, such as who is being fought


class Commentator:
    """Describes calls for viewers and finds milestones. This base class suits any game, and a game extends it.

    It works from replies alone, so it serves a record as well as live play.
    """

    @classmethod
    def tools(cls) -> Mapping[str, Tool]:
        """Return the game's own tools, so that arguments at their defaults can be left out of captions."""
        return {}

    def title(self, game: str | None) -> str:
        """Return the title that the pages show for the game of this name."""
        words = re.split("[-_ ]", game or "Game Boy")
        return " ".join(word[:1].upper() + word[1:] for word in words)

    def situation_after(self, before: Situation, reply: Mapping[str, Any]) -> Situation:
        """Return where the player is and what is on screen, by updating `before` from a tool's reply."""
        told = ReplySummary.of(reply)
        return Situation(before.map_id if told.map_id is None else told.map_id, tuple(told.menu.options))

    def feats(self, told: ReplySummary) -> Iterable[str]:
        """Return the achievements in this reply that count as milestones."""
        return ()

    def arrivals(self, told: ReplySummary) -> list[str]:
        """Return a milestone for reaching the place that this reply is in, or none if the place is minor."""
        return []

    def words(self, tool: str, given: dict[str, object], reply: Mapping[str, Any], before: Situation) -> list[str]:
        """Return caption words for the arguments that only this game can name, and remove those from `given`."""
        return []
