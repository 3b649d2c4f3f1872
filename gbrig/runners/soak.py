"""Runs `gbrig soak`: on the bench in each of several conditions, or on a real rig as a burn-in."""

import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import anyio
from rich.console import Console
from rich.progress import Progress

from common.errors import BadInput, DeviceError
from gbrig.assembly import open_host, server_for
from gbrig.backends import cartridge_of
from gbrig.games import pokemon_session
from gbrig.process import interrupt_on_sigterm, log_to_stderr
from gbrig.runners.doctor import NO_SIGNAL
from gbrig.settings import Settings
from hal.bench import Faults
from hal.buttons import Button
from hal.pi import PiHal
from mcp_server.host import Host
from mcp_server.supervision.policy import Policy
from pokemon.diagnostics.evidence import held_on_card
from pokemon.generation import identify
from pokemon.packs import load_facts
from pokemon.ram.reader import ram_reader
from pokemon.session import PokemonSession
from study.client import open_client
from study.soak import BurnIn, OutageWatch, Soak, Tally
from vision.observation import UNREADABLE_SCENES

ROUGH = Faults(jitter_ms=50, dropped=0.1, repeated=0.1, torn=0.1, console_speed=1.024)
CONDITIONS = [(lag_ms, fps) for lag_ms in range(0, 501, 100) for fps in (60, 30)]
OPENING_FRAMES = 1800
CARD_EXIT, CARD_EXIT_FRAMES = (Button.A, Button.B, Button.START), 12
WARM_UP_SHARE = 0.2  # of the run, in which caches fill
NOT_PRACTICE = "The burn-in walks about and opens menus, so it plays only the practice cartridge. Put that in."


def soak_the_bench(settings: Settings, presses: int) -> bool:
    """Share the presses between the conditions, print each tally, and return whether there was no mishap."""
    tallies, share = [], -(-presses // len(CONDITIONS))
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Soaking", total=presses)
        for lag_ms, fps in CONDITIONS:
            tally = anyio.run(soak, settings, lag_ms, fps, share, lambda done: progress.advance(bar, done))
            tallies.append(tally)
            print(f"{lag_ms:3} ms, {fps} fps: {tally}", *tally.mishaps, sep="\n    ", flush=True)
    print(f"In all: {sum(tallies, Tally())}")
    return not any(tally.mishaps for tally in tallies)


def soak_the_console(settings: Settings, seconds: float, presses: int | None) -> bool:
    """Run the burn-in on a real rig, print its result, and return whether the rig passed."""
    log_to_stderr()
    interrupt_on_sigterm()
    with Progress(console=Console(stderr=True), transient=True) as progress:
        bar = progress.add_task("Soaking", total=seconds)
        result = anyio.run(burn_in, settings, seconds, presses, lambda elapsed: progress.update(bar, completed=elapsed))
    faults = list(result.faults())
    print(result, *faults or ["The rig has passed."], sep="\n")
    return not faults


async def soak(settings: Settings, lag_ms: int, fps: int, count: int, on_progress: Callable[[int], None]) -> Tally:
    """Make `count` presses and steps on a faulty bench with this lag and frame rate, and check each against RAM."""
    facts = load_facts(identify(cartridge_of(settings).data), settings.state_dir)
    reader, seed = ram_reader(facts), (settings.seed or 0) * 1000 + lag_ms + fps
    faults = ROUGH.model_copy(update={"capture_fps": fps})
    with _fresh_host(settings, hal="bench", lag_ms=lag_ms, faults=faults, speed=0, seed=seed) as (host, chosen):
        memory = host.game.hal.memory
        assert memory
        async with open_client(server_for(host, chosen)) as client:
            return await Soak(client, lambda: reader.read(memory.work_ram()), facts, seed).run(count, on_progress)


async def burn_in(
    settings: Settings, seconds: float, count: int | None, on_progress: Callable[[float], None]
) -> BurnIn:
    """Press and walk on a real console until `seconds` have passed, or `count` presses and steps are made."""
    with _fresh_host(settings, hal="pi", policy=Policy()) as (host, chosen):
        pi, session = host.game.hal, pokemon_session(host.game)
        assert isinstance(pi, PiHal)
        with host.turn():
            _leave_the_test_card(session)
        outage, began, memory = OutageWatch(), time.monotonic(), list[float]()
        session.state.on_look.append(outage.see)

        def is_over() -> bool:
            memory.append(_resident_mb())
            on_progress(elapsed := time.monotonic() - began)
            return elapsed >= seconds

        async with open_client(server_for(host, chosen)) as client:
            run = Soak(client, lambda: session.state.seen, session.facts, settings.seed or 0, outage.take)
            tally = await run.run(count or sys.maxsize, is_over=is_over)
            memory_mb = memory[int(WARM_UP_SHARE * len(memory))], _resident_mb()
            return BurnIn(tally, run.outages, pi.pad.presses, pi.pad.expired_holds, pi.capture.damaged, memory_mb)


@contextmanager
def _fresh_host(settings: Settings, **changes: object) -> Iterator[tuple[Host, Settings]]:
    """Open the game with vision and a temporary state folder, so with no rig profile and no known lag."""
    with tempfile.TemporaryDirectory(prefix="gbrig-soak-") as state:
        fresh = {"perception": "vision", "assist": None, "state_dir": Path(state), "record": None}
        chosen = settings.model_copy(update=fresh | changes)
        with open_host(chosen) as host:
            yield host, chosen


def _leave_the_test_card(session: PokemonSession) -> None:
    """Return to the title from the test card, where doctor and calibrate end. Refuse any but the practice cartridge."""
    session.wait_until(lambda seen: seen.scene not in UNREADABLE_SCENES and seen.game, OPENING_FRAMES)
    if session.seen.scene == "no_signal":
        raise DeviceError(f"Signal: {NO_SIGNAL}")
    if session.seen.game != "practice":
        raise BadInput(NOT_PRACTICE)
    if held_on_card(session.seen) is not None:
        session.hold(*CARD_EXIT)
        session.wait(CARD_EXIT_FRAMES)
        session.keypad.release()
        session.wait_until(lambda seen: seen.scene == "title", OPENING_FRAMES)


def _resident_mb() -> float:
    """Return this process's resident memory in megabytes, on Linux."""
    [line] = (line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmRSS"))
    return int(line.split()[1]) / 1024
