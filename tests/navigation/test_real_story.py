"""Names, puzzles, shortcuts and endings on real Red, from pixels and through the tools."""

from contextlib import asynccontextmanager

import pytest

pytestmark = pytest.mark.anyio
MAX_CALLS = 8


@pytest.fixture
def red(play, rom, save):
    """`agent.settle(tool, ...)` repeats a call for as long as that is all it asks for."""

    @asynccontextmanager
    async def continued(name, **settings):
        async with play(rom=rom("red"), save=save(name), **settings) as agent:
            await agent.press_through_title()

            async def settle(tool, **arguments):
                for _ in range(MAX_CALLS):
                    state = await agent(tool, **arguments)
                    if state["outcome"] not in ("timeout", "interrupted") or state["cause"] == "question":
                        break
                return state

            agent.settle = settle
            yield agent

    return continued


async def test_surges_door_names_the_bins_and_one_call_opens_it(red):
    async with red("vermilion-with-cut") as agent:
        assert "bins" in (await agent.settle("talk_to", who="Surge", on_battle="fight"))["reason"]
        assert (await agent.settle("talk_to", who="bins", on_battle="fight"))["outcome"] == "done"
        assert "".join((await agent("get_wide_map"))["rows"]).count("b") >= 12
        state = await agent.settle("navigate_to", target_x=5, target_y=2, on_battle="fight")
        assert (state["outcome"], state["player"]["y"]) == ("done", 2)


async def test_bill_is_on_the_map_as_soon_as_he_has_come_out_and_his_ticket_opens_the_way(red):
    async with red("bills-house") as agent:
        await agent("talk_to", who="Bill")
        await agent("choose", option="YES")
        await agent("talk_to", who="Bill's PC")
        assert "P" in "".join((await agent("get_collision_map"))["rows"])
        assert "ss_ticket" not in (await agent("get_game_state"))["story"]["happened"]
        await agent("talk_to", who="bill")
        assert "ss_ticket" in (await agent("get_game_state"))["story"]["happened"]


async def test_a_drink_that_the_bag_cannot_hold_is_not_done(red):
    async with red("celadon") as agent:
        assert (await agent.settle("talk_to", who="vending machine"))["screen"] == "vending"
        state = await agent("choose", option="FRESH WATER")
        assert (state["outcome"], state["cause"]) == ("blocked", "bag_full")


async def test_a_far_town_is_reached_by_digging_out_and_flying(red):
    async with red("rock-tunnel") as agent:
        began = agent.host.game.session.now
        state = await agent("navigate_to", target_map_id="Pewter Mart", on_battle="run")
        assert (state["outcome"], state["map"], state["here"][0]) == ("done", "PEWTER_MART", "clerk 0,5")
        assert agent.host.game.session.now - began < 5000


async def test_the_safaris_count_agrees_with_the_games_and_its_end_is_named(red):
    async with red("fuchsia", hints=False) as agent:
        await agent.settle("navigate_to", target_map_id="Safari Zone")
        assert (await agent("choose", option="YES"))["safari"] == {"steps": 500, "balls": 30}
        counted = await agent.settle("navigate_to", target_map_id="safari zone north", on_battle="run")
        await agent("refresh_state", what="card")
        assert (await agent("get_game_state"))["safari"] == counted["safari"] != {"steps": 500, "balls": 30}
        for far in ("secret house", "safari east rest house", "secret house"):
            if (state := await agent("navigate_to", target_map_id=far, on_battle="run"))["outcome"] != "done":
                break
        assert state["cause"] == "safari_steps"
        assert (await agent("navigate_to", target_map_id=far, on_battle="run"))["cause"] == "safari_over"


async def test_the_way_round_kanto_is_announced_before_a_step_is_taken(red):
    async with red("seafoam") as agent:
        state = await agent("navigate_to", target_map_id="Cinnabar", on_battle="run")
        assert (state["cause"], state["player"]["x"], state["player"]["y"]) == ("long_way", 11, 17)
