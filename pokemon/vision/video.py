"""Reading a video with memory, as if it were being played."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import cast

import cv2
from PIL import Image

from calibration.live import LiveCalibration
from calibration.screen import Judge, Screen
from common.errors import BadInput
from hal.frame import Frame, Pixels
from hal.interface import FRAMES_PER_SECOND
from pokemon.memory.recall import Recall
from pokemon.observation import Observation
from pokemon.transcript import Transcript
from pokemon.vision.pictures import check_size
from pokemon.vision.tracker import Tracker
from vision.live import CapturePerception

SUFFIXES = {".avi", ".flv", ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4", ".mpg", ".ogv", ".ts", ".webm", ".wmv"}


@dataclass(frozen=True, slots=True)
class Change:
    number: int  # of the video's frame, from 0
    time_s: float
    seen: Observation
    screen: Screen | None
    heard: tuple[str, ...]  # the messages that ended here


class _Playback:
    """A capture and a clock that stand at one frame of a video."""

    real_time = False

    def __init__(self) -> None:
        self.frame = 0
        self.picture: Frame | None = None

    def latest(self) -> Frame | None:
        return self.picture

    def wait_until(self, frame: int, *, picture: bool = True) -> None:
        self.frame = max(self.frame, frame)


def is_video(path: Path) -> bool:
    if path.suffix.lower() != ".gif":
        return path.suffix.lower() in SUFFIXES
    with suppress(OSError, Image.DecompressionBombError), Image.open(path, formats=["GIF"]) as gif:
        return bool(getattr(gif, "is_animated", False))
    return False


def read_video(
    path: Path, judge: Judge, tracker: Tracker, progress: Callable[[int, int | None], None]
) -> Iterator[Change]:
    """Each change in what is seen. `progress` is told the frames read, and their total if the file states it."""
    playback, transcript = _Playback(), Transcript()
    perception = CapturePerception(playback, playback, LiveCalibration(judge=judge), tracker.see, Observation)
    recall: Recall | None = None
    last: Change | None = None
    for number, (picture, time_s, total) in enumerate(_pictures(path)):
        playback.wait_until(round(time_s * FRAMES_PER_SECOND))
        playback.picture = Frame(picture, "bgr", number, playback.frame)
        seen = perception.look()
        heard = tuple(transcript.feed(seen, playback.frame))
        if recall := recall or (Recall(tracker.facts) if tracker.facts else None):
            seen = recall.feed(seen, playback.frame)
        if last is None or heard or _gist(seen) != _gist(last.seen):
            yield (last := Change(number, time_s, seen, perception.screen(), heard))
        progress(number + 1, total)
    if last is None:
        raise BadInput("It is no video that FFmpeg can decode, or it is cut short.")
    if heard := tuple(transcript.flush()):
        yield replace(last, number=number, time_s=time_s, heard=heard)


def _gist(seen: Observation) -> Observation:
    """Without what changes while nothing happens: ages, a blinking arrow, and each pixel of a step."""
    player = seen.player and replace(seen.player, stride=None)
    return replace(
        seen, age_s=None, prompt=False, player=player, text=tuple(row.replace("▼", " ").rstrip() for row in seen.text)
    )


def _pictures(path: Path) -> Iterator[tuple[Pixels, float, int | None]]:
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
