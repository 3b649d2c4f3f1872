"""Defines the levels of assistance: how much of the playing the agent may hand to the server."""

from typing import Literal, get_args

Assist = Literal["buttons", "basic", "full"]
LEVELS: tuple[Assist, ...] = get_args(Assist)  # from the lowest


def includes(level: Assist, other: Assist) -> bool:
    """Say whether an agent at `level` has all that `other` gives."""
    return LEVELS.index(level) >= LEVELS.index(other)


def default_assist(*, pictures_only: bool) -> Assist:
    """Return the level of an agent for which none was chosen."""
    return "buttons" if pictures_only else "full"
