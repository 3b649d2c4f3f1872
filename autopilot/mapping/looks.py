"""Guesses from its colours whether a tile that was never tried is ground. The guess only orders the tries."""

from collections.abc import Collection

import numpy as np
from numpy.typing import NDArray

from autopilot.mapping.places import TILE, Tiles
from vision.motion.area import Area


class TileLooks:
    """Holds a few numbers for each kind of tile: its mean colour, its contrast and its darkest shade."""

    def __init__(self) -> None:
        self._features: dict[int, NDArray[np.float64]] = {}

    def learn(self, area: Area, tiles: Tiles) -> None:
        """Measure the kinds of an area that are new."""
        kinds, firsts = np.unique(tiles.kinds, return_index=True)
        new = {kind: first for kind, first in zip(kinds.tolist(), firsts.tolist(), strict=True) if kind}
        if not new.keys() - self._features.keys():
            return
        colours = area.picture()[2]
        for kind in new.keys() - self._features.keys():
            top, left = (TILE * index for index in divmod(new[kind], tiles.kinds.shape[1]))
            pixels = colours[top : top + TILE, left : left + TILE].reshape(-1, 3)
            shades = pixels.mean(axis=1)
            self._features[kind] = np.array([*pixels.mean(axis=0), 2 * shades.std(), shades.min()])

    def like_ground(self, kinds: Collection[int], ground: Collection[int], walls: Collection[int]) -> set[int]:
        """Return those of `kinds` that look more like some kind of ground than like any kind of wall."""
        asked, *examples = ([kind for kind in some if kind in self._features] for some in (kinds, ground, walls))
        if not (asked and all(examples)):
            return set()
        points = np.array([self._features[kind] for kind in asked])[:, None]
        to_ground, to_wall = (
            np.abs(points - [self._features[kind] for kind in some]).sum(axis=2).min(axis=1) for some in examples
        )
        return {kind for kind, is_nearer in zip(asked, to_ground < to_wall, strict=True) if is_nearer}
