"""Observes a game with no pack: passes each picture through the readers, and turns its text box into messages."""

from collections.abc import Callable, Sequence
from pathlib import Path

from autopilot.nopack.observation import NoPackObservation, Picture
from autopilot.perception import Perception
from autopilot.state import GameState
from common.notices import Notices

Reader = Callable[[NoPackObservation, Picture], NoPackObservation]
"""Returns the observation with what it reads from the picture added."""


class NoPackObserver(GameState[NoPackObservation]):
    """The state of any game, with readers that add to each observation before the followers get it."""

    def __init__(self, perception: Perception[NoPackObservation], folder: Path, notices: Notices | None = None) -> None:
        super().__init__(perception, NoPackObservation("unknown"), folder, notices)
        self.readers: Sequence[Reader] = ()  # called in order at each look that has a picture

    def _with_memory(self, seen: NoPackObservation) -> NoPackObservation:
        if picture := seen.picture:
            for read in self.readers:
                seen = read(seen, picture)
        return seen
