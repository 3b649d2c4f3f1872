"""The server as a client meets it: a process, on real stdio."""

import json
import os
import signal
import subprocess
import sys
import time

import pytest
from mcp import Client, StdioServerParameters

from tests.conftest import Agent

SERVE = ["-m", "gbrig", "serve"]
HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "0"}}


def send(server, **message):
    server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
    server.stdin.flush()


@pytest.mark.parametrize("leave", [lambda server: server.stdin.close(), lambda s: s.send_signal(signal.SIGTERM)])
def test_leaving_in_mid_hold_releases_the_button_and_stdout_is_only_json_rpc(tmp_path, leave):
    inputs = tmp_path / "run" / "inputs.txt"
    command = [sys.executable, *SERVE, "--record", inputs.parent]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        send(server, id=1, method="initialize", params=HELLO)
        assert json.loads(server.stdout.readline())["result"]["instructions"]
        send(server, method="notifications/initialized")
        hold = {"name": "hold_button", "arguments": {"button": "b", "frames": 600}}
        send(server, id=2, method="tools/call", params=hold)
        while " b" not in inputs.read_text():
            assert server.poll() is None
            time.sleep(0.02)
        leave(server)
        assert all(json.loads(line)["jsonrpc"] == "2.0" for line in server.stdout)
        assert server.wait() == 0
    (pressed, _), *_, (ended,) = (line.split() for line in inputs.read_text().splitlines())
    assert int(ended) - int(pressed) < 600


@pytest.mark.anyio
@pytest.mark.parametrize(
    "flags",
    ["--hal bench --rig gbahd-720p-mjpeg --lag-ms 100", "--hal sim --perception vision", "--hal sim --perception ram"],
)
async def test_a_client_walks_from_the_title_to_pewter_gym_by_buttons_alone(rom, save, shared, tmp_path, flags):
    game = ["--rom", str(rom("red")), "--save", str(save("pewter")), "--record", str(tmp_path / "run")]
    arguments = [*SERVE, *game, "--speed", "0", *flags.split()]
    async with Client(StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))) as client:
        agent = Agent(client)
        await agent.press_through_title()
        state = await agent("navigate_to", target_map_id=54)
    replay = [sys.executable, shared / "check" / "replay.py", rom("red"), tmp_path / "run"]
    ending = json.loads(subprocess.check_output(replay))
    assert (state["outcome"], state["map_id"]) == ("done", 54)
    assert (ending["map_id"], ending["x"], ending["y"]) == (54, state["player"]["x"], state["player"]["y"])
