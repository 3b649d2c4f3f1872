import json
import os
import re
import subprocess
import sys
from contextlib import aclosing

import anyio
import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client
from mcp.types import Implementation, ResourceUpdatedNotification

from common.errors import BadInput
from mcp_server.overlay.feed import Feed
from mcp_server.state_resource import STATE_URI
from mcp_server.supervision.lease import ClientIdentity, PadLease

pytestmark = pytest.mark.anyio

SERVE = ["-m", "gbrig", "serve", "--speed", "0"]
DIRECT = {"trust_env": False, "timeout": 60}


def named(name):
    return {"client_info": Implementation(name=name, version="1")}


async def test_the_game_outlives_a_clients_restart(rig, mode):
    with rig(web={"token": "a-token-for-the-tests"}) as served:
        async with served.agent(mode=mode) as agent:
            await agent.press_through_title()
            left_at = (await agent("navigate_to", target_x=4, target_y=4))["player"]
        for next_mode in ("legacy", "auto"):
            async with served.agent(mode=next_mode) as agent:
                assert (await agent("wait", seconds=0.1))["player"] == left_at


async def test_one_client_has_the_pad_and_another_may_only_observe(rig, mode):
    with rig() as served:
        async with served.agent(mode=mode, **named("first")) as first, served.agent(**named("second")) as second:
            await first("wait")
            assert "'first', has the pad" in await second.refusal("press_button", button="a")
            assert "has the pad" in await second.refusal("quit_emulator")
            assert (await second("get_game_state"))["scene"] == "title"
            assert (await first("wait"))["outcome"] == "done"


async def test_a_session_keeps_the_pad_from_its_twin_until_it_leaves(rig):
    with rig() as served:
        async with served.agent(mode="legacy") as second:
            async with served.agent(mode="legacy") as first:
                await first("wait")
                assert "has the pad" in await second.refusal("wait")
            assert (await second("wait"))["outcome"] == "done"


async def test_sessions_that_were_never_closed_make_way_but_not_the_players(rig, monkeypatch):
    monkeypatch.setattr("mcp_server.web.app.MAX_SESSIONS", 4)
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "gone", "version": "0"}}

    def post(method, params, session=None):
        headers = {"Accept": "application/json, text/event-stream"} | ({"mcp-session-id": session} if session else {})
        message = {"jsonrpc": "2.0", "id": 1, "method": method, "params": params}
        return served.http.post("/mcp", json=message, headers=headers)

    with rig() as served:
        async with served.agent(mode="legacy") as player:
            await player("wait")
            sessions = [post("initialize", hello).headers["mcp-session-id"] for _ in range(10)]
            assert [post("ping", {}, session).status_code for session in sessions] == [404] * 7 + [200] * 3
            assert (await player("wait"))["outcome"] == "done"


def test_the_pad_is_free_once_its_holder_has_been_idle():
    now = [0]
    lease = PadLease(30, clock=lambda: now[0])
    with lease.held_by(ClientIdentity("first")):
        now[0] = 100
        with pytest.raises(BadInput, match="30 s"), lease.held_by(ClientIdentity("second")):
            pass
    now[0] = 129
    with pytest.raises(BadInput, match=" 1 s"), lease.held_by(ClientIdentity("second")):
        pass
    now[0] = 130
    with lease.held_by(ClientIdentity("second")):
        assert lease.holder.name == "second"


async def read_state(agent):
    return json.loads((await agent.client.read_resource(STATE_URI)).contents[0].text)


async def test_a_listener_hears_when_the_state_changes(rig):
    with rig() as served, anyio.fail_after(30):
        async with served.agent() as agent, agent.client.listen(resource_subscriptions=[STATE_URI]) as changes:
            before = await read_state(agent)
            await agent.press_through_title()
            assert (await anext(changes)).uri == STATE_URI
            assert before != await read_state(agent) == await agent("get_game_state")


@pytest.mark.filterwarnings("ignore:resources/")
async def test_a_subscriber_of_the_older_protocol_hears_of_changes_and_of_nothing_else(rig, until):
    heard = []

    async def hear(message):
        if isinstance(message, ResourceUpdatedNotification):
            heard.append(message.params.uri)

    with rig() as served:
        async with served.agent(mode="legacy", message_handler=hear) as agent:
            await agent.press_through_title()
            await agent.client.subscribe_resource(STATE_URI)
            await agent("wait")
            await anyio.sleep(0.3)
            assert not heard
            await agent("press_button", button="start")
            await until(lambda: heard)
            assert (heard[0], (await read_state(agent))["screen"]) == (STATE_URI, "start_menu")


async def test_the_command_serves_http_and_writes_no_token_to_a_log():
    token = "a-token-for-the-tests"
    command, environment = [sys.executable, *SERVE, "--http", "0", "--read-only"], os.environ | {"GBRIG_TOKEN": token}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as server:
        try:
            url = server.stderr.readline().split()[-1]
            assert httpx2.post(url, **DIRECT).status_code == 401
            assert httpx2.get(url.removesuffix("mcp"), params={"token": token}, **DIRECT).status_code == 200
        finally:
            server.terminate()
        log = server.stderr.read()
    assert server.returncode == 0
    assert "controls are locked" in log
    assert token not in log
    assert "#" not in log


async def test_the_overlay_opens_beside_a_stdio_session(tmp_path):
    parameters = StdioServerParameters(command=sys.executable, args=[*SERVE, "--overlay", "0"], env=dict(os.environ))
    with (tmp_path / "log").open("w") as log:
        async with Client(stdio_client(parameters, errlog=log)) as client:
            await client.call_tool("say", {"text": "Over stdio"})
            origin = re.search(r"http://[\d.:]+", (tmp_path / "log").read_text())[0]
            with httpx2.stream("GET", f"{origin}/events", **DIRECT) as response:
                said = next(event.json() for event in httpx2.EventSource(response) if event.event == "say")
            assert said == "Over stdio"
            assert httpx2.post(f"{origin}/mcp", **DIRECT).status_code == 404
    assert "#" not in (tmp_path / "log").read_text()


async def test_a_stalled_viewer_holds_up_nobody_and_then_gets_only_the_newest():
    feed = Feed()
    stalled, keen = feed.stream(operator_view=False), feed.stream(operator_view=False)
    async with aclosing(stalled), aclosing(keen):
        feed.publish({"say": "first"})
        await anext(stalled)
        for number in range(100):
            feed.publish({"say": number})
            assert await anext(keen) == b"event: say\ndata: %d\n\n" % number
        assert await anext(stalled) == b"event: say\ndata: 99\n\n"
    assert feed.viewers == 0
