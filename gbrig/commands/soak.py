"""The flags and help of `gbrig soak`."""

import click

from gbrig.options import with_settings
from gbrig.settings import Settings

BENCH_PRESSES, PI_MINUTES = 10_000, 30


@click.command("soak")
@click.option(
    "--hal",
    "backend",
    type=click.Choice(["bench", "pi"], case_sensitive=False),
    default="bench",
    show_default=True,
    help="The faulty bench, or a real rig with the practice cartridge in it.",
)
@click.option("--presses", type=click.IntRange(1), help="Menu presses and steps.  [default: 10000 on the bench]")
@click.option("--minutes", type=click.FloatRange(0, min_open=True), help="How long to run a real rig.  [default: 30]")
@with_settings("rom", "save", "model", "rig", "seed", hal="bench")
def command(settings: Settings, backend: str, presses: int | None, minutes: float | None) -> None:
    """Press and walk for a long time, and count what was lost or doubled. The exit status is 1 on any mishap.

    On the bench the presses are shared between lags from 0 to 500 ms, at 60 and at 30 frames a second. All have jitter,
    a fast console, and a tenth of the frames each dropped, repeated and torn. On a real rig it is a burn-in, which also
    watches memory and sits out a lost picture.
    """
    if backend == "pi" and (settings.rom or settings.save):
        raise click.UsageError("--hal pi plays the cartridge in the console. Leave out rom and save.")
    if backend == "bench" and minutes:
        raise click.UsageError("--minutes is for --hal pi. The bench runs as fast as it can: give --presses.")
    from gbrig.runners.soak import soak_the_bench, soak_the_console

    if backend == "pi":
        passed = soak_the_console(settings, 60 * (minutes or PI_MINUTES), presses)
    else:
        passed = soak_the_bench(settings, presses or BENCH_PRESSES)
    raise SystemExit(0 if passed else 1)
