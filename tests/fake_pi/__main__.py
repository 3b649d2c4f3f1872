import json
import sys
import threading
from pathlib import Path

import click

from gen1.rom.practice import SHIPPED_ROM
from tests.fake_pi import FakePi, Rig

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.command()
@click.option("--rom", type=FILE, default=SHIPPED_ROM, help="The default is the practice cartridge.")
@click.option("--save", type=FILE, help="The cartridge's battery. It is never written.")
@click.option("--model", type=click.Choice(["AGB", "DMG", "CGB", "SGB"]), default="AGB")
@click.option("--format", type=click.Choice(["MJPG", "YUYV"]), default="MJPG")
@click.option("--soft", is_flag=True, help="A smoothing scaler.")
@click.option("--lag-ms", default=100)
@click.option("--damaged", default=0.0, help="The share of frames that lose a USB packet.")
@click.option("--header-chip", default=0, help="The header's gpiochip number.")
@click.option("--unplug", nargs=2, type=float, help="The seconds between which the dongle is out.")
@click.option("--slow", default=1.0, help="Let the command run for one part in so many of the time.")
@click.argument("command", nargs=-1, required=True)
def main(command, slow, unplug, **rig):
    """Run COMMAND on the fake Pi, and then print the console's own account on stderr."""
    with FakePi(Rig(**rig, scale=3 if rig["model"] == "SGB" else 4)) as pi:
        for plugged_in, seconds in enumerate(unplug or ()):
            timer = threading.Timer(seconds, pi.plug, [plugged_in])
            timer.daemon = True
            timer.start()
        status = pi.run(command, slow).returncode
        print(json.dumps(pi.report()), file=sys.stderr)
    sys.exit(status)


main()
