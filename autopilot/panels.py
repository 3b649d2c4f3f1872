"""The interface through which a game fills its own panels of the overlay."""


class Panels:
    """Returns each panel's contents by its name, as JSON data. It is called from the overlay's thread."""

    def summary(self) -> dict[str, object]:
        """Return what the stream shows of the game beside its name and place. It is asked ten times a second."""
        return {"badges": [], "party": [], "unseen": ["party", "money", "badges"], "money": None, "enemy": None}

    def story(self) -> dict[str, object]:
        """Return the stream's other panels that change as quickly."""
        return {"portraits": []}

    def way(self) -> dict[str, object]:
        """Return the panels that are slow to draw. It is asked once a second."""
        return {"way": None}

    def instruments(self) -> dict[str, object]:
        """Return the panels that only the operator sees. The state's lock is held."""
        return {"map": None, "shadow": None}
