"""One picture once it has been placed in an area, and the patches of it that the background does not explain."""

from dataclasses import dataclass

import cv2
import numpy as np

from calibration.screen import Mask
from vision.motion.backdrop import Comparison
from vision.motion.poses import SIDE, Pose, Scene
from vision.motion.view import Box, Point

MIN_PIXELS = 6  # of a sprite
MIN_NOVELTY = 0.5
MAX_SPRITES = 40  # as many as the hardware draws
_JOIN = np.ones((3, 3), np.uint8)  # parts of a sprite are up to 2 pixels apart


@dataclass(frozen=True, slots=True)
class Patch:
    """Pixels of foreground that lie together, with their bounds in the area."""

    box: Box
    pixels: int


def find_patches(foreground: Mask, origin: Point) -> list[Patch]:
    """Group the foreground into patches, the largest first. `origin` is the area's pixel at its top left."""
    left, top, width, height = cv2.boundingRect(foreground.view(np.uint8))
    if not width:
        return []
    inside = foreground[top : top + height, left : left + width]
    padded = cv2.copyMakeBorder(inside.view(np.uint8), 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=0)
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(padded, _JOIN), connectivity=4, ltype=cv2.CV_16U)
    patches = []
    for x, y, wide, high, _ in sorted(stats[1:].tolist(), key=lambda row: -row[4])[:MAX_SPRITES]:
        pixels = int(np.count_nonzero(inside[y : y + high - 2, x : x + wide - 2]))
        if pixels >= MIN_PIXELS:
            patches.append(Patch(Box(origin[0] + left + x, origin[1] + top + y, wide - 2, high - 2), pixels))
    return patches


@dataclass(slots=True)
class Look:
    """What is known of one picture once it has been placed in an area."""

    frame: int
    comparison: Comparison
    scene: Scene
    foreground: Mask
    shift: Point  # of the camera, since the last look
    is_fading: bool  # if so, colours tell nothing, and there is no foreground
    text_box: Box | None  # in the area

    def on_screen(self, place: Point) -> Point:
        return place[0] - self.comparison.camera[0], place[1] - self.comparison.camera[1]

    def in_area(self, place: Point) -> Point:
        return place[0] + self.comparison.camera[0], place[1] + self.comparison.camera[1]

    def mask(self, box: Box) -> Mask:
        """Return the foreground within a box of the area, which may reach beyond the screen."""
        mask, (left, top) = np.zeros((box.height, box.width), np.bool_), self.comparison.origin
        part = self.foreground[self.comparison.span(box)]
        mask[max(0, top - box.y) :, max(0, left - box.x) :][: part.shape[0], : part.shape[1]] = part
        return mask

    def unseen_share(self, box: Box) -> float:
        """Return the share of a box behind which the background is unknown."""
        return np.count_nonzero(self.comparison.unseen(box)) / (box.width * box.height)

    def is_background(self, box: Box) -> bool:
        """Say whether the background explains all that a box shows."""
        is_clear = not self.is_fading and np.count_nonzero(self.mask(box)) < MIN_PIXELS
        return bool(is_clear and self.unseen_share(box) < 0.25)

    def is_imprint(self, box: Box) -> bool:
        """Say whether the foreground in a box is only where a sprite was wrongly stored as background."""
        return self.comparison.is_imprint(box.grown(1), self.foreground[self.comparison.span(box.grown(1))])

    def poses(self, centre: Point, box: Box) -> list[Pose]:
        """Cut out the sprite whose patch has this box, as a pose with this centre and its mirror image."""
        square = Box.around(centre, (SIDE, SIDE))
        mask, own = self.mask(square), np.zeros((SIDE, SIDE), np.bool_)
        own[box.moved(-square.x, -square.y).span] = True
        mask &= own
        # A pose that is mostly the scenery showing through would be found in that scenery.
        is_solid = self.unseen_share(square) > 0 or self.comparison.novelty(box) >= MIN_NOVELTY
        return self.scene.cut(self.on_screen(centre), mask) if is_solid else []
