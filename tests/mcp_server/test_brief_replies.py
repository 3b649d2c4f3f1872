import json

import pytest
from mcp import Client

from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gen1.rom.practice import SHIPPED_ROM
from mcp_server.server import build_server
from study.merging import merged
from tests.conftest import Agent

pytestmark = pytest.mark.anyio

STORY = [
    ("do_action", {"action": "text"}),
    ("choose", {"option": "NEW GAME"}),
    ("talk_to", {"x": 5, "y": 3}),
    ("choose", {"option": "YES"}),
    ("navigate_to", {"target_map_id": 0}),
    ("talk_to", {"x": 7, "y": 2}),
    ("talk_to", {"x": 7, "y": 2}),
    ("navigate_smart", {"target_type": "grass", "on_battle": "fight"}),
    ("navigate_smart", {"target_type": "grass", "on_battle": "fight"}),  # this paces until there is a battle
    ("save_game", {}),
]
STATE = ("scene", "screen", "map_id", "map", "player", "party", "money", "badges", "menu", "dialogue", "battle")
ENDING = ("outcome", "reason", "cause", "events")


def part(reply, keys):
    return {key: reply[key] for key in keys if key in reply}


def size(replies):
    return sum(len(json.dumps(reply, ensure_ascii=False, separators=(",", ":"))) for reply in replies)


async def test_brief_replies_add_up_to_the_full_ones(play, tmp_path):
    async with play(perception="ram", seed=1, state_dir=tmp_path / "full") as agent:
        full = [await agent(tool, **arguments) for tool, arguments in STORY]
    async with play(perception="ram", seed=1, replies="brief", record=tmp_path / "record") as agent:
        brief = [await agent(tool, **arguments) for tool, arguments in STORY]
        said = (await agent("get_heard", count=1000))["heard"]
        drawn, whole = await agent("get_collision_map"), await agent("get_game_state")
    state = {}
    for short, long in zip(brief, full, strict=True):
        state = merged(state, short)
        assert part(long, STATE).items() <= state.items()
        assert part(short, ENDING) == part(long, ENDING)
    *_, first_time, again, _, journey, saving = brief
    assert first_time["heard"] == full[5]["heard"]
    assert again == {"scene": "overworld", "outcome": "done", "heard_before": len(full[6]["heard"])}
    assert len(full[8]["heard"]) > 5
    assert "heard" not in journey
    assert "heard" not in saving
    assert said == [message for reply in full for message in reply.get("heard", ())]
    assert {"rows", "player"} <= drawn.keys()
    assert not {"party", "bag", "money"} & drawn.keys()
    assert {"party", "bag", "player"} <= whole.keys()
    recorded = [json.loads(line) for line in (tmp_path / "record" / "calls.jsonl").read_text().splitlines()]
    assert [(call["content"], call["brief"]) for call in recorded[: len(STORY)]] == [*zip(full, brief, strict=True)]


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_each_client_and_conversation_is_told_afresh(lock_step, mode):
    settings = lock_step(perception="ram", replies="brief")
    with open_host(settings) as host:
        server = build_server(host, offered_tools(settings))
        async with Client(server, mode=mode) as client:
            for tool, arguments in STORY[:2]:
                await Agent(client)(tool, **arguments)
            assert "map" not in await Agent(client)("wait", seconds=0)
            anew = await client.call_tool("wait", {"seconds": 0}, meta={"gbrig/conversation": "second"})
            assert anew.structured_content["map"] == "COTTAGE"
        async with Client(server, mode=mode) as client:
            assert (await Agent(client)("wait", seconds=0))["map"] == "COTTAGE"


async def test_a_game_with_no_pack_lists_no_tool_that_needs_one(play, tmp_path):
    rom = bytearray(SHIPPED_ROM.read_bytes())
    rom[0x134:0x143] = b"ANOTHER GAME\0\0\0"
    rom[0x14D] = -sum(byte + 1 for byte in rom[0x134:0x14D]) % 256
    (tmp_path / "other.gb").write_bytes(rom)
    async with play(replies="brief", rom_folders=(tmp_path,)) as agent:
        before = {tool.name for tool in (await agent.client.list_tools()).tools}
        await agent("load_rom", rom_path=str(tmp_path / "other.gb"))
        after = {tool.name for tool in (await agent.client.list_tools()).tools}
    assert {"battle", "save_game", "get_collision_map"} <= before - after
    assert {"press_button", "load_profile", "get_screenshot"} <= after


async def test_a_dozen_battles_on_red_take_a_third_of_the_characters(play, rom, save):
    """A call keeps its full reply beside the brief one, which the test above holds to be the same as without."""
    async with play(replies="brief", rom=rom("red"), save=save("vermilion-with-cut"), seed=1) as agent:
        listed = {tool.name for tool in (await agent.client.list_tools()).tools}
        await agent("continue_game")
        await agent("set_options")
        await agent("refresh_state")
        calls, brief = [], []
        agent.host.on_call.append(calls.append)
        while len(brief) < 20 and (not brief or brief[-1]["outcome"] in ("interrupted", "timeout")):
            brief.append(await agent("navigate_to", target_map_id="Lavender Town", on_battle="fight"))
    full = [call.content for call in calls]
    battles = sum(" appeared!" in said or " wants to fight" in said for each in full for said in each.get("heard", ()))
    print(f"{battles} battles in {len(full)} calls: {size(brief):,} characters against {size(full):,}")
    assert (full[-1]["outcome"], battles >= 12) == ("done", True)
    assert [part(reply, ENDING) for reply in brief] == [part(reply, ENDING) for reply in full]
    assert any(event.startswith("beat ") for reply in brief for event in reply.get("events", ()))
    assert size(brief) <= size(full) / 3
    assert not listed & {
        "list_profiles",
        "load_profile",
        "teach_font",
        "action",
        "read_hud",
        "probe_pixels",
        "wait_for_probe",
        "wait_for_picture",
        "wait_for_text",
    }


async def test_every_word_of_reds_opening_is_kept(play, rom):
    async with play(replies="brief", rom=rom("red"), seed=1) as agent:
        brief = [await agent("choose", option=option) for option in ("NEW GAME", "2", "2")]
        said = (await agent("get_heard", count=100))["heard"]
    assert brief[-1]["scene"] == "overworld"
    assert [message for reply in brief for message in reply.get("heard", ())] == said
