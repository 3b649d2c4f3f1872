"""The map and the walking tools of a game with no pack, on a made-up game."""

import random
import sqlite3

import pytest

from autopilot import pressing
from autopilot.mapping.ground import Surface
from autopilot.mapping.places import Spot
from autopilot.nopack.tools import talking, walking
from autopilot.result import Result
from common.errors import BadInput
from hal.buttons import Button
from tests.mapping.toy import Toy
from vision.motion.passages import Join

FIELD = """
################
#......T.......#
#.@....T..###..#
#......T..#,#..#
#..TTT....###..#
#....T.....,,..#
#....T..T......#
################
"""
TOWN = """
############
#..HHH.HHH.#
#..H0H.H1H.#
#..........#
#....@.....#
############
"""
HOUSE = "###### #....# #....# #.m..# ######"
SHED = "##### #.1.# #...# #####"
GAITS = [(16, 0, 1), (16, 9, 1), (16, 20, 1), (8, 9, 2), (0, 0, 1), (0, 9, 1), (0, 15, 2)]


@pytest.fixture
def toy(tmp_path, monkeypatch):
    return lambda *maps, **gait: Toy(maps, **gait).start(tmp_path, monkeypatch)


def hold(game, direction, frames):
    return game.act(pressing.hold, button=Button(direction), frames=frames, wait_frames=50)


def go(game, x, y, area=None):
    return game.act(walking.navigate_to.run, target_x=x, target_y=y, target_map_id=area)


def explore(game, **arguments):
    return game.act(walking.navigate_smart.run, **arguments)


def surface(game, x, y):
    return game.state.map.rules().surface(game.state.map.pair_at(Spot(game.area, x, y)))


def turning_back(game, speeches):
    """Return a reader of speeches, each of which puts the player back a square."""

    def turn_back(session):
        speeches.append(game.speech)
        game.state.walks.on_message(game.speech)
        game.speech, game.y = None, game.y - 16
        game.spoken.clear()
        session.wait(8)
        return Result()

    return turn_back


def warmed_up(game):
    assert go(game, game.x, game.y)["outcome"] == "done"
    return game


@pytest.mark.parametrize(("grid", "lag", "speed"), GAITS)
def test_it_learns_the_gait_and_walks_to_any_ground_round_unseen_walls(toy, grid, lag, speed):
    game = toy(FIELD, grid=grid, lag=lag, speed=speed)
    for _, x, y in random.Random(0).sample(game.find("."), 4):
        assert go(game, x, y)["outcome"] == "done"
        assert max(abs(game.x - x), abs(game.y - y)) <= (0 if grid else 8)
    assert game.state.map.gait.grid == grid


@pytest.mark.parametrize("grid", [16, 0])
def test_a_press_tells_how_far_it_moved_and_one_bump_teaches_every_such_wall(toy, grid):
    game = warmed_up(toy(FIELD, grid=grid))
    go(game, 88, 24)
    began, other_tree = game.x, (88, 88)
    assert surface(game, *other_tree) is Surface.UNTRIED
    reply = hold(game, "right", 70)
    assert (reply["moved"], reply["stopped_by"]) == ({"x": game.x - began, "y": 0}, "wall")
    assert surface(game, *other_tree) is Surface.WALL
    assert "stopped_by" not in hold(game, "left", 30)


def test_a_person_a_turn_on_the_spot_and_an_open_text_box_are_no_wall(toy):
    game = warmed_up(toy("######## #......# #..@...# #......# #,,P,,,# ########"))
    go(game, 56, 56)
    assert hold(game, "down", 40)["stopped_by"] == "thing"
    go(game, 72, 56)
    assert hold(game, "down", 6) == {"outcome": "done", "cause": None, "moved": {"x": 0, "y": 0}}
    game.speech = "Hello."
    hold(game, "down", 60)
    assert not [mark for footing, mark in game.state.map.marks("bumps", 1).items() if footing.row == 9]


@pytest.mark.parametrize("grid", [16, 0])
def test_a_straight_walk_counts_its_steps_and_stops_at_a_wall(toy, grid):
    game = warmed_up(toy(FIELD, grid=grid, lag=9))
    go(game, 24, 24)
    replies = [game.act(talking.do_action.run, action="walk", direction="right", count=count) for count in (1, 9)]
    assert [(reply["outcome"], reply["steps"]) for reply in replies] == [("done", 1), ("blocked", 4)]


def test_one_misread_step_does_not_turn_every_such_wall_into_ground(toy):
    game = warmed_up(toy(FIELD))
    memory = game.state.map
    memory.stepped(memory.feet.footing(Spot(1, 8, 40)), "left")
    rows = walking.get_wide_map.run(game.state).details["rows"]
    assert "." not in next(row for row in rows if row.strip())


def test_a_bump_is_taken_back_when_a_speech_follows_it(toy):
    game = warmed_up(toy(FIELD))
    go(game, 104, 24)
    hold(game, "right", 40)
    assert surface(game, 120, 24) is Surface.WALL
    game.speech = "The game had stopped listening."
    game.session.wait(8)
    assert surface(game, 120, 24) is Surface.UNTRIED


def test_a_place_that_is_walled_in_is_blocked_with_the_player_near_it(toy):
    game = toy(FIELD)
    assert (go(game, 184, 56)["cause"], abs(game.x - 184) + abs(game.y - 56)) == ("no_route", 32)


def test_a_ledge_is_walked_one_way_only(toy):
    game = warmed_up(toy("######### #.......# #..@....# #.......# #vvvvvv.# #.......# #########"))
    hold(game, "down", 70)
    assert game.y == 88
    assert (go(game, 56, 40)["outcome"], game.y) == ("done", 40)
    assert sum(footing.row == 9 and footing.columns < 25 for footing in game.state.map.marks("bumps", 1)) == 1


@pytest.mark.parametrize(("grid", "lag"), [(16, 0), (16, 9), (0, 9)])
def test_exploring_finds_every_door_and_routes_then_cross_areas(toy, grid, lag):
    game = toy(TOWN, HOUSE, SHED, grid=grid, lag=lag)
    replies = [explore(game) for _ in range(4)]
    assert replies[-1]["cause"] == "no_route"
    assert {door["to_area"] for reply in replies for door in reply.get("found", {}).get("doors", ())} == {1, 2, 3}
    for area, x, y in (2, 72, 24), (3, 24, 40), (1, 24, 72):
        assert (go(game, x, y, area)["outcome"], game.area) == ("done", area)


def test_exploring_gives_up_on_what_lies_behind_people_who_stay(toy):
    game = toy("############# #.....@.....# #...........# #P#########P# #,#########;# #############")
    assert explore(game)["cause"] == "no_route"
    assert game.frame < 4000


def test_the_way_out_over_a_mat_is_found(toy):
    game = toy("####### #.....# #..@..# #.....# #.....# #.m...# #######", "##### #.0.# #...# #####")
    assert (explore(game, target_type="exit")["outcome"], game.area) == ("done", 2)


def test_a_walk_stops_for_a_cut_and_can_guess_the_way_back(toy):
    game = warmed_up(toy(TOWN, HOUSE, SHED))
    assert (go(game, 72, 40)["cause"], game.area) == ("cut", 2)
    assert (go(game, 88, 72, 1)["outcome"], game.area) == ("done", 1)


def test_a_door_is_sought_near_a_wrong_guess_at_it(toy):
    game = warmed_up(toy(TOWN, "####### #.....# #..1..# #.....# #.....# #######"))
    go(game, 136, 40)
    door = game.state.map.doors()[0]
    game.state.map.went_through(door.spot, door.direction, Spot(2, 88, 72))  # as if the player was found late
    assert (go(game, None, None, 1)["outcome"], game.area) == ("done", 1)


@pytest.mark.parametrize("squares_in", [1, 2])
def test_the_way_back_is_found_over_a_mat_that_the_player_had_left_when_first_seen(toy, squares_in):
    game = warmed_up(toy("##### #.0.# #.@.# #...# #####", "####### #.....# #.....# #.....# #.m...# #######"))
    game.state.map.went_through(Spot(1, 40, 24), "up", Spot(2, 40, 72 - 16 * squares_in))
    game.speech = "No door is noted after this."
    game.session.wait(8)
    game.speech = None
    game.warp(game.find("m")[0], 0)
    game.session.wait(120)
    for way in ("up", "left", "right"):
        hold(game, way, 16)
    game.state.map.bumped(game.state.map.feet.footing(Spot(2, 72, 88)), "down")  # so the wall is known
    assert (go(game, None, None, 1)["outcome"], game.area) == ("done", 1)


def test_an_area_that_is_joined_to_another_keeps_its_steps_doors_words_and_old_places(toy):
    room = "####### #.....# #..1..# #.....# #######"
    game = warmed_up(toy(TOWN, room, " ".join("##" + row for row in room.split())))
    go(game, 136, 40)
    memory = game.state.map
    memory.heard(Spot(2, 24, 24), "Hello.")
    go(game, 24, 24)
    steps = len(memory.marks("steps", 2))
    game.joins.append(Join(2, 3, 32, 0))
    game.maps[2], game.area, game.x = ["#"], 3, game.x + 32
    del game.areas[2]
    game.session.wait(8)
    assert len(memory.marks("steps", 3)) == steps > 0
    assert [(door.to if door.spot.area == 1 else door.spot) for door in memory.doors()] == [Spot(3, 88, 56)] * 2
    assert list(memory.words()) == [(Spot(3, 56, 24), "Hello.")]
    assert (go(game, 88, 56, 2)["outcome"], game.x, game.y) == ("done", 120, 56)


def test_a_player_who_comes_after_a_scene_is_found_by_the_same_call(tmp_path, monkeypatch):
    game = Toy([FIELD])
    game._fading = 500
    assert go(game.start(tmp_path, monkeypatch), 24, 24)["outcome"] == "done"


def test_basic_assistance_takes_no_door(toy):
    game = warmed_up(toy(TOWN, HOUSE, SHED))
    go(game, 136, 40)
    game.state.assist = "basic"
    assert (explore(game)["cause"], game.area) == ("no_route", 3)


def test_a_cut_after_a_speech_is_no_door_and_a_door_that_fails_is_forgotten(toy):
    game = warmed_up(toy(TOWN, HOUSE, SHED))
    hold(game, "left", 20)
    game.speech = "Come in!"
    game.session.wait(8)
    game.speech = None
    game.warp(game.find("m")[0], 0)
    game.session.wait(60)
    assert (game.state.seen.area, game.state.map.doors()) == (2, [])
    explore(game, target_type="exit")
    game.maps[2] = HOUSE.replace("m", ".").split()
    game.warp((2, 40, 24), 0)
    game.session.wait(120)
    assert (go(game, None, None, 1)["cause"], game.state.map.doors()) == ("no_route", [])


def test_a_walk_reads_the_text_that_stops_it(toy, monkeypatch):
    monkeypatch.setattr(walking, "read_speech", lambda session: Result(details={"read": session.seen.dialogue}))
    game = toy("########### #...@...!.# ###########")
    reply = go(game, 152, 24)
    assert (reply["outcome"], reply["cause"], reply["read"]) == ("interrupted", "text_appeared", "Halt!")


def test_a_first_step_that_sets_off_a_speech_is_not_tried_again(toy, monkeypatch):
    game, speeches = toy("########### #.........# #....@....# #!!!!!!!!!# ###########"), []
    monkeypatch.setattr(walking, "read_speech", turning_back(game, speeches))
    assert (explore(game, direction="right")["outcome"], game.x) == ("done", 152)
    assert len(speeches) <= 3


def test_words_in_no_text_box_are_an_answer(toy):
    game = toy("###### #.@.P# #....# ######")
    game.poster = "PRESS A", "TO DIG HERE"
    assert game.act(walking.talk_to.run, x=72, y=24)["cause"] == "text_appeared"


def test_a_line_that_turns_the_player_back_is_closed_after_its_second_speech(toy, monkeypatch):
    game = warmed_up(toy("####### #.....# #..@..# #.....# #.....# #!!!!!# #.....# #,,,,,# #######"))
    speeches = []
    monkeypatch.setattr(walking, "read_speech", turning_back(game, speeches))
    reply = explore(game)
    assert (reply["cause"], len(speeches), len(reply["found"]["words"])) == ("no_route", 2, 1)


def test_exploring_in_a_direction_goes_round_walls_into_the_unseen(toy):
    rows = ["#######", "#..@..#", *["#.....#"] * 3, "#TTTT.#", *["#.....#"] * 8, "#.TTTT#", "#.....#", "#######"]
    game = toy(" ".join(rows))
    assert (explore(game, direction="down")["outcome"], game.y // 16) == ("done", len(rows) - 2)
    assert explore(game, direction="down")["cause"] == "no_route"


def test_a_game_seen_from_the_side_is_refused_with_no_press(toy):
    game = toy(FIELD, perspective="side")
    replies = go(game, 24, 24), explore(game), game.act(walking.talk_to.run, x=24, y=24)
    assert [(reply["outcome"], reply["cause"]) for reply in replies] == [("blocked", "side_view")] * 3
    assert game.session.pressed_at < 0


def test_a_player_whom_up_and_down_never_move_is_taken_to_be_seen_from_the_side(toy):
    game = toy("######### #...@...# #########", perspective=None)
    assert [go(game, 24, y)["cause"] for y in (24, -60)] == [None, "side_view"]


def test_the_text_map_gives_each_symbol_its_pixels(toy):
    game = toy(FIELD)
    explore(game)
    shown = walking.get_wide_map.run(game.state).details
    told = {
        (shown["left"] + column * shown["square"], shown["top"] + row * shown["square"]): symbol
        for row, line in enumerate(shown["rows"])
        for column, symbol in enumerate(line)
    }
    assert told.pop((game.x, game.y)) == "@"
    assert {told[x, y] for sign in "#T" for _, x, y in game.find(sign)} == {"#"}
    assert {told.get((x, y), ".") for sign in ".,@" for _, x, y in game.find(sign)} == {"."}
    with pytest.raises(BadInput, match="There is no area 7"):
        walking.get_wide_map.run(game.state, 7)


def test_the_map_is_kept_between_runs_and_an_edit_is_not_trusted(toy, tmp_path):
    game = toy(FIELD)
    explore(game)
    bumps = game.state.map.marks("bumps", 1).copy()
    game.state.close()
    with sqlite3.connect(tmp_path / "map.sqlite") as database:
        database.execute("UPDATE bumps SET directions = 0")
    database.close()
    again = toy(FIELD)
    assert (again.state.map.marks("bumps", 1), again.state.map.gait.grid) == (bumps, 16)
    assert bumps
    assert "edited from outside" in again.state.memory_edits[0]


def test_a_kind_keeps_its_name_between_runs(toy):
    game = toy("###### #.@.P# ######")
    walking.name_thing.run(game.state, 1, " Miller ")
    with pytest.raises(BadInput, match="No thing of kind 2"):
        walking.name_thing.run(game.state, 2, "nobody")
    again = toy("###### #.@.P# ######")
    again.session.wait(60)
    assert walking.get_wide_map.run(again.state).details["things"] == [
        {"x": 72, "y": 24, "kind": "1", "name": "Miller"}
    ]
