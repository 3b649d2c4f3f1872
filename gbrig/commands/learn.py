"""The `gbrig learn` command, which makes a game pack from a ROM."""

from pathlib import Path

import click

from gbrig.options import FILE, FOLDER, with_settings
from gbrig.settings import Settings


@click.command("learn")
@click.argument("dump", metavar="ROM", type=FILE)
@click.option("--out", type=FOLDER, help="Make the pack's folder here, instead of in the state folder.")
@click.option("--base", metavar="GAME", help="Store only what differs from this shipped pack, as ours do.")
@with_settings("state_dir")
def command(settings: Settings, dump: Path, out: Path | None, base: str | None) -> None:
    """Make a game pack from a dump of your own cartridge. A pack holds facts and fingerprints, and no art."""
    from hal.cartridge import read_cartridge
    from pokemon.vision.learn import learn

    click.echo(f"Wrote {learn(read_cartridge(dump).data, out or settings.state_dir / 'packs', base)}")
