"""Turns the observation of a game with no pack into the fields of a reply."""

from typing import Any

from autopilot.nopack.observation import NoPackObservation
from autopilot.replies import Reporter


class NoPackReporter(Reporter[NoPackObservation]):
    """Reports the lines of writing as `text`, in every scene."""

    def full_state(self, seen: NoPackObservation) -> dict[str, Any]:
        state = super().full_state(seen)
        state.pop("lines", None)
        return state | ({"text": list(seen.text)} if seen.text else {})
