"""The flags and help of `gbrig calibrate`."""

from pathlib import Path

import click

from gbrig.options import FILE, with_settings
from gbrig.process import interrupt_on_sigterm, log_to_stderr
from gbrig.settings import Settings


@click.command("calibrate")
@click.option(
    "--preview", type=FILE, help="Where to write the preview.  [default: beside the profile; under sudo, in /tmp]"
)
@with_settings("hal", "rom", "save", "model", "rig", "lag_ms", "speed", "seed", "state_dir", hal="pi", speed=0)
def command(settings: Settings, preview: Path | None) -> None:
    """Find the picture, time the buttons, and write the rig profile with a preview picture.

    Leave the game on its title screen, or stand in the open. It opens the menu, moves the cursor down and back, and
    closes it again. It never confirms a choice, so it cannot save.
    """
    from gbrig.runners.calibrate import calibrate_rig

    log_to_stderr()
    interrupt_on_sigterm()
    for subject, text in calibrate_rig(settings, preview):
        click.echo(f"{subject}: {text}")
