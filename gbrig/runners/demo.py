"""Runs `gbrig demo`: opens a temporary bench and the overlay, and lets the demo client play."""

import tempfile
import time
import webbrowser
from pathlib import Path

import anyio
import click
from mcp.server.mcpserver import MCPServer

from common.documents import validated
from gbrig.assembly import open_host
from gbrig.process import log_to_stderr
from gbrig.settings import Settings
from gbrig.supervision import supervised
from study.client import open_client
from study.demo import DemoPlayer

LAG_MS = 100
LAST_LOOK_S = 5
COLOURS = {"says": "yellow", "does": "cyan", "hears": "green", "sees": "magenta"}


def demonstrate(*, headless: bool, seed: int, record: Path | None) -> None:
    """Play the demo to its end, and print each step. Raise DemoFailed if it does not win."""
    log_to_stderr()
    with tempfile.TemporaryDirectory(prefix="gbrig-demo-") as state_dir:
        chosen = {"hal": "bench", "lag_ms": LAG_MS, "seed": seed, "record": record, "state_dir": state_dir}
        shown = {"speed": 0} if headless else {"speed": 1, "web": {"overlay": "0"}}
        settings = validated(Settings, chosen | shown, "In the flags")
        with open_host(settings) as host, supervised(settings, host) as served:
            click.echo(f"The bench: the Pi's drivers on mock pins, and a {settings.rig} capture {LAG_MS} ms late.")
            if not headless:
                click.echo(f"Watch at {served.url}\nPause or take the pad at {served.operator_url}")
                webbrowser.open(served.url)
            anyio.run(_play, served.server)
            click.echo("Reached the end.")
            if not headless:
                time.sleep(LAST_LOOK_S)


async def _play(server: MCPServer) -> None:
    async with open_client(server) as client:
        await DemoPlayer(client, _print).play()


def _print(kind: str, line: str) -> None:
    """Print one line of the demo's narration, with its kind in colour."""
    click.echo(("\n" if kind == "says" else "") + click.style(f"{kind:>5} ", fg=COLOURS[kind]) + line)
