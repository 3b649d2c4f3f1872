"""Basic assistance on the real game, at the places where full assistance solves something."""

from contextlib import contextmanager

import pytest

from gbrig.api import GbrigError, open_rig


@pytest.fixture
def red(rom, save, tmp_path):
    """`with red("celadon", at=...) as rig:` continues that save at basic, after full assistance has gone to `at`."""

    @contextmanager
    def continued(name, at=None, perception="vision", **settings):
        common = {"rom": rom("red"), "save": save(name), "speed": 0}
        if at:
            with open_rig(**common, perception="ram", state_dir=tmp_path / "full") as rig:
                rig.call("continue_game")
                place = dict(zip(("target_map_id", "target_x", "target_y"), at, strict=True))
                assert any(rig.call("navigate_to", **place, on_battle="run")["outcome"] == "done" for _ in range(6))
                rig.call("save_game")
        with open_rig(**common, assist="basic", perception=perception, **settings) as rig:
            rig.call("choose", option="CONTINUE")
            rig.call("choose", option="CONTINUE")
            yield rig

    return continued


def square(reply):
    return reply["player"]["x"], reply["player"]["y"]


@pytest.mark.parametrize("settings", [{}, {"hal": "bench", "lag_ms": 120}], ids=str)
def test_a_tree_is_neither_cut_nor_explained_and_a_door_is_named_once_it_has_been_used(red, settings):
    with red("vermilion-with-cut", **settings) as rig:
        barred = rig.call("navigate_to", target_x=12, target_y=19)
        assert (barred["cause"], square(barred)) == ("no_route", (15, 17))
        drawn = rig.call("get_wide_map")
        assert "cut" not in f"{barred} {drawn}".lower()
        assert drawn["exits"] == [{"x": 12, "y": 19}, {"x": 15, "y": 13}]
        with pytest.raises(GbrigError, match="been on screen"):
            rig.call("navigate_to", target_x=23, target_y=14)
        assert rig.call("navigate_to", target_x=15, target_y=13)["map"] == "VERMILION_TRADE_HOUSE"
        exits = rig.call("get_wide_map", map_id="vermilion city")["exits"]
        assert [door.get("map") for door in exits] == [None, "VERMILION_TRADE_HOUSE"]


def test_a_spinner_is_ridden_only_as_the_target(red):
    with red("hideout-spinners") as rig:
        assert rig.call("navigate_to", target_x=10, target_y=11)["cause"] == "no_route"
        assert rig.call("navigate_to", target_x=16, target_y=13)["outcome"] == "done"
        assert square(rig.wait(1)) == (16, 11)


def test_a_bin_is_unmarked_and_is_searched_alone(red):
    with red("vermilion-with-cut", at=("VERMILION_GYM", 4, 12)) as rig:
        assert rig.call("get_collision_map")["rows"][3] == ".#.#.#.#.#"
        assert len(rig.call("talk_to", x=3, y=11)["heard"]) <= 2


def test_an_invisible_wall_is_floor_until_it_has_been_walked_into(red):
    with red("fuchsia", at=("FUCHSIA_GYM", 4, 13)) as rig:
        assert rig.call("get_wide_map")["rows"][12][4] == "."
        bumped = rig.call("navigate_to", target_x=4, target_y=11)
        assert (bumped["cause"], square(bumped)) == ("obstacle", (4, 13))
        assert rig.call("get_wide_map")["rows"][12][3:6] == ".#."


def test_with_pictures_a_square_is_given_by_its_place_on_screen_and_a_battle_stops_the_walk(red):
    with red("victory-road", perception="screenshot") as rig:
        boulder = rig.call("navigate_to", target_x=4, target_y=6, on_screen=True)
        assert boulder == {
            "scene": "unknown",
            "outcome": "blocked",
            "reason": "Something is in the way.",
            "cause": "obstacle",
        }
        assert any(rig.call("navigate_to", target_x=x, target_y=11).get("cause") == "battle_began" for x in (3, 7) * 30)
        assert rig.call("battle", action="look") == {"scene": "unknown", "outcome": "done"}
        assert rig.observe().battle is None


def test_a_walk_goes_on_when_it_shows_which_of_several_like_rooms_this_is(red):
    with red("rock-tunnel", at=("ROCK_TUNNEL_POKECENTER", 9, 5)) as rig:
        walked = rig.call("do_action", action="walk", direction="left", count=5)
        assert (walked["outcome"], walked["steps"], square(walked)) == ("done", 5, (4, 5))


@pytest.mark.parametrize("perception", ["vision", "ram"])
def test_a_walk_that_pushes_a_boulder_says_that_it_moved(red, perception):
    with red("victory-road", at=("WARDENS_HOUSE", 7, 4), perception=perception) as rig:
        assert "boulder" in rig.call("do_action", action="walk", direction="right")["reason"]
        for option in ("POKEMON", "MANKEY", "STRENGTH"):
            rig.call("choose", option=option)
        pushed = rig.call("do_action", action="walk", direction="right")
        assert (pushed["outcome"], pushed["steps"]) == ("interrupted", 0)
        assert "has moved" in pushed["reason"]
        assert square(rig.call("do_action", action="walk", direction="right")) == (8, 4)
