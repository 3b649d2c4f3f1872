"""Finds the player: first as the sprite that answers the pad, and from then on by the poses that it has shown.

Errors are those of `Match`. Thresholds were chosen by trial on homebrew games.
"""

from collections import deque
from statistics import median_low

import numpy as np

from hal.frame import HEIGHT, WIDTH
from vision.motion.poses import SIDE, Match, PoseBank
from vision.motion.presses import Obedience, PerspectiveVote, PressLog, Stride
from vision.motion.sprites import Look, Patch, Track, find_patches
from vision.motion.view import Box, Point, distance

MAX_POSES, MAX_SOUGHT_POSES = 96, 24
EXACT_ERROR, SURE_ERROR, PARTLY_HIDDEN_ERROR = 0.06, 0.2, 0.5
MIN_SCORE = 1.6  # two presses answered, or one long one: see `Obedience`
RIVAL_MARGIN = 1.5  # by which another sprite must outscore the one that is taken for the player
MAX_SIDE = 36
MAX_REACH = 12  # pixels from where it was expected
MAX_LOST_FRAMES = 40  # for which it is sought where it was, as when it blinks after a hit
SEARCH_FRAMES = 8, 120  # between searches of the whole screen: at first, and at most


class Player:
    """What is known of the player's sprite, and where it is in the present area."""

    def __init__(self, presses: PressLog) -> None:
        self.poses = PoseBank(MAX_POSES)
        self.vote = PerspectiveVote()
        self.sizes: deque[Point] = deque(maxlen=31)  # of its latest patches
        self.size: Point = SIDE, SIDE
        self.centre: Point | None = None  # where it was last seen
        self.is_in_view = False
        self.stride: Stride | None = None  # that it completed at this look
        self._presses = presses
        self._obedience = Obedience((0, 0))
        self._pose: int | None = None
        self.step: Point = 0, 0
        self._seen_at = self._search_at = 0
        self._search_frames = SEARCH_FRAMES[0]
        self._on_screen: Point = WIDTH // 2, HEIGHT // 2

    @property
    def box(self) -> Box | None:
        """Where it is in the area, if it was seen at the last look."""
        return Box.around(self.centre, self.size) if self.centre and self.is_in_view else None

    def lose(self) -> None:
        """Forget where it is, as the picture has been cut."""
        self.centre, self.is_in_view, self.stride = None, False, None
        self._search_at, self._search_frames = 0, SEARCH_FRAMES[0]

    def follow(self, look: Look, others: list[Track]) -> None:
        """Find the player near where it was, or else anywhere. `others` are the other sprites of the last look."""
        if self.centre and look.frame - self._seen_at > MAX_LOST_FRAMES and not self.is_in_view:
            self.lose()
        centre = self._near(look, self.centre, others) if self.centre else None
        if centre and self.centre:
            self.step = centre[0] - self.centre[0], centre[1] - self.centre[1]
            self.stride = self._obedience.follow(centre, look.frame, self._presses)
            if self.stride and self._obedience.answered:
                self.vote.count(self.stride)
            self._place(centre, look)
        elif centre := self._anywhere(look, others):
            self._begin(centre, look, Obedience(centre, 1))
        else:
            self.is_in_view, self.stride, self.step = False, None, (0, 0)

    def challenge(self, look: Look, tracks: list[Track]) -> Track | None:
        """Take another sprite for the player if it answers the pad better, and return its track."""
        ranked = sorted(tracks, key=lambda track: -track.obedience.score)
        if not ranked or (best := ranked[0]).obedience.score < MIN_SCORE:
            return None
        box, score, answered = best.patch.box, best.obedience.score, best.obedience.answered
        if self.centre:
            own = self._obedience.answered
            is_deaf = bool(
                answered and (own is None or own.began < answered.began) and look.frame > answered.began + 30
            )
            if not is_deaf or score < MIN_SCORE + (RIVAL_MARGIN if own else 0.3):
                return None
        if len(ranked) > 1 and score - ranked[1].obedience.score < 0.3:
            return None
        if best.steady_looks < 3 or max(box.width, box.height) > MAX_SIDE or look.is_imprint(box):
            return None
        if self.centre and self.is_in_view:
            self._disown(look, self.centre)
        self._pose = None
        self.sizes.clear()
        self._learn(look, box.centre, box)
        self._begin(box.centre, look, best.obedience)
        return best

    def _near(self, look: Look, last: Point, others: list[Track]) -> Point | None:
        """Return the player's centre if it is near the last one, and learn its pose if that is new."""
        expected = last[0] + self.step[0], last[1] + self.step[1]
        on_screen = look.on_screen(expected)
        reach = min(MAX_REACH, 3 + 2 * (look.frame - self._seen_at) + distance(self.step, (0, 0)))
        match = None if self._pose is None else self.poses.match(look.scene, on_screen, 3, np.array([self._pose]))
        if not match or match.error > EXACT_ERROR:
            match = self.poses.match(look.scene, on_screen, 3)
        if not match or match.error > SURE_ERROR:
            match = self.poses.match(look.scene, on_screen, reach, self.poses.favourites(2 * MAX_SOUGHT_POSES))
        fit = look.in_area(match.centre) if match and match.error <= PARTLY_HIDDEN_ERROR else None
        if match and fit and match.error <= SURE_ERROR:
            return self._confirm(look, match, fit)
        if not (patch := self._own_patch(look, fit or expected, others)):
            is_unseen = look.comparison.unseen(Box.around(last, self.size)).mean() > 0.5 if self.box else False
            return fit or (
                last if is_unseen and look.comparison.misses < 30 and look.frame - self._matched_at < 600 else None
            )
        centre = fit if fit and distance(fit, patch.box.centre) <= 3 else patch.box.centre
        if self.is_in_view:
            self._learn(look, centre, patch.box)
        return centre

    def _confirm(self, look: Look, match: Match, centre: Point) -> Point:
        """Accept a pose that fits, unless the sprite's patch shows that the pose was cut off centre."""
        self._pose, self._matched_at = match.index, look.frame
        if centre != self.centre:
            self.poses.use(match.index)
        return centre

    _matched_at = 0

    def _own_patch(self, look: Look, centre: Point, others: list[Track]) -> Patch | None:
        """Return the patch at a centre, if it has about the player's size and is no other sprite's."""
        box = Box.around(centre, self.size)
        around = box.grown(MAX_REACH)
        patches = [patch for patch in find_patches(look.mask(around), (around.x, around.y)) if patch.box.overlap(box)]
        if not patches:
            return None
        patch = max(patches, key=lambda patch: patch.box.overlap(box))
        found, (width, height) = patch.box, self.size
        is_alike = width / 2 <= found.width <= max(width + 4, 18) and height / 2 <= found.height <= max(height + 4, 18)
        if not is_alike or look.is_imprint(found):
            return None
        is_taken = any(
            track.looks > 3 and 2 * track.patch.box.overlap(found) > found.width * found.height for track in others
        )
        return None if is_taken else patch

    def _anywhere(self, look: Look, others: list[Track]) -> Point | None:
        """Return the centre of a known pose on the screen. It is sought ever more rarely."""
        if not len(self.poses) or look.frame < self._search_at:
            return None
        self._search_at = look.frame + self._search_frames
        self._search_frames = min(self._search_frames * 3 // 2, SEARCH_FRAMES[1])
        matches = [self.poses.match(look.scene, look.on_screen(track.patch.box.centre), 3) for track in others[:6]]
        matches += [self.poses.match(look.scene, self._on_screen, 2)]
        found = sorted(
            (match for match in matches if match and match.error <= SURE_ERROR), key=lambda match: match.error
        )
        found = found or self.poses.search(look.scene, self.poses.favourites(MAX_SOUGHT_POSES), SURE_ERROR)
        if not found:
            return None
        best = found[0]
        if any(distance(twin.centre, best.centre) > SIDE // 2 and twin.error < best.error + 0.05 for twin in found):
            return None
        self._pose, self._matched_at = best.index, look.frame
        return look.in_area(best.centre)

    def _learn(self, look: Look, centre: Point, box: Box) -> None:
        if poses := look.poses(centre, box):
            self.poses.add(poses)
            self._pose = len(self.poses) - len(poses)
        self._matched_at = look.frame
        self.sizes.append((box.width, box.height))
        width, height = (median_low(sides) for sides in zip(*self.sizes, strict=True))
        self.size = (width + 5) // 8 * 8 or 8, (height + 5) // 8 * 8 or 8  # sprites are made of tiles

    def _disown(self, look: Look, centre: Point) -> None:
        """Forget the poses that fit a sprite which has turned out not to be the player."""
        while (match := self.poses.match(look.scene, look.on_screen(centre), 2)) and match.error <= PARTLY_HIDDEN_ERROR:
            self.poses.remove([match.index])

    def _begin(self, centre: Point, look: Look, obedience: Obedience) -> None:
        self._obedience, self.step, self.stride = obedience, (0, 0), None
        self._place(centre, look)

    def _place(self, centre: Point, look: Look) -> None:
        self.centre, self.is_in_view, self._seen_at = centre, True, look.frame
        self._on_screen, self._search_frames = look.on_screen(centre), SEARCH_FRAMES[0]
