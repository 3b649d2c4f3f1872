import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pokemon.vision.tracker import Tracker
from tests.vision import toy_game as toy
from tests.vision.toy_game import CORRIDOR, LEFT_HOUSE, RIGHT_HOUSE, ROAD, TOWN, paint, screen, with_box
from vision.observation import STEPS


@pytest.fixture(scope="module")
def state_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("state")
    toy.install(folder)
    return folder


class Film:
    def __init__(self, state_dir, game=toy.NAME):
        self.tracker, self.frame = Tracker(game, state_dir), 0

    def show(self, shades, frames=4, *, after=4):
        picture = screen(shades)
        for _ in range(frames // 4):
            self.frame += after
            seen = self.tracker.see(picture, self.frame)
        return seen

    def fade(self):
        assert self.show(toy.flat(3), 32).scene == "transition"

    def enter(self, door, *inside):
        self.show(paint(TOWN, *door))
        self.fade()
        return self.show(paint(*inside))


@pytest.fixture
def film(state_dir):
    return Film(state_dir)


def place(seen):
    return (seen.map_id, seen.player.x, seen.player.y) if seen.player else (seen.map_id, None, None)


def test_the_game_is_found_from_its_pictures(state_dir):
    film = Film(state_dir, game=None)
    assert (film.show(toy.flat(0)).game, film.tracker.facts) == (None, None)
    assert (film.show(toy.title()).game, film.tracker.facts.game) == ("toy", "toy")


@pytest.mark.parametrize(("door", "house"), [((3, 3), LEFT_HOUSE), ((15, 3), RIGHT_HOUSE)])
def test_the_door_tells_twin_rooms_apart(film, door, house):
    assert place(film.enter(door, house, 3, 7)) == (house, 3, 7)


def test_a_hole_is_followed(film):
    assert place(film.enter((10, 16), RIGHT_HOUSE, 5, 5)) == (RIGHT_HOUSE, 5, 5)


def test_a_lift_lets_out_only_at_its_floors(film):
    film.show(paint(toy.LIFT, 1, 3))
    for tick in range(60):
        assert film.show(paint(toy.LIFT, 1, 3, "down" if tick % 2 else "up", 1)).scene == "transition"
    film.show(paint(toy.LIFT, 1, 3))
    film.fade()
    assert place(film.show(paint(LEFT_HOUSE, 3, 7))) == (LEFT_HOUSE, 3, 7)


def test_a_start_in_a_twin_room_is_settled_by_walking_out(film):
    inside = film.show(paint(RIGHT_HOUSE, 3, 7))
    assert (place(inside), len(inside.places)) == ((None, 3, 7), 3)
    film.fade()
    assert place(film.show(paint(TOWN, 15, 3))) == (TOWN, 15, 3)


def test_twin_rooms_are_told_apart_by_who_is_in_them(state_dir):
    empty = Film(state_dir).show(paint(LEFT_HOUSE, 3, 4))
    assert [at.map_id for at in empty.places] == [LEFT_HOUSE, RIGHT_HOUSE]
    assert Film(state_dir).show(paint(toy.SHOP, 3, 4, others=[("person", "down", -16, -32)])).map_id == toy.SHOP


def test_someone_still_hidden_after_a_box_rules_out_nothing(film):
    film.show(with_box(paint(toy.SHOP, 3, 4), "HELLO"), 100)
    assert toy.SHOP in [at.map_id for at in film.show(paint(toy.SHOP, 3, 4)).places]


def test_someone_hidden_for_a_box_about_to_open_rules_out_nothing_for_a_while(film):
    clerk_missing = paint(toy.SHOP, 1, 4)
    assert toy.SHOP in [at.map_id for at in film.show(clerk_missing, 24).places]
    assert toy.SHOP not in [at.map_id for at in film.show(clerk_missing, 24).places]


def test_a_flight_is_found_by_searching(film):
    film.enter((3, 3), LEFT_HOUSE, 3, 7)
    film.fade()
    assert place(film.show(paint(ROAD, 8, 6))) == (ROAD, 8, 6)


def test_the_map_changes_when_the_step_over_its_edge_ends(film):
    steps = [place(film.show(paint(TOWN, 8, 0, "up", pixels))) for pixels in range(0, 16, 4)]
    assert (steps, place(film.show(paint(ROAD, 6, 19, "up")))) == ([(TOWN, 8, 0)] * 4, (ROAD, 6, 19))


@settings(max_examples=12)
@given(
    role=st.sampled_from(["player", "bicycle"]),
    gaps=st.lists(st.sampled_from([2, 2, 4, 4, 6]), min_size=130, max_size=130),
)
def test_steps_are_counted_along_a_corridor_that_repeats(state_dir, corridor, role, gaps):
    film, pixels = Film(state_dir), 16
    film.enter((3, 15), CORRIDOR, 1, 1, "right")
    for gap in gaps:
        pixels += gap * (2 if role == "bicycle" else 1)
        if pixels > 16 * 14:
            break
        seen = film.show(corridor(role, pixels), after=gap)
        assert place(seen) == (CORRIDOR, pixels // 16, 1)


@pytest.fixture(scope="module")
def corridor():
    painted = {}

    def at(role, pixels):
        if (role, pixels) not in painted:
            painted[role, pixels] = paint(CORRIDOR, pixels // 16, 1, "right", pixels % 16, role=role)
        return painted[role, pixels]

    return at


def walk_in(film, corridor):
    film.enter((3, 15), CORRIDOR, 1, 1, "right")
    for pixels in range(20, 16 * 20 + 1, 4):
        seen = film.show(corridor("player", pixels))
    assert place(seen) == (CORRIDOR, 20, 1)


def test_a_gap_in_a_corridor_loses_the_count_instead_of_guessing(film, corridor):
    walk_in(film, corridor)
    seen = film.show(corridor("player", 16 * 22), after=36)
    assert (place(seen), 22 in [at.x for at in seen.places]) == ((CORRIDOR, None, 1), True)


def test_torn_frames_do_not_lose_the_count(film, corridor):
    walk_in(film, corridor)
    torn = np.vstack([corridor("player", 322)[:72], corridor("player", 324)[72:]])
    assert film.show(torn).scene == "transition"
    assert [place(film.show(corridor("player", pixels)))[1] for pixels in (328, 332, 336)] == [20, 20, 21]


def test_the_position_outlasts_a_wipe_and_a_long_speech(film, corridor):
    walk_in(film, corridor)
    for columns in range(8, 161, 8):
        wiped = corridor("player", 320).copy()
        wiped[:, :columns] = 3
        assert film.show(wiped).scene == "transition"
    assert film.show(with_box(toy.flat(0), "A FIGHT"), 2000).dialogue == "A FIGHT"
    film.fade()
    assert place(film.show(corridor("player", 320))) == (CORRIDOR, 20, 1)
    assert place(film.show(with_box(corridor("player", 320), "WELL DONE"), 600)) == (CORRIDOR, 20, 1)


def test_steps_are_counted_over_open_sea_past_a_swimmer(film):
    for pixels in range(16 * 4, 16 * 16, 4):
        swimmer = ("person", "down", 80, 16 * 12 - pixels)
        in_view = [swimmer] if abs(swimmer[3]) <= 64 else []
        shades = paint(toy.SEA, 15, pixels // 16, "down", pixels % 16, role="surf", others=in_view, tick=pixels // 20)
        seen = film.show(shades)
        assert place(seen)[::2] == (toy.SEA, pixels // 16)


def test_steps_are_counted_by_a_floor_in_the_middle_shades_between_plain_walls(film):
    for pixels in range(16 * 3, 16 * 14, 4):
        seen = film.show(paint(toy.SUBWAY, pixels // 16, 3, "right", pixels % 16))
        assert place(seen) == (toy.SUBWAY, pixels // 16, 3)


def test_a_reset_forgets_the_position(film):
    film.enter((3, 3), LEFT_HOUSE, 3, 7)
    assert film.show(toy.title()).map_id is None
    assert place(film.show(paint(RIGHT_HOUSE, 3, 7))) == (None, 3, 7)


@pytest.mark.parametrize("way", STEPS)
def test_steps_are_followed_in_the_dark(film, way):
    seen = [film.show(paint(toy.CAVE, 7, 7, way, pixels, palette=toy.DARK)) for pixels in range(0, 16, 4)]
    assert [(place(one), one.player.facing) for one in seen[1:]] == [((toy.CAVE, 7, 7), way)] * 3


def test_a_long_wipe_in_the_dark_is_not_taken_for_a_fade_to_elsewhere(film):
    film.show(paint(toy.CAVE, 7, 7, palette=toy.DARK))
    wiped = paint(toy.CAVE, 7, 7, palette=toy.DARK)
    wiped[:, :48] = 3
    film.show(wiped, 40)
    assert film.show(paint(toy.CAVE, 9, 9, palette=toy.DARK)).player is None


def test_a_strange_picture_is_a_transition_only_for_a_while(film):
    film.show(paint(TOWN, 12, 9))
    strange = np.random.default_rng(0).integers(0, 4, (144, 160)).astype(np.uint8)
    assert [film.show(strange).scene, film.show(strange, 700).scene] == ["transition", "unknown"]


def test_a_box_shaken_by_a_whole_tile_is_a_transition_in_play(tmp_path):
    toy.install(tmp_path)
    tracker, still = Tracker(toy.NAME, tmp_path), toy.with_box(toy.flat(0), "IT HITS", "HARD")
    shaken = toy.flat(0)
    shaken[:, 8:] = still[:, :-8]
    scenes = [tracker.see(toy.screen(shades), 4 * look).scene for look, shades in enumerate([still, shaken, still])]
    assert scenes == ["dialogue", "transition", "dialogue"]
