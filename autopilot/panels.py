"""The interface through which a game fills its own panels of the overlay."""

from pathlib import Path


class Panels:
    """Supplies a game's part of the overlay, as JSON data. Its methods are called from the overlay's thread."""

    # A folder with the game.js and game.css that draw the game's own panels. The overlay's plugin.js loads them.
    files: Path | None = None

    def summary(self) -> dict[str, object]:
        """Return the fields that the game's script reads from the `game` event. It is called ten times a second."""
        return {}

    def images(self) -> list[str | None]:
        """Return pictures for the game's script, as data URLs. They are sent apart, and only when they change."""
        return []

    def way(self) -> dict[str, object] | None:
        """Return a picture of the ground that has been walked, or None. It is called once a second."""
        return None

    def instruments(self) -> dict[str, object]:
        """Return the operator's explored map, and the comparison of vision with RAM. The state's lock is held."""
        return {"map": None, "shadow": None}
