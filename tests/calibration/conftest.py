from contextlib import closing

import numpy as np
import pytest

from gen1.rom.practice import SHIPPED_ROM
from hal.buttons import Button
from hal.sim import SimHal
from pokemon.vision.reader import ScreenReader

GREYS = np.array([[255] * 3, [170] * 3, [85] * 3, [0] * 3], np.uint8)


@pytest.fixture(scope="session")
def made_up():
    """made_up(seed) is the shades of a screen laid from a few random tiles, of no game."""

    def make(seed):
        luck = np.random.default_rng(seed)
        blocks = luck.choice(4, (12, 4, 4), p=[0.4, 0.25, 0.2, 0.15]).repeat(2, 1).repeat(2, 2)
        tiles = np.where(luck.random(blocks.shape) < 0.25, luck.integers(0, 4, blocks.shape), blocks)
        return tiles[luck.integers(0, 12, (18, 20))].transpose(0, 2, 1, 3).reshape(144, 160).astype(np.uint8)

    return make


@pytest.fixture(scope="session")
def grey():
    return lambda shades: GREYS[shades]


@pytest.fixture(scope="session")
def reader():
    return ScreenReader()


@pytest.fixture(scope="session")
def practice(reader):
    """The first native picture of each scene of the practice cartridge, up to its start menu."""
    from calibration.shading import native_screen

    pictures = {}
    with closing(SimHal(SHIPPED_ROM)) as hal:
        for now in range(60, 6000, 30):
            hal.clock.wait_until(now - 6)
            picture = hal.capture.latest().data
            seen = reader.read(native_screen(picture))
            pictures[seen.screen or seen.scene] = picture
            if seen.screen == "start_menu":
                return pictures
            hal.pad.hold([Button.START if seen.scene == "overworld" else Button.A])
            hal.clock.wait_until(now)
            hal.pad.release_all()
    raise AssertionError(f"the start menu never opened: {list(pictures)}")
