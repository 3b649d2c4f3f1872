"""Recognises the flashes with which a battle opens in Generation II.

The wipe that follows leaves scraps of the map that can match another place. The timing is from pret's
engine/battle/battle_transition.asm.
"""

from pokemon.vision.trail import MAX_WIPE_FRAMES, Trail

_FLASH_PERIODS = range(16, 31)  # it is 24 frames. Poison flashes every 32 at the fastest
_MIN_SWING = 32  # of the screen's mean darkness, out of 255
_STILL_FRAMES = 12  # before the first flash brightens, in which the player surely stands


class BattleOpening:
    """Tells when the screens are a battle's opening: from its second flash until the screen is blank.

    A flash is a sharp brightening of the whole screen.
    """

    def __init__(self) -> None:
        self.end()

    def end(self) -> None:
        """Note a blank screen or writing, which no opening has."""
        self._extreme = 0.0  # the darkest since the screen began to darken, or the lightest since it brightened
        self._is_darkening = True
        self._flashed_at: int | None = None
        self._free_frames = 0  # the trail's, at that flash
        self._began_at: int | None = None

    def is_showing(self, trail: Trail, frame: int, darkness: float) -> bool:
        """Take in a screen's mean darkness, and return whether the screen is part of an opening.

        As one is recognised, its frames are taken off the time in which the trail says the player may have walked.
        """
        if self._began_at is not None and frame - self._began_at > MAX_WIPE_FRAMES:
            self.end()
        if self._began_at is None and self._is_flash(darkness):
            if self._flashed_at is not None and frame - self._flashed_at in _FLASH_PERIODS:
                self._began_at = frame
                trail.free_frames = max(0, min(trail.free_frames, self._free_frames) - _STILL_FRAMES)
            self._flashed_at, self._free_frames = frame, trail.free_frames
        return self._began_at is not None

    def _is_flash(self, darkness: float) -> bool:
        """Follow the screen's darkness up and down, and return whether it has just turned down."""
        self._extreme = (max if self._is_darkening else min)(self._extreme, darkness)
        if abs(darkness - self._extreme) < _MIN_SWING:
            return False
        self._extreme, self._is_darkening = darkness, not self._is_darkening
        return not self._is_darkening
