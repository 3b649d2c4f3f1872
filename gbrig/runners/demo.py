"""Runs `gbrig demo`: opens a temporary bench and the overlay, and lets the demo clients play."""

import tempfile
import time
import webbrowser
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit

import anyio
import click

from common.documents import validated
from gbrig.assembly import open_host
from gbrig.process import log_to_stderr
from gbrig.settings import NO_PACK, Settings
from gbrig.supervision import Supervised, supervised
from mcp_server.web.tokens import digest_of, new_token
from study.client import open_client
from study.demo import DemoMapper, DemoPlayer

LAG_MS = 100
LAST_LOOK_S = 5
COLOURS = {"says": "yellow", "does": "cyan", "hears": "green", "sees": "magenta"}


def demonstrate(*, headless: bool, seed: int, record: Path | None) -> None:
    """Map the practice cartridge with no pack, and then play it to its end with one. Raise DemoFailed unless it wins.

    Only the second part is recorded.
    """
    log_to_stderr()
    token = new_token()
    web = {"overlay": "0", "operator_token_sha256": digest_of(token)}
    bench = {"hal": "bench", "lag_ms": LAG_MS, "seed": seed} | ({"speed": 0} if headless else {"speed": 1, "web": web})
    with _served(bench | {"game": NO_PACK}) as (settings, served):
        click.echo(f"The bench: the Pi's drivers on mock pins, and a {settings.rig} capture {LAG_MS} ms late.")
        if served.origin:
            click.echo(f"Watch at {served.url}\nPause or take the pad at {served.operator_url}#{token}")
            webbrowser.open(served.url)
            web["overlay"] = str(urlsplit(served.origin).port)  # the open page follows on to the second part
        anyio.run(_play, served, DemoMapper)
    with _served(bench | {"record": record}) as (_, served):
        anyio.run(_play, served, DemoPlayer)
        click.echo("Reached the end.")
        if not headless:
            time.sleep(LAST_LOOK_S)


@contextmanager
def _served(chosen: Mapping[str, object]) -> Iterator[tuple[Settings, Supervised]]:
    """Serve the practice cartridge with these settings, from a temporary state folder."""
    with tempfile.TemporaryDirectory(prefix="gbrig-demo-") as state_dir:
        settings = validated(Settings, {**chosen, "state_dir": state_dir}, "In the flags")
        with open_host(settings) as host, supervised(settings, host) as served:
            yield settings, served


async def _play(served: Supervised, script: type[DemoMapper | DemoPlayer]) -> None:
    async with open_client(served.server) as client:
        await script(client, _print).play()


def _print(kind: str, line: str) -> None:
    """Print one line of the demo's narration, with its kind in colour."""
    click.echo(("\n" if kind == "says" else "") + click.style(f"{kind:>5} ", fg=COLOURS[kind]) + line)
