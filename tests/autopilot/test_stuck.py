import random
from types import SimpleNamespace

import pytest

from autopilot.follower import FinishedAction
from autopilot.result import Result
from pokemon.observation import Observation
from pokemon.observer import KnownRelease
from pokemon.state import PokemonState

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


async def test_six_failures_in_a_row_are_noticed_whether_blocked_or_refused(play):
    async with play(perception="ram") as agent:
        await agent("choose", option="NEW GAME")
        for x in range(3):
            assert "stuck_warning" not in await agent("navigate_to", target_x=x, target_y=0)
        refusals = [await agent.refusal("choose", option=f"nothing {number}") for number in range(3)]
        assert ["ask_human" in refusal for refusal in refusals] == [False, False, True]
        assert "stuck_warning" not in await agent("navigate_to", target_map_id=0)


@pytest.mark.parametrize(("arguments", "warned"), [({"target_type": "grass"}, False), ({"target_type": "exit"}, True)])
def test_a_long_hunt_is_not_going_in_circles(tmp_path, arguments, warned):
    perception = SimpleNamespace()
    state = PokemonState(perception, KnownRelease(None), tmp_path)
    for _ in range(60):
        for name, given, scene in (("navigate_smart", arguments, "battle"), ("battle", {}, "overworld")):
            perception.look = lambda scene=scene: Observation(scene)
            state.look(state.now + 1)
            state.end_action(FinishedAction(name, given, Result(), ()))
    assert ("stuck_warning" in state.remarks()) == warned
