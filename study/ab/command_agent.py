"""Runs any program that speaks MCP as a study's agent."""

import json
import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from study.ab.processes import kill_tree
from study.client import POLL_S

EXIT_GRACE_S = 2  # to take the last reply and write its own log
PLACEHOLDER = re.compile(r"\{(url|token|mcp_config|prompt)\}")


def run_command(
    words: Sequence[str], prompt: str, url: str, token: str, log: Path, is_over: Callable[[], bool]
) -> int | None:
    """Run the agent's command against the server at `url`. Return its exit status, or None if the run ended first.

    No shell is involved, so the prompt stays text.
    """
    server = {"type": "http", "url": url, "headers": {"Authorization": f"Bearer {token}"}}
    with (
        tempfile.TemporaryDirectory(prefix="gbrig-agent-", ignore_cleanup_errors=True) as home,
        log.open("wb") as output,
    ):
        config = Path(home, "mcp.json")
        config.write_text(json.dumps({"mcpServers": {"gbrig": server}}))
        given = {"url": url, "token": token, "mcp_config": str(config), "prompt": prompt}
        command = [PLACEHOLDER.sub(lambda found: given[found[1]], word) for word in words]
        command[0] = str(Path(shutil.which(command[0]) or command[0]).absolute())  # it will run in another folder
        environment = os.environ | {f"GBRIG_{name.upper()}": value for name, value in given.items()}
        with subprocess.Popen(
            command, cwd=home, env=environment, stdin=subprocess.DEVNULL, stdout=output, stderr=output
        ) as process:
            try:
                while not is_over():
                    if _ends_within(process, POLL_S):
                        return process.returncode
                _ends_within(process, EXIT_GRACE_S)
                return None
            finally:
                if process.poll() is None:
                    kill_tree(process.pid)


def _ends_within(process: subprocess.Popen[bytes], seconds: float) -> bool:
    with suppress(subprocess.TimeoutExpired):
        process.wait(seconds)
    return process.returncode is not None
