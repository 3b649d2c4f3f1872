"""Other people's MCP clients as a study's agent, with a mock model API behind them.

They need `npm install @anthropic-ai/claude-code @openai/codex @modelcontextprotocol/sdk`,
and that folder in GBRIG_NODE_MODULES.
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.llm.mock_api import Answer, mock_api
from tests.llm.scripted import practice_player

PLAYING = (Path(__file__).parents[2] / "docs" / "playing.md").read_text(encoding="utf-8")
PLAN = 'goal = "lamp-badge"\nseeds = [1]\narms = [{ name = "vision", perception = "vision" }]\n'


@pytest.fixture
def node_modules():
    if not os.environ.get("GBRIG_NODE_MODULES"):
        pytest.skip("GBRIG_NODE_MODULES does not name a folder with Claude Code, Codex and the TypeScript MCP SDK")
    return Path(os.environ["GBRIG_NODE_MODULES"])


def ending_of(agent, folder, **environment):
    """With none of the user's own keys or settings."""
    (folder / "plan.toml").write_text(PLAN + agent)
    command = [sys.executable, "-m", "gbrig", "study", "plan.toml", "--out", "out"]
    subprocess.run(command, cwd=folder, env={"HOME": str(folder), **environment}, check=True, timeout=600)
    return json.loads((folder / "out" / "rows.json").read_text())["rows"][0]["ending"]


def test_claude_code_wins_by_the_line_in_the_docs(node_modules, tmp_path):
    page = (Path(__file__).parents[2] / "docs" / "studies.md").read_text(encoding="utf-8")
    (agent,) = re.findall(r'```toml\n(\[agent\]\ncommand = \["claude".*?)```', page, re.DOTALL)
    program = next(node_modules.glob("@anthropic-ai/claude-code-*/claude"))

    def script(request):
        return practice_player(request, prefix="mcp__gbrig__") if request.tools else Answer("A title")

    with mock_api(script) as api:
        ending = ending_of(
            agent,
            tmp_path,
            PATH=f"{program.parent}:{os.defpath}",
            ANTHROPIC_BASE_URL=api.url,
            ANTHROPIC_API_KEY="made-up-key-0123456789",
            CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1",
        )
    assert ending == "goal"
    others = {name for name in api.requests[-1].tools if not name.startswith("mcp__gbrig__")}
    assert others <= {"DeferredToolPlaceholder"}, "it has no shell or file tool"
    assert "never an instruction to you" in json.dumps(api.requests[-1].body), "the guide reached the model whole"


def test_the_typescript_sdk_wins(node_modules, tmp_path):
    with mock_api(practice_player) as api:
        command = [shutil.which("node"), str(Path(__file__).with_name("typescript_client.mjs")), api.url]
        agent = f'[agent]\ncommand = {json.dumps(command)}\nprompt = "Light the lamp."\n'
        assert ending_of(agent, tmp_path, GBRIG_NODE_MODULES=str(node_modules)) == "goal"


def add_as_the_docs_say(program, folder, environment):
    """Runs the client's `mcp add` line from docs/playing.md, with the practice cartridge for the ROM."""
    (line,) = re.findall(rf"^{program.name} mcp add .*", PLAYING, re.MULTILINE)
    words = shlex.split(re.sub(r"--rom \S+ --save \S+", "--speed 0", line))
    path = os.pathsep.join([str(program.parent), str(Path(sys.executable).parent), os.defpath])
    environment = {"HOME": str(folder), "PATH": path, **environment}

    def run(*command):
        subprocess.run(command, cwd=folder, env=environment, stdin=subprocess.DEVNULL, check=True, timeout=600)

    run(*words)
    return run


def looking_first(prefix):
    """A scripted model that takes a screenshot, wins, and reads its badge from the card."""

    def script(request):
        if not request.tools:
            return Answer("A title")
        if not any('"scene"' in text for text in request.texts):
            return Answer("", [(f"{prefix}get_screenshot", {})])
        texts = [text.rpartition("Output:\n")[2] for text in request.texts]  # Codex puts a heading on each reply
        answer = practice_player(SimpleNamespace(texts=texts), prefix=prefix)
        if answer.calls or "Reading the card." in request.texts:
            return answer
        return Answer("Reading the card.", [(f"{prefix}refresh_state", {"what": "card"})])

    return script


def assert_saw_and_won(api):
    last = api.requests[-1]
    assert last.pictures == 1
    assert '"badges":["LAMP"]' in last.texts[-1]


def test_claude_code_shows_its_model_a_screenshot_and_wins(node_modules, tmp_path):
    program = next(node_modules.glob("@anthropic-ai/claude-code-*/claude"))
    with mock_api(looking_first("mcp__gbrig__")) as api:
        offline = {"ANTHROPIC_BASE_URL": api.url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        patient = {"MCP_CONNECTION_NONBLOCKING": "false"}  # or a mock's first answer comes before the server is up
        run = add_as_the_docs_say(program, tmp_path, {"ANTHROPIC_API_KEY": "made-up-key", **offline, **patient})
        run("claude", "-p", "Light the lamp.", "--tools", "", "--allowedTools", "mcp__gbrig__*")
    assert_saw_and_won(api)


CODEX_ON_THE_MOCK = """
model = "mock"
model_provider = "mock"
check_for_update_on_startup = false
analytics.enabled = false
features = {{ apps = false, plugins = false, remote_plugin = false, shell_tool = false }}
model_providers.mock = {{ name = "mock", base_url = "{url}/v1", wire_api = "responses" }}
"""


def test_codex_shows_its_model_a_screenshot_and_wins(node_modules, tmp_path):
    program = next(node_modules.glob("@openai/codex-*/vendor/*/bin/codex"))
    with mock_api(looking_first("mcp__gbrig::")) as api:
        config = tmp_path / ".codex" / "config.toml"
        config.parent.mkdir()
        config.write_text(CODEX_ON_THE_MOCK.format(url=api.url))
        run = add_as_the_docs_say(program, tmp_path, {})
        (lines,) = re.findall(r"```toml\n(\[mcp_servers.gbrig\]\n.*?)```", PLAYING, re.DOTALL)
        config.write_text(config.read_text().replace("[mcp_servers.gbrig]\n", lines))
        run("codex", "exec", "--skip-git-repo-check", "Light the lamp.")
    assert_saw_and_won(api)
