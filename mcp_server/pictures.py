"""Turns the game's pictures into MCP image content."""

import base64
from typing import Any

import cv2
from mcp.types import ImageContent

from autopilot.state import GameState
from common.errors import DeviceError
from hal.frame import WIDTH, Pixels

ENLARGEMENT = 3  # models misread the font at its own size
# Enlarged rows repeat, so one filter does nearly as well as trying all five, in a quarter of the time.
PNG_OPTIONS = cv2.IMWRITE_PNG_COMPRESSION, 3, cv2.IMWRITE_PNG_FILTER, cv2.IMWRITE_PNG_FILTER_UP


def screenshot(state: GameState[Any]) -> Pixels:
    """Return the game's newest screen in colour. Raises DeviceError if it has not been found in the capture."""
    screen = state.screen()
    if screen is None:
        raise DeviceError("The Game Boy's picture has not been found in the capture yet. Call wait, then try again.")
    return screen.colours


def image_content(picture: Pixels) -> ImageContent:
    """Encode a picture as PNG image content. One of the Game Boy's own width is enlarged first."""
    scale = ENLARGEMENT if picture.shape[1] == WIDTH else 1
    enlarged = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
    png = cv2.imencode(".png", enlarged, PNG_OPTIONS)[1]
    return ImageContent(type="image", data=base64.b64encode(png.tobytes()).decode(), mime_type="image/png")
