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
    """Receives each look, message, press and action of play. Each hook does nothing unless it is overridden."""

    def on_message(self, message: str, /) -> None:
        """Handle a complete message from the text box. It comes before `on_look` for the look that ended it."""

    def on_look(self, seen: Any, /) -> None:
        """Handle a new observation, which is of the game's own type."""

    def on_press(self, buttons: frozenset[Button], /) -> None:
        """Handle buttons that have just gone down."""

    def on_action(self, action: FinishedAction, /) -> None:
        """Handle an action that has ended, before its reply is made."""

    def remarks(self) -> Mapping[str, object]:
        """Return keys to add to every reply that tells the state."""
        return {}

    def on_playthrough(self) -> None:
        """Reload stored state from the observer's folder, which has just changed to another playthrough's."""

    def on_close(self) -> None:
        """Store what must outlive the game, which is being switched off."""
