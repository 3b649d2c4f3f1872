"""Observes a game with no pack: passes each picture through the readers, and turns its text box into messages."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from autopilot.follower import Follower
from autopilot.nopack.observation import NoPackObservation, Picture
from autopilot.nopack.transcript import NoPackTranscript
from autopilot.nopack.writing import WritingReader
from autopilot.perception import Perception
from autopilot.state import GameState
from common.notices import Notices
from hal.buttons import Button
from vision.novelty import Novelty

MAX_CATCH_UP_FRAMES = 60  # after which what is being read is an animation, which must not keep a screen from settling

Reader = Callable[[NoPackObservation, Picture], NoPackObservation]
"""Returns the observation with what it reads from the picture added."""


class NoPackObserver(GameState[NoPackObservation]):
    """The state of any game, with readers that add to each observation before the followers get it."""

    def __init__(self, perception: Perception[NoPackObservation], folder: Path, notices: Notices | None = None) -> None:
        super().__init__(perception, NoPackObservation("unknown"), folder, notices)
        self.writing = WritingReader(self.hud.reader)
        self._transcript = NoPackTranscript()
        changes = _ChangeCounter(self.writing)
        self.readers: Sequence[Reader] = self.writing.read, changes.read  # called in order at each look with a picture
        self.followers = *self.followers, changes

    @property
    def is_reading(self) -> bool:
        return self.writing.is_behind

    def _read(self, seen: NoPackObservation) -> NoPackObservation:
        if picture := seen.picture:
            for read in self.readers:
                seen = read(seen, picture)
        return seen

    def _messages_ended_by(self, seen: NoPackObservation) -> list[str]:
        return self._transcript.feed(seen, self.now) if seen.picture and self.writing.is_fresh else []

    def _messages_standing(self) -> list[str]:
        return self._transcript.flush() if self.seen.layout.box else self._transcript.give()


class _ChangeCounter(Follower):
    """Gives each observation its count of `changes`, and takes a blank screen for a transition.

    A new picture goes on counting as a change until it has been read, so that no reply is made before.
    """

    def __init__(self, writing: WritingReader) -> None:
        self._novelty, self._writing = Novelty(), writing
        self._novelties = self._novel_at = self._late_looks = 0

    def read(self, seen: NoPackObservation, picture: Picture) -> NoPackObservation:
        if (novelties := self._novelty.see(picture.screen, picture.frame)) != self._novelties:
            self._novelties, self._novel_at = novelties, picture.frame
        self._late_looks += self._writing.is_behind and picture.frame - self._novel_at <= MAX_CATCH_UP_FRAMES
        changes = novelties + self._late_looks
        return replace(seen, changes=changes, scene="transition" if self._novelty.is_blank else seen.scene)

    def on_press(self, buttons: frozenset[Button]) -> None:
        self._novelty.forget()
