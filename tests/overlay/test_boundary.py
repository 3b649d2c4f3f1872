"""The agent can press buttons, and nothing else."""

import io
import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from pyboy import PyBoy

from common.errors import BadInput
from gbrig.games import all_tools
from gbrig.settings import Settings, default_settings_file
from gen1.rom.practice import SHIPPED_ROM
from mcp_server.registry import acts

pytestmark = pytest.mark.anyio

PROJECT = Path(__file__).parents[2]
TOOLS = """
from autopilot.result import Result
from autopilot.session import Session
from autopilot.state import GameState
from hal.buttons import Button
from autopilot.answer import Answer
from autopilot.tools import act_tool, note_tool, observe_tool
from vision.observation import Observation

@act_tool
def may_press(session: Session[Observation]) -> Result:
    return session.press(Button.A)

@observe_tool
def may_look(state: GameState[Observation]) -> Answer:
    return Answer({"scene": state.seen.scene})

@observe_tool
def presses(state: GameState[Observation]) -> Answer:
    state.press(Button.A)  # attr-defined
    state.pad.hold([Button.A])  # attr-defined
    may_press.run(state)  # arg-type
    return Answer()

@observe_tool  # type-var
def asks_for_the_session(session: Session[Observation]) -> Answer:
    return Answer()

@note_tool  # type-var
def notes_with_the_session(session: Session[Observation]) -> Answer:
    return Answer()
"""


def test_mypy_proves_that_an_observe_tool_cannot_press(tmp_path):
    (tmp_path / "tried.py").write_text(TOOLS)
    checked = subprocess.run([sys.executable, "-m", "mypy", tmp_path / "tried.py"], cwd=PROJECT, capture_output=True)
    report = (checked.stdout + checked.stderr).decode()
    found = {(int(line), code) for line, code in re.findall(r"tried\.py:(\d+): error: .*\[(.+)\]", report)}
    lines = enumerate(TOOLS.splitlines(), 1)
    assert found == {(number, line.partition("# ")[2]) for number, line in lines if "# " in line}, report


async def names(agent):
    return {tool.name: tool for tool in (await agent.client.list_tools()).tools}


async def test_the_policy_lists_which_act_tools_exist(play):
    async with play(policy={"act_tools": ["wait"]}) as agent:
        offered = await names(agent)
        assert [name for name in offered if acts(all_tools()[name])] == ["wait"]
        assert {"get_game_state", "say", "ask_human"} <= offered.keys()
        assert "Unknown tool" in await agent.refusal("press_button", button="a")


async def test_a_read_only_server_offers_only_tools_that_change_nothing(play):
    async with play(policy={"read_only": True}) as agent:
        offered = await names(agent)
        assert "get_screenshot" in offered
        assert all(tool.annotations.read_only_hint for tool in offered.values())
        assert not any(acts(all_tools()[name]) for name in offered)


async def test_a_misspelt_act_tool_is_refused_with_the_choices(play):
    with pytest.raises(BadInput, match=r"'pres_button' is not an act tool.*press_button"):
        async with play(policy={"act_tools": ["pres_button"]}):
            pass


def some_value(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema.get("type") == "array":
        return [some_value(schema["items"])]
    return max(schema.get("minimum", 1), 1) if schema.get("type") in ("integer", "number") else "a"


def replayed_work_ram(record):
    """With plain PyBoy and nothing of gbrig's."""
    rom, battery = io.BytesIO(SHIPPED_ROM.read_bytes()), io.BytesIO(bytes(32768))
    console = PyBoy(rom, ram_file=battery, window="null", cgb=False, sound_emulated=False)
    console.set_emulation_speed(0)
    now, held = 0, set()
    for line in (record / "inputs.txt").read_text().splitlines():
        frame, *buttons = line.split()
        if int(frame) > now:
            console.tick(int(frame) - now, False, False)
        for button in sorted(held - set(buttons)):
            console.button_release(button)
        for button in sorted(set(buttons) - held):
            console.button_press(button)
        now, held = int(frame), set(buttons)
    memory = bytes(console.memory[0xC000:0xE000])
    console.stop(save=False)
    return memory


async def test_replaying_the_buttons_alone_repeats_what_every_tool_did(play, tmp_path):
    async with play(record=tmp_path / "record") as agent:
        await agent.press_through_title()
        await agent("talk_to", x=5, y=3)
        await agent("choose", option="YES")
        offered = await names(agent)
        del offered["load_rom"], offered["quit_emulator"]  # these switch the power, which begins another record
        for name, tool in offered.items():
            schema = tool.input_schema
            await agent.client.call_tool(
                name, {key: some_value(schema["properties"][key]) for key in schema.get("required", ())}
            )
        await agent("close_menus")
        assert (await agent("navigate_to", target_map_id=1))["map_id"] == 1
        played = agent.host.game.hal.memory.work_ram()
    calls = (tmp_path / "record" / "calls.jsonl").read_text().splitlines()
    assert {json.loads(line)["tool"] for line in calls} == offered.keys()
    assert replayed_work_ram(tmp_path / "record") == played


def test_the_shipped_claude_code_rules_deny_the_state_folder_and_the_settings(monkeypatch):
    monkeypatch.delenv("XDG_STATE_HOME")
    monkeypatch.delenv("XDG_CONFIG_HOME")
    denied = json.loads((PROJECT / ".claude" / "settings.json").read_text())["permissions"]["deny"]
    for folder in (Settings().state_dir, default_settings_file().parent):
        for tool in ("Read", "Edit"):
            assert f"{tool}(~/{folder.relative_to(Path.home())}/**)" in denied
