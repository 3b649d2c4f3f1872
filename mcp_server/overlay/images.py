"""Encodes pictures as data URLs, which travel in the event stream and need no further request."""

import base64

import cv2

from hal.frame import WIDTH, Frame, Pixels

CAPTURE_WIDTH = 640
CAPTURE_QUALITY = 75


def png_url(picture: Pixels) -> str:
    return _url("png", cv2.imencode(".png", picture)[1].tobytes())


def capture_preview(frame: Frame) -> dict[str, object] | None:
    """Return a small picture of a captured frame, with the frame's full size, or None if it cannot be decoded."""
    picture = frame.bgr()
    if picture is None:
        return None
    height, width = picture.shape[:2]
    if width == WIDTH:
        return {"url": png_url(picture), "size": [width, height]}
    small = cv2.resize(picture, (CAPTURE_WIDTH, height * CAPTURE_WIDTH // width), interpolation=cv2.INTER_AREA)
    jpeg = cv2.imencode(".jpg", small, [cv2.IMWRITE_JPEG_QUALITY, CAPTURE_QUALITY])[1]
    return {"url": _url("jpeg", jpeg.tobytes()), "size": [width, height]}


def _url(kind: str, data: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(data).decode()}"
