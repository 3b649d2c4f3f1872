"""Opens picture and video files, and refuses those that are damaged or too large."""

import warnings
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import cast

import cv2
import numpy as np
from PIL import Image, UnidentifiedImageError

from calibration.profile import MAX_SIDE
from common.errors import BadInput
from common.files import write_atomically
from hal.frame import Frame, Pixels

FORMATS = "JPEG", "PNG", "BMP", "WEBP", "TIFF", "PPM", "GIF"
MAX_PIXELS = 4096 * 4096
MAX_FILE_BYTES = 128 << 20
SUFFIXES = {".avi", ".flv", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpg", ".ogv", ".ts", ".webm", ".wmv"}

Size = tuple[int, int]


def check_size(width: int, height: int) -> None:
    """Raise BadInput if a picture of this size is too large to decode."""
    if width * height > MAX_PIXELS or max(width, height) > MAX_SIDE:
        raise BadInput(
            f"It is {width}×{height}, over the limit of {MAX_PIXELS:,} pixels or {MAX_SIDE} a side. Crop it."
        )


def picture_size(path: Path) -> Size:
    """Return a picture file's width and height, or raise BadInput.

    Only the header is read, so a huge picture is never decoded.
    """
    try:
        if not path.is_file():
            raise BadInput("It is not a file. Name each picture." if path.exists() else "There is no such file.")
        if path.stat().st_size > MAX_FILE_BYTES:
            raise BadInput(f"It is over the limit of {MAX_FILE_BYTES >> 20} MB for a picture.")
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as picture:
            check_size(*picture.size)
            return picture.size
    except Image.DecompressionBombError:
        raise BadInput(f"It is far over the limit of {MAX_PIXELS:,} pixels. Crop it to the game.") from None
    except (UnidentifiedImageError, ValueError):
        raise BadInput(f"It is not a picture. Use one of {', '.join(FORMATS)}, or a video.") from None
    except OSError as error:
        raise BadInput(f"It cannot be opened: {error.strerror or error}.") from None


def load(path: Path) -> Frame:
    """Read a picture file into a frame, without decoding it."""
    try:
        return Frame(np.frombuffer(path.read_bytes(), np.uint8), "compressed")
    except OSError as error:
        raise BadInput(f"It cannot be read: {error.strerror}.") from None


def decoded(frame: Frame) -> Pixels:
    """Return a frame's BGR pixels, or raise BadInput if it is damaged."""
    picture = frame.bgr()
    if picture is None:
        raise BadInput("It is damaged or cut short, and cannot be decoded.")
    return picture


def is_video(path: Path) -> bool:
    """Return whether the file has a video's suffix or is an animated GIF."""
    if path.suffix.lower() != ".gif":
        return path.suffix.lower() in SUFFIXES
    with suppress(OSError, Image.DecompressionBombError), Image.open(path, formats=["GIF"]) as gif:
        return bool(getattr(gif, "is_animated", False))
    return False


def video_pictures(path: Path) -> Iterator[tuple[Pixels, float, int | None]]:
    """Yield each frame of a video file, its time in seconds, and the total number of frames if the file states it."""
    if not path.is_file():
        raise BadInput("It is not a file." if path.exists() else "There is no such file.")
    try:
        file = path.open("rb")  # FFmpeg gets the stream, so it cannot take the name for an address or a pattern
    except OSError as error:
        raise BadInput(f"It cannot be opened: {error.strerror}.") from None
    with file, ExitStack() as parts:
        video = cv2.VideoCapture(cast("cv2.IStreamReader", file), cv2.CAP_FFMPEG, [])
        parts.callback(video.release)
        check_size(int(video.get(cv2.CAP_PROP_FRAME_WIDTH)), int(video.get(cv2.CAP_PROP_FRAME_HEIGHT)))
        total = int(video.get(cv2.CAP_PROP_FRAME_COUNT))
        while (read := video.read())[0]:
            yield cast(Pixels, read[1]), video.get(cv2.CAP_PROP_POS_MSEC) / 1000, total if total > 0 else None


def write_png(path: Path, picture: Pixels) -> None:
    write_atomically(path, cv2.imencode(".png", picture)[1].tobytes())
