import pytest

pytestmark = pytest.mark.anyio


async def test_the_guides_opening_begins_a_game_and_later_continues_it_in_one_call(play):
    async with play() as agent:
        assert (await agent("continue_game"))["cause"] == "no_save"
        await agent("choose", option="NEW GAME")
        await agent("do_action", action="walk", direction="down")
        await agent("save_game")
    async with play() as agent:
        state = await agent("continue_game")
        assert (state["outcome"], state["scene"], state["player"]["y"]) == ("done", "overworld", 5)
        assert (await agent("set_options"))["outcome"] == "done"
        assert (await agent("continue_game"))["cause"] == "in_play"


@pytest.mark.parametrize("perception", ["vision", "ram"])
async def test_refresh_state_returns_what_it_read_each_time(play, perception):
    async with play(perception=perception, replies="brief") as agent:
        await agent("choose", option="NEW GAME")
        assert (await agent("refresh_state", what="bag"))["bag"] == []
        await agent("talk_to", x=5, y=3)
        await agent("choose", option="YES")
        for _ in range(2):
            state = await agent("refresh_state")
            assert state["bag"] == [{"name": "PLUM TEA", "count": 2}]
            assert (state["party"][0]["moves"][0]["name"], state["badges"], "money" in state) == ("BONK", [], True)
