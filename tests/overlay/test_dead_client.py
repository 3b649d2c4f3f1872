"""A client of the older protocol that dies in mid-call must not take the operator's word with it."""

from contextlib import asynccontextmanager

import anyio
import httpx2
import pytest

pytestmark = pytest.mark.anyio

HELLO = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "doomed", "version": "0"}}


@asynccontextmanager
async def calling(served, tool, **arguments):
    """The call is under way inside the block. Then its connection drops, with no word of cancelling."""
    accept = {"accept": "application/json, text/event-stream"}
    async with httpx2.AsyncClient(base_url=served.served.origin, headers=accept, trust_env=False) as http:
        opened = await http.post("/mcp", json={"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": HELLO})
        http.headers["mcp-session-id"] = opened.headers["mcp-session-id"]
        await http.post("/mcp", json={"jsonrpc": "2.0", "method": "notifications/initialized"})
        call = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        async with http.stream("POST", "/mcp", json=call):
            yield


async def test_the_operators_answer_goes_to_the_next_client(rig, until):
    with rig() as served:
        ended = []
        served.host.on_call.append(ended.append)
        async with calling(served, "ask_human", question="Which way?"):
            question = served.panel("control", lambda control: control["question"])["question"]
        await until(lambda: ended)
        served.control("answer", question=question["id"], text="North")
        async with served.agent() as agent:
            assert (await agent("wait", seconds=0))["human_answers"] == [{"question": "Which way?", "answer": "North"}]


async def test_the_notice_that_a_person_played_goes_to_the_next_client(rig, until):
    with rig(policy={"pad_idle_s": 0.01}) as served:
        ended = []
        served.host.on_call.append(ended.append)
        served.control("mode", mode="person")
        async with calling(served, "wait", seconds=45):
            await anyio.sleep(0.3)
        await until(lambda: ended)
        served.control("mode", mode="agent")
        async with served.agent() as agent:
            assert "handed the controls back" in (await agent("wait", seconds=0))["controls"]
