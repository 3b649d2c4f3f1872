"""The interface of anything that follows play and keeps some state of its own."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from autopilot.result import Result
from hal.buttons import Button


@dataclass(frozen=True, slots=True)
class FinishedAction:
    """A call of an act tool, once it has its result."""

    name: str
    arguments: Mapping[str, object]
    result: Result
    heard: tuple[str, ...]
    tags: frozenset[Enum] = frozenset()  # what the tool declares


class Follower:
    """Is told of everything that happens in play. Each hook does nothing until a subclass overrides it."""

    def on_message(self, message: str, /) -> None:
        """Take in a whole message. It comes before the look that showed it to be over."""

    def on_look(self, seen: Any, /) -> None:
        """Take in an observation, of the game's own type."""

    def on_press(self, buttons: frozenset[Button], /) -> None:
        """Take in buttons that have just gone down."""

    def on_action(self, action: FinishedAction, /) -> None:
        """Take in an action that has ended, before its reply is made."""

    def remarks(self) -> Mapping[str, object]:
        """Return keys to add to every reply that tells the state."""
        return {}

    def on_playthrough(self) -> None:
        """Switch to the memory of another playthrough, whose folder the observer now names."""

    def on_close(self) -> None:
        """Store what must outlive the game, which is being switched off."""
