"""Reads a video frame by frame, following the player and remembering facts as in live play."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from autopilot.nopack.observation import NoPackObservation, Picture
from autopilot.nopack.transcript import NoPackTranscript
from autopilot.nopack.writing import WritingReader
from calibration.live import LiveCalibration
from calibration.screen import Judge, Screen
from common.errors import BadInput
from hal.frame import Frame
from hal.interface import FRAMES_PER_SECOND
from pokemon.memory.recall import Recall
from pokemon.observation import Observation
from pokemon.transcript import Transcript
from pokemon.vision.tracker import Tracker
from vision.live import CapturePerception
from vision.media import video_pictures
from vision.text.reader import TextReader


@dataclass(frozen=True, slots=True)
class Change:
    """Records a video frame at which the game's observed state changed, with its time and any messages that ended."""

    number: int  # of the video's frame, from 0
    time_s: float
    seen: Observation
    screen: Screen | None
    heard: tuple[str, ...]  # the messages that ended here
    no_pack: NoPackObservation | None = None  # what was read without one, while no pack knows the game


class _Playback:
    """Stands in for the capture and the clock, holding the current frame of a video."""

    real_time = False

    def __init__(self) -> None:
        self.frame = 0
        self.picture: Frame | None = None

    def latest(self) -> Frame | None:
        return self.picture

    def wait_until(self, frame: int, *, picture: bool = True) -> None:
        self.frame = max(self.frame, frame)


def read_video(
    path: Path, judge: Judge, tracker: Tracker, progress: Callable[[int, int | None], None]
) -> Iterator[Change]:
    """Yield each change in what the video shows.

    `progress` is called with the frames read, and their total if known.
    """
    playback, transcript = _Playback(), Transcript()
    perception = CapturePerception(playback, playback, LiveCalibration(judge=judge), tracker.see, Observation)
    writing, spoken = WritingReader(TextReader(), at_once=True), NoPackTranscript()
    recall: Recall | None = None
    last: Change | None = None
    for number, (picture, time_s, total) in enumerate(video_pictures(path)):
        playback.wait_until(round(time_s * FRAMES_PER_SECOND))
        playback.picture = Frame(picture, "bgr", number, playback.frame)
        seen = perception.look()
        heard = tuple(transcript.feed(seen, playback.frame))
        if recall := recall or (Recall(tracker.facts) if tracker.facts else None):
            seen = recall.feed(seen, playback.frame)
        no_pack = None
        if (
            (tracker.is_another_game or not tracker.facts)
            and seen.scene != "no_signal"
            and (screen := perception.screen())
        ):
            no_pack = writing.read(NoPackObservation("unknown"), Picture(screen, playback.frame))
            heard += tuple(spoken.feed(no_pack, playback.frame) if writing.is_fresh else ())
            no_pack = replace(no_pack, prompt=False) if no_pack.text else None
        if last is None or heard or (_stable_fields(seen), no_pack) != (_stable_fields(last.seen), last.no_pack):
            yield (last := Change(number, time_s, seen, perception.screen(), heard, no_pack))
        progress(number + 1, total)
    if last is None:
        raise BadInput("It is no video that FFmpeg can decode, or it is cut short.")
    if heard := (*transcript.flush(), *spoken.give()):
        yield replace(last, number=number, time_s=time_s, heard=heard)


def _stable_fields(seen: Observation) -> Observation:
    """Return the observation without what changes while nothing happens: ages, a blinking arrow and a step's pixels."""
    player = seen.player and replace(seen.player, stride=None)
    text = tuple(row.replace("▼", " ").rstrip() for row in seen.text)
    return replace(seen, age_s=None, prompt=False, player=player, text=text)
