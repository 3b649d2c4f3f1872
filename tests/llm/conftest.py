import io
import signal
from contextlib import asynccontextmanager

import pytest
from click.testing import CliRunner
from rich.console import Console

from gbrig.cli import main
from study.llm.agent import ModelPlayer
from study.llm.game_tools import GameTools
from study.llm.model import LanguageModel
from study.llm.progress import RunProgress
from study.llm.settings import ModelChoice
from study.llm.spending import Limits
from tests.llm.mock_api import KEY, PROVIDERS, mock_api


@pytest.fixture
def made_up_keys(monkeypatch):
    """Gives every provider a key that no real API takes, and makes the pauses between tries short."""
    monkeypatch.delenv("GOOGLE_API_KEY", raising=False)
    for provider in PROVIDERS.values():
        monkeypatch.setenv(provider.key_variable, KEY)
    monkeypatch.setattr("study.llm.model.FIRST_PAUSE_S", 0.001)
    monkeypatch.setattr("study.llm.model.MAX_PAUSE_S", 0.01)


@pytest.fixture
def play_command(tmp_path, made_up_keys):
    """play_command(api, *flags) runs `gbrig play` in this process, with a mock API as its provider."""
    handlers = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)}

    def run(api, *flags, provider="local", settings=""):
        chosen, file = PROVIDERS[provider], tmp_path / "settings.toml"
        play = f'llm = "{chosen.llm}"\nbase_url = "{api.url}{chosen.path}"\n{settings}'
        file.write_text(f'state_dir = "state"\nspeed = 0\nperception = "ram"\n[play]\n{play}')
        return CliRunner().invoke(main, ["play", "--settings", str(file), *flags], catch_exceptions=False)

    yield run
    for number, handler in handlers.items():
        signal.signal(number, handler)


@pytest.fixture
def agent_of(play, tmp_path):
    """`async with agent_of(script) as agent:` gives one whose model is a mock API, as `agent.api`."""

    @asynccontextmanager
    async def open_agent(script, limits=None, perception="ram", path="/v1", **choice):
        with mock_api(script) as api:
            model = LanguageModel(ModelChoice(**{"llm": "local:script", "base_url": api.url + path, **choice}))
            async with play(perception=perception) as served:
                shown = io.StringIO()
                progress, file = RunProgress(Console(file=shown)), tmp_path / "history.json"
                agent = ModelPlayer(model, GameTools(served.client), progress, limits or Limits(), history_file=file)
                agent.api, agent.shown, agent.host = api, shown, served.host
                yield agent

    return open_agent
