"""Whatever the picture, reading it gives an observation."""

import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from calibration.shading import native_screen
from gen1.rom import read_art, read_facts
from gen1.rom.practice import SHIPPED_ROM
from pokemon.terrain import terrain
from pokemon.vision.reader import ScreenReader
from pokemon.vision.tracker import Tracker

PALETTES = [(0, 1, 2, 3)] * 4 + [(2, 3, 3, 3), (1, 2, 3, 3), (0, 0, 1, 2), (2, 1, 2, 3), (3, 2, 1, 0), (1, 1, 2, 2)]


class Vandal:
    """Lays a game's own tiles on its own maps, and spoils the picture in ways that games and captures do."""

    def __init__(self, rom):
        self.facts = read_facts(rom)
        self.art = read_art(rom, self.facts)
        self.glyphs = np.array([tile for _, tile in self.art.glyphs])

    def picture(self, luck):
        game_map = self.facts.maps[luck.choice(list(self.facts.maps))]
        scenery = np.array([frames[0] for frames in self.art.scenery[game_map.tileset]])
        view = terrain(self.facts, game_map.id).view(luck.integers(game_map.width), luck.integers(game_map.height))
        tiles = scenery[view % len(scenery)]
        for _ in range(luck.integers(3)):
            source = [scenery, self.glyphs, self.art.title][luck.integers(3)]
            few = luck.choice(source, luck.choice([1, 2, 40]))
            patch = tiles[luck.integers(18) :, luck.integers(20) :] if luck.integers(3) else tiles
            patch[:] = luck.choice(few, patch.shape[:2])
        shades = tiles.transpose(0, 2, 1, 3).reshape(144, 160)
        torn = shades[luck.integers(144) * luck.integers(2) :]
        torn[:] = np.roll(torn, luck.choice([0, 0, 1, 2, 8]), luck.integers(2))
        if luck.integers(4):
            sprite = self.art.sprites[luck.integers(3)].frames[0]
            shades[60:76, 64:80][sprite > 0] = np.array([0, 0, 1, 3])[sprite[sprite > 0]]
        greys = 255 - 85 * np.array(PALETTES[luck.integers(len(PALETTES))])[shades]
        return np.dstack([np.clip(greys + luck.normal(0, luck.choice([0, 0, 20]), greys.shape), 0, 255)] * 3).astype(
            "B"
        )


@pytest.fixture(scope="module", params=["practice", "red", "red-jp"])
def vandal(request, rom):
    return Vandal((SHIPPED_ROM if request.param == "practice" else rom(request.param)).read_bytes())


@settings(max_examples=30)
@given(seed=st.integers(0, 2**32), gaps=st.lists(st.sampled_from([0, 2, 7, 40, 700]), min_size=4, max_size=4))
def test_no_frame_makes_the_reader_or_the_tracker_raise(vandal, seed, gaps):
    luck, reader, tracker = np.random.default_rng(seed), ScreenReader(), Tracker()
    for frame in np.cumsum(gaps).tolist():
        screen = native_screen(vandal.picture(luck))
        assert 0 <= reader.judge(screen) <= 1
        for seen in (reader.read(screen), tracker.see(screen, frame)):
            assert len(seen.text) == 18
            assert seen.scene == "overworld" or seen.walkable is None


def test_a_view_that_fits_almost_anywhere_is_searched_for_in_little_memory():
    pack = ScreenReader(["red"]).library.packs[0]
    palette, atlas, view = pack.palette("flash"), pack.atlas, np.full((18, 20), -1, np.int16)
    view[3, 3:6] = np.bincount(palette.look_of_code.take(atlas.codes[0]).clip(0)).argmax()
    tracemalloc.start()
    try:
        found, (_, peak_bytes) = atlas.search(view, palette), tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert (len(found) > 100_000, peak_bytes < 64 << 20) == (True, True)


def test_a_known_tile_that_no_map_shows_has_no_place():
    pack = ScreenReader(["practice"]).library.packs[0]
    palette = pack.palette("normal")
    for look in np.unique(palette.look_of_picture)[1:]:
        view = np.full((18, 20), -1, np.int16)
        view[9, 9] = look
        assert look in palette.look_of_code or not pack.atlas.search(view, palette).size
