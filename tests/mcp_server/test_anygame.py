"""Scripts, waits and profiles, through a real client."""

import base64

import anyio
import cv2
import numpy as np
import pytest
from click.testing import CliRunner

from gbrig.cli import main
from study.replies import fields_of

pytestmark = pytest.mark.anyio

TO_TEST_CARD = "wait:1500 tap:select wait:1500"


def picture(result):
    return cv2.imdecode(np.frombuffer(base64.b64decode(result.content[1].data), np.uint8), cv2.IMREAD_GRAYSCALE)


def counters(result):
    """The test card's binary frame counter in each shot of a filmstrip's first row."""
    row = picture(result)[24 + 2 * 124]
    cards = range(len(fields_of(result)["shots"]))
    return [sum(1 << 15 - bit for bit in range(16) if row[324 * card + 40 + 16 * bit] < 128) for card in cards]


def inputs(record):
    lines = [line.split() for line in (record / "inputs.txt").read_text().splitlines()[:-1]]
    first = next(int(frame) for frame, *buttons in lines if buttons)
    return {int(frame) - first: " ".join(sorted(buttons)) for frame, *buttons in lines if int(frame) >= first}


@pytest.mark.parametrize("options", [{}, {"perception": "ram"}, {"hal": "bench", "rig": "native", "lag_ms": 100}])
async def test_presses_fall_on_exactly_their_frames(play, tmp_path, options):
    async with play(record=tmp_path / "run", seed=1, **options) as agent:
        await agent("play_script", script="down:left hold:b:17 wait:1000 tap:b wait:33 down:up wait:250")
    assert inputs(tmp_path / "run") == {0: "b left", 1: "left", 61: "b left", 67: "left", 69: "left up", 84: ""}


async def test_shots_show_their_own_frames(play):
    async with play() as agent:
        await agent("play_script", script=TO_TEST_CARD)
        result = await agent.client.call_tool("play_script", {"script": "shot wait:17 shot tap:a wait:900 shot"})
    first, *later = counters(result)
    assert [count - first for count in later] == [1, 61]
    assert fields_of(result)["shots"] == [{"number": n, "ms": ms} for n, ms in [(1, 0), (2, 17), (3, 1021)]]


async def test_shots_are_corrected_for_a_lag_that_was_learnt_from_presses(play):
    shown = []
    for lag_ms in (0, 300):
        async with play(hal="bench", rig="native", lag_ms=lag_ms, perception="screenshot") as agent:
            script = "wait:1500" + " tap:a wait:1500 tap:b wait:2000" * 2 + " tap:select wait:2000 shot"
            shown += counters(await agent.client.call_tool("play_script", {"script": script}))
    assert shown[0] > 60
    assert abs(shown[1] - shown[0]) <= 2  # of the 18 frames of lag


async def test_a_faulty_script_presses_nothing(play):
    async with play() as agent:
        before = await agent("get_emulator_info")
        assert "Token 3" in await agent.refusal("play_script", script="tap:a wait:500 tap:q")
        assert await agent("get_emulator_info") == before


async def test_a_real_time_script_lets_go_when_it_is_interrupted(play):
    async with play(speed=1) as agent, anyio.create_task_group() as tasks:
        pad = agent.host.game.hal.pad

        async def pause():
            while not pad.held:
                await anyio.sleep(0.01)
            agent.host.restrain("test", "Paused.")

        tasks.start_soon(pause)
        report = await agent("play_script", script="hold:b:60000 hold:a:50000")
        assert (report["outcome"], report["reason"], pad.held) == ("interrupted", "Paused.", frozenset())
        assert report["played_ms"] < 60000


@pytest.mark.parametrize("perception", ["vision", "ram"])
async def test_waits_end_when_their_thing_shows_and_time_out_when_it_does_not(play, perception):
    async with play(perception=perception) as agent:
        await agent("play_script", script="wait:1500 tap:a")
        assert (await agent("wait_for_text", pattern=r"NEW \w+"))["matched"] == "NEW GAME"
        assert (await agent("wait_for_picture", until="settle"))["outcome"] == "done"
        assert (await agent("wait_for_text", pattern="OPTION", region="16,32,64,8"))["outcome"] == "done"
        assert (await agent("probe_pixels", probes=["150,140"]))["shades"] == {"150,140": 0}
        for tool, arguments in [
            ("wait_for_text", {"pattern": "CONTINUE"}),
            ("wait_for_text", {"pattern": "OPTION", "region": "16,16,64,8"}),
            ("wait_for_picture", {"until": "change"}),
            ("wait_for_probe", {"probes": ["150,140"], "shades": [3]}),
        ]:
            began = (await agent("get_emulator_info"))["frame"]
            assert (await agent(tool, timeout_s=1, **arguments))["outcome"] == "timeout"
            assert (await agent("get_emulator_info"))["frame"] - began == pytest.approx(60, abs=1)
        await agent("play_script", script="tap:b " + TO_TEST_CARD)
        assert (await agent("wait_for_picture", until="change"))["outcome"] == "done"
        assert (await agent("wait_for_picture", until="settle", timeout_s=1))["outcome"] == "timeout"
        assert (await agent("wait_for_picture", until="settle", region="0,0,160,96"))["outcome"] == "done"


@pytest.mark.parametrize("rig", [{"rig": "gbahd-720p-mjpeg"}, {"rig": "gbhd-720p-yuyv", "model": "cgb"}])
async def test_a_client_scores_at_fireflies_on_the_bench_with_no_screenshot(play, rig):
    async with play(hal="bench", lag_ms=100, **rig) as agent:
        assert "fireflies" in (await agent("list_profiles"))["profiles"]
        await agent("load_profile", name="fireflies")
        await agent("action", name="enter")
        assert (await agent("wait_for_text", pattern="PUSH START", region="message"))["outcome"] == "done"
        await agent("action", name="begin")
        for caught in range(1, 6):
            (side,) = (await agent("wait_for_probe"))["on"]
            swing = {"name": "swing_middle"} if side == "middle" else {"name": "swing", "parameters": {"side": side}}
            await agent("action", **swing)
            await agent("wait_for_text", pattern=f"{caught:03}", region="score", timeout_s=1)
        hud = (await agent("read_hud"))["hud"]
    assert hud["score"] == "005"
    assert 20 < int(hud["time"]) < 30


async def test_a_new_profile_is_taught_from_a_screenshot_and_from_the_live_screen(play, tmp_path):
    (tmp_path / "mine.toml").write_text("[regions]\ntop = { x = 8, y = 8, width = 144 }")
    async with play(profile_folders=[tmp_path]) as agent:
        await agent("play_script", script="wait:1500 tap:right wait:1500")
        cv2.imwrite(str(tmp_path / "shot.png"), picture(await agent.client.call_tool("get_screenshot", {})))
        taught = CliRunner().invoke(
            main, ["teach", "--profile-folder", str(tmp_path), "mine", str(tmp_path / "shot.png"), "0123456789"]
        )
        assert "128 |     0123456789     |" in taught.output
        await agent("load_profile", name="mine")
        assert (await agent("read_hud"))["hud"] == {"top": "����� 000  ���� 30"}
        await agent("teach_font", text="SCORE 000")
        await agent("load_profile", name="mine")
        assert (await agent("read_hud"))["hud"] == {"top": "SCORE 000  ���E 30"}


async def test_an_unknown_name_is_refused_with_those_that_there_are(play):
    async with play() as agent:
        assert "fireflies" in await agent.refusal("load_profile", name="../fireflies")
        assert "Load a profile" in await agent.refusal("action", name="swing")
        await agent("load_profile", name="fireflies")
        assert "swing_middle" in await agent.refusal("action", name="swat")
        assert "score" in await agent.refusal("wait_for_text", pattern="1", region="points")
        assert "less than 160" in await agent.refusal("probe_pixels", probes=["160,0"])


@pytest.mark.parametrize("options", [{}, {"hal": "bench", "lag_ms": 100}])
async def test_on_red_a_script_gives_a_filmstrip_and_text_is_waited_for(play, rom, options):
    async with play(rom=rom("red"), **options) as agent:
        script = "wait:3000 shot" + " tap:start wait:3000 shot" * 5
        result = await agent.client.call_tool("play_script", {"script": script})
        assert [shot["number"] for shot in fields_of(result)["shots"]] == [1, 2, 3, 4, 5, 6]
        assert picture(result).shape == (624, 1296)
        found = await agent("wait_for_text", pattern="NEW GAME", timeout_s=10)
        assert found["outcome"] == "done"
        assert (await agent("wait_for_text", pattern="no such words", timeout_s=2))["outcome"] == "timeout"
