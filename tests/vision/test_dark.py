"""Finding the player again in a cave with no light."""

import numpy as np
import pytest

from gen1.rom import read_art, read_facts
from pokemon.terrain import terrain
from pokemon.vision.motion import Position
from pokemon.vision.tracker import Tracker
from pokemon.vision.trail import Trail
from tests.vision import toy_game as toy
from tests.vision.test_tracker import place


@pytest.fixture
def stand(rom):
    """stand(tracker, map, x, y, since) shows that square of Red's unlit tunnel, and gives each position read."""
    data = rom("red").read_bytes()
    facts = read_facts(data)
    art = read_art(data, facts)
    player = next(sheet for sheet in art.sprites if sheet.role == "player").frames[0]

    def show(tracker, name, x, y, since=0, frames=300):
        game_map = facts.map_named[name]
        tiles = np.array([pictures[0] for pictures in art.scenery[game_map.tileset]])
        colours = tiles[terrain(facts, game_map.id).view(x, y)].transpose(0, 2, 1, 3).reshape(144, 160)
        shades = np.array(toy.DARK, np.uint8)[colours]
        shades[60:76, 64:80][player > 0] = 3
        picture = toy.screen(shades)
        return [place(tracker.see(picture, frame)) for frame in range(since, since + frames, 6)]

    return show


def test_a_view_of_one_ladder_stays_placed(stand):
    assert set(stand(Tracker("red"), "ROCK_TUNNEL_B1F", 32, 28)) == {(232, 32, 28)}


def test_a_view_with_a_twin_elsewhere_is_placed_after_steps_were_missed(stand):
    assert stand(Tracker("red"), "ROCK_TUNNEL_1F", 4, 22, frames=6) == [(None, 4, None)]
    tracker = Tracker("red")
    assert stand(tracker, "ROCK_TUNNEL_1F", 4, 20, frames=6) == [(82, 4, 20)]
    # Two steps on, in a picture whose stamp says that there was time for neither.
    assert stand(tracker, "ROCK_TUNNEL_1F", 4, 22, since=6)[-1] == (82, 4, 22)


def test_squares_out_of_reach_are_ruled_out_unless_a_door_or_an_edge_was_near():
    def kept(map_id, x, y, **history):
        found = [Position(map_id, x + 3, y), Position(map_id, x + 30, y), Position(toy.DOJO, x + 3, y)]
        return len(Trail([Position(map_id, x, y)], **history).within_reach(toy.FACTS, found))

    assert (kept(toy.CORRIDOR, 20, 1, free_frames=40), kept(toy.CAVE, 5, 5, faded_frames=40, boxed=True)) == (1, 1)
    assert kept(toy.CORRIDOR, 5, 1, free_frames=40) == kept(toy.ROAD, 5, 5) == 3
    assert kept(toy.CORRIDOR, 20, 1, boxed=True) == 3  # he may have used an Escape Rope
