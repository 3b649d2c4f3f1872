"""Telling a whole MJPEG frame from one that lost a USB packet.

Since Linux 6.14, uvcvideo delivers such a frame with an error flag. OpenCV hides the flag, and decodes a wrong picture.
"""

import simplejpeg  # type: ignore[import-untyped]

from hal.frame import Pixels

PADDING = "extraneous bytes before marker"  # libjpeg's words
PADDED_FRAMES_IN_A_HABIT = 10


class JpegCheck:
    """Spare bytes are a sign of loss, unless this device is one of those that pad their frames."""

    def __init__(self) -> None:
        self._padded_in_a_row = 0

    def is_whole(self, jpeg: Pixels) -> bool:
        complaint = _complaint(jpeg)
        padded = PADDING in complaint
        if self._padded_in_a_row < PADDED_FRAMES_IN_A_HABIT:
            self._padded_in_a_row = self._padded_in_a_row + 1 if padded else 0
        return not complaint or (padded and self._padded_in_a_row >= PADDED_FRAMES_IN_A_HABIT)


def _complaint(jpeg: Pixels) -> str:
    """The decoder's complaint, if any. Decoding small and grey still reads the whole frame, at a tenth of the cost."""
    try:
        simplejpeg.decode_jpeg(jpeg.data, "GRAY", min_height=1, min_width=1, strict=True)
    except ValueError as error:
        return str(error)
    return ""
