"""The flags and help of `gbrig demo`."""

from pathlib import Path

import click

from gbrig.options import FOLDER


@click.command("demo")
@click.option("--headless", is_flag=True, help="Open nothing, and run at full speed.")
@click.option("--seed", type=click.IntRange(0), default=0, show_default=True, help="Changes the game's luck.")
@click.option("--record", type=FOLDER, help="A folder to record the play to the end in.")
def command(headless: bool, seed: int, record: Path | None) -> None:
    """Watch an MCP client map the practice cartridge with no pack, and then play it to its end with one.

    It plays from pixels, through the Pi's drivers.
    It needs no ROM and no hardware, and touches none of your settings or saves. It exits 0 only if it wins.
    """
    from gbrig.runners.demo import demonstrate

    demonstrate(headless=headless, seed=seed, record=record)
