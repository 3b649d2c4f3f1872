"""What a tool that presses nothing returns."""

from dataclasses import dataclass, field

from hal.frame import Pixels


@dataclass(frozen=True, slots=True)
class Answer:
    details: dict[str, object] = field(default_factory=dict)
    pictures: tuple[Pixels, ...] = ()  # BGR
    with_state: bool = False
