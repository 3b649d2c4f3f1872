"""Defines Answer, which a tool returns if it presses no buttons."""

from dataclasses import dataclass, field

from hal.frame import Pixels


@dataclass(frozen=True, slots=True)
class Answer:
    """The reply fields and pictures returned by a tool that presses no buttons.

    With `with_state`, the game's state is added to them.
    """

    details: dict[str, object] = field(default_factory=dict)
    pictures: tuple[Pixels, ...] = ()  # BGR
    with_state: bool = False
