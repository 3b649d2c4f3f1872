"""Follows one press of a direction: when the player began to move, how far they went, and whether they stalled."""

from dataclasses import dataclass
from typing import Literal

from autopilot.mapping.gait import Gait
from autopilot.mapping.places import TILE, Spot, across
from vision.observation import Direction

STALL_FRAMES = 14  # longer than a turn on the spot, which takes up to 8 frames in the games tried
REST_FRAMES = 6  # longer than the pause between two steps
POSE_PIXELS = 2  # by which a change of pose can move the centre of a sprite

Obstacle = Literal["wall", "thing"]


@dataclass(slots=True)
class Stroke:
    """One press of a direction, from the press until the player is at rest again."""

    direction: Direction
    pressed_at: int
    start: Spot
    end: Spot  # the furthest place that was reached
    aim: int | None = None  # the pixels that the walker means to go
    from_rest: bool = True  # no earlier press was still showing
    released_at: int | None = None
    first_move: tuple[int, int] | None = None  # the frame, and the pixels gone by then
    moved_at: int | None = None  # the last frame at which the player was seen to get further
    stopped_by: Obstacle | None = None
    is_plain: bool = True  # no flip, text or cut has come in between

    @property
    def pixels(self) -> int:
        return self.end.along(self.direction, self.start)

    def advance(self, here: Spot, frame: int) -> bool:
        """Take in where the player is now, and say whether they got further. Sliding round a corner counts."""
        aside = abs(here.along(across(self.direction)[0], self.end))
        if here.along(self.direction, self.end) <= POSE_PIXELS and aside <= POSE_PIXELS:
            return False
        self.end, self.moved_at, self.stopped_by = here, frame, None
        if not self.first_move and self.pixels > POSE_PIXELS:
            self.first_move = frame, self.pixels
        return True

    def has_stalled(self, frame: int, gait: Gait, listens_from: int) -> bool:
        """Say whether the button has been seen to be held for a while with no effect, after `listens_from`."""
        shown_until = min(frame - gait.delay_frames, self.released_at or frame)
        still_since = max(self.pressed_at, listens_from, (self.moved_at or 0) - gait.delay_frames)
        return shown_until - still_since >= STALL_FRAMES

    def is_over(self, frame: int, gait: Gait) -> bool:
        """Say whether the release has had time to show, and the player has stopped."""
        if self.released_at is None:
            return False
        return frame - max(self.released_at + gait.delay_frames, self.moved_at or 0) >= REST_FRAMES

    def teach(self, gait: Gait, here: Spot) -> None:
        """Give the gait what this stroke measured, now that the player rests `here`."""
        if not (self.first_move and self.moved_at and self.is_plain and self.from_rest):
            return
        frame, pixels = self.first_move
        if self.pixels - pixels >= 2 * TILE - POSE_PIXELS:
            gait.timed(self.pixels - pixels, self.moved_at - frame)
        gait.answered(frame - self.pressed_at, pixels)
        if not self.stopped_by:
            gait.rested(here.along(self.direction, self.start), self.aim)
