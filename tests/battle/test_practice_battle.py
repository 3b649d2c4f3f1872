import pytest

from gbrig.games import shadow_of

pytestmark = pytest.mark.anyio
GRAN = (5, 3)


async def into_a_battle(agent):
    for _ in range(5):
        state = await agent("navigate_smart", target_type="grass")
        if state["scene"] == "battle":
            return state
    raise AssertionError(f"no battle began: {state}")


@pytest.mark.parametrize("rig", [{"perception": "ram"}, {"hal": "bench", "rig": "native", "lag_ms": 500}], ids=str)
async def test_a_battle_is_played_by_turns_with_advice_that_holds(play, rig):
    async with play(seed=1, **rig) as agent:
        await agent("choose", option="NEW GAME")
        assert (await agent("battle", action="auto"))["outcome"] == "no_effect"
        await agent("talk_to", x=GRAN[0], y=GRAN[1])
        await agent("choose", option="YES")
        await into_a_battle(agent)

        assert "name" in await agent.refusal("battle", action="move")
        assert "BONK, FLICKER" in await agent.refusal("battle", action="move", name="surf")
        assert (await agent("battle", action="item", name="plum tea"))["outcome"] == "no_effect"
        advice = (await agent("battle", action="look"))["advice"]
        least, *_, most = [*map(int, advice["moves"]["BONK"].split("%")[0].split("-"))] * 2
        state = await agent("battle", action="MOVE", name="bonk")
        lost = 100 * (1 - state["battle"]["enemy"]["hp_fraction"])
        assert least <= lost <= most + 100 / 48
        assert sum("WICKIT tries" in message for message in state["heard"]) == 1

        state = await agent("battle", action="auto")
        assert (state["outcome"], state["scene"]) == ("done", "overworld")
        await into_a_battle(agent)
        assert "You tiptoe away." in (await agent("battle", action="flee"))["heard"]


async def test_a_call_with_a_wrong_name_leaves_a_battle_unplayed(play):
    mistakes = [
        ("train", {"level": 9, "pokemon": "burrbit"}),
        ("train", {"level": 9, "map": "atlantis"}),
        ("hunt", {"species": "burrbit", "ball": "teapot"}),
        ("navigate_to", {"target_map_id": "atlantis", "on_battle": "fight"}),
        ("navigate_to", {"target_x": 200, "target_y": 200, "on_battle": "fight"}),
        ("talk_to", {"who": "zebedee", "on_battle": "fight"}),
    ]
    async with play(seed=1) as agent:
        await agent("choose", option="NEW GAME")
        await agent("talk_to", x=GRAN[0], y=GRAN[1])
        await agent("choose", option="YES")
        await agent("refresh_state", what="party")
        await into_a_battle(agent)
        before = agent.host.now
        for tool, arguments in mistakes:
            await agent.refusal(tool, **arguments)
            assert agent.host.now == before, (tool, arguments)


async def test_one_call_trains_and_another_hunts_and_the_shadow_finds_nothing_misremembered(play):
    async with play(seed=1, shadow=True) as agent:
        await agent("choose", option="NEW GAME")
        await agent("refresh_state", what="bag")
        await agent("talk_to", x=GRAN[0], y=GRAN[1])
        await agent("choose", option="YES")
        await agent("set_battle_policy", items="plum tea", heal_below=80)
        await agent("navigate_to", target_map_id="CLOVER_PATH")
        assert "BURRBIT" in await agent.refusal("hunt", species="burbit")
        assert (await agent("hunt", species="burrbit", ball="any"))["cause"] == "no_balls"
        await agent("talk_to", x=2, y=10, on_battle="run")
        state = await agent("hunt", species="burrbit", ball="jam jar")
        assert [member["species"] for member in state["party"]] == ["WICKIT", "BURRBIT"]
        level = state["party"][0]["level"] + 1
        assert (await agent("train", level=level))["party"][0]["level"] == level
        verdict = shadow_of(agent.host.game).verdict()
        assert (verdict["wrong_remembered_facts"], verdict["remembered_facts"] > 30) == (0, True)
