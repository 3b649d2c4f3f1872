import json
import os
import shutil
from contextlib import asynccontextmanager, contextmanager
from types import SimpleNamespace

import anyio
import httpx2
import pytest
from mcp import Client
from mcp.client.streamable_http import streamable_http_client
from playwright.async_api import async_playwright

from gbrig.assembly import open_host
from gbrig.games import offered_tools
from gbrig.settings import Settings
from gbrig.supervision import supervised
from mcp_server.server import build_server
from tests.conftest import Agent

MARKUP = "<img src=x onerror=\"document.title='run'\">"
# Firefox gives these as errors of the page: the style that Playwright adds for a screenshot, and a server that is down.
FIREFOX_NOTICES = ("blocked an inline style", "establish a connection to the server", "was interrupted while the page")


class Rig:
    """The practice cartridge behind a real web server on a free port."""

    def __init__(self, settings, host, served):
        self.settings, self.host, self.served = settings, host, served
        self.operator = {"Authorization": f"Bearer {served.operator_token}"}
        self.http = httpx2.Client(base_url=served.origin or "", trust_env=False, timeout=60)

    @asynccontextmanager
    async def agent(self, **options):
        headers = {"Authorization": f"Bearer {self.served.token}"} if self.served.token else {}
        async with (
            httpx2.AsyncClient(headers=headers, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(f"{self.served.origin}/mcp", http_client=http), **options) as client,
        ):
            yield Agent(client, self.host)

    def control(self, action, **body):
        return self.http.post(f"/controls/{action}", json=body, headers=self.operator)

    def panel(self, name, wanted=bool, view="operator"):
        """The first contents of that panel, on a new event stream, that are `wanted`."""
        with self.http.stream("GET", "/events", params={"view": view}, headers=self.operator) as response:
            for count, event in enumerate(httpx2.EventSource(response)):
                if event.event == name and wanted(event.json()):
                    return event.json()
                assert count < 400, f"{name} never showed what was wanted"
        raise AssertionError("the stream ended")

    @property
    def held(self):
        return self.host.game.hal.pad.held


@pytest.fixture
def rig(lock_step):
    @contextmanager
    def serve(web=None, **changes):
        settings = lock_step(web={"http": "0", **(web or {})}, **changes)
        with open_host(settings) as host, supervised(settings, host) as served:
            made = Rig(settings, host, served)
            with made.http:
                yield made

    return serve


@pytest.fixture(scope="module")
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="module")
async def browser(anyio_backend):
    """GBRIG_BROWSER names another program than chromium, such as firefox-esr."""
    name = os.environ.get("GBRIG_BROWSER", "chromium")
    if not (program := shutil.which(name)):
        pytest.skip(f"{name} is not on PATH")
    async with async_playwright() as playwright:
        engine, channel = (playwright.firefox, "moz-firefox") if "firefox" in name else (playwright.chromium, None)
        launched = await engine.launch(executable_path=program, channel=channel)
        yield launched
        await launched.close()


@pytest.fixture
async def page(browser):
    page = await browser.new_page(viewport={"width": 1366, "height": 768})
    faults, local = [], ("http://127.0.0.1:", "data:", "file:")
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("request", lambda request: request.url.startswith(local) or faults.append(request))
    yield page
    await page.close()
    assert not [fault for fault in map(str, faults) if not any(notice in fault for notice in FIREFOX_NOTICES)]


@pytest.fixture
def until():
    async def wait_for(condition):
        with anyio.fail_after(30):
            while not condition():
                await anyio.sleep(0.01)

    return wait_for


@pytest.fixture(params=["auto", "legacy"], ids=["newer protocol", "older protocol"])
def mode(request):
    return request.param


@pytest.fixture(scope="session")
def recorded(tmp_path_factory):
    """A short run's record, its calls, and the picture on which each of them ended."""
    folder, pictures = tmp_path_factory.mktemp("record"), []
    settings = Settings(speed=0, perception="ram", record=folder, state_dir=tmp_path_factory.mktemp("state"))

    async def play(host):
        async with Client(build_server(host, offered_tools(settings))) as client:
            agent = Agent(client)
            await agent.press_through_title()
            await agent("say", text=MARKUP)
            await agent("wait", seconds=15)
            await agent("navigate_to", target_map_id=0)
            await agent("press_button", button="start")

    with open_host(settings) as host:
        host.on_call.append(lambda call: pictures.append(host.game.hal.memory.picture))
        anyio.run(play, host)
    calls = [json.loads(line) for line in (folder / "calls.jsonl").read_text().splitlines()]
    return SimpleNamespace(folder=folder, pictures=pictures, calls=calls)
