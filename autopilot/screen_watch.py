"""Looks at the game, and keeps track of when its screen last changed."""

from typing import Generic

from autopilot.observer import Observer
from autopilot.perception import Perception
from autopilot.timing.freeze import FreezeWatch
from autopilot.timing.rules import Timing
from vision.observation import Seen


class ScreenWatch(Generic[Seen]):
    """Tracks how long the screen has been unchanged. Time is counted between looks, so a slow look adds none."""

    def __init__(
        self, observer: Observer[Seen], perception: Perception[Seen], timing: Timing[Seen], freeze: FreezeWatch
    ) -> None:
        self.meaning: object = None  # stands for the screen's content: see `Timing.meaning`
        self.changed_at = 0  # the frame at which `meaning` last changed
        self.picture_moved = False  # at the last look
        self._observer, self._perception, self._timing, self._freeze = observer, perception, timing, freeze
        self._picture = self._off_map_at = 0
        self._drawing = self._viewer_waits = False

    @property
    def still_frames(self) -> int:
        """The number of frames for which the screen has been unchanged, ignoring what blinks or wanders."""
        return self._observer.now - self.changed_at

    @property
    def map_frames(self) -> int:
        """The number of frames for which the map has been in view with no menu or text over it."""
        return self._observer.now - self._off_map_at

    def keep_drawing(self, wanted: bool = True) -> None:
        """Have the emulator render a picture at every observation in this action, for a tool that needs the pixels."""
        self._drawing = wanted

    def draw_once(self) -> None:
        """Have the emulator render a picture at the next observation, for a viewer. Safe from any thread."""
        self._viewer_waits = True

    def take_need_of_picture(self) -> bool:
        """Say whether the emulator must render a picture for the next observation. This uses up a `draw_once`."""
        needed = self._drawing or self._viewer_waits or self._perception.needs_picture
        self._viewer_waits = False
        return needed

    def look(self, frame: int) -> bool:
        """Look at the game, and say whether the screen has changed, ignoring what blinks or wanders."""
        was_frozen = self._freeze.frozen
        seen = self._observer.look(frame, frozen=was_frozen)
        picture = self._perception.fingerprint()
        self.picture_moved, self._picture = picture != self._picture, picture
        if self.picture_moved:
            self._freeze.picture_changed()
            if was_frozen:
                seen = self._observer.look(frame)
        if seen.scene != "overworld":
            self._off_map_at = frame
        meaning = self._timing.meaning(seen) if self._timing.is_read(seen) else picture
        if changed := meaning != self.meaning:
            self.meaning, self.changed_at = meaning, frame
        return changed
