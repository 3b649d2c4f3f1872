"""Calls put into words, and the milestones that they pass."""

import pytest

from mcp_server.host import Call
from mcp_server.overlay.activity import Activity
from mcp_server.replay.run import call_lines
from pokemon.overlay.commentary import commentator_for

PALLET, PEWTER, ROUTE_3, PEWTER_GYM, PEWTER_CENTER = 0, 2, 14, 54, 58
ONIX = {"scene": "battle", "battle": {"enemy": {"name": "ONIX", "level": 14}}}


def call(tool, told, at=0, **arguments):
    return Call(tool, arguments, {"outcome": "done", "scene": "overworld", **told}, at, 0, 0, 0)


def lines(*calls):
    return call_lines(list(calls), commentator_for("red"))


@pytest.mark.parametrize(
    ("map_id", "square", "told", "words"),
    [
        (PEWTER_CENTER, (3, 1), {"heard": ["Hello."]}, "the nurse · “Hello.”"),
        (PALLET, (7, 9), {"heard": ["Hello."]}, "a sign · “Hello.”"),
        (PALLET, (1, 1), {"heard": ["OAK: Hello."]}, "OAK · “Hello.”"),
        (PALLET, (1, 1), {"heard": ["オーキド『やあ"]}, "オーキド · “やあ”"),
        (PEWTER_GYM, (4, 1), {"heard": ["Hello.", "BROCK wants to fight!"]}, "BROCK · “Hello.”"),
        (PEWTER_GYM, (4, 1), {"heard": ["AL: Halt."], "outcome": "interrupted"}, "a trainer at 4, 1 in PEWTER GYM"),
        (PALLET, (1, 1), {"heard": 5}, "1, 1 in PALLET TOWN"),
    ],
)
def test_a_talk_says_with_whom(map_id, square, told, words):
    assert (
        lines(call("wait", {"map_id": map_id}), call("talk_to", told, x=square[0], y=square[1]))[1]["phrase"] == words
    )


def test_a_battle_names_the_opponent_and_a_choice_its_label():
    challenge = ["BROCK wants to fight!", "BROCK sent out ONIX!"]
    zubat = {"scene": "battle", "battle": {"enemy": {"name": "ZUBAT"}}, "heard": [*challenge, "Wild ZUBAT appeared!"]}
    told = lines(
        call("wait", ONIX | {"heard": challenge}),
        call("battle", ONIX, action="move", name="BUBBLE"),
        call("battle", {"menu": {"options": ["YES", "NO"]}}, action="auto"),
        call("choose", zubat, option="2"),
        call("battle", {}, action="flee"),
    )
    expected = ["BROCK's ONIX Lv 14 · BUBBLE", "BROCK's ONIX Lv 14 · auto", "NO", "ZUBAT · flee"]
    assert [line["phrase"] for line in told[1:]] == expected


def test_milestones_are_the_events_and_never_what_a_save_already_had():
    old = {"badges": ["BOULDER", "SOUL"], "party": [{"species": "ABRA"}, {"species": "ONIX"}]}
    told = lines(
        call("continue_game", {"map_id": PALLET}),
        call("battle", {"events": ["beat KOGA", "won the SOUL badge", "got TM06"], "party": old["party"][:1]}),
        call("refresh_state", old),
        call("navigate_to", {"map_id": PEWTER_GYM, "events": ["got EEVEE", "ABRA evolved into KADABRA"]}),
        call("hunt", {"map_id": ROUTE_3, "events": ["caught ZUBAT", "healed"]}),
        call("hunt", {"map_id": PALLET, "events": ["caught ZUBAT"]}),
    )
    news = ["Got EEVEE", "ABRA evolved into KADABRA", "Reached PEWTER CITY"]
    assert [line["milestones"] for line in told] == [[], ["Won the SOUL badge"], [], news, ["Caught ZUBAT"], []]


def test_milestones_end_with_their_game():
    activity, won = Activity(lambda: commentator_for(None)), call("battle", {"events": ["won the SOUL badge"]})
    for each in (won, call("load_rom", {}, rom_path="blue.gb")):
        activity.call(each)
    assert activity.milestones.milestones == []
    activity.call(won)
    assert activity.milestones.milestones == [(3, "Won the SOUL badge")]


@pytest.mark.parametrize(
    ("tool", "arguments", "words"),
    [
        ("navigate_to", {"target_map_id": "Pewter Gym", "target_x": 1, "target_y": 7}, "1, 7 in PEWTER GYM"),
        ("navigate_to", {"target_map_id": PEWTER_GYM, "target_x": 1, "target_y": 7}, "1, 7 in PEWTER GYM"),
        ("navigate_to", {"target_map_id": "NO_SUCH", "target_x": 1, "target_y": 7}, "1, 7 in NO SUCH"),
        ("navigate_to", {"target_map_id": "PEWTER_GYM"}, "PEWTER GYM"),
        ("navigate_to", {"target_x": 1, "target_y": 7}, "1, 7 in PEWTER POKECENTER"),
        ("talk_to", {"map": "pewter gym", "x": 4, "y": 1}, "a trainer at 4, 1 in PEWTER GYM"),
        ("use_item", {"item": "SUPER_POTION"}, "SUPER POTION"),
    ],
)
def test_a_journey_is_captioned_with_where_it_leads(tool, arguments, words):
    assert lines(call("wait", {"map_id": PEWTER_CENTER}), call(tool, {}, **arguments))[1]["phrase"] == words


def test_the_log_is_in_order_of_time_though_a_long_call_ends_last():
    activity = Activity(lambda: commentator_for(None))
    activity.call(call("get_game_state", {}, at=2))
    activity.event("answer", {"answer": "North"})
    activity.call(call("wait", {}, at=1))
    assert [line["tool"] for line in activity.lines([])] == ["A person answered", "get_game_state", "wait"]
