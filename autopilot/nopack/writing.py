"""Reads a picture's writing into the fields of an observation: `text`, `dialogue` and `menu`."""

from dataclasses import replace

from autopilot.nopack.observation import NoPackObservation, Picture
from calibration.screen import Screen
from vision.layout.reader import LayoutReader
from vision.text.lines import UNKNOWN, rows
from vision.text.reader import TextReader


class WritingReader:
    """Adds what is written on screen to each observation, and sets the scene if there is a text box or a menu."""

    def __init__(self, text: TextReader) -> None:
        self._text, self.layouts = text, LayoutReader()

    def read(self, seen: NoPackObservation, picture: Picture) -> NoPackObservation:
        lines = self._text.read(picture.screen)
        layout = self.layouts.read(picture.screen, lines, picture.frame)
        return replace(
            seen,
            scene="menu" if layout.choices else "dialogue" if layout.box else seen.scene,
            text=tuple(rows(lines)),
            dialogue=UNKNOWN if layout.unread else " ".join(layout.dialogue) or None,
            prompt=layout.prompt,
            menu=layout.choices.menu if layout.choices else None,
            lines=lines,
            layout=layout,
        )


def read_still(screen: Screen, text: TextReader) -> NoPackObservation:
    """Read one picture with no memory of others, except for the font that `text` has learnt."""
    return WritingReader(text).read(NoPackObservation("unknown"), Picture(screen, 0))
