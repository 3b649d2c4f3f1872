"""What the autopilot asks of a perception."""

from typing import Protocol

from calibration.screen import Screen
from gen1.facts import GameFacts
from gen1.observation import Observation


class Sight(Protocol):
    @property
    def needs_picture(self) -> bool:
        """False if `look` works on frames that an emulator did not draw."""

    @property
    def facts(self) -> GameFacts | None:
        """None until the game is recognised, and for a game with no pack."""

    def look(self) -> Observation: ...

    def screen(self) -> Screen | None:
        """The newest picture, or None while it has not been found in the capture."""

    def fingerprint(self) -> int:
        """A number that changes when the picture at the last look did."""
