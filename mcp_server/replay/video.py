"""Writes part of a run as a video or a GIF."""

import math
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import cast

import av
import cv2
import numpy as np
from PIL import Image

from common.errors import BadInput, GbrigError
from hal.frame import Pixels
from hal.interface import FRAMES_PER_SECOND
from mcp_server.replay.captions import Captions
from mcp_server.replay.run import Run


@dataclass(frozen=True, slots=True)
class Format:
    """How one kind of file is encoded: its codec, frame rate and default enlargement."""

    fourcc: str | None  # None is a GIF
    fps: int
    scale: int


FORMATS = {".mp4": Format("avc1", 30, 5), ".webm": Format("VP90", 30, 5), ".gif": Format(None, 20, 3)}
ENCODERS = {
    "avc1": ("libx264", {"preset": "veryfast", "crf": "20"}),
    "VP90": ("libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "crf": "24", "b": "0"}),
}
MAX_GIF_PIXELS = 400_000_000  # a GIF is held in memory, at a byte each, until it is written
MAX_VIDEO_S = 24 * 3600
LAST_LOOK_S = 1


@dataclass(frozen=True, slots=True)
class Cut:
    """Which calls of a run a video shows, and at what speed and size."""

    first_call: int | None = None  # counted from 1
    last_call: int | None = None
    speed: float = 1
    scale: int | None = None
    with_calls: bool = True
    font: Path | None = None


class Video:
    """One video of a run. Making it checks the arguments, and `write` does the slow work."""

    def __init__(self, run: Run, out: Path, cut: Cut) -> None:
        if out.suffix.lower() not in FORMATS:
            raise BadInput(f"{out.name} must end in one of: {', '.join(FORMATS)}.")
        self._run, self._out, self._cut, self._format = run, out, cut, FORMATS[out.suffix.lower()]
        self._scale = cut.scale or self._format.scale
        self._captions = Captions(run, self._scale, cut.font) if cut.with_calls else None
        self._start, self._end = _span(run, cut)
        self._step = cut.speed * FRAMES_PER_SECOND / self._format.fps
        self.pictures = math.ceil((self._end - self._start) / self._step) + LAST_LOOK_S * self._format.fps
        self._size = self._picture(0).shape[1::-1]
        is_gif = self._format.fourcc is None
        longest_s = MAX_GIF_PIXELS // math.prod(self._size) // self._format.fps if is_gif else MAX_VIDEO_S
        if self.seconds > longest_s:
            raise BadInput(
                f"That would last {self.seconds:,.0f} s, and the limit is {longest_s:,} s. "
                f"Choose calls with --from and --to, or raise --speed{', or write an .mp4' if is_gif else ''}."
            )

    @property
    def seconds(self) -> float:
        return self.pictures / self._format.fps

    def write(self, on_picture: Callable[[], None] = lambda: None) -> None:
        """Encode the video, calling `on_picture` after each picture. An existing file is replaced only on success."""

        def pictures() -> Iterator[Pixels]:
            for number in range(self.pictures):
                yield self._picture(min(self._end, self._start + round(number * self._step)))
                on_picture()

        self._out.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._out.parent, prefix=".gbrig-replay-") as scratch:
            path = Path(scratch) / f"video{self._out.suffix.lower()}"
            if self._format.fourcc:
                self._encode(path, self._format.fourcc, pictures())
            else:
                images = map(_with_palette, pictures())
                next(images).save(path, save_all=True, append_images=images, duration=1000 // self._format.fps, loop=0)
            path.replace(self._out)

    def _picture(self, frame: int) -> Pixels:
        """Return the video's picture for that frame: the enlarged screen, and any captions beside it."""
        run, scale = self._run, self._scale
        picture = cv2.resize(run.film.picture_at(frame), None, fx=scale, fy=scale, interpolation=cv2.INTER_NEAREST)
        if not self._captions:
            return cast("Pixels", picture)
        last = self._cut.last_call or len(run.calls)
        begun = last if frame >= self._end else min(max(run.begun_by(frame), self._cut.first_call or 0), last)
        return np.hstack([picture, self._captions.at(frame, begun)], dtype=np.uint8)

    def _encode(self, path: Path, fourcc: str, pictures: Iterator[Pixels]) -> None:
        encoder, options = ENCODERS[fourcc]
        try:
            with av.open(path, "w", options={"movflags": "+faststart"}) as file:  # it plays while it downloads
                stream = cast("av.VideoStream", file.add_stream(encoder, self._format.fps, options))
                stream.width, stream.height = self._size
                stream.pix_fmt = "yuv420p"  # the only one that every browser takes
                for picture in pictures:
                    file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "bgr24")))
                file.mux(stream.encode())
        except av.FFmpegError as error:
            raise GbrigError(f"{self._out} could not be written ({error.strerror}). Check the free space.") from None


def _span(run: Run, cut: Cut) -> tuple[int, int]:
    """Return the first and last frame of the chosen calls. Raises BadInput if the run has no such calls."""
    count, first, last = len(run.calls), cut.first_call, cut.last_call
    if max(first or 0, last or 0) > count:
        raise BadInput(f"This run has {count} calls. Lower --from or --to.")
    if first and last and first > last:
        raise BadInput(f"--from {first} is after --to {last}. Exchange them.")
    end = min(run.calls[last - 1].last_frame, run.film.last_frame) if last else run.film.last_frame
    return min(run.calls[first - 1].first_frame, end) if first else 0, end


def _with_palette(picture: Pixels) -> Image.Image:
    """Convert a picture to an image with a palette, as a GIF needs."""
    return Image.fromarray(picture[:, :, ::-1]).quantize(method=Image.Quantize.FASTOCTREE)
