"""The time of day and the weekday are told from what the game showed, and only while they are certain."""

import pytest

from gbrig.api import open_rig
from gen2.clock import Clock
from hal.interface import FRAMES_PER_SECOND
from pokemon.observation import Observation, ScreenName

MAP = Observation("overworld")


def at(minutes):
    return round(minutes * 60 * FRAMES_PER_SECOND)


def told(clock, minutes):
    seen = clock.with_time(MAP, at(minutes))
    return seen.time_of_day, seen.weekday


def shown(*rows, screen=ScreenName.MAIN_MENU):
    clock = Clock()
    clock.with_time(Observation("menu", screen, text=("  CONTINUE", "", *rows, "")), 0)
    return clock


@pytest.mark.parametrize("hour", range(24))
def test_both_ways_of_showing_each_hour_are_read(hour):
    part = "morning" if 4 <= hour < 10 else "day" if 10 <= hour < 18 else "night"
    word, face = {"morning": "MORN", "day": "DAY", "night": "NITE"}[part], f"{hour % 12 or 12}:30"
    gear = shown("      FRIDAY", "", f"      {face} {'AP'[hour >= 12]}M", screen=ScreenName.POKEGEAR)
    for clock in (shown(" FRIDAY", f"    {word} {face}"), gear):
        assert told(clock, 0) == (part, "Friday")
        assert told(clock, 60 * (24 - hour))[1] == "Saturday"


def test_nothing_is_told_of_a_change_that_may_or_may_not_have_come():
    evening, midnight = shown(" SATURDAY", "    DAY 5:50"), shown(" SATURDAY", "    NITE 11:50")
    assert [told(evening, minutes)[0] for minutes in (8, 9.5, 11)] == ["day", None, "night"]
    assert [told(midnight, minutes) for minutes in (8, 9.5, 11)] == [
        ("night", day) for day in ("Saturday", None, "Sunday")
    ]


def test_a_new_games_clock_is_learnt_as_it_is_set_and_a_refused_weekday_is_not():
    clock = Clock()
    assert told(clock, 0) == (None, None)
    clock.hear("NITE 11:58! Dark!", 0)
    clock.hear("MONDAY, is it?", at(3))
    assert told(clock, 4) == ("night", None)
    clock.hear("TUESDAY, is it?", at(4))
    clock.hear("Is it Daylight Saving Time now?", at(5))
    assert told(clock, 300) == ("morning", "Tuesday")


def test_the_time_is_forgotten_when_the_clock_is_moved_or_the_title_shows():
    moved, reset = shown(" FRIDAY", "    DAY 1:00"), shown(" FRIDAY", "    DAY 1:00")
    moved.hear("I put the clock back one hour.", 0)
    reset.with_time(Observation("title"), 0)
    assert told(moved, 1) == told(reset, 1) == (None, None)


@pytest.mark.parametrize("game", ["crystal", "gold"])
def test_vision_tells_the_time_that_a_real_game_was_set_to_and_a_save_keeps_it(game, rom, tmp_path):
    settings = {"rom": rom(game), "save": tmp_path / "game.sav", "speed": 0, "state_dir": tmp_path}
    with open_rig(**settings) as rig:
        for option in ["NEW GAME", *["Girl"] * (game == "crystal"), "DAY 5 o'clock", "YES", "55 min.", "YES"]:
            rig.call("choose", option=option)
        rig.call("type_name", name="Ada")
        rig.call("navigate_to", target_map_id="ELMS_LAB")
        for option in ("TUESDAY", "YES", "YES", "YES", "YES"):
            rig.call("choose", option=option)
        assert (rig.observe().time_of_day, rig.observe().weekday) == ("day", "Tuesday")
        for _ in range(8):
            rig.wait(30)
        assert rig.observe().time_of_day == "night"
        assert rig.call("save_game")["outcome"] == "done"
    assert len(settings["save"].read_bytes()) == 0x8000 + 48  # the footer that other emulators write
    for perception in ("vision", "ram"):
        with open_rig(**settings, perception=perception) as rig:
            reply = rig.call("continue_game")
            assert (reply["time_of_day"], reply["weekday"]) == ("night", "Tuesday")
