"""gbrig soak"""

import signal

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
    passed = (
        _on_a_pi(settings, minutes, presses) if backend == "pi" else _on_the_bench(settings, presses or BENCH_PRESSES)
    )
    raise SystemExit(0 if passed else 1)


def _on_the_bench(settings: Settings, presses: int) -> bool:
    import anyio
    from rich.console import Console
    from rich.progress import Progress

    from gbrig.runners.soak import CONDITIONS, soak

    tallies = []
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Soaking", total=presses)
        for lag_ms, fps in CONDITIONS:
            share = -(-presses // len(CONDITIONS))
            tally = anyio.run(soak, settings, lag_ms, fps, share, lambda done: progress.advance(bar, done))
            tallies.append(tally)
            print(f"{lag_ms:3} ms, {fps} fps: {tally}", *tally.mishaps, sep="\n    ", flush=True)
    print(f"In all: {sum(tallies[1:], tallies[0])}")
    return not any(tally.mishaps for tally in tallies)


def _on_a_pi(settings: Settings, minutes: float | None, presses: int | None) -> bool:
    import anyio
    from rich.console import Console
    from rich.progress import Progress

    from gbrig.process import log_to_stderr
    from gbrig.runners.soak_on_console import burn_in

    log_to_stderr()
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the buttons are released on the way out
    on_a_pi, seconds = settings.model_copy(update={"hal": "pi"}), 60 * (minutes or PI_MINUTES)
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Soaking", total=seconds)
        result = anyio.run(burn_in, on_a_pi, seconds, presses, lambda elapsed: progress.update(bar, completed=elapsed))
    faults = list(result.faults())
    print(result, *faults or ["The rig has passed."], sep="\n")
    return not faults
