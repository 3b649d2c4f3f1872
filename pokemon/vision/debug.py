"""Draws the intermediate results of reading a picture, for `gbrig read --debug`."""

from collections.abc import Iterator
from typing import cast

import cv2
import numpy as np

from calibration.preview import preview
from calibration.shading import UNSURE
from hal.frame import HEIGHT, WIDTH, Pixels
from pokemon.vision.annotate import annotate
from pokemon.vision.reader import ScreenReader
from pokemon.vision.stills import Still
from vision.fingerprint import TILE
from vision.landmarks import Landmarks

STAGES = "1-picture", "2-landmarks", "3-window", "4-samples", "5-light", "6-shades", "7-tiles"

_ZOOM = 4
_LANDMARK = 0, 200, 0
_GREYS = np.array([255, 170, 85, 0], np.uint8)
_CUT_OFF = 200, 120, 0


def draw_stages(picture: Pixels | None, still: Still, reader: ScreenReader) -> Iterator[tuple[str, Pixels]]:
    """Yield the name and an image of each of STAGES that the reading reached."""
    if picture is not None:
        yield "1-picture", picture
        if still.landmarks:
            yield "2-landmarks", _with_landmarks(picture, still.landmarks)
        if still.geometry and still.screen:
            yield "3-window", preview(picture, still.geometry, still.screen)
    if restored := still.restored:
        black, white = restored.light.black, restored.light.black + restored.light.contrast
        yield "4-samples", _enlarged(restored.samples)
        yield "5-light", np.hstack([_enlarged(end.clip(0, 255).astype(np.uint8)) for end in (white, black)])
    if screen := still.screen:
        shades = np.dstack([_GREYS[screen.shades]] * 3)
        if screen.doubt is not None:
            shades[screen.doubt > UNSURE] = 0, 0, 255
        if screen.visible is not None:
            shades[~screen.visible] = _CUT_OFF
        yield "6-shades", _enlarged(shades)
        yield "7-tiles", annotate(screen, still.seen, reader)


def _with_landmarks(picture: Pixels, landmarks: Landmarks) -> Pixels:
    drawn, origin = picture.copy(), landmarks.origin
    for row, column in landmarks.corners.tolist():
        left, top = origin.left + column * origin.scale_x, origin.top + row * origin.scale_y
        cv2.rectangle(
            drawn, [round(side) for side in (left, top, TILE * origin.scale_x, TILE * origin.scale_y)], _LANDMARK
        )
    return drawn


def _enlarged(image: Pixels) -> Pixels:
    return cast(Pixels, cv2.resize(image, (_ZOOM * WIDTH, _ZOOM * HEIGHT), interpolation=cv2.INTER_NEAREST))
