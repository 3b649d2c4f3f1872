"""What real MCP clients need of the server."""

import re
from dataclasses import replace

import pytest

from gbrig.games import all_tools
from gen1.rom.practice import SHIPPED_ROM
from mcp_server.guide import MAX_GUIDE_CHARACTERS, playing_guide
from pokemon.brief import PokemonClientMemory
from pokemon.game import PokemonGame
from pokemon.observation import Battle, Observation, Pokemon, ScreenName
from study.merging import merged
from study.replies import fields_of
from tests.autopilot.test_events import report_of
from vision.observation import Player

pytestmark = pytest.mark.anyio


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("get_screenshot", {}),
        ("press_button", {"button": "b", "include_image": True}),
        ("press_buttons", {"buttons": ["b", "b"], "include_image": True}),
        ("play_script", {"script": "shot"}),
    ],
)
async def test_a_reply_with_a_picture_has_its_fields_in_its_text_alone(play, tool, arguments):
    async with play(perception="screenshot") as agent:
        result = await agent.client.call_tool(tool, arguments)
    assert ([part.type for part in result.content], result.structured_content) == (["text", "image"], None)
    assert fields_of(result)["scene"] == "unknown"


def test_no_guide_is_long_enough_to_be_cut():
    assert len(playing_guide(PokemonGame.guide).encode()) < MAX_GUIDE_CHARACTERS


@pytest.mark.parametrize(
    "settings",
    [{}, {"rom": "no pack"}, {"perception": "screenshot"}, {"hints": False}, {"policy": {"read_only": True}}],
    ids=str,
)
async def test_the_guide_names_only_tools_that_are_listed(play, tmp_path, settings):
    if "rom" in settings:
        rom = bytearray(SHIPPED_ROM.read_bytes())
        rom[0x134:0x143] = b"ANOTHER GAME\0\0\0"
        rom[0x14D] = -sum(byte + 1 for byte in rom[0x134:0x14D]) % 256
        (tmp_path / "other.gb").write_bytes(rom)
        settings = {"rom": tmp_path / "other.gb"}
    async with play(replies="brief", **settings) as agent:
        listed = {tool.name for tool in (await agent.client.list_tools()).tools}
        named = set(re.findall(r"`(\w+)", agent.client.instructions)) & all_tools().keys()
    assert set() < named <= listed


async def test_a_font_that_is_taught_with_no_profile_outlives_the_server(play):
    opening = "wait:1500 tap:right wait:1500"
    async with play() as agent:
        await agent("play_script", script=opening)
        await agent("teach_font", text="SCORE 000", at="8,8")
    async with play() as agent:
        await agent("play_script", script=opening)
        assert (await agent("read_hud", region="8,8,72,8"))["hud"] == {"8,8,72,8": "SCORE 000"}


LEAD, SECOND = (Pokemon(name, name, 10, 30, 30) for name in ("LEAD", "SECOND"))
ON_THE_ROAD = Observation("overworld", map_id=1, map="ROAD", player=Player(3, 4), party=(LEAD, SECOND))


def in_battle(lead=LEAD, second=SECOND, **changes):
    fighting = {"scene": "battle", "screen": ScreenName.BATTLE_MENU, "battle": Battle(player=lead)}
    return replace(ON_THE_ROAD, party=(lead, second), **fighting, **changes)


def brief_replies(*observations):
    told = PokemonClientMemory()
    return [told.reply(report_of("talk_to", seen, {})) for seen in observations]


def test_a_brief_reply_in_a_battle_says_that_the_map_is_no_longer_known():
    before, after = brief_replies(ON_THE_ROAD, in_battle(map_id=None, map=None, player=Player(facing="up")))
    assert after["unknown"] == ["map_id", "map"]
    assert "map" not in merged(before, after)


def test_a_brief_reply_in_a_battle_leaves_the_party_out_only_if_nobody_but_the_fighter_has_changed():
    hurt, fainted = replace(LEAD, hp=5), replace(SECOND, hp=0)
    _, one_hurt, one_fainted = brief_replies(ON_THE_ROAD, in_battle(hurt), in_battle(hurt, fainted))
    assert not {"party", "unknown"} & one_hurt.keys()
    assert [member["hp"] for member in one_fainted["party"]] == [5, 0]
