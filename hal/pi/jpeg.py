"""Detects MJPEG frames that have lost a USB packet.

Since Linux 6.14, uvcvideo delivers such a frame with an error flag. OpenCV hides the flag, and decodes a wrong picture.
"""

import re

import numpy as np
import simplejpeg  # type: ignore[import-untyped]

from hal.frame import Pixels

# libjpeg's words. Spare bytes in the picture's data come before a restart marker (D0 to D7) or the last marker (D9).
PADDING = re.compile(r"extraneous bytes before marker 0xd[0-79]")
PADDED_FRAMES_TO_TRUST = 10  # in a row: losses are rare, so that many mean that the device pads every frame
SEGMENT = re.compile(rb"\xff([\xc0-\xcf\xda-\xfe])(..)", re.DOTALL)  # a marker, and the length of what follows it
START_OF_IMAGE, START_OF_SCAN, FIRST_OPTIONAL_MARKER = b"\xff\xd8", b"\xda", b"\xe0"
BASELINE_SCAN = bytes((0, 63, 0))  # every coefficient, at full precision


class JpegCheck:
    """Checks one device's frames. Spare bytes are a sign of loss, unless the device pads all its frames."""

    def __init__(self) -> None:
        self._padded_in_a_row = 0

    def whole(self, jpeg: Pixels) -> Pixels | None:
        """Return the frame in a form that decodes with no warning about its header, or None if it is damaged."""
        warning = _decoder_warning(jpeg)
        # libjpeg reports only its first warning, so a harmless one about the header would hide a loss.
        if warning and not PADDING.search(warning) and (plain := _with_plain_header(jpeg)) is not None:
            jpeg, warning = plain, _decoder_warning(plain)
        padded = bool(PADDING.search(warning))
        if self._padded_in_a_row < PADDED_FRAMES_TO_TRUST:
            self._padded_in_a_row = self._padded_in_a_row + 1 if padded else 0
        return jpeg if not warning or (padded and self._padded_in_a_row >= PADDED_FRAMES_TO_TRUST) else None


def _decoder_warning(jpeg: Pixels) -> str:
    """Return the decoder's warning, if any. Decoding small and grey reads the whole frame at half the cost."""
    try:
        simplejpeg.decode_jpeg(jpeg.data, "GRAY", min_height=1, min_width=1, strict=True)
    except ValueError as error:
        return str(error)
    return ""


def _with_plain_header(jpeg: Pixels) -> Pixels | None:
    """Return the frame without its header's optional segments and filler, and with a baseline scan's parameters."""
    data, kept, end = jpeg.tobytes(), [START_OF_IMAGE], len(START_OF_IMAGE)
    while found := SEGMENT.search(data, end):
        end = found.start(2) + int.from_bytes(found[2])
        segment = data[found.start() : end]
        if found[1] == START_OF_SCAN:
            return np.frombuffer(b"".join([*kept, segment[: -len(BASELINE_SCAN)], BASELINE_SCAN, data[end:]]), np.uint8)
        if found[1] < FIRST_OPTIONAL_MARKER:
            kept.append(segment)
    return None
