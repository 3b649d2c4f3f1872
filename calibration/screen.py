"""The Game Boy's own picture, recovered from a capture."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hal.frame import HEIGHT, WIDTH, Pixels

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
TrueColours = tuple[Pixels, Pixels | None]  # `Screen.colours` and `Screen.colour_doubt`
TILE = 8  # pixels along a side of the hardware's tiles, and of a Super Game Boy's palette cells


@dataclass(frozen=True, slots=True, eq=False)
class Screen:
    """The Game Boy's 160×144 picture as shades and colours, with how uncertain each pixel is."""

    shades: Pixels  # 144 × 160, from 0 (lightest) to 3 (darkest)
    picture: Pixels  # 144 × 160 × 3, BGR: good enough for a viewer, but it may hold the capture's noise
    doubt: Pixels | None = None  # per pixel, from 0 (certain) to 255 (a toss-up); None when all are certain
    runner_up: Pixels | None = None  # per pixel, the next most likely shade; given with `doubt`
    visible: Mask | None = None  # False where the capture cut the picture off; None when it is whole
    middle_order_known: bool = True  # False where colour hides which of shades 1 and 2 is the lighter
    true_colours: Callable[[], TrueColours] | None = None  # None if `picture` is exact

    @property
    def colours(self) -> Pixels:
        """The picture in BGR, with one value for each of the console's colours, the same from frame to frame.

        The values are the rig's, and differ from an emulator's. With a game pack they are recovered on first use.
        """
        return self.true_colours()[0] if self.true_colours else self.picture

    @property
    def colour_doubt(self) -> Pixels | None:
        """How uncertain each pixel of `colours` is, from 0 (certain) to 255 (a toss-up); None when all are certain."""
        return self.true_colours()[1] if self.true_colours else None

    def moved(self, right: int, down: int) -> "Screen":
        """Return the screen with its crop shifted right and down. Pixels that come into view are marked not visible."""

        def slid(image: NDArray[Any]) -> NDArray[Any]:
            return np.roll(image, (-down, -right), (0, 1))

        @cache
        def true_colours() -> TrueColours:
            return slid(self.colours), None if self.colour_doubt is None else slid(self.colour_doubt)

        rows, columns = (np.arange(side) + by for side, by in ((HEIGHT, down), (WIDTH, right)))
        visible = np.outer((rows >= 0) & (rows < HEIGHT), (columns >= 0) & (columns < WIDTH))
        visible &= True if self.visible is None else slid(self.visible)
        doubt, runner_up = (None if image is None else slid(image) for image in (self.doubt, self.runner_up))
        return Screen(
            slid(self.shades), slid(self.picture), doubt, runner_up, visible, self.middle_order_known, true_colours
        )


Judge = Callable[[Screen], float]
"""How much a screen looks like a game that the caller knows, rightly framed: from 0 (not at all) to 1."""
