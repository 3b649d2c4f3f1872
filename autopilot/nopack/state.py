"""Everything that is known about a running game with no pack, with no means to change it."""

from collections.abc import Sequence
from pathlib import Path

from autopilot.mapping.memory import MapMemory
from autopilot.mapping.names import ThingNames
from autopilot.mapping.tracker import WalkTracker
from autopilot.nopack.motion import MotionFollower
from autopilot.nopack.observation import NoPackObservation
from autopilot.nopack.observer import NoPackObserver
from autopilot.perception import Perception
from autopilot.stuck import StuckWatch
from common.notices import Notices

SQUARE_PIXELS = 16


class NoPackState(NoPackObserver):
    """Holds all that is known of a game with no pack between tool calls. The observe tools are handed this."""

    def __init__(self, perception: Perception[NoPackObservation], folder: Path, notices: Notices | None = None) -> None:
        super().__init__(perception, folder, notices)
        self.motion = MotionFollower()
        self.readers = *self.readers, self.motion.read
        self.map = MapMemory(folder, self.motion.atlas, self.notices)
        self.walks = WalkTracker(self, self.map, self.motion)
        self.names = ThingNames(self)
        self.motion.names = lambda kind: self.names.by_kind.get(kind)
        others = [follower for follower in self.followers if follower is not self.stuck]
        self.stuck = _StuckWatch(self)
        self.followers = self.motion, self.walks, self.names, self.stuck, *others

    @property
    def memory_edits(self) -> Sequence[str]:
        return self.map.edits


class _StuckWatch(StuckWatch[NoPackObservation]):
    """Counts it as progress when the player reaches a part of an area that is new."""

    def on_look(self, seen: NoPackObservation) -> None:
        if seen.avatar:
            self._find((seen.area, seen.avatar.x // SQUARE_PIXELS, seen.avatar.y // SQUARE_PIXELS))
