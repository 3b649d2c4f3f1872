"""Turns a game's pictures, and our own presses, into views: where the screen lies in the map, and what moves there."""

from dataclasses import replace

import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels
from vision.motion.area import EDGES
from vision.motion.atlas import Atlas
from vision.motion.backdrop import Comparison, picture_planes
from vision.motion.locator import Locator
from vision.motion.look import Look, find_patches
from vision.motion.poses import Scene
from vision.motion.presses import PressLog
from vision.motion.sprites import Sprites
from vision.motion.stitching import Stitcher
from vision.motion.view import Box, Movement, View, distance

# An unchanged picture is read again at these ages in frames, since fades, drafts and imprints settle with time.
REREAD_AGES = 4, 8, 16, 24, 40, 64, 96
THOROUGH_FRAMES = 6  # between the looks at which a scrolling view is stitched in, which is a third of their cost
MIN_FLIP_SPEED = 3  # pixels a frame: faster than anyone walks


class MotionTracker:
    """Follows one game. Tell `presses` of each change of the direction pad, and call `look` with each picture."""

    def __init__(self) -> None:
        self.presses = PressLog()
        self.atlas = Atlas(self.presses)
        self.view = View()
        self._read_at = self._changed_at = self._thorough_at = 0
        self.start_again()

    def start_again(self) -> None:
        """Forget where the view is, as when the atlas has been restored."""
        self._locator, self._sprites = Locator(self.atlas), Sprites(self.atlas.things, self.presses)
        self._last: tuple[Pixels, Pixels] | None = None  # the last picture, and its planes
        self.view = View(self.view.frame)
        self._lose_sprites()

    def look(self, colours: Pixels, frame: int, text_box: Box | None = None, *, has_menu: bool = False) -> View:
        """Take in a 160×144 BGR picture, which arrived at this frame of the clock.

        `text_box` is in screen pixels. With `has_menu`, what answers the pad is a cursor, and not the player.
        """
        if not self._last or not (colours is self._last[0] or np.array_equal(colours, self._last[0])):
            self._last, self._changed_at = (colours, picture_planes(colours)), frame
        elif not any(self._read_at < self._changed_at + age <= frame for age in REREAD_AGES):
            self.view = replace(self.view, frame=frame, movement="still" if self._locator.comparison else "cut")
            return self.view
        picture, locator, self._read_at = self._last[1], self._locator, frame
        if self.view.avatar and self.view.movement == "still" and locator.join_areas():
            self._lose_sprites()
        locator.place(picture, frame, max(1, frame - self.view.frame))
        if locator.shift is None:
            self._lose_sprites()
        if comparison := locator.comparison:
            self._read(picture, comparison, frame, text_box.moved(*comparison.camera) if text_box else None, has_menu)
            if box := self.atlas.player.box:
                is_walking, is_covered = bool(self.atlas.player.stride), bool(text_box or has_menu)
                locator.meet_player(box.centre, is_walking=is_walking, is_covered=is_covered)
            if locator.comparison is not comparison:  # the player showed that this is another place
                self._lose_sprites()
        self.view = self._describe(frame)
        return self.view

    def _lose_sprites(self) -> None:
        self._sprites.tracks.clear()
        self._stitcher = Stitcher(self.atlas, self._sprites)
        self.atlas.player.lose()

    def _read(self, picture: Pixels, comparison: Comparison, frame: int, text_box: Box | None, has_menu: bool) -> None:
        """Find the player and the other sprites, and stitch in the rest."""
        tiles, player, sprites, locator = self.atlas.tiles, self.atlas.player, self._sprites, self._locator
        shift = locator.shift or (0, 0)
        is_thorough = not comparison.smear and (shift == (0, 0) or frame >= self._thorough_at + THOROUGH_FRAMES)
        self._thorough_at = frame if is_thorough else self._thorough_at
        is_clear = not (comparison.window or text_box or comparison.smear)
        if locator.was_named_dim and not comparison.smear:
            comparison.adopt(Box(*comparison.camera, WIDTH, HEIGHT), [], tiles)
        elif is_clear and not locator.is_fading:
            comparison.learn_scenery(tiles, finds_tiles=is_thorough)
        foreground = comparison.foreground() & (not locator.is_fading)
        for cover in filter(None, (comparison.window, text_box)):
            foreground[comparison.span(cover.grown(2))] = False
        look = Look(frame, comparison, Scene(picture[EDGES]), foreground, shift, locator.is_fading, text_box)
        player.follow(look, sprites.tracks)
        if box := player.box:
            if is_clear and look.is_background(box):
                comparison.forget(box.grown(1), tiles)  # it was there when the background was first seen
            foreground[comparison.span(box.grown(1))] = False
        sprites.follow(look, find_patches(foreground, comparison.origin))
        if not has_menu and (chosen := player.challenge(look, sprites.in_view(frame))):
            sprites.tracks.remove(chosen)
        if player.box and comparison.area.number is not None and is_thorough:
            sprites.identify(look, player.box)
        if is_thorough:
            self._stitcher.stitch(look)
        comparison.save()

    def _describe(self, frame: int) -> View:
        comparison, player = self._locator.comparison, self.atlas.player
        movement, perspective = self._movement(), player.vote.perspective
        if not comparison or (area := comparison.area.number) is None:
            return View(frame, movement, perspective=perspective)
        things = self._sprites.things(frame)
        return View(frame, movement, area, comparison.camera, comparison.playfield, player.box, things, perspective)

    def _movement(self) -> Movement:
        """Name the camera's move. In a flip it is quick, along one axis, and leaves the player behind."""
        shift = self._locator.shift
        if shift is None or shift == (0, 0):
            return "still" if shift else "cut"
        is_quick = max(map(abs, self._locator.speed)) >= MIN_FLIP_SPEED or self.view.movement == "flip"
        is_left_behind = 2 * distance(self.atlas.player.step, (0, 0)) < distance(shift, (0, 0))
        return "flip" if is_quick and is_left_behind and 0 in shift else "scroll"
