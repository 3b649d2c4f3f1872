"""From one sample per Game Boy pixel to the four shades."""

import cv2
import numpy as np

from calibration.screen import Screen
from hal.frame import Pixels


def native_screen(bgr: Pixels) -> Screen:
    """The screen in an exact 160×144 picture."""
    luma = cv2.cvtColor(bgr, cv2.COLOR_BGR2GRAY)
    shades = 3 - np.digitize(luma, (20, 125, 225))
    grey = bool((bgr[..., 0] == bgr[..., 1]).all())
    return Screen(shades.astype(np.uint8), bgr, middle_order_known=grey)
