import random

import pytest

pytestmark = pytest.mark.anyio


async def warnings(agent, directions):
    return [(await agent("do_action", action="walk", direction=way)).get("stuck_warning") for way in directions]


async def test_pacing_is_noticed_and_new_ground_clears_the_warning(play):
    async with play(perception="ram") as agent:
        await agent("choose", option="NEW GAME")
        found = await warnings(agent, ["down", "up"] * 5)
        assert not any(found[:8])
        assert "ask_human" in found[-1]
        assert "stuck_warning" in await agent("get_game_state")
        assert "stuck_warning" not in await agent("navigate_to", target_map_id=0)


async def test_a_long_run_of_varied_calls_that_find_nothing_is_noticed(play):
    async with play(perception="ram") as agent:
        await agent("choose", option="NEW GAME")
        waits = random.Random(0).sample(range(1, 46), 45)
        reports = [await agent("press_button", button="select", wait_frames=frames) for frames in waits]
        assert "stuck_warning" not in reports[30]
        assert "Nothing new" in reports[-1]["stuck_warning"]
