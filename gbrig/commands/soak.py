"""gbrig soak"""

import click

from gbrig.options import with_settings
from gbrig.settings import Settings


@click.command("soak")
@click.option("--presses", type=click.IntRange(1), default=10_000, show_default=True, help="Menu presses and steps.")
@with_settings("rom", "save", "model", "rig", "seed", hal="bench")
def command(settings: Settings, presses: int) -> None:
    """Press and walk on a faulty bench, and count what the emulator says was lost or doubled.

    The presses are shared between lags from 0 to 500 ms, at 60 and at 30 frames a second. All have jitter, a fast
    console, and a tenth of the frames each dropped, repeated and torn. The exit status is 1 on any mishap.
    """
    import anyio
    from rich.console import Console
    from rich.progress import Progress

    from gbrig.soaking import CONDITIONS, soak

    tallies = []
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Soaking", total=presses)
        for lag_ms, fps in CONDITIONS:
            share = -(-presses // len(CONDITIONS))
            tally = anyio.run(soak, settings, lag_ms, fps, share, lambda done: progress.advance(bar, done))
            tallies.append(tally)
            print(f"{lag_ms:3} ms, {fps} fps: {tally}", *tally.mishaps, sep="\n    ", flush=True)
    print(f"In all: {sum(tallies[1:], tallies[0])}")
    raise SystemExit(1 if any(tally.mishaps for tally in tallies) else 0)
