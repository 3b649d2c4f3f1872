import os
import shutil
from contextlib import asynccontextmanager
from pathlib import Path

import pytest
from hypothesis import settings
from mcp import Client

from study.replies import fields_of
from tests.matrix.table import pytest_terminal_summary  # noqa: F401

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

SHARED = Path(__file__).parent.parent.parent / "shared"


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="Count a skipped test as failed, as a release does.")


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item):
    return _failed_if_skipped((yield), item.config)


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    return _failed_if_skipped((yield), collector.config)


def _failed_if_skipped(report, config):
    if report.skipped and config.getoption("--no-skips"):
        reason = report.longrepr[2] if isinstance(report.longrepr, tuple) else "It is marked as an expected failure"
        report.outcome, report.longrepr = "failed", f"{reason}, and --no-skips allows no skip"
    return report


@pytest.fixture
def anyio_backend():
    return "asyncio"


@pytest.fixture(scope="session")
def rom():
    """rom("red") is the path of the user's own dump; without one the test is skipped."""

    def find(game):
        variable = f"GBRIG_ROM_{game.upper().replace('-', '_')}"
        if not os.environ.get(variable):
            pytest.skip(f"{variable} does not name a ROM")
        return Path(os.environ[variable])

    return find


@pytest.fixture(scope="session")
def shared():
    if not SHARED.is_dir():
        pytest.skip("the corpus and saves are not in ../shared")
    return SHARED


@pytest.fixture
def save(shared, tmp_path):
    """save("pewter") is a private copy of that battery file."""
    return lambda name: Path(shutil.copyfile(shared / "saves" / f"{name}.sav", tmp_path / f"{name}.sav"))


@pytest.fixture(autouse=True)
def private_home(tmp_path_factory, monkeypatch):
    """Keeps every test away from the user's own settings and state."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.delenv("SUDO_USER", raising=False)
    monkeypatch.setenv("XDG_CONFIG_HOME", str(home / "config"))
    monkeypatch.setenv("XDG_STATE_HOME", str(home / "state"))


@pytest.fixture
def lock_step(tmp_path):
    """lock_step(hal="bench", ...) is Settings at speed 0, with a state folder of the test's own."""
    from gbrig.settings import Settings

    return lambda **changes: Settings(**{"speed": 0, "state_dir": tmp_path / "state", **changes})


@pytest.fixture
def play(lock_step):
    """`async with play(rom=...) as agent:` serves a game in this process; `await agent(tool, **arguments)` calls it."""
    from gbrig.assembly import open_host
    from gbrig.games import offered_tools
    from mcp_server.server import build_server

    @asynccontextmanager
    async def serve(**changes):
        chosen = lock_step(**changes)
        with open_host(chosen) as host:
            async with Client(build_server(host, offered_tools(chosen))) as client:
                yield Agent(client, host)

    return serve


class Agent:
    def __init__(self, client, host=None):
        self.client, self.host = client, host

    async def __call__(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert not result.is_error, result.content[0].text
        return fields_of(result)

    async def refusal(self, tool, /, **arguments):
        result = await self.client.call_tool(tool, arguments)
        assert result.is_error, result.structured_content
        return result.content[0].text

    async def press_through_title(self):
        for _ in range(80):
            state = await self("press_button", button="a")
            if state["scene"] == "overworld":
                return state
        raise AssertionError(f"never reached the overworld: {state}")
