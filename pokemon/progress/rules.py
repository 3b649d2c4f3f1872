"""Defines the interface through which shared code reads a generation's battery save files."""

from typing import NamedTuple, Protocol


class Trainer(NamedTuple):
    """The player's name and trainer ID, which identify a saved game."""

    name: str
    id: int


class SaveRules(Protocol):
    """Reads what shared code needs from a generation's battery files."""

    def holds_save(self, battery: bytes) -> bool:
        """Return whether the battery holds a whole save of any of this generation's games."""

    def other_game(self, battery: bytes, rom: bytes, game: str | None) -> str | None:
        """Describe the game of this generation that wrote a save, or return None if it is this ROM's or none did.

        `game` is the name of the ROM's pack, if it has one.
        """

    def read_trainer(self, battery: bytes, game: str) -> Trainer | None:
        """Return whose game the battery holds, or None unless it has a save in that game's format."""

    def read_play_frames(self, battery: bytes, game: str) -> int | None:
        """Return the play time of the saved game, by its own count of 60 frames a second."""
