"""The interface through which the play loop observes a game, from its picture or from an emulator's memory."""

from typing import Protocol, TypeVar

from calibration.screen import Screen
from vision.observation import Observation

Seen_co = TypeVar("Seen_co", bound=Observation, covariant=True)


class Perception(Protocol[Seen_co]):
    """A source of observations of the running game."""

    @property
    def needs_picture(self) -> bool:
        """Whether `look` reads the picture, so that an emulator has to draw each frame that is looked at."""

    def look(self) -> Seen_co:
        """Observe the game as it is now."""

    def screen(self) -> Screen | None:
        """Return the newest picture, or None while it has not been found in the capture."""

    def fingerprint(self) -> int:
        """Return a hash of the picture at the last look, by which a change can be noticed."""
