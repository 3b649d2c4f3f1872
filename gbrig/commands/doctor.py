"""The `gbrig doctor` command, which checks a rig and prints each finding."""

from pathlib import Path

import click

from gbrig.options import FILE, with_settings
from gbrig.process import interrupt_on_sigterm, log_to_stderr
from gbrig.settings import Settings

COLOURS = {"ok": "green", "warning": "yellow", "fault": "red", "unchecked": "yellow"}


@click.command("doctor")
@click.option("--save-capture", type=FILE, help="Keep the raw frames and the presses in this zip file.")
@click.option("--play", type=FILE, help="Check such a file instead of a rig.")
@with_settings("hal", "rom", "save", "model", "rig", "lag_ms", "speed", "seed", "state_dir", hal="pi", speed=0)
def command(settings: Settings, save_capture: Path | None, play: Path | None) -> None:
    """Check the Pi, the capture and each of the eight wires, and say what to mend.

    Leave the game on its title screen, or stand in the open with an item in the bag. It walks a few steps and
    opens the bag, and never saves. The exit status is 1 on a fault, or a button that could not be checked.
    """
    from gbrig.runners.doctor import examine, examine_capture

    if play and save_capture:
        raise click.UsageError("--play reads a capture and --save-capture makes one. Use one of them.")
    log_to_stderr()
    interrupt_on_sigterm()
    states = set()
    for finding in examine_capture(settings, play) if play else examine(settings, save_capture):
        states.add(finding.state)
        state = click.style(f"{finding.state:<9}", fg=COLOURS[finding.state])
        click.echo(f"{state} {finding.subject}: {finding.text}")
    raise SystemExit(1 if states & {"fault", "unchecked"} else 0)
