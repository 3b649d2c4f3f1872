"""Defines the interface through which shared code follows the clock of a cartridge that has one."""

from typing import Protocol

from pokemon.observation import Observation


class GameClock(Protocol):
    """Learns the game's time from what it shows and says, and keeps it running."""

    def hear(self, message: str, frame: int) -> None:
        """Take in a whole message, which may set or move the clock."""

    def with_time(self, seen: Observation, frame: int) -> Observation:
        """Take in a look, and return it with the time of day and the weekday wherever they are certain."""
