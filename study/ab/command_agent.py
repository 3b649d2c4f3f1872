"""Runs any program that speaks MCP as a study's agent."""

import json
import os
import re
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from study.ab.plan import Agent

POLL_S = 0.1
PARTING_S = 2  # to take the last reply and write its own log
PLACEHOLDER = re.compile(r"\{(url|token|mcp_config|prompt)\}")


def run_command(agent: Agent, url: str, token: str, log: Path, is_over: Callable[[], bool]) -> int | None:
    """Its exit status, or None if the run ended first. No shell is involved, so the prompt stays text."""
    server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}}
    with tempfile.TemporaryDirectory(prefix="gbrig-agent-") as home, log.open("wb") as output:
        config = Path(home, "mcp.json")
        config.write_text(json.dumps({"mcpServers": {"gbrig": server}}))
        given = {"url": url, "token": token, "mcp_config": str(config), "prompt": agent.prompt}
        command = [PLACEHOLDER.sub(lambda found: given[found[1]], word) for word in agent.command or ()]
        environment = os.environ | {f"GBRIG_{name.upper()}": value for name, value in given.items()}
        with subprocess.Popen(
            command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as process:
            try:
                while not is_over():
                    if _ends_within(process, POLL_S):
                        return process.returncode
                _ends_within(process, PARTING_S)
                return None
            finally:
                process.kill()


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    try:
        process.wait(seconds)
    except subprocess.TimeoutExpired:
        return False
    return True
