"""Other people's MCP clients as a study's agent, with a mock model API behind them.

They need `npm install @anthropic-ai/claude-code @modelcontextprotocol/sdk`, and that folder in GBRIG_NODE_MODULES.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.llm.mock_api import Answer, mock_api
from tests.llm.scripted import practice_player

PLAN = 'goal = "lamp-badge"\nseeds = [1]\narms = [{ name = "vision", perception = "vision" }]\n'


@pytest.fixture
def node_modules():
    if not os.environ.get("GBRIG_NODE_MODULES"):
        pytest.skip("GBRIG_NODE_MODULES does not name a folder with Claude Code and the TypeScript MCP SDK")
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
