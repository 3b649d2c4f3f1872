"""Finds the player: first as the sprite that answers the pad, and from then on by the poses that it has shown.

A pose earns credit while it moves as we press, and loses it when it moves unbidden, so one that was cut from another
sprite is soon dropped. Errors are those of `Match`. Thresholds were chosen by trial on homebrew games.
"""

from collections import deque
from collections.abc import Iterator
from statistics import median_low

import numpy as np

from calibration.screen import TILE
from hal.frame import HEIGHT, WIDTH
from vision.motion.look import Look, Patch, find_patches
from vision.motion.poses import SIDE, Match, PoseBank
from vision.motion.presses import Obedience, PerspectiveVote, PressLog, Stride
from vision.motion.sprites import MAX_HEIGHT, MAX_WIDTH, Track
from vision.motion.view import Box, Point, distance
from vision.observation import STEPS

MAX_POSES, MAX_SOUGHT_POSES = 96, 24
EXACT_ERROR, SURE_ERROR, PARTLY_HIDDEN_ERROR = 0.06, 0.2, 0.5
MIN_SCORE = 1.6  # two presses answered, or one long one: see `Obedience`
SURE_SCORE = 3
GAUGE_ROWS = 24  # at the top of the screen, where a sprite that goes along with the camera counts lives
MIN_LEAD = 0.3  # of the best score over the next
LATE_FRAMES = 8  # by which the player may answer later than another sprite
MIN_CREDIT, TRUSTED_CREDIT = -5, 2  # of a pose: at which it is dropped, and at which it is sought after a cut
KNOWN_CREDIT = 12
MAX_SOUGHT_TRACKS = 6
MIN_SOUGHT_EDGES = 48  # a plainer pose can be found in any scenery, so it is sought only among sprites
USUAL_SIDE = 18  # of its patch
MIN_PATCH_SHARE = 0.27  # of its box: a smaller patch is a spark or a splash, and may outlast it
MIN_HIDDEN_PIXELS = 10  # that show of it, as in tall grass
MIN_FIGURE_PIXELS = 60  # of a whole one
MIN_PINNED_STRIDES = 4
MAX_REACH = 12  # pixels from where it was expected
MAX_LOST_FRAMES = 40  # for which it is sought where it was, as when it blinks after a hit
MAX_UNSEEN_FRAMES = 120  # for which it is taken to stand on, in a new pose on ground that has never been seen
SEARCH_FRAMES = 8, 120  # between searches of the whole screen: at first, and at most


class Player:
    """What is known of the player's sprite, and where it is in the present area."""

    def __init__(self, presses: PressLog) -> None:
        self.poses = PoseBank(MAX_POSES)
        self.vote = PerspectiveVote()
        self.sizes: deque[Point] = deque(maxlen=31)  # of its latest patches
        self.size: Point = SIDE, SIDE
        self.jumps = False  # from square to square, as in some puzzles
        self.centre: Point | None = None  # where it was last seen
        self.is_in_view = False
        self.step: Point = 0, 0  # that it made in the area since the last look
        self.stride: Stride | None = None  # that it completed at this look
        self._presses = presses
        self._obedience = Obedience((0, 0))
        self._pose: int | None = None
        self._resting_pose: int | None = None
        self._recent_poses: deque[int] = deque(maxlen=32)  # at its latest strides
        self._pinned_strides = 0  # in a row, for which the camera has kept it at one place on screen
        self._seen_at = self._matched_at = self._search_at = self._scan_at = 0
        self._search_frames = SEARCH_FRAMES[0]
        self._on_screen, self._screen_step = (WIDTH // 2, HEIGHT // 2), (0, 0)

    @property
    def box(self) -> Box | None:
        """Where it is in the area, if it was seen at the last look."""
        return Box.around(self.centre, self.size) if self.centre and self.is_in_view else None

    def lose(self) -> None:
        """Forget where it is, and seek it afresh."""
        self.centre, self.is_in_view, self.stride, self.step = None, False, None, (0, 0)
        self._search_at, self._scan_at, self._search_frames = 0, 0, SEARCH_FRAMES[0]

    def follow(self, look: Look, others: list[Track]) -> None:
        """Find the player near where it was, or else anywhere. `others` are the other sprites of the last look."""
        is_covered = bool(self.centre and look.text_box and look.text_box.overlap(Box.around(self.centre, self.size)))
        if is_covered:  # it is still there, and whoever looks like it elsewhere is someone else
            self._seen_at = look.frame
        if self.centre and not self.is_in_view and look.frame - self._seen_at > MAX_LOST_FRAMES:
            self.lose()
        if self.is_in_view and self._has_strayed(look, others):
            self.lose()
        places = (self._at(look, expected, others) for expected in self._expected(look))
        if self.centre and (centre := next(filter(None, places), None) or self._unseen(look, self.centre, others)):
            self._advance(look, self.centre, centre)
        elif not is_covered and (match := self._anywhere(look, others)):
            self._pose = match.index
            self._begin(look, look.in_area(match.centre), Obedience(look.in_area(match.centre)))
        else:
            self.is_in_view, self.stride, self.step, self._screen_step = False, None, (0, 0), (0, 0)

    def challenge(self, look: Look, tracks: list[Track]) -> Track | None:
        """Take another sprite for the player if it answers the pad better, and return its track."""
        if not (best := self._rival(look, tracks)):
            return None
        box, score = best.patch.box, best.obedience.score
        match = self.poses.match(look.scene, look.on_screen(box.centre), 4, self._trusted())
        match = match if match and match.error <= SURE_ERROR else None
        # A bystander can go the way of two presses by chance, so a stranger must do more once the player is known.
        least = SURE_SCORE if len(self._trusted(KNOWN_CREDIT)) else MIN_SCORE
        # A player who has only just gone out of sight is still near that place.
        is_another = self.is_in_view or (self.centre and distance(box.centre, self.centre) > 2 * SIDE)
        needed = 1 if match else max(least, self._obedience.score if is_another else 0)
        is_clean = best.steady_looks >= 3 and not look.is_imprint(box)
        if max(box.width, box.height) > USUAL_SIDE and box.grown(2).overlap(best.first_box):
            is_clean &= score >= SURE_SCORE  # it may still be joined to its own imprint
        if not (match or best.has_walked):  # it jumps, as a cursor does, and the player of some puzzles
            is_clean &= score >= SURE_SCORE and len(best.obedience.ways) > 2 and not len(self._trusted())
        if score < needed or not (match or is_clean):
            return None
        if self.is_in_view and self._pose is not None:
            self.poses.credit(self._pose, MIN_CREDIT)
        if match:
            self._pose = match.index
        else:
            self.jumps = not best.has_walked
            self._measure(box)
            self._learn(look, box.centre, box)
        self._begin(look, look.in_area(match.centre) if match else box.centre, best.obedience)
        return best

    def _has_strayed(self, look: Look, others: list[Track]) -> bool:
        """Say whether we follow a little-known pose while a well-known one shows elsewhere, as after a collision."""
        if look.frame < self._search_at or (self._pose is not None and self.poses.credits[self._pose] >= KNOWN_CREDIT):
            return False
        self._search_at, known = look.frame + SEARCH_FRAMES[0], self._trusted(KNOWN_CREDIT)
        known = known[self.poses.edges(known) >= MIN_SOUGHT_EDGES]
        apart = (track for track in others if distance(track.patch.box.centre, self.centre or (0, 0)) > TILE)
        found = self._among(look, list(apart), known)
        has_strayed = any(match.error <= EXACT_ERROR for match in found)
        if has_strayed and self._pose is not None:
            self.poses.erase(self._pose)
        return has_strayed

    def _among(self, look: Look, tracks: list[Track], poses: np.ndarray) -> list[Match]:
        """Return where these poses fit the first few of the other sprites."""
        places = (look.on_screen(track.patch.box.centre) for track in tracks[:MAX_SOUGHT_TRACKS])
        matches = (self.poses.match(look.scene, place, 3, poses) for place in places)
        return [match for match in matches if match and match.error <= SURE_ERROR]

    def _rival(self, look: Look, tracks: list[Track]) -> Track | None:
        """Return the sprite that clearly answers the pad best, if it has answered a press which the player has not."""
        tracks = [
            track for track in tracks if look.on_screen(track.patch.box.centre)[1] > GAUGE_ROWS or not track.fixed_looks
        ]
        ranked = sorted(tracks, key=lambda track: -track.obedience.score)
        scores = [track.obedience.score for track in ranked]
        if not ranked or scores[0] < 1 or (len(ranked) > 1 and scores[0] - scores[1] < MIN_LEAD):
            return None
        rival, own = ranked[0].obedience, self._obedience.answered
        if not rival.answered or not self.is_in_view:
            return ranked[0] if rival.answered else None
        is_deaf = (not own or own.began < rival.answered.began) and look.frame > rival.answered_at + LATE_FRAMES
        return ranked[0] if is_deaf else None

    def _expected(self, look: Look) -> Iterator[Point]:
        """Yield where the player may be, the likeliest first: moving on, stopped, or a square the way we pressed."""
        if not (last := self.centre):
            return
        on_screen = self._on_screen[0] + self._screen_step[0], self._on_screen[1] + self._screen_step[1]
        moving_on = look.in_area(on_screen) if self.is_in_view else last
        yield moving_on
        if distance(moving_on, last) > TILE // 2:
            yield last
        for direction, (right, down) in STEPS.items():
            if self.jumps and self.is_in_view and self._presses.cause(direction, look.frame):
                yield last[0] + right * SIDE, last[1] + down * SIDE

    def _at(self, look: Look, expected: Point, others: list[Track]) -> Point | None:
        """Return the player's centre if it is near this one, and learn its pose if that is new."""
        match = self._best_fit(look, look.on_screen(expected))
        fit = look.in_area(match.centre) if match else None
        is_sure = bool(match and match.error <= SURE_ERROR)
        if match and is_sure:
            self._pose, self._matched_at = match.index, look.frame
            if self.poses.credits[match.index] or fit == expected:
                return fit
        is_pinned = self._pinned_strides >= MIN_PINNED_STRIDES and self.is_in_view
        if is_pinned and not is_sure:
            fit = None  # a half-hidden sprite fits in many places, and the camera is the better guide
        patch = self._own_patch(look, fit or expected, others)
        if patch and self.is_in_view:
            centre = self._enclosing(patch.box, fit if fit and distance(fit, expected) > 2 else expected)
            centre = expected if is_pinned and not is_sure and distance(centre, expected) <= 2 else centre
            if centre != fit or not is_sure:  # a pose that is still untried may have been cut off centre
                self._learn(look, centre, patch.box, self._pose if is_sure else None)
            return centre
        if fit and (is_sure or self.is_in_view):
            return fit
        is_there = is_pinned and np.count_nonzero(look.mask(Box.around(expected, self.size))) >= MIN_HIDDEN_PIXELS
        return expected if is_there else None

    def _unseen(self, look: Look, last: Point, others: list[Track]) -> Point | None:
        """Return the last centre if the player may have only turned there, on ground that has never been seen.

        A sprite that has since appeared nearby is more likely to be the player, who has leapt or dropped there.
        """
        newcomers = (track.patch for track in others if track.began_at > self._matched_at)
        if any(
            patch.pixels >= MIN_FIGURE_PIXELS and distance(patch.box.centre, last) <= 2 * SIDE for patch in newcomers
        ):
            return None
        is_recent = self.is_in_view and look.frame - self._matched_at <= MAX_UNSEEN_FRAMES
        is_unseen = is_recent and not look.comparison.window and look.unseen_share(Box.around(last, self.size)) > 0.5
        return last if is_unseen else None

    def _best_fit(self, look: Look, on_screen: Point) -> Match | None:
        """Return the pose that fits best near a place on screen, trying the likeliest first."""
        match = None if self._pose is None else self.poses.match(look.scene, on_screen, 3, np.array([self._pose]))
        if not match or match.error > EXACT_ERROR:
            match = self.poses.match(look.scene, on_screen, 3)
        if not match or match.error > SURE_ERROR:
            reach = min(MAX_REACH, 3 + 2 * (look.frame - self._seen_at) + distance(self.step, (0, 0)))
            wider = self.poses.match(look.scene, on_screen, reach, self.poses.favourites(2 * MAX_SOUGHT_POSES))
            match = wider if wider and (not match or wider.error < match.error) else match
        if not match or match.error > PARTLY_HIDDEN_ERROR:
            return None
        is_distinct = match.edges >= MIN_SOUGHT_EDGES and match.error <= SURE_ERROR
        box = self._box_at(look, match)
        is_in_the_open = look.comparison.playfield.overlap(Box(*box.centre, 1, 1)) and not look.is_background(box)
        return match if is_distinct or is_in_the_open else None

    def _own_patch(self, look: Look, centre: Point, others: list[Track]) -> Patch | None:
        """Return the patch at a centre, if it has about the player's size and is no other sprite's."""
        box = Box.around(centre, self.size)
        around = box.grown(MAX_REACH)
        patches = find_patches(look.mask(around), (around.x, around.y))
        patch = max(patches, key=lambda patch: patch.box.overlap(box), default=None)
        if not patch or not patch.box.overlap(box):
            return None
        found, (width, height) = patch.box, self.size
        is_alike = found.width <= max(width + 4, USUAL_SIDE) and found.height <= max(height + 4, USUAL_SIDE)
        seen_area = look.comparison.playfield.overlap(box) * (1 - look.unseen_share(box))
        is_alike &= patch.pixels >= MIN_HIDDEN_PIXELS and found.width * found.height >= MIN_PATCH_SHARE * seen_area
        half = found.width * found.height / 2
        is_taken = any(track.looks > 3 and track.patch.box.overlap(found) > half for track in others)
        return patch if is_alike and not is_taken and not look.is_imprint(found) else None

    def _enclosing(self, patch: Box, near: Point) -> Point:
        """Return the centre nearest to `near` of a box of the player's size that holds the patch."""
        slack = (max(0, side - own) // 2 for side, own in zip(self.size, (patch.width, patch.height), strict=True))
        x, y = (min(max(at, mid - room), mid + room) for at, mid, room in zip(near, patch.centre, slack, strict=True))
        return x, y

    def _anywhere(self, look: Look, others: list[Track]) -> Match | None:
        """Return the one place on screen that shows a trusted pose. The scenery is searched ever more rarely."""
        if look.frame < self._search_at or not len(trusted := self._trusted()):
            return None
        self._search_at = look.frame + SEARCH_FRAMES[0]
        distinct = trusted[self.poses.edges(trusted) >= MIN_SOUGHT_EDGES]
        same_place = self.poses.match(look.scene, self._on_screen, 2, distinct)
        found = self._among(look, others, trusted)
        found += [same_place] if same_place and same_place.error <= SURE_ERROR else []
        if not found and look.frame >= self._scan_at:
            self._scan_at = look.frame + self._search_frames
            self._search_frames = min(self._search_frames * 3 // 2, SEARCH_FRAMES[1])
            # The poses of a moment ago come first: an older one may be a costume that someone else now wears.
            found = self.poses.search(look.scene, distinct[np.isin(distinct, self._recent_poses)], SURE_ERROR)
            found = found or self.poses.search(look.scene, distinct[:MAX_SOUGHT_POSES], SURE_ERROR)
        best = min(found, key=lambda match: match.error, default=None)
        if best and any(distance(twin.centre, best.centre) > TILE and twin.error < best.error + 0.05 for twin in found):
            return None
        return best

    def _trusted(self, min_credit: int = TRUSTED_CREDIT) -> np.ndarray:
        """Return the poses with this much credit, the best first."""
        ranked = self.poses.favourites(MAX_POSES)
        return np.asarray(ranked[self.poses.credits[ranked] >= min_credit])

    def _advance(self, look: Look, last: Point, centre: Point) -> None:
        """Move the player, and judge its pose by whether we asked for that."""
        self.step = centre[0] - last[0], centre[1] - last[1]
        self._screen_step = (self.step[0] - look.shift[0], self.step[1] - look.shift[1]) if self.is_in_view else (0, 0)
        self.stride = stride = self._obedience.follow(centre, look.frame, self._presses)
        self._place(look, centre)
        if self._screen_step != (0, 0):
            self._pinned_strides = (
                0 if distance(self._screen_step, (0, 0)) > 1 or look.shift == (0, 0) else self._pinned_strides
            )
        elif stride:
            self._pinned_strides += 1
        if self._presses.is_idle(look.frame):
            self._resting_pose = self._pose
        if not stride or self._pose is None:
            return
        if self._obedience.answered:
            self.vote.count(stride)
        if stride.answers and self._resting_pose is not None:
            self._recent_poses.append(self._resting_pose)
            self.poses.credit(self._resting_pose, TRUSTED_CREDIT)
        if stride.press:
            self.poses.credit(self._pose, 1)
            self._recent_poses.append(self._pose)
            if self._obedience.strides % 4 == 0:
                self._measure_at(look, centre)
        elif stride.direction in ("left", "right") or self.vote.perspective == "above":
            self.poses.credit(self._pose, -1)
            if self.poses.credits[self._pose] <= MIN_CREDIT and self._obedience.score < 0:
                self.poses.erase(self._pose)
                self.lose()

    def _learn(self, look: Look, centre: Point, box: Box, instead_of: int | None = None) -> None:
        self._pose, self._matched_at = None, look.frame
        if poses := look.poses(centre, box):
            if instead_of is not None:
                self.poses.erase(instead_of)
            self._pose = self.poses.add(poses)
            self.poses.credit(self._pose, 1)

    def _measure_at(self, look: Look, centre: Point) -> None:
        around = Box.around(centre, (MAX_WIDTH, MAX_HEIGHT))
        for patch in find_patches(look.mask(around), (around.x, around.y))[:1]:
            if distance(patch.box.centre, centre) <= TILE:
                self._measure(patch.box)

    def _measure(self, patch: Box) -> None:
        """Take in the size of one of its patches. A sprite is made of whole tiles, and seldom fills them."""
        self.sizes.append((patch.width, patch.height))
        width, height = (max(1, (median_low(sides) + 5) // TILE) * TILE for sides in zip(*self.sizes, strict=True))
        self.size = width, height

    def _box_at(self, look: Look, match: Match) -> Box:
        return Box.around(look.in_area(match.centre), self.size)

    def _begin(self, look: Look, centre: Point, obedience: Obedience) -> None:
        self._obedience, self._resting_pose, self._matched_at = obedience, None, look.frame
        self.step, self._screen_step, self.stride = (0, 0), (0, 0), None
        self._place(look, centre)

    def _place(self, look: Look, centre: Point) -> None:
        self.centre, self.is_in_view, self._seen_at = centre, True, look.frame
        self._on_screen, self._search_frames = look.on_screen(centre), SEARCH_FRAMES[0]
