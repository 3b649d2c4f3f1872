"""Says when the screen of a game with no pack has settled, and which presses must change it."""

from autopilot.nopack.observation import NoPackObservation
from autopilot.timing.rules import Expectation, Timing
from hal.buttons import Button


class NoPackTiming(Timing[NoPackObservation]):
    """The timing rules for a game of which nothing is known beforehand."""

    def meaning(self, seen: NoPackObservation) -> object:
        return (seen.area, seen.avatar) if seen.scene == "overworld" else super().meaning(seen)

    def expectation(self, seen: NoPackObservation, button: Button) -> Expectation | None:
        """Return None: an unknown game may ignore any press, and a test press could do anything in it."""
        return None
