"""Everything that is known about a running game with no pack, with no means to change it."""

from pathlib import Path

from autopilot.nopack.motion import MotionFollower
from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.observer import NoPackObserver
from autopilot.perception import Perception
from common.notices import Notices


class NoPackState(NoPackObserver):
    """Holds all that is known of a game with no pack between tool calls. The observe tools are handed this."""

    def __init__(self, perception: Perception[NoPackObservation], folder: Path, notices: Notices | None = None) -> None:
        super().__init__(perception, folder, notices)
        self.motion = MotionFollower()
        self.readers = *self.readers, self.motion.read
        self.followers = self.motion, *self.followers
