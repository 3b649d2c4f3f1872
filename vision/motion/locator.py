"""Says where each picture lies: in which area, and at which camera.

After a cut the picture is sought among the known areas. One that is not found starts a draft area, which gets a number
only once the player is seen in it, so that titles, menus and battles leave no trace. Thresholds were chosen by trial.
"""

from collections.abc import Iterable

import numpy as np

from calibration.screen import TILE
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.motion.area import EDGES, Area
from vision.motion.atlas import Atlas
from vision.motion.backdrop import MAX_SMEARED_AGREEMENT, ROWS, Comparison
from vision.motion.palette import PaletteWatch
from vision.motion.passages import DOOR_PIXELS, Passage, Spot
from vision.motion.recognition import candidates, grid_offset
from vision.motion.scroll import STILL, Bars, Scroll, measure_scroll
from vision.motion.smear import SMEARS
from vision.motion.view import Box, Point, distance

MIN_PICTURE_EDGES = 100  # a picture with fewer is blank
# Of a picture with the background: below which it has been cut (a menu can hide the rest), a draft is dropped, and
# the camera is checked.
MIN_AGREEMENT, MIN_DRAFT_AGREEMENT, GOOD_AGREEMENT = 0.3, 0.6, 0.8
MIN_LIKENESS = 0.25
MIN_SURE_CELLS = 40  # that a scroll must explain, to be believed without asking the background
MAX_SPRITE_MISSES, MAX_WINDOW_MISSES = 6, 24  # cells that moving sprites, or a sliding window, can hide in one look
MAX_PLAYER_MISSES = 12  # which can be most of a sparse view
MIN_CONTRAST = 0.9  # see `Comparison.contrast`
SLOW_FADE_FRAMES = 90
SEARCH_FRAMES, CHECK_FRAMES = 8, 32  # between searches for an area, and between checks of the camera
JOIN_FRAMES = 60  # between searches for an area that the present one has grown into
DRAFT_FRAMES = 8  # for which a draft must last
MAX_BAR_CHANGE = 0.4  # of its edges, as its figures change
MAX_DRAFT_CHUNKS = 100  # a title can scroll for ever
FAMILIAR_CELLS = 8  # the lead that is given to the place which was left, or which this way led to before
MAX_DOOR_FRAMES = 150  # a longer cut is a battle or a scene


class Locator:
    """Follows the camera. After each `place`, `comparison` is the picture laid over its area, or None."""

    def __init__(self, atlas: Atlas) -> None:
        self.comparison: Comparison | None = None
        self.shift: Point | None = None  # of the camera since the last picture, or None after a cut
        self.speed = 0.0, 0.0  # in pixels a frame
        self.is_fading = False
        self._atlas = atlas
        self._bars, self._palette = Bars(), PaletteWatch()
        self._picture: Pixels | None = None
        self._frame = self._entered_at = self._search_at = self._join_at = 0
        self._checked: tuple[int | None, int] | None = None  # the area and its revision, at the last search for a join
        self._named_at = -SLOW_FADE_FRAMES
        self._left: Spot | None = None  # where the player was last seen, in an area with a number
        self._left_at = 0
        self._barred: tuple[tuple[int, int], Pixels] | None = None  # the rows and edges of the last view with bars
        self._has_arrived = self._was_uncovered = False  # in this visit: the player has been seen, and with no window
        self._doubts_windows = False  # until it is seen next

    @property
    def was_named_dim(self) -> bool:
        """Whether the area got its number during a slow fade, and now shows more than was stored."""
        is_young = self._named_at < self._palette.changed_at <= self._frame < self._named_at + SLOW_FADE_FRAMES
        if not (is_young and self.comparison) or self.is_fading:
            return False
        is_all_over = np.count_nonzero(self.comparison.unexplained.any(axis=1)) > ROWS // 2  # unlike a text box
        return bool(is_all_over and self.comparison.contrast * MIN_CONTRAST > 1)

    def place(self, picture: Pixels, frame: int, frames: int) -> None:
        """Take in a picture's planes, which came this many frames after the last."""
        scroll, before = self._scroll(picture, frames), self.comparison
        moved = before and self._moved(picture, before, scroll or STILL)
        if before and moved and before.smear:  # which lay between two places
            moved = self._sharpest(picture, moved)
        if picture is not self._picture and not (moved and moved.smear):  # a blend's colours are no new palette
            self._palette.see(picture, frame)
        self._picture, self._frame, self.is_fading = picture, frame, self._palette.is_fading(frame)
        if before and moved and (after := moved if moved.smear else self._stay(picture, before, moved, scroll)):
            self.comparison = after
            self.shift = after.camera[0] - before.camera[0], after.camera[1] - before.camera[1]
            self.speed = self.shift[0] / frames, self.shift[1] / frames
            return
        self._leave()
        if scroll and frame >= self._search_at and np.count_nonzero(picture[EDGES]) >= MIN_PICTURE_EDGES:
            self._search_at, self._entered_at = frame + SEARCH_FRAMES, frame
            known = self._recognise(picture, self._atlas.areas.values(), None)
            self._enter(known or self._draft(picture))

    def meet_player(self, centre: Point, *, is_walking: bool, is_covered: bool) -> None:
        """Take in where the player is. A draft then gets its number, unless it is a known area after all.

        `is_covered` says that a text box or a menu is open.
        """
        assert self.comparison and self._picture is not None
        area, camera = self.comparison.area, self.comparison.camera
        if self._is_false_window(centre, is_walking):
            self._leave()
            self._doubts_windows = True
            return
        if area.number is None:
            if self.is_fading or self.comparison.smear or self._frame - self._entered_at < DRAFT_FRAMES:
                return
            on_screen = centre[0] - camera[0], centre[1] - camera[1]
            if not is_walking and (is_covered or self._is_like_place_left(self._picture, on_screen)):
                return
            if known := self._recognise(self._picture, self._atlas.areas.values(), on_screen):
                self._enter(known)
                self.shift = None
                return
            self._named_at = self._frame
        if area.rows != (0, HEIGHT) and not (self.is_fading or is_covered):
            self._barred = area.rows, self._picture[EDGES]
        here = Spot(area.number or self._atlas.add(area), camera, centre)
        if self._left and not self._has_arrived and self._entered_at - self._left_at <= MAX_DOOR_FRAMES:
            self._atlas.passages.add(Passage(self._left, here))
        self._left, self._left_at, self._has_arrived, self._doubts_windows = here, self._frame, True, False

    def join_areas(self) -> bool:
        """Make the present area and another one, if it has grown into that. Say whether it had."""
        if not (before := self.comparison) or self._picture is None or self._frame < self._join_at:
            return False
        checked, self._checked = self._checked, (before.area.number, before.area.revision)
        if checked == self._checked:
            return False
        self._join_at = self._frame + JOIN_FRAMES
        if not (join := self._atlas.join(before.area)):
            return False
        camera = join.moved(before.camera) if before.area.number == join.area else before.camera
        self._enter(Comparison(self._picture, self._atlas.areas[join.into], camera))
        self._left = self._left and self._left.after(join)
        return True

    def _scroll(self, picture: Pixels, frames: int) -> Scroll | None:
        if picture is self._picture:
            return STILL
        if self._picture is None or np.count_nonzero(picture[EDGES]) < MIN_PICTURE_EDGES:
            return None
        box, before = self._atlas.player.box, self.comparison
        player = box.moved(-before.camera[0], -before.camera[1]) if box and before else None
        expected = round(self.speed[0] * frames), round(self.speed[1] * frames)
        return measure_scroll(self._picture[EDGES], picture[EDGES], expected, player)

    def _stay(self, picture: Pixels, before: Comparison, after: Comparison, scroll: Scroll | None) -> Comparison | None:
        """Return the picture's place in the present area, or None if it no longer shows it."""
        tiles = self._atlas.tiles
        if self._frame - self._palette.changed_at < SLOW_FADE_FRAMES and after.contrast < MIN_CONTRAST:
            self.is_fading = True
        if after.agreement > MIN_AGREEMENT / 2 and not self.is_fading:
            after.learn_animations(tiles)
        if before.area.number is None:
            is_stale = self.is_fading and self._palette.changed_at > self._entered_at
            is_stale |= len(before.area.kinds) > MAX_DRAFT_CHUNKS
            return None if is_stale or after.window or after.agreement < MIN_DRAFT_AGREEMENT else after
        is_unlike = after.agreement < MIN_AGREEMENT and not after.fits(tiles, self._atlas.player.size, is_expected=True)
        if (is_unlike and after.misses > MAX_PLAYER_MISSES) or not (scroll or after.hits):
            return None
        if after.misses - before.misses > MAX_WINDOW_MISSES and not self.is_fading and after.contradicts(tiles):
            return None
        if after.agreement < GOOD_AGREEMENT and not self.is_fading and self._frame >= self._search_at:
            self._search_at = self._frame + CHECK_FRAMES
            found = self._recognise(picture, [before.area], None)
            return found if found and found.agreement > after.agreement + 0.15 else after
        return after

    def _moved(self, picture: Pixels, before: Comparison, scroll: Scroll) -> Comparison:
        """Lay the picture over the area after a scroll, or where it was if that explains it better."""
        area, (x, y), (right, down) = before.area, before.camera, scroll.shift
        if scroll.bands is None:
            return Comparison(picture, area, (x, y), before)
        unmoved = None
        if (scroll.cells < MIN_SURE_CELLS or before.window) and not before.smear:
            unmoved = Comparison(picture, area, (x, y), before)
            if unmoved.misses - before.misses <= (MAX_WINDOW_MISSES if before.window else MAX_SPRITE_MISSES):
                moved = Comparison(picture, area, (x + right, y + down), before)
                # The player hides more or fewer cells as it lies on the grid, so misses alone do not decide.
                is_better = moved.hits - unmoved.hits > max(0, moved.misses - unmoved.misses) and not before.window
                return moved if is_better else unmoved
        if before.agreement > MIN_DRAFT_AGREEMENT and scroll.cells >= MIN_SURE_CELLS:
            self._bars.learn(scroll.bands)
            self._take_out_bars(before)
        moved = Comparison(picture, area, (x + right, y + down), before)
        if moved.agreement >= GOOD_AGREEMENT or moved.smear or before.smear:
            return moved
        return max(moved, unmoved or Comparison(picture, area, (x, y), before), key=lambda one: one.agreement)

    def _sharpest(self, picture: Pixels, near: Comparison) -> Comparison:
        """Lay the picture that follows a smeared one where it fits best, within two pixels of a place."""
        if near.agreement >= GOOD_AGREEMENT or near.smear:
            return near
        x, y = near.camera
        others = (Comparison(picture, near.area, (x + right, y + down), near) for right, down in SMEARS)
        return max((near, *others), key=lambda one: MAX_SMEARED_AGREEMENT if one.smear else one.agreement)

    def _take_out_bars(self, before: Comparison) -> None:
        """Give the area the rows that the bars leave, and forget what was stored from rows that are now a bar's."""
        (top, bottom), (x, y) = before.area.rows, before.camera
        before.area.rows = new_top, new_bottom = self._bars.rows
        for first, last in ((top, new_top), (new_bottom, bottom)):
            if first < last:
                before.forget(Box(x, y + first, WIDTH, last - first), self._atlas.tiles)
                before.save()

    def _is_false_window(self, centre: Point, is_walking: bool) -> bool:
        """Say whether the player shows that what looks like a window is another room, with the same walls or floor."""
        if not (window := self.comparison and self.comparison.window):
            self._was_uncovered |= not self.is_fading
            return False
        has_leapt = self._has_arrived and self._left and distance(centre, self._left.centre) > DOOR_PIXELS
        return bool(has_leapt or (is_walking and not self._was_uncovered and window.overlap(Box(*centre, 1, 1))))

    def _is_like_place_left(self, picture: Pixels, on_screen: Point) -> bool:
        """Say whether the picture may be the place where the player last was, behind a large menu."""
        if not (left := self._left) or distance(on_screen, left.on_screen) > TILE:
            return False
        there = Comparison(picture, self._atlas.areas[left.area], left.camera)
        return there.agreement >= MIN_LIKENESS and not there.contradicts(self._atlas.tiles)

    def _leave(self) -> None:
        if self.comparison and self.comparison.area.number is not None:
            self.comparison.area.close()
        self.comparison, self.shift, self.speed = None, None, (0, 0)
        self._has_arrived = self._was_uncovered = False

    def _draft(self, picture: Pixels) -> Comparison:
        """Start a new area. It keeps the last area's bars if the picture still shows them."""
        area = Area(self._atlas.tiles)
        if self._barred:
            (top, bottom), edges = self._barred
            old, new = (np.vstack((plane[:top], plane[bottom:])) for plane in (edges, picture[EDGES]))
            if np.count_nonzero(old ^ new) < MAX_BAR_CHANGE * np.count_nonzero(old):
                area.rows = top, bottom
        return Comparison(picture, area, grid_offset(picture[EDGES]))

    def _enter(self, comparison: Comparison) -> None:
        self.comparison, self._bars = comparison, Bars(comparison.area.rows)

    def _recognise(self, picture: Pixels, areas: Iterable[Area], player: Point | None) -> Comparison | None:
        """Return the picture's place in one of these areas. `player` is its centre on screen, once that is known."""
        numbered, left, passages = {area.number: area for area in areas}, self._left, self._atlas.passages
        familiar = {(spot.area, spot.camera) for spot in (left, *passages.beyond(left))} if left else set()
        places = {(area.number, camera) for area, camera in candidates(picture[EDGES], numbered.values())} | familiar
        is_door = self._entered_at - self._left_at <= MAX_DOOR_FRAMES and not self._has_arrived
        best, best_score = None, 0
        for number, camera in sorted(place for place in places if place[0] in numbered):
            if left and is_door and number and passages.is_look_alike(left, number, camera, player):
                continue
            found = Comparison(picture, numbered[number], camera)
            score = found.hits - found.misses + FAMILIAR_CELLS * ((number, camera) in familiar)
            is_left = bool(left and (number, camera) == (left.area, left.camera))
            if (best and score <= best_score) or (found.window and self._doubts_windows):
                continue
            if found.fits(self._atlas.tiles, self._atlas.player.size, is_expected=is_left):
                best, best_score = found, score
        return best
