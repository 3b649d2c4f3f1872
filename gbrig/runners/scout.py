"""Runs `gbrig scout`: each scout explores in a process of its own, on a copy of the save."""

import multiprocessing
import shutil
import signal
import sys
import tempfile
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from multiprocessing.connection import wait
from pathlib import Path
from typing import cast

from common.errors import BadInput, GbrigError
from gbrig.assembly import claim_state_folder, open_game
from gbrig.backends import battery_path, cartridge_of, game_of
from gbrig.games import pokemon_session
from gbrig.playthroughs import current_folder
from gbrig.settings import Settings
from hal.interface import FRAMES_PER_SECOND
from pokemon.packs import load_facts
from pokemon.scouting.base import Base
from pokemon.scouting.dispatch import CRASHED, Dispatch, Orders
from pokemon.scouting.scout import Scout
from pokemon.world.memory import WorldMemory

if sys.platform == "win32":
    from multiprocessing.connection import PipeConnection as Connection
else:
    from multiprocessing.connection import Connection

SAVE_EVERY_S = 2
REPORT_EVERY_S = 0.1


@contextmanager
def open_base(settings: Settings, scouts: int) -> Iterator[Base]:
    """Lock the state folder, and yield the Base that collects the scouts' finds. Store the world memory on exit."""
    if settings.hal == "pi" or settings.perception == "screenshot":
        raise BadInput("Scouts are emulators that read the game. Use hal sim or bench, and perception ram or vision.")
    cartridge = cartridge_of(settings)
    pack = game_of(cartridge)
    if not pack:
        raise BadInput(f"{cartridge.path} has no game pack, so there is no map to scout.")
    if settings.save and not settings.save.exists():
        raise BadInput(f"There is no save at {settings.save}.")
    with claim_state_folder(settings.state_dir):
        memory = WorldMemory(current_folder(settings))
        try:
            yield Base(load_facts(pack, settings.state_dir), memory, scouts)
        finally:
            memory.save()


def run_scouts(settings: Settings, base: Base, maps: Collection[int], frames: int, report: Callable[[], None]) -> None:
    """Start a process for each scout, and wait until all have ended. `report` is called several times a second."""
    context = multiprocessing.get_context("spawn")
    pipes: dict[Connection, int] = {}
    processes = []
    with tempfile.TemporaryDirectory(prefix="gbrig-scouts-") as scratch:
        try:
            for number in range(len(base.scouts)):
                ours, theirs = context.Pipe()
                own = _own_settings(settings, Path(scratch) / str(number), number)
                process = context.Process(target=_scout, args=(own, maps, frames, theirs), daemon=True)
                with closing(theirs):
                    process.start()
                processes.append(process)
                pipes[ours] = number
            _listen(base, pipes, report)
        finally:
            for process in processes:
                process.kill()
                process.join()


def _listen(base: Base, pipes: dict[Connection, int], report: Callable[[], None]) -> None:
    """Answer the scouts' messages until all have ended, and store the world memory now and then."""
    saved_at = reported_at = time.monotonic()
    while pipes:
        for pipe in cast("list[Connection]", wait(list(pipes), REPORT_EVERY_S)):
            try:
                message = pipe.recv()
            except (EOFError, ConnectionError):
                message = Dispatch(ending=CRASHED)
            if isinstance(message, GbrigError):
                raise message
            orders = base.hear(pipes[pipe], message)
            with suppress(ConnectionError):
                pipe.send(orders)
            if message.ending:
                del pipes[pipe]
        if time.monotonic() - reported_at >= REPORT_EVERY_S or not pipes:
            reported_at = time.monotonic()
            report()
        if time.monotonic() - saved_at >= SAVE_EVERY_S:
            saved_at = time.monotonic()
            base.memory.save()


def _own_settings(settings: Settings, folder: Path, number: int) -> Settings:
    """Return one scout's settings, with its own seed, state folder and copy of the save."""
    folder.mkdir()
    save = battery_path(settings, cartridge_of(settings))
    copy = Path(shutil.copyfile(save, folder / "copy.sav")) if save and save.exists() else None
    if (packs := settings.state_dir / "packs").exists():
        (folder / "packs").symlink_to(packs)
    plain = {"record": None, "window": False, "shadow": False, "seen_only": False, "playthrough": None}
    own = {"assist": None, "save": copy, "state_dir": folder, "seed": (settings.seed or 0) + number}
    return settings.model_copy(update=plain | own)


def _scout(settings: Settings, maps: Collection[int], frames: int, pipe: Connection) -> None:
    """Run one scout in this process. It sends its finds, or an error, through the pipe."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the base, which ends the scouts

    def exchange(message: Dispatch) -> Orders:
        pipe.send(message)
        return cast("Orders", pipe.recv())

    with suppress(EOFError, ConnectionError):  # the base has gone
        try:
            with open_game(settings) as game:
                Scout(pokemon_session(game), maps, exchange).run(frames)
        except GbrigError as error:
            pipe.send(error)


def totals(base: Base) -> str:
    """Return a sentence that counts the squares, walls and warps that the scouts added."""
    return f"New to the world memory: {base.squares} squares, {base.walls} walls and {base.warps} warps."


def as_text(base: Base) -> str:
    """Return the scouts' report as lines of text."""
    scouts = [
        f"Scout {number}: {scout.squares} new squares in {scout.frames / FRAMES_PER_SECOND / 60:.1f} minutes of "
        f"game time; {scout.ending or 'called back'}"
        for number, scout in enumerate(base.scouts, 1)
    ]
    found = [f"  {each.describe(base.facts)}" for each in sorted(base.contradictions.values())]
    return "\n".join([*scouts, totals(base), f"Contradictions of the game pack: {len(found) or 'none'}", *found])


def as_data(base: Base) -> dict[str, object]:
    """Return the scouts' report as data for JSON."""
    return {
        "squares": base.squares,
        "walls": base.walls,
        "warps": base.warps,
        "scouts": [{"squares": each.squares, "frames": each.frames, "ending": each.ending} for each in base.scouts],
        "contradictions": [
            {
                **each.start._asdict(),
                "direction": each.direction,
                "kind": each.kind,
                "expected": each.expected._asdict(),
                "actual": each.actual._asdict(),
            }
            for each in sorted(base.contradictions.values())
        ],
    }
