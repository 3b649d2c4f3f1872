import numpy as np
import pytest

from tests.vision.toy_game import screen
from vision.fingerprint import LEVEL_OF_SHADE, Table, fingerprint_tiles, tile_words
from vision.tiles import Tiler


@pytest.mark.parametrize("top, left, offset", [(4, 0, (0, 4)), (0, 4, (4, 0))])
def test_somebody_on_paving_does_not_decide_which_way_it_has_scrolled(top, left, offset):
    brick = np.random.default_rng(0).choice(np.array([0, 1, 3], np.uint8), (4, 8))
    paving = np.vstack([brick, np.roll(brick, 4, axis=1)])  # the same when shifted by half a tile on both axes
    pictures = Table(fingerprint_tiles(tile_words(LEVEL_OF_SHADE[paving[None]])).tolist())
    shades = np.roll(np.tile(paving, (18, 20)), (top, left), (0, 1))
    shades[16 + left : 32 + left, 16 + top : 32 + top] = 3  # on four tiles of the false cut, and nine of the true
    tiler = Tiler(pictures, np.zeros(pictures.slots, bool), ignored=np.s_[6:11, 7:10])
    offsets = [tiling.offset for tiling in tiler.cut(screen(shades))]
    assert sorted(offsets) == [(0, 4), (4, 0)] and offsets[0] != offset
