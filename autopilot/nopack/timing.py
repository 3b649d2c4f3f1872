"""Says when the screen of a game with no pack has settled, and which presses must change it."""

from types import MappingProxyType

from autopilot.nopack.observation import NoPackObservation
from autopilot.timing.rules import Expectation, Timing
from hal.buttons import Button

PAGE_FRAMES = 24  # longer than games pause at a comma, or before they offer a choice. Chosen by trial


class NoPackTiming(Timing[NoPackObservation]):
    """The timing rules for a game of which nothing is known beforehand."""

    still_frames_to_time = 40  # any sprite's move counts as a change, and would pass for the answer to a press
    max_rest_frames = MappingProxyType(
        {"unknown": 180, "transition": 240, "overworld": 120, "menu": 120, "dialogue": 360}
    )

    def meaning(self, seen: NoPackObservation) -> object:
        return seen.changes, seen.menu and seen.menu.cursor

    def is_read(self, seen: NoPackObservation) -> bool:
        return seen.picture is not None

    def rest_frames(self, seen: NoPackObservation) -> float:
        return PAGE_FRAMES if seen.scene == "dialogue" else super().rest_frames(seen)

    def expectation(self, seen: NoPackObservation, button: Button) -> Expectation | None:
        """Return None: an unknown game may ignore any press, and a test press could do anything in it."""
        return None
