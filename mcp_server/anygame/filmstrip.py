"""Lays out the screenshots taken by a button script as numbered pictures, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels

ACROSS, PER_SHEET, ENLARGEMENT = 4, 12, 2  # a larger sheet would be shrunk before a model sees it
CAPTION_PIXELS, GUTTER_PIXELS = 24, 4
BACKING, INK = (96, 48, 24), (255, 255, 255)


@dataclass(frozen=True, slots=True, eq=False)
class Shot:
    """A screenshot taken by a script, with its time from the script's start."""

    ms: int
    picture: Pixels | None  # None if the game had not been found in the capture


def filmstrips(shots: Sequence[Shot]) -> tuple[Pixels, ...]:
    """Return the shots laid out on sheets, each shot captioned with its number and time."""
    cards = [_card(number, shot) for number, shot in enumerate(shots, 1)]
    return tuple(_sheet(cards[first : first + PER_SHEET]) for first in range(0, len(cards), PER_SHEET))


def _card(number: int, shot: Shot) -> Pixels:
    """Return one screenshot enlarged, under a caption with its number and time."""
    height, width = HEIGHT * ENLARGEMENT, WIDTH * ENLARGEMENT
    card = np.full((CAPTION_PIXELS + height, width + GUTTER_PIXELS, 3), BACKING, np.uint8)
    if shot.picture is not None:
        card[CAPTION_PIXELS:, :width] = shot.picture.repeat(ENLARGEMENT, 0).repeat(ENLARGEMENT, 1)
    caption = f"#{number}  {shot.ms} ms" + ("  no picture" if shot.picture is None else "")
    cv2.putText(card, caption, (4, CAPTION_PIXELS - 6), cv2.FONT_HERSHEY_SIMPLEX, 0.6, INK)
    return card


def _sheet(cards: list[Pixels]) -> Pixels:
    """Join captioned screenshots into one picture, as a grid."""
    across = min(ACROSS, len(cards))
    cards = cards + [np.full_like(cards[0], BACKING)] * (-len(cards) % across)
    return np.vstack([np.hstack(cards[first : first + across]) for first in range(0, len(cards), across)])
