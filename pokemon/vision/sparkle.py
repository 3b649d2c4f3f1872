"""Tells a shiny wild Pokémon by the sparkles that circle it for a second, before the battle's first words.

Its colours would not do: a grey console shows none, and many shinies differ less than capture devices do.
"""

from dataclasses import replace

import cv2
import numpy as np

from calibration.screen import Mask, Screen
from hal.frame import Pixels
from pokemon.observation import Observation

_ENEMY, _PLAYER = np.s_[:56, 96:152], np.s_[48:96, 16:64]  # their pictures
_SKY, _TEXT = np.s_[8:40, 8:80], np.s_[108:132, 16:144]  # both are blank
_MID_GREY = 128
# Chosen by trial
_MIN_CHANGE = 48  # in a channel, for a pixel to count as another colour
_MIN_PIXELS = 6
_MIN_LOOKS = 3  # a damaged frame makes two: as it comes, and as it goes


class SparkleWatch:
    """Watches the start of each battle, and marks the enemy as shiny from then on if it sparkled."""

    def __init__(self) -> None:
        self._is_due = False  # the map has shown, and since then no battle's words or panel
        self._at_rest: Pixels | None = None  # the picture once the two sides had slid in and taken their colours
        self._last: Pixels | None = None
        self._sparkling_looks = 0

    def see(self, seen: Observation, screen: Screen, *, pictures_move: bool) -> Observation:
        """Return the observation, with a shiny enemy marked. With `pictures_move`, motion alone is no sparkle."""
        if seen.scene == "overworld":
            self._is_due, self._at_rest, self._last, self._sparkling_looks = True, None, None, 0
        elif seen.scene == "battle" and self._is_due:
            self._is_due = not (seen.dialogue or seen.battle)
            if self._is_due:
                self._look(screen.picture, pictures_move)
        elif self._is_due and self._at_rest is not None and _is_flash(screen):
            self._sparkling_looks = _MIN_LOOKS  # slow looks miss it, but it tells where sparkles match the picture
        if self._sparkling_looks >= _MIN_LOOKS and seen.battle and seen.battle.enemy:
            return replace(seen, battle=replace(seen.battle, enemy=replace(seen.battle.enemy, shiny=True)))
        return seen

    def _look(self, picture: Pixels, pictures_move: bool) -> None:
        last, self._last = self._last, picture.copy()
        if last is None or _differ(last[_PLAYER], picture[_PLAYER]):
            return
        if self._at_rest is None or _differ(self._at_rest[_PLAYER], picture[_PLAYER]):
            self._at_rest = last
        before, now = self._at_rest[_ENEMY], picture[_ENEMY]
        if _differ(last[_ENEMY], now) and _differ(before, now):
            self._sparkling_looks += not pictures_move or _has_new_colour(before, now)


def _is_flash(screen: Screen) -> bool:
    """Whether the scene is black above a white text box, as for five frames at the first sparkles."""
    return bool(screen.picture[_SKY].max() < _MID_GREY < screen.picture[_TEXT].min())


def _changed(before: Pixels, now: Pixels) -> Mask:
    return np.asarray(cv2.absdiff(before, now).max(axis=2) >= _MIN_CHANGE)


def _differ(before: Pixels, now: Pixels) -> bool:
    return bool(np.count_nonzero(_changed(before, now)) >= _MIN_PIXELS)


def _has_new_colour(before: Pixels, now: Pixels) -> bool:
    """Whether some pixels have a colour that is near none of the earlier picture's. A moving picture keeps its four."""
    known = np.unique(before.reshape(-1, 3) // 8, axis=0).astype(np.int16) * 8 + 4
    distances = np.abs(now[_changed(before, now)].astype(np.int16)[:, None] - known).max(axis=2).min(axis=1)
    return bool(np.count_nonzero(distances >= _MIN_CHANGE) >= _MIN_PIXELS)
