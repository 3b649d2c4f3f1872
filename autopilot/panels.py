"""The interface through which a game fills its own panels of the overlay."""

from pathlib import Path
from typing import NamedTuple

from hal.frame import Pixels


class Way(NamedTuple):
    """A picture of the ground that has been walked, and the player's pixel in it."""

    picture: Pixels
    here: tuple[int, int]


class Panels:
    """Supplies a game's part of the overlay, as JSON data. Its methods are called from the overlay's thread."""

    # A folder with the game.js and game.css that draw the game's own panels. The overlay's plugin.js loads them.
    files: Path | None = None

    def summary(self) -> dict[str, object]:
        """Return the data that the game's JavaScript on the overlay gets as the `game` event, ten times a second."""
        return {}

    def portraits(self) -> list[str | None]:
        """Return pictures for the game's JavaScript, as data URLs. They are sent apart, and only when they change."""
        return []

    def way(self) -> Way | None:
        """Return a picture of the ground that has been walked, or None. It is called once a second."""
        return None

    def instruments(self) -> dict[str, object]:
        """Return data for the operator's page: the explored map, and a comparison of what vision read with RAM.

        The caller holds the game state's lock.
        """
        return {"map": None, "shadow": None}
