"""The commands with --hal pi, unpatched, on the real OpenCV, gpiozero and lgpio."""

import json
import re
import subprocess
import sys
from pathlib import Path

import anyio
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from calibration.profile import RigProfile
from gen1.rom.practice import SHIPPED_ROM
from tests.conftest import Agent
from tests.fake_pi import FakePi, Rig, missing_tool

pytestmark = pytest.mark.skipif(bool(missing_tool()), reason=str(missing_tool()))
ROUGH = Rig(SHIPPED_ROM, damaged=0.05, header_chip=15)


def run(pi, *arguments, slow=1):
    ended = pi.run([sys.executable, "-m", *map(str, arguments)], slow, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
    assert ended.returncode == 0, ended.stdout + ended.stderr
    return ended


def test_an_owner_runs_doctor_calibrate_and_the_soak_on_a_slow_pi(tmp_path):
    with FakePi(ROUGH) as pi:
        doctor = run(pi, "gbrig", "doctor", "--state-dir", tmp_path, slow=2)
        assert "gpiochip15" in doctor.stdout
        assert len(re.findall(r"^ok +\w+ \(GPIO", doctor.stdout, re.MULTILINE)) == 8
        calibrate = run(pi, "gbrig", "calibrate", "--state-dir", tmp_path, "--preview", tmp_path / "seen.png", slow=2)
        before = pi.report()["presses"]
        soak = run(pi, "gbrig", "soak", "--hal", "pi", "--presses", "1")
        console = pi.report()
    place = RigProfile.load(tmp_path / "rigs" / "pi.json").geometry
    assert (place.left, place.top, place.scale_x) == pytest.approx((320, 72, 4), abs=0.3)
    assert (tmp_path / "seen.png").stat().st_size
    assert "0 lost, 0 doubled" in soak.stdout
    assert f"\n{console['presses'] - before} presses on the wires" in soak.stdout
    assert doctor.stderr == calibrate.stderr == ""
    assert not console["held"]


@pytest.mark.anyio
async def test_an_agent_plays_through_damaged_frames_and_an_unplugging(tmp_path):
    serve = ["-m", "gbrig", "serve", "--hal", "pi", "--state-dir", str(tmp_path)]
    with FakePi(ROUGH) as pi, (tmp_path / "log").open("w") as log:
        server = StdioServerParameters(command=sys.executable, args=serve, env=pi.environment)
        async with Client(stdio_client(server, log)) as client:
            agent = Agent(client)
            await agent.press_through_title()
            pi.plug(False)
            await until_scene(agent, "no_signal")
            presses = pi.report()["presses"]
            assert (await agent("press_button", button="start"))["outcome"] == "interrupted"
            assert pi.report()["presses"] == presses
            pi.plug(True)
            await until_scene(agent, "overworld")
            state = await agent("navigate_to", target_x=4, target_y=5)
            info = await agent("get_emulator_info")
        console = pi.report()
    assert (state["outcome"], state["map_id"]) == ("done", console["map_id"])
    assert (console["x"], console["y"], console["held"]) == (4, 5, [])
    assert info["damaged_frames"] and info["capture_reopened"], json.dumps(info)
    assert not re.search("JPEG|heartbeat|WARN", (tmp_path / "log").read_text())


async def until_scene(agent, scene):
    with anyio.fail_after(60):
        while (await agent("wait", seconds=0.5))["scene"] != scene:
            pass


def test_the_real_libraries_pass_the_tests_of_their_stand_ins(pad_rom):
    files = [Path(__file__).with_name(name) for name in ("test_stand_ins.py", "test_contract.py")]
    with FakePi(Rig(pad_rom, model="DMG", size=(640, 576), header_chip=15)) as pi:
        tests = run(pi, "pytest", "-p", "no:cacheprovider", *files)
    assert "skipped" not in tests.stdout
