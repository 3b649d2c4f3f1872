"""A game that is read in true colour sees changes that its four shades would hide."""

import numpy as np

from calibration.live import LiveCalibration
from hal.frame import Frame

PALETTE = np.array([(248, 248, 248), (248, 160, 120), (160, 80, 40), (0, 0, 0)], np.uint8)


def test_colours_are_read_at_once_while_they_are_asked_for_and_no_longer(made_up):
    live, now = LiveCalibration(judge=lambda screen: 1.0), iter(range(0, 4000, 4))

    def show(picture):
        stamp = next(now)
        return live.recover(Frame(picture, "bgr", stamp, stamp))

    pictures = [PALETTE[made_up(seed)] for seed in range(2)]
    for number in range(12):
        assert np.array_equal(show(pictures[number % 2]).colours, pictures[number % 2])
    specked = pictures[1].copy()
    specked[tuple(np.argwhere(made_up(1) == 1)[0])] = (248, 176, 136)
    assert np.array_equal(show(specked).colours, specked)
    for number in range(12):
        show(pictures[number % 2])
    assert live.needs_only_shades
