"""The `gbrig read` command, which prints what vision sees in pictures and videos."""

import json
import os
import sys
from pathlib import Path

import click

from gbrig.options import FOLDER, with_settings
from gbrig.settings import Settings


@click.command("read")
@click.argument("names", metavar="PICTURE_OR_VIDEO...", nargs=-1, required=True)
@click.option("--annotate", is_flag=True, help="Also draw what is seen, in NAME.annotated.png.")
@click.option("--out", type=FOLDER, help="Put the annotated pictures here, instead of in the working folder.")
@click.option("--debug", type=FOLDER, help="Draw what each stage saw, in a folder here for each picture.")
@with_settings("state_dir")
def command(settings: Settings, names: tuple[str, ...], annotate: bool, out: Path | None, debug: Path | None) -> None:
    """Print what vision sees, as a line of JSON for each picture and for each change in a video.

    Pictures named together are calibrated together, as from one rig. A file that cannot be read gets a line with
    "error" in its place, and the exit status is then 1.
    """
    os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # a bad file gets our message, not the decoder's
    import cv2
    from rich.console import Console
    from rich.progress import Progress

    from pokemon.vision.files import FileReader

    cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)
    reader = FileReader(names, settings.state_dir, out or (Path.cwd() if annotate else None), debug)
    unread = 0
    # On a terminal rich prints the lines above its bar; into a pipe they go untouched
    console = Console(stderr=True, soft_wrap=True)
    with Progress(console=console, disable=not reader.videos, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("Reading video", total=None)
        for name in names:
            for line in reader.lines(name, lambda done, total: bar.update(task, completed=done, total=total)):
                unread += "error" in line
                print(json.dumps(line, ensure_ascii=False).encode(errors="backslashreplace").decode(), flush=True)
    if unread:
        raise click.ClickException(f'{unread} of {len(names)} files could not be read: see the lines with "error".')
