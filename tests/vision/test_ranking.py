"""Tiles and sprites are known by the order of their own colours, whatever palette each has."""

import numpy as np
import pytest

from calibration.screen import Screen
from pokemon.vision.ranking import BANNER_TOP, CORES, RankingTiler, is_pitch_dark, ranked_sprites, ranked_tiles
from pokemon.vision.sprites import PLAYER_TILES
from vision.fingerprint import UNKNOWN, Table, fingerprint_tiles, tile_words

# In BGR. The night's lightest colour is darker than the day's second.
PALETTES = np.array(
    [
        [(216, 248, 216), (168, 168, 168), (104, 104, 104), (56, 56, 56)],
        [(248, 184, 184), (248, 96, 64), (248, 32, 8), (56, 56, 56)],
        [(192, 112, 120), (152, 104, 64), (104, 88, 0), (0, 0, 0)],
    ],
    np.uint8,
)
KINDS = 24
TILES = np.random.default_rng(1).integers(0, 4, (KINDS, 8, 8), np.uint8)
TILES[1::3] %= 3  # with no ink
TILES[2::3] = TILES[2::3] % 2 + 1  # with neither ink nor paper
HASHES = fingerprint_tiles(tile_words(ranked_tiles(TILES)))
TABLE = Table(HASHES.tolist())
NUMBERS = TABLE.find(HASHES)
BANNER = np.arange(3)  # kinds that the map does not use
TILER = RankingTiler(TABLE, np.zeros(TABLE.slots, bool), PLAYER_TILES, np.isin(range(TABLE.slots), NUMBERS[BANNER]))


def paint(kinds, seed=0):
    palettes = np.random.default_rng(seed).integers(0, len(PALETTES), kinds.shape)
    tiles = PALETTES[palettes[..., None, None], TILES[kinds]]
    return tiles.transpose(0, 2, 1, 3, 4).reshape(8 * len(kinds), -1, 3)


def screen_of(picture):
    return Screen(np.zeros((144, 160), np.uint8), np.ascontiguousarray(picture))


def scrolled(right, down):
    kinds = np.random.default_rng(2).integers(len(BANNER), KINDS, (19, 21))
    return kinds, paint(kinds)[down : down + 144, right : right + 160].copy()


@pytest.mark.parametrize(("right", "down"), [(0, 0), (2, 0), (6, 0), (0, 4)])
def test_every_tile_is_known_under_any_palette_at_any_scroll(right, down):
    kinds, picture = scrolled(right, down)
    (tiling,) = TILER.cut(screen_of(picture))
    assert tiling.offset == (-right % 8, -down % 8)
    shown = kinds[bool(down) :, bool(right) :][:18, :20]
    assert tiling.whole.sum() >= 340
    assert (tiling.pictures == NUMBERS[shown])[tiling.whole].all()


def test_a_banner_over_a_scrolling_map_is_left_out():
    _, picture = scrolled(0, 4)
    picture[BANNER_TOP:] = paint(np.resize(BANNER, (4, 20)))
    tiling = TILER.cut(screen_of(picture))[0]
    assert (tiling.offset, tiling.known_share) == ((0, 4), 1)
    assert tiling.whole[:13].all()
    assert (tiling.pictures[13:] == UNKNOWN).all()


def test_a_blank_screen_counts_as_faded():
    assert TILER.cut(screen_of(np.full((144, 160, 3), 248, np.uint8)))[0].tones == "pale"


def test_scenery_around_a_sprite_does_not_change_its_levels():
    sprite = np.zeros((16, 16), np.uint8)
    sprite[2:14, 3:13] = np.random.default_rng(3).integers(1, 4, (12, 10))
    for around in (0, 120, 255):
        seen = np.array([around, 80, 150, 250], np.uint8)[sprite]
        assert (ranked_sprites(seen, CORES[0]) == sprite - 1)[sprite > 0].all()


def test_a_night_is_not_pitch_dark_and_a_cave_with_a_sprite_is():
    assert not is_pitch_dark(screen_of(PALETTES[2][TILES[0].repeat(18, 0).repeat(20, 1)]))
    cave = np.zeros((144, 160, 3), np.uint8)
    cave[60:76, 64:80] = 200
    assert is_pitch_dark(screen_of(cave))


@pytest.mark.parametrize("noise", ["split", "scattered"])
def test_tiles_are_known_through_noise_in_the_colours(noise):
    kinds = np.random.default_rng(3).integers(len(BANNER), KINDS, (18, 20))
    picture, luck = PALETTES[0][TILES[kinds]].transpose(0, 2, 1, 3, 4).reshape(144, 160, 3), np.random.default_rng(4)
    errors = luck.integers(0, 2, (144, 160, 1)) * 7 if noise == "split" else luck.integers(-6, 7, (144, 160, 1))
    (tiling,) = TILER.cut(screen_of((picture + errors).astype(np.uint8)))
    assert (tiling.pictures == NUMBERS[kinds]).all()


def test_a_colour_that_a_capture_has_split_is_still_one():
    kinds, picture = scrolled(0, 0)
    ink = (picture == PALETTES[0, 3]).all(axis=2)
    picture[ink & (np.indices(ink.shape).sum(axis=0) % 3 == 0)] = (48, 72, 28)  # as bright, but with the grass's tint
    assert (TILER.cut(screen_of(picture))[0].pictures == NUMBERS[kinds[:18, :20]]).all()
