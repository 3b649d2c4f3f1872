"""Reduces a capture to one sample per Game Boy pixel."""

from functools import lru_cache
from typing import Any, Literal, cast

import cv2
import numpy as np
import simplejpeg  # type: ignore[import-untyped]
from numpy.typing import NDArray

from calibration.profile import Geometry, Optics
from calibration.screen import Mask
from hal.frame import HEIGHT, WIDTH, Frame, Pixels

Pair = tuple[float, float]  # across, down
Mixing = Literal["none", "edges", "pairs"]
MIN_CHROMA_SAMPLES = 1.49  # across a pixel, for the middle one to lie within it
RIM = 3  # pixels sampled outside the game on each side, which show when it moves
ON_A_PIXEL = 0.06  # a sample this near the middle of one takes nothing of note from the next
INSIDE = np.s_[RIM:-RIM, RIM:-RIM]
DECODE_FLAGS = {
    (1, True): cv2.IMREAD_COLOR,
    (2, True): cv2.IMREAD_REDUCED_COLOR_2,
    (4, True): cv2.IMREAD_REDUCED_COLOR_4,
    (1, False): cv2.IMREAD_GRAYSCALE,
    (2, False): cv2.IMREAD_REDUCED_GRAYSCALE_2,
    (4, False): cv2.IMREAD_REDUCED_GRAYSCALE_4,
}
VIDEO_TO_FULL_RANGE = np.clip((np.arange(256) - 16) * 255 / 219 + 0.5, 0, 255).astype(np.uint8)  # ITU-R BT.601
CHROMA_TO_FULL_RANGE = np.clip((np.arange(256) - 128) * 255 / 224 + 128.5, 0, 255).astype(np.uint8)


def is_jpeg(frame: Frame) -> bool:
    return frame.encoding == "compressed" and frame.data.ravel()[:2].tobytes() == b"\xff\xd8"


def luma_of(picture: Pixels) -> Pixels:
    return picture if picture.ndim == 2 else cast(Pixels, cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY))


def pack_colours(bgr: Pixels) -> NDArray[np.uint16]:
    """Return a 16-bit number for each pixel's colour, which keeps all of a Game Boy Color's 15 bits."""
    return cv2.cvtColor(bgr, cv2.COLOR_BGR2BGR565).view(np.uint16)[..., 0]


def sample_frame(frame: Frame, geometry: Geometry, optics: Optics, *, colour: bool) -> Pixels | None:
    """Return samples of the game and a rim around it, in BGR or grey.

    None if the frame is damaged or of another size.
    """
    reduction = optics.reduction if is_jpeg(frame) else 1
    luma_plane = frame.encoding == "yuyv" and not colour
    if is_jpeg(frame):
        picture = cast("Pixels | None", cv2.imdecode(frame.data, DECODE_FLAGS[reduction, colour]))
    else:
        picture = cast(Pixels, cv2.extractChannel(frame.data, 0)) if luma_plane else frame.bgr()
    width, height = (-(-side // reduction) for side in geometry.capture_size)
    if picture is None or picture.shape[:2] != (height, width):
        return None
    samples = sample(picture, geometry, optics.replace(reduction=1) if reduction != optics.reduction else optics)
    if luma_plane:
        samples = cast(Pixels, cv2.LUT(samples, VIDEO_TO_FULL_RANGE))
    return sharpen(samples if colour else luma_of(samples), optics.sharpening)


def chroma_mixing(geometry: Geometry, reduction: int = 1) -> Mixing:
    """Say whether neighbouring Game Boy pixels mix their chroma, of which video has one sample to two pixels."""
    if geometry.scale_x == 1:
        return "pairs"
    first, step = geometry.left / (2 * reduction), geometry.scale_x / (2 * reduction)
    is_aligned = _whole_steps(first, step, WIDTH, geometry.capture_size[0]) is not None
    return "none" if is_aligned or step > MIN_CHROMA_SAMPLES else "edges"


def sample_ycc(frame: Frame, geometry: Geometry, optics: Optics) -> Pixels | None:
    """Return samples like `sample_frame`, but in YCrCb, and with the least possible mixing of neighbours' chroma."""
    if frame.encoding == "yuyv":  # by way of BGR, a pixel with its neighbour's chroma would be clipped
        if (luma := sample_frame(frame, geometry, optics, colour=False)) is None:
            return None
        halved = geometry.replace(left=geometry.left / 2, scale_x=geometry.scale_x / 2)
        _, blue, _, red = cv2.split(sample(frame.data.reshape(len(frame.data), -1, 4), halved, Optics(nearest=True)))
        return cast(Pixels, cv2.merge([luma, cv2.LUT(red, CHROMA_TO_FULL_RANGE), cv2.LUT(blue, CHROMA_TO_FULL_RANGE)]))
    if not is_jpeg(frame):
        samples = sample_frame(frame, geometry, optics, colour=True)
        return None if samples is None else cast(Pixels, cv2.cvtColor(samples, cv2.COLOR_BGR2YCrCb))
    if optics.smoothing and optics.reduction > 1:  # a second smoothing can help four shades, but blurs thin colours
        optics = Optics(reduction=optics.reduction)
    if optics.reduction > 1 and chroma_mixing(geometry, optics.reduction) != "none":
        optics = optics.replace(reduction=optics.reduction // 2)
    width, height = (-(-side // optics.reduction) for side in geometry.capture_size)
    try:  # OpenCV would interpolate the chroma
        picture = simplejpeg.decode_jpeg(
            frame.data.ravel(), "BGR", fastupsample=True, min_width=width, min_height=height, strict=False
        )
    except ValueError:
        return None
    if picture.shape[:2] != (height, width):
        return None
    samples = sharpen(sample(picture, geometry, optics), optics.sharpening)
    return cast(Pixels, cv2.cvtColor(samples, cv2.COLOR_BGR2YCrCb))


def reduce(picture: Pixels, by: int) -> Pixels:
    """Shrink a picture by a whole factor, as a JPEG decoder does when asked for a fraction of the size."""
    return (
        picture
        if by == 1
        else cast(Pixels, cv2.resize(picture, None, fx=1 / by, fy=1 / by, interpolation=cv2.INTER_AREA))
    )


def sample(picture: Pixels, geometry: Geometry, optics: Optics, size: tuple[int, int] = (WIDTH, HEIGHT)) -> Pixels:
    """Sample the middle of each Game Boy pixel, plus a rim.

    The picture must already be shrunk by `optics.reduction`.
    """
    step_x, step_y = geometry.scale_x / optics.reduction, geometry.scale_y / optics.reduction
    first_x = geometry.left / optics.reduction + (0.5 - RIM) * step_x - 0.5
    first_y = geometry.top / optics.reduction + (0.5 - RIM) * step_y - 0.5
    width, height = size[0] + 2 * RIM, size[1] + 2 * RIM
    if (step_x, step_y, first_x, first_y) == (1, 1, -RIM, -RIM) and picture.shape[1::-1] == size:
        return cast(Pixels, cv2.copyMakeBorder(picture, RIM, RIM, RIM, RIM, cv2.BORDER_REPLICATE))
    if optics.smoothing:
        picture, first_x, first_y = _smooth(picture, (first_x, first_y), (step_x, step_y), (width, height))
    return _warp(picture, (first_x, first_y), (step_x, step_y), (width, height), nearest=optics.nearest)


def _smooth(picture: Pixels, first: Pair, step: Pair, size: tuple[int, int]) -> tuple[Pixels, float, float]:
    """Crop and box-blur the picture over half a Game Boy pixel. Return it with the first sample's new x and y."""
    left, top = (max(0, int(at - by)) for at, by in zip(first, step, strict=True))
    right, bottom = (int(at + by * count) + 2 for at, by, count in zip(first, step, size, strict=True))
    across, down = (2 * max(1, round(by / 4)) for by in step)  # even, which also levels scanlines on every other row
    smoothed = cast(Pixels, cv2.blur(picture[top:bottom, left:right], (across, down)))
    return smoothed, first[0] - left + 0.5, first[1] - top + 0.5  # a box of even width is centred half a pixel early


def _warp(picture: Pixels, first: Pair, step: Pair, size: tuple[int, int], *, nearest: bool) -> Pixels:
    columns, rows = map(_whole_steps, first, step, size, picture.shape[1::-1])
    if columns and rows:
        return cast(Pixels, cv2.resize(picture[rows, columns], size, interpolation=cv2.INTER_NEAREST))
    matrix = np.array([[step[0], 0, first[0]], [0, step[1], first[1]]])
    flags = (cv2.INTER_NEAREST if nearest else cv2.INTER_LINEAR) | cv2.WARP_INVERSE_MAP
    return cast(Pixels, cv2.warpAffine(picture, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE))


def _whole_steps(first: float, step: float, count: int, length: int) -> slice | None:
    """Return the slice of an axis to resize from, if every sample falls on a whole pixel; otherwise None."""
    start, stride = round(first), round(step)
    off = max(abs(first - start), abs(first - start + (step - stride) * count))
    return slice(start, start + stride * count) if off < ON_A_PIXEL and 0 <= start <= length - stride * count else None


def sharpen(samples: NDArray[Any], strengths: Pair) -> NDArray[Any]:
    """Sharpen samples horizontally and vertically, to undo the blur between neighbours."""
    if not any(strengths):
        return samples
    across, down = (np.array([-by, 1 + 2 * by, -by], np.float32) for by in strengths)
    return cv2.sepFilter2D(samples, -1, across, down, borderType=cv2.BORDER_REPLICATE)


@lru_cache(maxsize=4)
def visible_part(geometry: Geometry) -> Mask | None:
    """Return a mask of the Game Boy pixels that lie inside the capture, or None if all do."""
    xs = geometry.left + (np.arange(WIDTH) + 0.5) * geometry.scale_x
    ys = geometry.top + (np.arange(HEIGHT) + 0.5) * geometry.scale_y
    width, height = geometry.capture_size
    visible = np.outer((ys > 0) & (ys < height), (xs > 0) & (xs < width))
    return None if visible.all() else visible
