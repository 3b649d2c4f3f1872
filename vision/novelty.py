"""Tells a screen on which something new happens from one that only repeats an animation."""

import numpy as np

from calibration.screen import TILE, Screen
from hal.frame import HEIGHT, WIDTH

_REMEMBERED = 12  # pictures of each cell: more than the phases of water, a blinking arrow or a walk on the spot
_MAX_PHASE_FRAMES = 64  # a cell that stands still for longer is no longer animated
_ROWS, _COLUMNS, _WORDS = HEIGHT // TILE, WIDTH // TILE, 3  # a cell's row of 8 BGR pixels is three 64-bit words
_WEIGHTS = np.random.default_rng(0).integers(1 << 63, size=(1, TILE, 1, _WORDS), dtype=np.uint64) | np.uint64(1)


class Novelty:
    """Counts the pictures in which some 8×8 cell shows what it has not shown lately."""

    def __init__(self) -> None:
        self.count = 0
        self.is_blank = False  # the last picture is all one colour, as between two scenes
        self._history = np.zeros((_REMEMBERED, _ROWS * _COLUMNS), np.uint64)
        self._next = np.zeros(_ROWS * _COLUMNS, np.intp)  # for each cell, the place in its history to overwrite
        self._cells = np.zeros(_ROWS * _COLUMNS, np.uint64)
        self._repeated_at = np.full(_ROWS * _COLUMNS, -_MAX_PHASE_FRAMES)
        self._screen: Screen | None = None
        self._frame = 0

    def see(self, screen: Screen, frame: int) -> int:
        """Take in the next picture, and return the count."""
        self._frame = frame
        if screen is self._screen:
            return self.count
        words = np.ascontiguousarray(screen.colours).reshape(-1).view(np.uint64).reshape(_ROWS, TILE, _COLUMNS, _WORDS)
        cells = ((words ^ words >> np.uint64(29)) * _WEIGHTS).sum(axis=1).sum(axis=2).ravel()
        is_known = (self._history == cells).any(axis=0)
        self._repeated_at[is_known & (cells != self._cells)] = frame
        new = np.flatnonzero(~is_known)
        self._history[self._next[new], new] = cells[new]
        self._next[new] = (self._next[new] + 1) % _REMEMBERED
        self._cells, self._screen = cells, screen
        self.is_blank = bool((cells == cells[0]).all() and (screen.colours[:TILE, :TILE] == screen.colours[0, 0]).all())
        self.count += bool(len(new))
        return self.count

    def forget(self) -> None:
        """Take any change for new from now on, except in cells that are animated. A press can undo the one before."""
        is_still = self._frame - self._repeated_at >= _MAX_PHASE_FRAMES
        self._history[:, is_still] = self._cells[is_still]
