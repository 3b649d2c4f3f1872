"""Sprites and animations are told from a view that starts to scroll."""

import numpy as np

from vision.motion.edges import find_edges
from vision.motion.scroll import STILL, measure_scroll

LAND = np.random.default_rng(0).integers(0, 4, (144, 160), np.uint8)


def test_scattered_sprites_are_no_scroll():
    after = LAND.copy()
    for number in range(9):
        after[16 * number : 16 * number + 8, 16 * number : 16 * number + 16] = 0
    assert measure_scroll(find_edges(LAND), find_edges(after), (0, 0), None) is STILL


def test_a_strip_of_ground_is_seen_to_start_scrolling_under_a_still_sky():
    before = LAND.copy()
    before[72:88] = before[104:] = 0
    after = before.copy()
    after[88:104] = np.roll(before[88:104], -2, axis=1)
    assert measure_scroll(find_edges(before), find_edges(after), (0, 0), None).shift == (2, 0)
