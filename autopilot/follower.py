"""Defines Follower, the base class for objects that are notified of events in play and keep state of their own."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from typing import Any

from autopilot.result import Result
from hal.buttons import Button


@dataclass(frozen=True, slots=True)
class FinishedAction:
    """The record of a finished tool call that played the game: its name, arguments, result and the messages shown."""

    name: str
    arguments: Mapping[str, object]
    result: Result
    heard: tuple[str, ...]
    tags: frozenset[Enum] = frozenset()  # what the tool declares


class Follower:
    """Base class for listeners that are notified of each observation, message, button press and finished action.

    Each hook does nothing unless it is overridden.
    """

    def on_message(self, message: str, /) -> None:
        """Handle a complete message from the text box. It comes before `on_look` for the look that ended it."""

    def on_look(self, seen: Any, /) -> None:
        """Handle a new observation, which is of the game's own type."""

    def on_press(self, buttons: frozenset[Button], /) -> None:
        """Handle buttons that have just gone down."""

    def on_action(self, action: FinishedAction, /) -> None:
        """Handle an action that has ended, before its reply is made."""

    def remarks(self) -> Mapping[str, object]:
        """Return extra fields to add to every tool reply that includes the game's state."""
        return {}

    def on_playthrough(self) -> None:
        """Reload stored state from the observer's folder, which has just changed to another playthrough's."""

    def on_close(self) -> None:
        """Save any state that must persist, as the game is being switched off."""
