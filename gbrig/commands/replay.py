"""The flags and help of `gbrig replay`."""

import math
from contextlib import closing
from pathlib import Path
from typing import Any

import click
from click.core import ParameterSource

from gbrig.options import FILE, FOLDER
from gbrig.settings import load_settings

CALL = click.IntRange(1)


@click.command("replay")
@click.argument("record", type=FOLDER)
@click.option("--out", type=FILE, help="Write this .mp4, .webm or .gif file, instead of opening the browser.")
@click.option("--from", "first_call", type=CALL, metavar="CALL", help="Begin the video at this call. The first is 1.")
@click.option("--to", "last_call", type=CALL, metavar="CALL", help="End the video after this call.")
@click.option("--speed", type=click.FloatRange(0.1, 1000), default=1, show_default=True, help="The video's pace.")
@click.option("--scale", type=click.IntRange(2, 10), help="Enlarge the picture so many times.  [default: 5; a GIF 3]")
@click.option("--calls/--no-calls", "with_calls", default=True, help="Show the calls beside the video's picture.")
@click.option("--font", type=FILE, help="A TrueType font for the calls, in place of Noto Sans JP.")
@click.option("--rom", type=FILE, help="The ROM, if it is no longer where the record says.")
@click.option("--overlay", metavar="[HOST:]PORT", help="Serve the page there, and open no browser.")
@click.option("--settings", "settings_file", type=FILE, help="The settings file that has the token and the packs.")
def command(
    record: Path, out: Path | None, rom: Path | None, overlay: str | None, settings_file: Path | None, **cut: Any
) -> None:
    """Step through a recorded run in the browser, or turn it into a video or a GIF, with the calls beside it."""
    from gbrig.process import log_to_stderr
    from gbrig.records import open_record
    from gbrig.runners.replay import serve_page, write_video
    from mcp_server.replay.video import Cut

    sources = map(click.get_current_context().get_parameter_source, cut)
    if not out and any(source is ParameterSource.COMMANDLINE for source in sources):
        raise click.UsageError("--from, --to, --speed, --scale, --calls and --font shape a video. Name one with --out.")
    if out and overlay is not None:
        raise click.UsageError("--out writes a video and --overlay serves a page. Use one of them.")
    if math.isnan(cut["speed"]):
        raise click.BadParameter("nan is not a number.", param_hint="--speed")
    log_to_stderr()
    settings = load_settings(settings_file, {})
    with closing(open_record(record, rom, settings.state_dir)) as run:
        if out:
            write_video(run, out, Cut(**cut))
        else:
            serve_page(run, settings.web, overlay)
