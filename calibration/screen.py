"""The Game Boy's own picture, recovered from a capture."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from hal.frame import Pixels

Floats = NDArray[np.float32]
Mask = NDArray[np.bool_]
TILE = 8  # pixels along a side of the hardware's tiles, and of a Super Game Boy's palette cells


@dataclass(frozen=True, slots=True, eq=False)
class Screen:
    shades: Pixels  # 144 × 160, from 0 (lightest) to 3 (darkest)
    colours: Pixels  # 144 × 160 × 3, BGR: the same picture as a viewer should see it
    doubt: Pixels | None = None  # per pixel, from 0 (certain) to 255 (a toss-up); None when all are certain
    runner_up: Pixels | None = None  # per pixel, the next most likely shade; given with `doubt`
    visible: Mask | None = None  # False where the capture cut the picture off; None when it is whole
    middle_order_known: bool = True  # False where colour hides which of shades 1 and 2 is the lighter


Judge = Callable[[Screen], float]
"""How much a screen looks like a game that the caller knows, rightly framed: from 0 (not at all) to 1."""
