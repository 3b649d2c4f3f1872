from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from autopilot.profiles.script import parse_script
from common.errors import BadInput
from hal.buttons import Button
from hal.interface import FRAMES_PER_SECOND
from mcp_server.anygame.pattern import Pattern


def changes(script):
    return {frame: " ".join(sorted(held)) for frame, held in parse_script(script).changes.items()}


def test_keys_stay_held_until_released_and_all_are_released_at_the_end():
    assert changes("down:Right wait:500 HOLD:a:1000 down:b\nwait:500") == {
        0: "right",
        30: "a right",
        90: "b right",
        119: "",
    }


def test_two_taps_of_one_button_are_two_presses():
    assert changes("tap:a tap:a") == {0: "a", 6: "", 9: "a", 15: ""}


@pytest.mark.parametrize("script", ["down:a", "down:a up:a", "hold:a:0", "hold:a:1"])
def test_the_shortest_press_still_reaches_the_game(script):
    assert list(changes(script).values()) == ["a", ""]


@given(st.lists(st.integers(0, 100), min_size=1, max_size=500))
def test_rounding_to_frames_never_adds_up(waits):
    timetable = parse_script(" ".join(f"wait:{ms}" for ms in waits) + " shot")
    assert abs(timetable.shots[0] - sum(waits) / 1000 * FRAMES_PER_SECOND) <= 0.5


@given(st.lists(st.tuples(st.sampled_from(["down", "up", "tap"]), st.sampled_from("ab")), min_size=1))
def test_no_press_is_lost(tokens):
    held, presses = set(), 0
    for verb, key in tokens:
        if verb == "tap" and key in held:
            return
        presses += key == "a" and verb != "up" and key not in held
        held = held | {key} if verb == "down" else held - {key}
    states = [False] + [Button.A in now for now in parse_script(" ".join(map(":".join, tokens))).changes.values()]
    assert sum(not before and after for before, after in pairwise(states)) == presses
    assert not states[-1]


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("tap:a jump:a", r"Token 2 \('jump:a', at character 7\)"),
        ("tap:x", "Token 1.*not a button"),
        ("shot hold:a", "Token 2.*hold:KEY:MS"),
        ("wait:-5", "Token 1.*whole number"),
        ("wait:1e9", "Token 1.*whole number"),
        ("wait:²", "Token 1.*whole number"),
        ("down:a down:b down:start tap:select", "Token 4.*resets the game"),
        ("down:left wait:9 down:right", "Token 3.*impossible"),
        ("down:a tap:a", "Token 2.*already down"),
        ("wait:60000 wait:60000 tap:a", "Token 3.*120 s"),
        ("shot " * 49, "Token 49.*48 shots"),
        ("wait:0 " * 2000, "character 10001"),
        (" ", "empty"),
    ],
    ids=lambda value: value[:24],
)
def test_a_fault_is_refused_with_its_position(script, fault):
    with pytest.raises(BadInput, match=fault):
        parse_script(script)


@pytest.mark.parametrize("source", ["(", "(?R)", "((a{999}){999}){999}", "(?x)a{99 999 999}", "a{0,99999999999}"])
def test_a_pattern_that_is_wrong_or_would_fill_memory_is_refused(source):
    with pytest.raises(BadInput, match="pattern"):
        Pattern(source)


def test_a_pattern_that_backtracks_for_ever_is_given_up():
    with pytest.raises(BadInput, match="too long"):
        Pattern(r"(.|..|\w)+\1\d").search("a" * 300)
