"""Detects a capture device's "no signal" picture. Black does not count, because games fade to black too."""

import cv2
import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels

THUMBNAIL = 64, 36
EVEN = 24  # the range of values in an area of one colour
VIVID, MUTED = 120, 60  # a primary's channel is on above the one, and off below the other
MIN_BARS = 5  # of the six primary and secondary colours


def shows_no_signal(bgr: Pixels) -> bool:
    """Return whether a capture shows colour bars, or is plain blue or green and wider than a Game Boy's screen."""
    small = cv2.resize(bgr, THUMBNAIL, interpolation=cv2.INTER_LINEAR)
    upper = small[2 : THUMBNAIL[1] // 2]  # SMPTE bars have other patterns lower down
    if (np.ptp(upper, axis=0).max(1) < EVEN).mean() < 0.8:
        return False
    row = np.median(upper, axis=0)
    primaries = {tuple(colour > VIVID) for colour in row if ((colour > VIVID) | (colour < MUTED)).all()}
    hues = {channels for channels in primaries if 0 < sum(channels) < 3}
    plain = bool(np.ptp(small, axis=(0, 1)).max() < EVEN) and bgr.shape[1] / bgr.shape[0] > 1.1 * WIDTH / HEIGHT
    return len(hues) >= MIN_BARS or (plain and hues in ({(True, False, False)}, {(False, True, False)}))


def could_be_no_signal(samples: Pixels) -> bool:
    """Return whether the samples could be of vertical bars or of one colour: a cheap test for `shows_no_signal`."""
    if cv2.norm(samples[8:32], samples[33:57], cv2.NORM_L1) >= 4 * samples[8:32].size:
        return False
    inner = samples[8:-8, 8:-8]
    return bool(np.ptp(inner[0], axis=0).max() > EVEN / 2 or np.ptp(inner[::2, ::2], axis=(0, 1)).max() < EVEN)
