"""The `gbrig release` command, which releases every GPIO button."""

import click

from gbrig.options import with_settings
from gbrig.settings import Settings


@click.command("release")
@with_settings("state_dir")
def command(settings: Settings) -> None:
    """Let go of every button on a Pi, after a server was killed."""
    from hal.pi.gpio import release_pins

    release_pins(settings.pins)
