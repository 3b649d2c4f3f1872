"""What the play loop asks of a way to observe the game: from its picture, or from an emulator's memory."""

from typing import Protocol, TypeVar

from calibration.screen import Screen
from vision.observation import Observation

Seen_co = TypeVar("Seen_co", bound=Observation, covariant=True)


class Perception(Protocol[Seen_co]):
    @property
    def needs_picture(self) -> bool:
        """False if `look` works on frames that an emulator did not draw."""

    def look(self) -> Seen_co:
        """Observe the game as it is now."""

    def screen(self) -> Screen | None:
        """Return the newest picture, or None while it has not been found in the capture."""

    def fingerprint(self) -> int:
        """Return a number that changes when the picture at the last look did."""
