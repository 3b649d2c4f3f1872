"""Turns a game's pictures, and our own presses, into views: where the screen lies in the map, and what moves there.

After a cut the picture is sought among the known areas. One that is not found starts a draft area, which gets a number
only once the player is seen in it, so that titles, menus and battles leave no trace. Thresholds were chosen by trial.
"""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels
from vision.motion.area import EDGES, Area
from vision.motion.atlas import Atlas
from vision.motion.backdrop import Comparison, picture_planes
from vision.motion.look import Look, find_patches
from vision.motion.palette import PaletteWatch
from vision.motion.poses import Scene
from vision.motion.presses import PressLog
from vision.motion.recognition import candidates, grid_offset
from vision.motion.scroll import STILL, Bars, Scroll, measure_scroll
from vision.motion.sprites import Sprites
from vision.motion.view import Box, Movement, Point, View, distance

MIN_PICTURE_EDGES = 100  # a picture with fewer is blank
MIN_AGREEMENT = 0.3  # with the background, below which the view has been cut: a menu can hide the rest
MIN_DRAFT_AGREEMENT = 0.6
MIN_SURE_CELLS = 40  # that a scroll must explain, to be believed without asking the background
SLOW_FADE_FRAMES = 90
RETRY_FRAMES = 8  # between searches for an area
DRAFT_FRAMES = 8  # for which a draft must last
REST_FRAMES = 40  # after which an unchanged picture has nothing more to tell
IMPRINT_FRAMES, SCENERY_FRAMES = 8, 1200  # for which a patch stands unchanged, before it is taken for background
WINDOW_STRIDES = 4  # that the player walks beside a window, before it is taken for background
MIN_FLIP_SPEED = 3  # pixels a frame: faster than anyone walks
SPRITE_MARGIN = 3


class MotionTracker:
    """Follows one game. Tell `presses` of each change of the direction pad, and call `look` with each picture."""

    def __init__(self) -> None:
        self.presses = PressLog()
        self.atlas = Atlas(self.presses)
        self.view = View()
        self._sprites = Sprites(self.atlas.things, self.presses)
        self._bars, self._palette = Bars(), PaletteWatch()
        self._colours: Pixels | None = None
        self._picture: Pixels | None = None
        self._comparison: Comparison | None = None
        self._speed = 0.0, 0.0
        self._changed_at = self._entered_at = self._retry_at = self._window_strides = 0
        self._looked_at, self._named_at = 0, -SLOW_FADE_FRAMES

    def look(self, colours: Pixels, frame: int) -> View:
        """Take in a 160×144 BGR picture, which arrived at this frame of the clock."""
        is_same = colours is self._colours or (self._colours is not None and np.array_equal(colours, self._colours))
        if not is_same:
            self._changed_at = frame
        elif self._is_at_rest(frame):
            movement: Movement = "still" if self._comparison else "cut"
            self.view = replace(self.view, frame=frame, movement=movement)
            return self.view
        last, frames = self._picture, max(1, frame - self.view.frame)
        picture = last if is_same and last is not None else picture_planes(colours)
        self._colours, self._picture, self._looked_at = colours, picture, frame
        scroll = STILL if is_same else None if last is None else self._scroll(last, picture, frames)
        if not is_same:
            self._palette.see(picture, frame)
        before = self._comparison
        comparison = before and self._stay(picture, before, scroll, frame)
        if before and comparison:
            shift = comparison.camera[0] - before.camera[0], comparison.camera[1] - before.camera[1]
        else:
            self._leave()
            comparison, shift = self._enter(picture, frame) if scroll else None, (0, 0)
        self._comparison, self._speed = comparison, (shift[0] / frames, shift[1] / frames)
        self.view = View(frame, perspective=self.atlas.player.vote.perspective)
        if comparison:
            self._read(picture, comparison, shift, frame)
            self.view = self._describe(frame, self._movement(shift) if before else "cut")
        return self.view

    def cut(self) -> None:
        """Forget where the view is, as when the picture has been lost or the atlas restored."""
        self._leave()
        self._colours = self._picture = None
        self.view = View(self.view.frame)

    def _is_at_rest(self, frame: int) -> bool:
        """Say whether an unchanged picture can be skipped. While anything is unsettled, it is read now and then."""
        if self._looked_at == self._changed_at:
            return frame == self._looked_at or (self.view.avatar is not None and frame - self._looked_at < 4)
        is_due = self._looked_at - self._changed_at <= REST_FRAMES and frame - self._looked_at >= RETRY_FRAMES
        return not is_due

    def _scroll(self, last: Pixels, picture: Pixels, frames: int) -> Scroll | None:
        if np.count_nonzero(picture[EDGES]) < MIN_PICTURE_EDGES:
            return None
        box, before = self.atlas.player.box, self._comparison
        player = box.moved(-before.camera[0], -before.camera[1]) if box and before else None
        expected = round(self._speed[0] * frames), round(self._speed[1] * frames)
        return measure_scroll(last[EDGES], picture[EDGES], expected, player)

    def _stay(self, picture: Pixels, before: Comparison, scroll: Scroll | None, frame: int) -> Comparison | None:
        """Return the picture's place in the present area, or None if it no longer shows it."""
        comparison, tiles = self._moved(picture, before, scroll or STILL), self.atlas.tiles
        is_fading = self._is_fading(comparison, frame)
        if comparison.agreement > MIN_AGREEMENT / 2 and not is_fading:
            comparison.learn_animations(tiles)
        if before.area.number is None:
            is_stale = is_fading and self._palette.changed_at > self._entered_at
            return None if is_stale or comparison.window or comparison.agreement < MIN_DRAFT_AGREEMENT else comparison
        if comparison.misses - before.misses > 20 and not is_fading and comparison.contradicts(tiles):
            return None
        if comparison.agreement < MIN_AGREEMENT or not (scroll or comparison.hits):
            return None
        if comparison.agreement < 0.75 and not is_fading and frame >= self._retry_at:
            self._retry_at = frame + 4 * RETRY_FRAMES  # the camera may have slipped
            found = self._recognise(picture, [before.area])
            return found if found and found.agreement > comparison.agreement + 0.15 else comparison
        return comparison

    def _moved(self, picture: Pixels, before: Comparison, scroll: Scroll) -> Comparison:
        """Lay the picture over the area after a scroll, or where it was if that explains it better."""
        area, (x, y), (right, down) = before.area, before.camera, scroll.shift
        if scroll.bands is None:
            return Comparison(picture, area, (x, y), before)
        unmoved = None
        if scroll.cells < MIN_SURE_CELLS or before.window:
            unmoved = Comparison(picture, area, (x, y), before)
            if unmoved.misses <= before.misses + (24 if before.window else 6):  # sprites moved, or a window slid
                return unmoved
        if before.agreement > 0.6:
            self._learn_bars(before, scroll)
        moved = Comparison(picture, area, (x + right, y + down), before)
        if moved.agreement >= 0.8:
            return moved
        return max(moved, unmoved or Comparison(picture, area, (x, y), before), key=lambda one: one.agreement)

    def _is_fading(self, comparison: Comparison, frame: int) -> bool:
        is_recent = frame - self._palette.changed_at < SLOW_FADE_FRAMES
        return self._palette.is_fading(frame) or (is_recent and comparison.contrast < 0.9 and not self._window_strides)

    def _learn_bars(self, before: Comparison, scroll: Scroll) -> None:
        """Narrow or widen the rows that show the area, and take a bar that was stored as background out again."""
        assert scroll.bands is not None
        (top, bottom), (x, y) = before.area.rows, before.camera
        self._bars.learn(scroll.bands)
        before.area.rows = new_top, new_bottom = self._bars.rows
        for first, last in ((top, new_top), (new_bottom, bottom)):
            if first < last:
                before.forget(Box(x, y + first, WIDTH, last - first), self.atlas.tiles)
                before.save()

    def _leave(self) -> None:
        if self._comparison and self._comparison.area.number is not None:
            self._comparison.area.close()
        self._comparison, self._window_strides = None, 0
        self._sprites.tracks.clear()
        self.atlas.player.lose()

    def _enter(self, picture: Pixels, frame: int) -> Comparison | None:
        """Return the picture's place in a known area or in a new draft, or None if it is too soon to search again."""
        if frame < self._retry_at or np.count_nonzero(picture[EDGES]) < MIN_PICTURE_EDGES:
            return None
        self._retry_at, self._entered_at = frame + RETRY_FRAMES, frame
        comparison = self._recognise(picture) or Comparison(
            picture, Area(self.atlas.tiles), grid_offset(picture[EDGES])
        )
        self._bars = Bars(comparison.area.rows)
        return comparison

    def _recognise(self, picture: Pixels, areas: Iterable[Area] = ()) -> Comparison | None:
        found = (
            Comparison(picture, *place) for place in candidates(picture[EDGES], areas or self.atlas.areas.values())
        )
        fitting = [comparison for comparison in found if comparison.fits(self.atlas.tiles)]
        return max(fitting, key=lambda comparison: comparison.hits - 2 * comparison.misses, default=None)

    def _read(self, picture: Pixels, comparison: Comparison, shift: Point, frame: int) -> None:
        """Find the player and the other sprites, and stitch in the rest."""
        tiles, player, sprites, window = self.atlas.tiles, self.atlas.player, self._sprites, comparison.window
        is_fading = self._is_fading(comparison, frame)
        if (
            not is_fading
            and frame - self._named_at < SLOW_FADE_FRAMES
            and self._palette.changed_at > self._named_at
            and comparison.contrast > 1.1
        ):
            comparison.adopt(Box(*comparison.camera, WIDTH, HEIGHT), [], tiles)  # it was first seen while fading in
        elif not window and not is_fading:
            comparison.learn_scenery(tiles)
        foreground = comparison.foreground() & (not is_fading)
        if window:
            foreground[comparison.span(window.grown(2))] = False
        look = Look(frame, comparison, Scene(picture[EDGES]), foreground, shift, is_fading)
        player.follow(look, sprites.tracks)
        if box := player.box:
            if not window and look.is_background(box):
                comparison.forget(box.grown(1), tiles)  # it was there when the background was first seen
            foreground[comparison.span(box.grown(1))] = False
        sprites.follow(look, find_patches(foreground, comparison.origin))
        if chosen := player.challenge(look, sprites.in_view(frame)):
            sprites.tracks.remove(chosen)
        if comparison.area.number is not None:
            sprites.identify(look)
        self._stitch(look)
        if comparison.area.number is None and player.box and frame - self._entered_at >= DRAFT_FRAMES and not is_fading:
            if known := self._recognise(picture):
                self._leave()
                self._comparison, self._bars = known, Bars(known.area.rows)
            else:
                self.atlas.add(comparison.area)
                self._named_at = frame

    def _stitch(self, look: Look) -> None:
        """Store what has come into view, and whatever has turned out to be background after all."""
        comparison, tiles, player = look.comparison, self.atlas.tiles, self.atlas.player
        own = [Box.around(player.centre, player.size).grown(SPRITE_MARGIN)] if player.centre else []
        tracks = self._sprites.in_view(look.frame)
        for track in tracks:
            box, still = track.patch.box, look.frame - track.changed_at
            if (still >= IMPRINT_FRAMES and look.is_imprint(box)) or (
                still >= SCENERY_FRAMES and not track.obedience.strides
            ):
                comparison.adopt(box.grown(1), own, tiles)
                self._sprites.tracks.remove(track)
        moving = [track.patch.box.grown(SPRITE_MARGIN) for track in tracks if track.obedience.strides > 1]
        if window := comparison.window:
            self._window_strides += bool(player.stride and player.stride.press)
            if self._window_strides >= WINDOW_STRIDES:
                comparison.adopt(window, own, tiles)
            moving.append(window)
        else:
            self._window_strides = 0
        comparison.learn_new(own + moving, tiles)
        comparison.save()

    def _movement(self, shift: Point) -> Movement:
        if shift == (0, 0):
            return "still"
        is_fast = max(map(abs, self._speed)) >= MIN_FLIP_SPEED and 0 in shift
        is_carried = distance(self.atlas.player.step, (0, 0)) * 2 < distance(shift, (0, 0))
        return "flip" if is_carried and (is_fast or self._was_flip) else "scroll"

    _was_flip = False

    def _describe(self, frame: int, movement: Movement) -> View:
        comparison, player = self._comparison, self.atlas.player
        self._was_flip = movement == "flip"
        if not comparison or comparison.area.number is None:
            return View(frame, movement, perspective=player.vote.perspective)
        (x, y), (top, bottom) = comparison.camera, comparison.area.rows
        playfield, things = Box(x, y + top, WIDTH, bottom - top), self._sprites.things(frame)
        return View(
            frame, movement, comparison.area.number, (x, y), playfield, player.box, things, player.vote.perspective
        )
