"""Lays out the screenshots taken by a button script as numbered pictures, side by side."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from autopilot.profiles.area import differ
from calibration.screen import Screen
from hal.frame import HEIGHT, WIDTH, Pixels

ACROSS, PER_SHEET, ENLARGEMENT = 4, 12, 2  # a larger sheet would be shrunk before a model sees it
CAPTION_PIXELS, GUTTER_PIXELS = 24, 4
BACKING, INK = (96, 48, 24), (255, 255, 255)


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    """A screenshot taken by a script, with its time from the script's start."""

    number: int
    ms: int
    screen: Screen | None  # None if the game had not been found in the capture
    same_as: int | None = None  # the earlier shot that it repeats

    def fields(self) -> dict[str, int]:
        """Return what a reply says of this shot."""
        return {"number": self.number, "ms": self.ms} | ({"same_as": self.same_as} if self.same_as else {})


def numbered(taken: Iterable[tuple[int, Screen | None]]) -> list[Shot]:
    """Number the screens that were taken at these times, and mark those that repeat an earlier one."""
    shots: list[Shot] = []
    for number, (ms, screen) in enumerate(taken, 1):
        shown = (shot for shot in shots if not shot.same_as)
        same = (shot.number for shot in shown if screen and shot.screen and not differ(screen, shot.screen))
        shots.append(Shot(number, ms, screen, next(same, None)))
    return shots


def filmstrips(shots: Sequence[Shot]) -> tuple[Pixels, ...]:
    """Return the shots that repeat no other, laid out on sheets, each captioned with its number and time."""
    cards = [_card(shot) for shot in shots if not shot.same_as]
    return tuple(_sheet(cards[first : first + PER_SHEET]) for first in range(0, len(cards), PER_SHEET))


def _card(shot: Shot) -> Pixels:
    """Return one screenshot enlarged, under a caption with its number and time."""
    height, width = HEIGHT * ENLARGEMENT, WIDTH * ENLARGEMENT
    card = np.full((CAPTION_PIXELS + height, width + GUTTER_PIXELS, 3), BACKING, np.uint8)
    if shot.screen:
        card[CAPTION_PIXELS:, :width] = shot.screen.colours.repeat(ENLARGEMENT, 0).repeat(ENLARGEMENT, 1)
    caption = f"#{shot.number}  {shot.ms} ms" + ("  no picture" if shot.screen is None else "")
    cv2.putText(card, caption, (4, CAPTION_PIXELS - 6), cv2.FONT_HERSHEY_SIMPLEX, 0.6, INK)
    return card


def _sheet(cards: list[Pixels]) -> Pixels:
    """Join captioned screenshots into one picture, as a grid."""
    across = min(ACROSS, len(cards))
    cards = cards + [np.full_like(cards[0], BACKING)] * (-len(cards) % across)
    return np.vstack([np.hstack(cards[first : first + across]) for first in range(0, len(cards), across)])
