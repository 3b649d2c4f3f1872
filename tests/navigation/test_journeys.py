"""Journeys on real Red, from pixels, each confirmed by replaying its buttons on the bare emulator."""

import runpy

import pytest

pytestmark = pytest.mark.anyio
MAX_CALLS = 6
HEAL = "navigate_smart", {"target_type": "heal"}
CHEAP_AND_LATE = {"hal": "bench", "rig": "cheap-dongle", "lag_ms": 450}


@pytest.fixture
def travel(play, rom, save, shared, tmp_path):
    """Repeats each call until it is settled. Gives the last replies, and how the replay ends."""

    async def run(name, *calls, **settings):
        replies = []
        async with play(rom=rom("red"), save=save(name), record=tmp_path / "run", **settings) as agent:
            await agent.press_through_title()
            for tool, arguments in calls:
                for _ in range(MAX_CALLS):
                    if (state := await agent(tool, **arguments))["outcome"] not in ("timeout", "interrupted"):
                        break
                replies.append(state)
        return replies, runpy.run_path(str(shared / "check" / "replay.py"))["replay"](rom("red"), tmp_path / "run")

    return run


def to(map_id, x=None, y=None):
    return "navigate_to", {"target_map_id": map_id, "target_x": x, "target_y": y, "on_battle": "run"}


@pytest.mark.parametrize(
    ("name", "map_id", "settings"),
    [
        ("vermilion-with-cut", 92, {}),
        ("rock-tunnel", 4, {}),
        ("hideout-spinners", 202, {}),
        ("hideout-elevator", 199, {}),
        ("route-21-pier", 0, {}),
        ("victory-road", 9, {}),
        ("mansion", 216, {"model": "cgb"}),
        ("fuchsia", 28, {}),
        ("vermilion-with-cut", 92, CHEAP_AND_LATE),
    ],
)
async def test_navigate_to_alone_makes_the_journey(travel, name, map_id, settings):
    (state,), ending = await travel(name, to(map_id), **settings)
    assert (state["outcome"], ending["map_id"]) == ("done", map_id)


async def test_snorlax_is_named_and_no_journey_ends_the_battle_with_it(play, rom, save):
    async with play(rom=rom("red"), save=save("route-16-snorlax")) as agent:
        await agent.press_through_title()
        barred = await agent("navigate_to", target_map_id=28, on_battle="run")
        assert barred["cause"] == "obstacle" and "SNORLAX at 26,10" in barred["reason"]
        await agent("navigate_to", target_x=27, target_y=10)
        await agent("use_item", item="POKé FLUTE")
        for on_battle in ("run", "fight", "fight"):
            assert (await agent("navigate_to", target_map_id=28, on_battle=on_battle))["cause"] == "only_one"
        await agent("battle", action="auto", name="SNORLAX")
        assert (await agent("navigate_to", target_map_id=28, on_battle="run"))["map_id"] == 28


async def test_heal_goes_to_the_nearest_center_and_heals(travel):
    (_, state), ending = await travel("fuchsia", HEAL, ("refresh_state", {"what": "party"}))
    assert ending["map_id"] == 154
    assert [member["hp"] for member in state["party"]] == [member["max_hp"] for member in state["party"]]


async def test_a_trainer_who_stays_in_the_way_is_sent_home_by_going_out_and_in(travel):
    _, ending = await travel("bills-house", HEAL, to(65, 4, 3), perception="ram")
    assert (ending["map_id"], ending["x"], ending["y"]) == (65, 4, 3)


async def test_a_guard_who_is_met_on_the_way_is_named(travel):
    (state,), _ = await travel("bills-house", to(5), perception="ram")
    assert state["outcome"] == "blocked" and "a person at 27,12" in state["reason"]
