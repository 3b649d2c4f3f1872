"""The openings of real games, played with no pack. Their words are not kept here: counts and the pack stand in."""

import pytest

pytestmark = pytest.mark.anyio

RIGS = [{}, {"hal": "bench", "lag_ms": 150}]
TO_THE_MENU = "wait:5000 repeat:3 tap:start wait:2000 end"


def words(*replies):
    return " ".join(message for reply in replies for message in reply.get("heard", ())).split()


@pytest.mark.parametrize("rig", RIGS)
async def test_red_says_the_same_with_no_pack_as_with_one(play, rom, tmp_path, rig):
    heard = []
    for options in ({"perception": "ram"}, {"game": "none", **rig}):
        async with play(rom=rom("red"), state_dir=tmp_path / str(len(heard)), **options) as agent:
            await agent("play_script", script="stop:text:OPTION repeat:12 wait:3000 tap:start end")
            asked = await agent("choose", option="new game")
            heard.append((words(asked, await agent("choose", option="2")), asked["menu"]["options"]))
    assert len(heard[0][0]) > 50
    assert heard[1] == heard[0]


async def test_crystal_stops_at_its_choices_and_at_its_clock(play, rom):
    async with play(rom=rom("crystal"), game="none") as agent:
        await agent("play_script", script=TO_THE_MENU)
        assert (await agent("choose", option="new game"))["menu"]["options"] == ["Boy", "Girl"]
        clock = await agent("choose", option="girl")
        assert (clock["cause"], len(words(clock))) == ("question", 18)
        await agent("press_button", button="a")
        assert (await agent("do_action", action="text"))["menu"]["options"] == ["YES", "NO"]


@pytest.mark.parametrize("rig", RIGS)
async def test_links_awakening_has_its_first_speech_read_in_one_call(play, rom, rig):
    async with play(rom=rom("zelda-dx"), model="cgb", **rig) as agent:
        await agent("play_script", script="wait:3000 repeat:3 tap:start wait:2000 end")
        await agent("play_script", script="tap:a wait:1000 tap:a wait:500 tap:start wait:1500 tap:start wait:2000")
        began = await agent("play_script", script="stop:text wait:20000")
        reply = await agent("do_action", action="text")
    assert (began["cause"], reply["outcome"], len(reply["heard"])) == ("text_appeared", "done", 1)
    assert (len(words(reply)), "�" in reply["heard"][0], "dialogue" in reply) == (33, False, False)
