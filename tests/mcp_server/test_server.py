import base64
import gc
import json
import shutil
from functools import partial

import anyio
import cv2
import numpy as np
import pytest
from mcp import Client

from common.errors import BadInput
from gbrig.assembly import open_server
from gbrig.games import all_tools
from gen1.rom.practice import SHIPPED_ROM
from hal.bench.faults import Outage
from study.replies import fields_of

pytestmark = pytest.mark.anyio


def presses(record):
    lines = [line.split() for line in (record / "inputs.txt").read_text().splitlines()]
    return [button for _, *buttons in lines for button in buttons]


@pytest.fixture
def packless_rom(tmp_path):
    """The practice cartridge under another title, which no pack knows."""
    data = bytearray(SHIPPED_ROM.read_bytes())
    data[0x134:0x143] = b"OTHER GAME".ljust(15, b"\0")
    data[0x14D] = -sum(byte + 1 for byte in data[0x134:0x14D]) & 0xFF
    (tmp_path / "roms").mkdir()
    (tmp_path / "roms" / "other.gb").write_bytes(data)
    return tmp_path / "roms" / "other.gb"


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_a_screenshot_is_image_content_in_both_protocol_generations(lock_step, mode):
    with open_server(lock_step()) as server:
        async with Client(server, mode=mode) as client:
            await client.call_tool("wait", {"seconds": 2})
            image = (await client.call_tool("get_screenshot", {})).content[1]
    picture = cv2.imdecode(np.frombuffer(base64.b64decode(image.data), np.uint8), cv2.IMREAD_COLOR)
    assert (image.mime_type, picture.shape) == ("image/png", (432, 480, 3))
    assert picture.min() < 50 < 200 < picture.max()


async def test_all_tools_fit_the_token_budget_and_observing_is_read_only(play):
    async with play() as agent:
        tools = (await agent.client.list_tools()).tools
    assert sum(len(tool.name + tool.description + json.dumps(tool.input_schema)) for tool in tools) < 16_000
    read_only = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert {"get_game_state", "get_collision_map", "get_wide_map", "get_screenshot", "get_emulator_info"} <= read_only
    assert not read_only & {"press_button", "navigate_to", "wait", "load_rom", "say"}


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("press_button", {"button": "x"}, "'select'"),
        ("press_button", {"button": "a", "wait_frame": 3}, "did you mean 'wait_frames'"),
        ("press_buttons", {"buttons": ["a", "jump"]}, "buttons.1"),
        ("press_buttons", {"buttons": ["a"] * 100, "interval_ms": 9000}, "over 30 s"),
        ("hold_button", {"button": "a", "frames": 216_000}, "600"),
        ("wait", {"seconds": 3600}, "600"),
    ],
)
async def test_a_bad_call_names_its_fault_presses_nothing_and_play_goes_on(play, tmp_path, tool, arguments, named):
    async with play(record=tmp_path / "run") as agent:
        assert named in await agent.refusal(tool, **arguments)
        await agent("press_button_fast", button=" B")
    assert presses(tmp_path / "run") == ["b"]


async def test_two_calls_at_once_never_interleave_their_presses(play, tmp_path):
    async with play(record=tmp_path / "run") as agent, anyio.create_task_group() as calls:
        for button in ("left", "right"):
            calls.start_soon(agent.client.call_tool, "press_buttons_fast", {"buttons": [button] * 20})
    assert presses(tmp_path / "run") in (["left"] * 20 + ["right"] * 20, ["right"] * 20 + ["left"] * 20)


async def test_in_lock_step_only_an_action_moves_the_game(play):
    async with play() as agent:
        before = (await agent("get_emulator_info"))["frame"]
        await agent("get_game_state")
        await agent("get_screenshot")
        assert (await agent("get_emulator_info"))["frame"] == before
        await agent("wait", seconds=2)
        assert (await agent("get_emulator_info"))["frame"] == pytest.approx(before + 120, abs=2)


async def test_a_long_call_stops_at_its_budget(play, monkeypatch):
    monkeypatch.setattr("mcp_server.host.LOCK_STEP_BUDGET_FRAMES", 100)
    async with play() as agent:
        state = await agent("press_buttons_fast", buttons=["left"] * 50)
        assert state["outcome"] == "timeout"
        assert 0 < state["presses_finished"] < 50
        assert not agent.host.game.hal.pad.held


async def test_of_two_long_calls_sent_together_the_second_has_only_the_rest_of_the_budget(play, monkeypatch):
    monkeypatch.setattr("mcp_server.host.REAL_TIME_BUDGET_FRAMES", 240)
    outcomes = []

    async def wait():
        outcomes.append((await agent("wait", seconds=3.5))["outcome"])

    async with play(speed=2, perception="ram") as agent, anyio.create_task_group() as calls:
        calls.start_soon(wait)
        calls.start_soon(wait)
    assert outcomes[1] == "timeout"


async def test_a_call_whose_turn_never_comes_stops_at_its_budget_and_presses_nothing(play, monkeypatch, tmp_path):
    monkeypatch.setattr("mcp_server.host.REAL_TIME_BUDGET_FRAMES", 30)
    async with play(speed=1, perception="ram", record=tmp_path / "run") as agent:
        with agent.host.turn():
            state = await agent("press_button", button="a")
    assert (state["outcome"], presses(tmp_path / "run")) == ("timeout", [])
    assert "earlier ones" in state["reason"]


async def test_a_long_script_is_not_begun_after_a_long_wait_for_its_turn(play, tmp_path):
    async with play(speed=4, perception="ram", record=tmp_path / "run") as agent:
        host, script = agent.host, partial(all_tools()["play_script"].run, script="tap:a wait:35000")
        state = host.act("play_script", {}, script, lambda: None, arrived_at=host.now - 20 * 60).content
    assert (state["outcome"], presses(tmp_path / "run")) == ("timeout", [])


async def test_with_no_signal_a_screenshot_is_the_last_picture_and_says_so(play):
    async with play(hal="bench", rig="native") as agent:
        await agent("wait", seconds=2)
        before = await agent.client.call_tool("get_screenshot", {})
        agent.host.game.hal.inject(Outage.STALL, 10_000)
        await agent("wait", seconds=2)
        after = await agent.client.call_tool("get_screenshot", {})
    assert (fields_of(after)["scene"], after.content[1].data) == ("no_signal", before.content[1].data)
    assert "last" in fields_of(after)["picture"]


async def test_loading_a_rom_again_and_again_keeps_no_earlier_emulator(play):
    def emulators():
        return sum(type(thing).__name__ == "PyBoy" for thing in gc.get_objects())

    async with play(perception="ram") as agent:
        await agent("load_rom", rom_path=SHIPPED_ROM.name)
        before = emulators()
        for _ in range(3):
            await agent("load_rom", rom_path=SHIPPED_ROM.name)
        assert 0 < emulators() <= before


async def test_a_long_call_reports_progress(play, monkeypatch):
    monkeypatch.setattr("mcp_server.server.PROGRESS_EVERY_S", 0)
    reports = []

    async def note(progress, total, message):
        reports.append(progress)

    async with play() as agent:
        await agent.client.call_tool("wait", {"seconds": 1}, progress_callback=note)
    assert len(reports) > 1


async def test_a_cancelled_call_lets_go(play):
    async with play(speed=1) as agent:
        pad = agent.host.game.hal.pad
        async with anyio.create_task_group() as calls:
            calls.start_soon(agent.client.call_tool, "hold_button", {"button": "b", "frames": 600})
            while not pad.held:
                await anyio.sleep(0.01)
            calls.cancel_scope.cancel()
        await agent("wait", seconds=0)
        assert not pad.held
        assert (await agent("get_emulator_info"))["frame"] < 600


@pytest.mark.parametrize("perception", ["vision", "ram"])
async def test_a_game_with_no_pack_still_gets_buttons_and_screenshots(play, packless_rom, perception):
    async with play(rom=packless_rom, perception=perception) as agent:
        await agent("wait", seconds=2)
        pressed = await agent.client.call_tool("press_button", {"button": "start", "include_image": True})
        scene = "menu" if perception == "vision" else "unknown"
        assert (fields_of(pressed)["scene"], fields_of(pressed)["outcome"]) == (scene, "done")
        assert pressed.content[1].type == "image"
        assert "get_screenshot" in await agent.refusal("battle", action="look")


async def test_with_no_pack_the_cause_is_given_and_the_tools_that_need_one_refuse_at_once(play, packless_rom, caplog):
    calls = {"battle": {"action": "look"}, "save_game": {}, "get_collision_map": {}}
    async with play(rom=packless_rom) as agent:
        before = await agent("get_emulator_info")
        for tool, arguments in calls.items():
            assert "OTHER GAME" in await agent.refusal(tool, **arguments), tool
        assert (await agent("get_emulator_info"))["frame"] == before["frame"]
    assert "OTHER GAME" in before["no_pack"]
    assert before["no_pack"] in caplog.text


async def test_the_screenshot_perception_offers_nothing_that_reads_the_game(play):
    async with play(perception="screenshot") as agent:
        names = {tool.name for tool in (await agent.client.list_tools()).tools}
        state = await agent("press_buttons", buttons=["a"] * 4)
    assert {"get_screenshot", "press_button"} <= names
    assert not names & {"get_game_state", "navigate_to", "get_collision_map", "wait_for_text"}
    assert state["scene"] == "unknown"
    assert not state.keys() & {"menu", "dialogue", "player", "heard"}


async def test_load_rom_opens_only_roms_in_allowed_folders(play, packless_rom, tmp_path):
    shelf, outside = packless_rom.parent, shutil.copyfile(packless_rom, tmp_path / "outside.gb")
    (shelf / "link.gb").symlink_to(outside)
    (shelf / "other.txt").write_bytes(packless_rom.read_bytes())
    (shelf / "empty.gb").touch()
    async with play(rom_folders=[shelf]) as agent:
        for path in (outside, shelf / "link.gb", shelf / "other.txt", "../outside.gb", "nul\0.gb"):
            assert "--rom-folder" in await agent.refusal("load_rom", rom_path=str(path))
        assert "not a Game Boy ROM" in await agent.refusal("load_rom", rom_path="empty.gb")
        assert (await agent("get_emulator_info"))["game"] == "practice"
        await agent("load_rom", rom_path="other.gb")
        assert (await agent("get_emulator_info"))["title"] == "OTHER GAME"


async def test_after_quitting_the_emulator_can_be_started_again(play):
    async with play() as agent:
        await agent("quit_emulator")
        assert "load_rom" in await agent.refusal("press_button", button="a")
        await agent("load_rom", rom_path=str(SHIPPED_ROM))
        assert (await agent.press_through_title())["scene"] == "overworld"


async def test_a_record_holds_each_call_and_a_second_run_keeps_the_first(play, tmp_path):
    for button in ("a", "b"):
        async with play(record=tmp_path / "run") as agent:
            await agent("press_button_fast", button=button)
    for folder, button in ((tmp_path / "run", "b"), (tmp_path / "run" / "earlier-1", "a")):
        (call,) = map(json.loads, (folder / "calls.jsonl").read_text().splitlines())
        assert (call["tool"], call["arguments"]["button"]) == ("press_button_fast", button)
        assert call["content"]["outcome"] == "done"
        assert call["last_frame"] > call["first_frame"]
        assert presses(folder) == [button]
        assert json.loads((folder / "record.json").read_text())["version"] == 1


async def test_the_same_seed_gives_the_same_presses_and_another_does_not(play, tmp_path):
    inputs = []
    for number, seed in enumerate((1, 1, 2)):
        async with play(seed=seed, record=tmp_path / f"run{number}", state_dir=tmp_path / f"state{number}") as agent:
            await agent("press_buttons", buttons=["a"] * 6)
        inputs.append((tmp_path / f"run{number}" / "inputs.txt").read_text())
    assert inputs[0] == inputs[1] != inputs[2]


def test_a_second_server_on_the_same_state_folder_is_refused(lock_step, monkeypatch):
    monkeypatch.setattr("gbrig.assembly.LOCK_TIMEOUT_S", 0)
    with open_server(lock_step()), pytest.raises(BadInput, match="Another gbrig"), open_server(lock_step()):
        pass
