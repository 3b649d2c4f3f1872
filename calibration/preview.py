"""Draws a picture with which a person can check a calibration."""

from typing import cast

import cv2
import numpy as np

from calibration.profile import Geometry
from calibration.screen import Screen
from hal.frame import HEIGHT, WIDTH, Pixels

ZOOM = 4
OUTLINE = 255, 0, 255
GAP = 16


def preview(capture: Pixels, geometry: Geometry | None, screen: Screen | None) -> Pixels:
    """Return the capture with the game outlined, and the recovered screen beside it."""
    scale = ZOOM * HEIGHT / capture.shape[0]
    size = max(1, round(capture.shape[1] * scale)), ZOOM * HEIGHT
    outlined = cast(Pixels, cv2.resize(capture, size, interpolation=cv2.INTER_AREA))
    if geometry is None or screen is None:
        return outlined
    box = geometry.left, geometry.top, WIDTH * geometry.scale_x, HEIGHT * geometry.scale_y
    cv2.rectangle(outlined, [round(side * scale) for side in box], OUTLINE, 2)
    recovered = screen.colours.repeat(ZOOM, 0).repeat(ZOOM, 1)
    return np.hstack([outlined, np.full((ZOOM * HEIGHT, GAP, 3), 128, np.uint8), recovered])
