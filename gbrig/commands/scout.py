"""The `gbrig scout` command, which explores a save's maps with several emulators."""

import json
import os
import sys
import threading
from contextlib import ExitStack, suppress

import click

from gbrig.options import with_settings
from gbrig.settings import Settings
from hal.interface import FRAMES_PER_SECOND

MAX_SCOUTS = 16
MAX_MINUTES = 6000


@click.command("scout")
@click.option("--scouts", type=click.IntRange(1, MAX_SCOUTS), help="How many copies walk.  [default: one a core]")
@click.option("--minutes", type=click.IntRange(1, MAX_MINUTES), default=30, show_default=True,
              help="Of game time, for each scout.")  # fmt: skip
@click.option("--map", "map_names", metavar="NAME", multiple=True, help="Survey only this map, by name or number.")
@click.option("--overlay", metavar="[HOST:]PORT", help="Show the scouts side by side on a web page.")
@click.option("--json", "as_json", is_flag=True, help="Print the report as one JSON object.")
@with_settings("hal", "perception", "rom", "save", "model", "speed", "seed", "state_dir", perception="ram", speed=0)
def command(
    settings: Settings, scouts: int | None, minutes: int, map_names: tuple[str, ...], overlay: str | None, as_json: bool
) -> None:
    """Walk a save's unexplored ground with several copies of the game, and add it to the world memory.

    The save is not changed. Each square where walking contradicts the game pack is reported. The exit status is 1 if
    a scout crashed.
    """
    from rich.console import Console

    from gbrig.process import log_to_stderr
    from gbrig.runners.scout import as_data, as_text, open_base, run_scouts, totals
    from pokemon.scouting.dispatch import CRASHED
    from pokemon.story.map_names import find_map

    log_to_stderr()
    web = settings.web.with_flags(None, overlay)
    with ExitStack() as pages:
        with open_base(settings, scouts or min(os.cpu_count() or 1, MAX_SCOUTS)) as base:
            maps, page = {find_map(base.facts, name).id for name in map_names}, None
            if overlay and web.address:  # the address in the settings is the live server's
                from pokemon.overlay.scouts import scout_page

                page = pages.enter_context(scout_page(base, web.address, web))
                click.echo(f"Scouts  {page.origin}/", err=True)
            with Console(stderr=True).status("Scouting") as status, suppress(KeyboardInterrupt):

                def report() -> None:
                    status.update(totals(base))
                    if page:
                        page.update()

                run_scouts(settings, base, maps, round(minutes * 60 * FRAMES_PER_SECOND), report)
        click.echo(json.dumps(as_data(base)) if as_json else as_text(base))
        if page:
            page.finish()
            if sys.stdout.isatty() and all(scout.ending for scout in base.scouts):  # a script must not be kept waiting
                click.echo("The page stays until Ctrl+C.", err=True)
                with suppress(KeyboardInterrupt):
                    threading.Event().wait()
    raise SystemExit(1 if any(scout.ending == CRASHED for scout in base.scouts) else 0)
