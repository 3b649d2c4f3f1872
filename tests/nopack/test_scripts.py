"""Scripts that repeat and stop, filmstrips without repeats, and the agent's own regions and actions."""

import json

import pytest

from autopilot.profiles.script import parse_script
from common.errors import BadInput
from study.replies import fields_of

pytestmark = pytest.mark.anyio

TO_FIREFLIES = "wait:1500 tap:right wait:1000"
CLOCK = "136,8,16,8"


def test_a_repeat_is_the_same_as_its_tokens_written_out():
    nested = parse_script("repeat:2 tap:a REPEAT:3 hold:up:50 wait:70 end shot end tap:b")
    assert nested == parse_script(("tap:a " + "hold:up:50 wait:70 " * 3 + "shot ") * 2 + "tap:b")


@pytest.mark.parametrize(
    ("script", "fault"),
    [
        ("tap:a repeat:2 tap:b", "Token 2 .* has no end"),
        ("tap:a end", "Token 2 .* ends no repeat"),
        ("repeat:0 tap:a end", "from 1"),
        ("repeat:999999999 tap:a end", "120 s"),
        ("repeat:999999999 down:a end", "20000 tokens"),
        ("stop:change", "x,y,width,height"),
        (" ".join(f"stop:text:{n}" for n in range(9)), "8 stops"),
    ],
)
def test_a_faulty_repeat_or_stop_is_named(script, fault):
    with pytest.raises(BadInput, match=fault):
        parse_script(script)


@pytest.mark.parametrize("options", [{}, {"hal": "bench", "rig": "native", "lag_ms": 100}])
async def test_a_script_stops_when_a_region_changes(play, options):
    async with play(**options) as agent:
        await agent("play_script", script=TO_FIREFLIES)
        script = f"stop:change:{CLOCK} wait:500 shot tap:start down:left wait:9000"
        reply = await agent("play_script", script=script)
        assert not agent.host.game.hal.pad.held
    assert (reply["outcome"], reply["cause"]) == ("interrupted", "region_changed")
    assert 500 < reply["played_ms"] < 2500
    assert len(reply["shots"]) == 2  # the last shows what stopped it


async def test_a_script_stops_for_new_text_and_not_for_what_stood_there(play):
    async with play() as agent:
        reply = await agent("play_script", script=r"wait:1500 stop:text:NEW\sGAME tap:a wait:5000")
        assert (reply["cause"], reply["played_ms"] < 3000) == ("text_appeared", True)
        assert (await agent("play_script", script="wait:500 stop:text wait:500"))["outcome"] == "done"
        before = await agent("get_emulator_info")
        assert "regular expression" in await agent.refusal("play_script", script="tap:a stop:text:(")
        assert "no region" in await agent.refusal("play_script", script="tap:a stop:change:hearts")
        assert await agent("get_emulator_info") == before


async def test_a_filmstrip_drops_shots_that_repeat(play):
    async with play() as agent:
        script = "wait:1500 tap:a wait:1000 repeat:13 shot wait:50 end tap:down wait:300 shot tap:up wait:300 shot"
        result = await agent.client.call_tool("play_script", {"script": script})
    assert [shot.get("same_as") for shot in fields_of(result)["shots"]] == [None, *[1] * 12, None, 1]
    assert len(result.content) == 2  # one sheet, where fifteen shots would fill two


async def test_the_agents_regions_and_actions_outlive_the_server(play):
    async with play(game="none") as agent:
        await agent("define", name="clock", region=CLOCK)
        await agent("define", name="go", script="tap:{key} stop:change:clock wait:5000")
        assert "Token 1" in await agent.refusal("define", name="go", script="tap:q")
        assert "runs off" in await agent.refusal("define", name="clock", region="150,0,50,8")
        assert "not defined" in await agent.refusal("define", name="nothing")
    async with play(game="none") as agent:
        listed = await agent("list_profiles")
        assert (listed["regions"], listed["actions"]) == (["clock"], ["go(key)"])
        await agent("play_script", script=TO_FIREFLIES)
        assert (await agent("action", name="go", parameters={"key": "start"}))["cause"] == "region_changed"
        assert "regions" not in await agent("define", name="clock")


async def test_definitions_are_bounded_and_a_newer_file_is_left_alone(play):
    async with play(game="none") as agent:
        for number in range(16):
            await agent("define", name=f"r{number}", region=CLOCK)
        assert "at most 16" in await agent.refusal("define", name="more", region=CLOCK)
        file = agent.host.game.state.folder / "definitions.json"
    file.write_text(newer := json.dumps({"version": 2}))
    async with play(game="none") as agent:
        assert (await agent("wait", seconds=0))["outcome"] == "done"
        assert "Upgrade" in await agent.refusal("define", name="r0")
    assert file.read_text() == newer
