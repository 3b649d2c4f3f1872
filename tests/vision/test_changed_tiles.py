"""A tile whose picture has changed in the console, and screens that cannot be read."""

from dataclasses import replace

import numpy as np
import pytest

from gen1.rom import read_art, read_facts
from pokemon.terrain import terrain
from pokemon.vision.reader import ScreenReader
from tests.vision import toy_game as toy
from tests.vision.test_tracker import Film, place
from tests.vision.toy_game import SEA, TOWN, paint, screen, with_box

COMMON = 0  # a tile that these tests lay over half of the town
CHANGES = {
    "one row": lambda tile, _: np.vstack([tile[:3], (tile[3:4] + 2) % 4, tile[4:]]),
    "noise": lambda tile, _: np.random.default_rng(5).integers(0, 4, tile.shape, np.uint8),
    "black": lambda tile, _: np.full_like(tile, 3),
    "another tile": lambda _, other: other,
}


@pytest.fixture(scope="module")
def state_dir(tmp_path_factory):
    """The toy game, with a town that is half one tile and a sea that is marked as water."""
    tilesets = toy.FACTS.tilesets
    paved = tuple(
        bytes(COMMON if number % 2 else tile for number, tile in enumerate(block)) for block in tilesets[0].blocks
    )
    sea = replace(tilesets[3], blocks=(bytes(16), *tilesets[3].blocks[1:]), water=(0,), animated=(0,))
    folder = tmp_path_factory.mktemp("state")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(
            toy, "FACTS", replace(toy.FACTS, tilesets=tilesets | {0: replace(tilesets[0], blocks=paved), 3: sea})
        )
        toy.install(folder)
        yield folder


def change_tile(monkeypatch, tileset, change):
    tiles = toy.ART.scenery[tileset]
    first = change(tiles[COMMON][0], tiles[6][0])
    frames = np.array([np.roll(first, pixels, axis=1) for pixels in range(len(tiles[COMMON]))])
    monkeypatch.setitem(toy.ART.scenery, tileset, [frames, *tiles[1:]])


@pytest.mark.parametrize("change", CHANGES)
def test_a_picture_with_a_changed_tile_reads_as_the_true_one(state_dir, monkeypatch, change):
    reader = ScreenReader([toy.NAME], state_dir)
    clean = reader.read(screen(paint(TOWN, 8, 8, others=[("person", "up", 32, 16)])))
    change_tile(monkeypatch, 0, CHANGES[change])
    assert (place(clean), len(clean.npcs)) == ((TOWN, 8, 8), 1)
    assert reader.read(screen(paint(TOWN, 8, 8, others=[("person", "up", 32, 16)]))) == clean


@pytest.mark.parametrize("change", ["one row", "noise", "another tile"])
def test_a_walk_is_followed_when_a_tile_changes_in_mid_step(state_dir, monkeypatch, change):
    film = Film(state_dir)
    film.show(paint(TOWN, 6, 8, "right"))
    with monkeypatch.context() as patch:
        change_tile(patch, 0, CHANGES[change])
        for x in (6, 7, 8):
            for pixels in (4, 8, 12):
                assert place(film.show(paint(TOWN, x, 8, "right", pixels))) == (TOWN, x, 8)
            assert place(film.show(paint(TOWN, x + 1, 8, "right"))) == (TOWN, x + 1, 8)
        behind_box = place(film.show(with_box(paint(TOWN, 9, 8, "right"), "HELLO")))
        assert behind_box == ((None, None, None) if change == "another tile" else (TOWN, 9, 8))
    assert place(film.show(paint(TOWN, 9, 8, "right"))) == (TOWN, 9, 8)


def test_steps_are_counted_on_open_sea_whose_water_has_changed(state_dir, monkeypatch):
    film = Film(state_dir)
    for y in range(6, 13):
        for pixels in (0, 4, 8, 12):
            film.show(paint(SEA, 3, y, "down", pixels, role="surf"))
    start = place(film.show(paint(SEA, 3, 13, "down", role="surf")))
    change_tile(monkeypatch, 3, CHANGES["one row"])
    seen = film.show(paint(SEA, 3, 13, "down", role="surf"), 16)
    assert (seen.scene, place(seen)) == ("overworld", start)
    for tick, pixels in enumerate((4, 8, 12)):
        film.show(paint(SEA, 3, 13, "down", pixels, role="surf", tick=tick))
    assert place(film.show(paint(SEA, 3, 14, "down", role="surf", tick=3))) == (SEA, 3, 14)


def unreadable_map(luck, tick=0):
    """The player on scenery that no map has, with a few tiles that are animated."""
    tiles = np.array([frames[0] for frames in toy.ART.scenery[1]])
    layout = np.random.default_rng(luck).integers(8, 60, (18, 20))
    layout[:2] = tick
    shades = tiles[layout].transpose(0, 2, 1, 3).reshape(144, 160)
    shades[60:76, 64:80] = paint(TOWN, 8, 8)[60:76, 64:80]
    return shades


def test_no_position_is_given_behind_a_box_after_an_unseen_walk(state_dir):
    film = Film(state_dir)
    film.show(paint(TOWN, 8, 8))
    film.show(with_box(paint(TOWN, 8, 8), "HELLO"))
    for step in range(12):
        film.show(unreadable_map(step))
    assert place(film.show(with_box(toy.flat(0), "HELLO"))) == (None, None, None)


@pytest.mark.parametrize(
    "still", [lambda tick: unreadable_map(1, tick % 5), lambda _: toy.flat(0)], ids=["map", "blank"]
)
def test_a_screen_that_stands_still_stops_being_a_transition(state_dir, still):
    film = Film(state_dir)
    film.show(paint(TOWN, 8, 8))
    scenes = [film.show(still(tick), 20).scene for tick in range(40)]
    assert (scenes[0], set(scenes[20:])) == ("transition", {"unknown"})


def test_a_screen_that_keeps_moving_stays_a_transition(state_dir):
    film = Film(state_dir)
    film.show(paint(TOWN, 8, 8))
    assert {film.show(unreadable_map(tick), 40).scene for tick in range(12)} == {"transition"}


@pytest.mark.parametrize("game", ["red", "yellow"])
def test_any_changed_tile_of_any_real_tileset_is_read_through(game, rom):
    data = rom(game).read_bytes()
    facts, reader, luck = read_facts(data), ScreenReader([game]), np.random.default_rng(0)
    art = read_art(data, facts)
    player = next(sheet for sheet in art.sprites if sheet.role == "player").frames[0]

    def read(tiles, view):
        shades = tiles[view].transpose(0, 2, 1, 3).reshape(144, 160)
        shades[60:76, 64:80][player > 0] = np.array([0, 0, 1, 3], np.uint8)[player[player > 0]]
        seen = reader.read(screen(shades))
        return seen.scene, place(seen), seen.walkable

    for game_map in {one.tileset: one for one in facts.maps.values() if one.warps}.values():
        view = terrain(facts, game_map.id).view(game_map.warps[0].x, game_map.warps[0].y)
        tiles = np.array([frames[0] for frames in art.scenery[game_map.tileset]])
        clean = read(tiles, view)
        assert clean[0] == "overworld"
        for name, change in CHANGES.items():
            changed, tile = tiles.copy(), luck.choice(view.ravel())
            changed[tile] = change(tiles[tile], luck.choice(tiles))
            assert read(changed, view) == clean, (game_map.name, tile, name)
