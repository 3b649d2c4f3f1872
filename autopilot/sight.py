"""What the autopilot asks of a perception."""

from typing import Protocol, runtime_checkable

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


@runtime_checkable
class ReleaseFinder(Protocol):
    """A perception that may have to work out the release from pictures. Related releases can look the same."""

    @property
    def possible_facts(self) -> tuple[GameFacts, ...]:
        """The facts of each release that may be running. Empty when `facts` is None."""

    @property
    def game_on_screen(self) -> str | None:
        """The release, if it is certain without the help of `expect_release`."""

    def expect_release(self, game: str | None) -> None:
        """Take the game for this release whenever the pictures allow it. None withdraws the expectation."""
