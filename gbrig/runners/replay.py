"""Runs `gbrig replay`: writes a recorded run as a video, or serves a page that steps through it."""

import sys
import threading
import webbrowser
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress
from pathlib import Path

import click
from rich.console import Console
from rich.progress import Progress

from gbrig.process import interrupt_on_sigterm
from mcp_server.replay.routes import replay_routes
from mcp_server.replay.run import Run
from mcp_server.replay.video import Cut, Video
from mcp_server.web.settings import WebSettings
from mcp_server.web.site import published
from mcp_server.web.tokens import Tokens, with_token


def write_video(run: Run, out: Path, cut: Cut) -> None:
    video = Video(run, out, cut)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Filming", total=video.pictures)
        video.write(lambda: progress.advance(bar))
    click.echo(f"{out}: {video.seconds:.1f} s")


def serve_page(run: Run, web: WebSettings, overlay: str | None) -> None:
    """Serve the replay page at `overlay` until Ctrl+C. With no address, pick a free port and open the browser.

    The address in the settings belongs to the live server, so it is not used.
    """
    web = web.with_flags(None, "0" if overlay is None else overlay)
    assert web.address
    interrupt_on_sigterm()
    site = published(web, web.address, replay_routes(run), Tokens(web.token, None))
    ended = threading.Event()
    with ThreadPoolExecutor(1) as runner, ExitStack() as parts, suppress(KeyboardInterrupt), site as origin:
        parts.callback(ended.set)
        url = with_token(f"{origin}/", web.token)
        click.echo(f"Step through the run at {url if sys.stdout.isatty() else f'{origin}/'}\nCtrl+C ends it.")
        runner.submit(run.film.run_ahead, ended)  # only now, since stdout is diverted while an emulator starts
        if overlay is None:
            webbrowser.open(url)
        ended.wait()
