"""The return type of a tool that presses nothing."""

from dataclasses import dataclass, field

from hal.frame import Pixels


@dataclass(frozen=True, slots=True)
class Answer:
    """The fields and pictures that an observe tool returns. With `with_state`, the game's state is added to them."""

    details: dict[str, object] = field(default_factory=dict)
    pictures: tuple[Pixels, ...] = ()  # BGR
    with_state: bool = False
