"""Decides what of each picture is stored as background. Thresholds were chosen by trial."""

from vision.motion.atlas import Atlas
from vision.motion.figures import is_figure, uncover_figures
from vision.motion.look import Look
from vision.motion.sprites import Sprites, Track
from vision.motion.view import Box

IMPRINT_FRAMES, SCENERY_FRAMES = 8, 900  # for which a patch stands unchanged, before it is taken for background
WINDOW_STRIDES = 4  # that the player walks beside a window, before it is taken for background
SPRITE_MARGIN = 3


class Stitcher:
    """Stitches the pictures of one visit to an area."""

    def __init__(self, atlas: Atlas, sprites: Sprites) -> None:
        self._atlas, self._sprites = atlas, sprites
        self._window_strides = 0
        self._has_new_cells = True  # in which figures have not been sought

    def stitch(self, look: Look) -> None:
        """Store what has come into view, and whatever has turned out to be background after all."""
        comparison, tiles, player = look.comparison, self._atlas.tiles, self._atlas.player
        kept_out = [Box.around(player.centre, player.size).grown(SPRITE_MARGIN)] if player.centre else []
        kept_out += [look.text_box] if look.text_box else []
        tracks = self._sprites.in_view(look.frame)
        for track in tracks:
            if _is_scenery(track, look):
                comparison.adopt(track.patch.box.grown(1), kept_out, tiles)
                self._sprites.tracks.remove(track)
        if window := comparison.window:
            self._window_strides += bool(player.stride and player.stride.press)
            if self._window_strides >= WINDOW_STRIDES:
                comparison.adopt(window, kept_out, tiles)
            kept_out.append(window)
        else:
            self._window_strides = 0
        kept_out += [track.patch.box.grown(SPRITE_MARGIN) for track in tracks if track.obedience.strides > 1]
        self._has_new_cells |= comparison.learn_new(kept_out, tiles)
        is_quiet = look.shift == (0, 0) and not (window or look.is_fading)
        if self._has_new_cells and is_quiet and comparison.area.number is not None:
            self._has_new_cells = False
            uncover_figures(comparison, tiles)


def _is_scenery(track: Track, look: Look) -> bool:
    """Say whether a track is only the imprint of a sprite that has left, or a lasting change such as an open door."""
    box, still = track.patch.box, look.frame - track.changed_at
    if still >= IMPRINT_FRAMES and look.is_imprint(box):
        return True
    return still >= SCENERY_FRAMES and not track.obedience.strides and not is_figure(look.comparison, box)
