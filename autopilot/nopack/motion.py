"""Feeds the motion tracker with pictures and presses, and adds the area, the player and the things to what is seen."""

from collections.abc import Callable
from dataclasses import replace

from autopilot.follower import Follower
from autopilot.nopack.observation import Avatar, NoPackObservation, Picture, Thing
from hal.buttons import Button
from vision.motion.atlas import Atlas
from vision.motion.tracker import MotionTracker
from vision.motion.view import Box, View
from vision.observation import STEPS

MIN_LAG_FRAMES = 20  # the lag meter reads too low where something else moves just after a press


class MotionFollower(Follower):
    """Keeps the newest `View`. Put `read` among the observer's readers, and this among its followers."""

    def __init__(self) -> None:
        self.view = View()
        self.names: Callable[[int], str | None] = lambda _: None  # what the agent has called a kind of thing
        # The session sets these two. The pad is read at each look, since a script's presses reach no follower.
        self.held: Callable[[], frozenset[Button]] = frozenset
        self.lag_frames: Callable[[], int] = int
        self._tracker = MotionTracker()

    @property
    def atlas(self) -> Atlas:
        return self._tracker.atlas

    def read(self, seen: NoPackObservation, picture: Picture) -> NoPackObservation:
        """Return the observation with what the picture shows of the map."""
        held, presses = self.held(), self._tracker.presses
        presses.hold(frozenset(way for way in STEPS if Button(way) in held), self._tracker.view.frame)
        presses.lag = max(self.lag_frames(), MIN_LAG_FRAMES)
        text_box = Box(*seen.layout.box) if seen.layout.box and seen.layout.typed else None
        view = self._tracker.look(picture.screen.colours, picture.frame, text_box, has_menu=bool(seen.menu))
        if view.movement == "flip" and seen.scene == "unknown":
            return replace(seen, scene="transition")  # the player is being carried from one screen to the next
        if view.avatar is None:
            return seen
        return replace(
            seen,
            scene="overworld" if seen.scene == "unknown" else seen.scene,
            area=view.area,
            avatar=Avatar(*view.avatar.centre),
            things=tuple(Thing(str(thing.kind), *thing.box.centre, self.names(thing.kind)) for thing in view.things),
        )

    def on_look(self, seen: NoPackObservation, /) -> None:
        self.view = self._tracker.view if seen.picture else View(self.view.frame)

    def on_playthrough(self) -> None:
        self._tracker.start_again()
