"""Runs each scout in a process of its own, on a copy of the save."""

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


def send_out(settings: Settings, base: Base, maps: Collection[int], frames: int, report: Callable[[], None]) -> None:
    """Returns when every scout has ended. `report` is called several times a second."""
    context = multiprocessing.get_context("spawn")
    lines: dict[Connection, int] = {}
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
                lines[ours] = number
            _listen(base, lines, report)
        finally:
            for process in processes:
                process.kill()
                process.join()


def _listen(base: Base, lines: dict[Connection, int], report: Callable[[], None]) -> None:
    saved_at = reported_at = time.monotonic()
    while lines:
        for line in cast("list[Connection]", wait(list(lines), REPORT_EVERY_S)):
            try:
                news = line.recv()
            except (EOFError, ConnectionError):
                news = Dispatch(ending=CRASHED)
            if isinstance(news, GbrigError):
                raise news
            orders = base.hear(lines[line], news)
            with suppress(ConnectionError):
                line.send(orders)
            if news.ending:
                del lines[line]
        if time.monotonic() - reported_at >= REPORT_EVERY_S or not lines:
            reported_at = time.monotonic()
            report()
        if time.monotonic() - saved_at >= SAVE_EVERY_S:
            saved_at = time.monotonic()
            base.memory.save()


def _own_settings(settings: Settings, folder: Path, number: int) -> Settings:
    folder.mkdir()
    save = battery_path(settings, cartridge_of(settings))
    copy = Path(shutil.copyfile(save, folder / "copy.sav")) if save and save.exists() else None
    if (packs := settings.state_dir / "packs").exists():
        (folder / "packs").symlink_to(packs)
    plain = {"record": None, "window": False, "shadow": False, "seen_only": False, "playthrough": None}
    own = {"save": copy, "state_dir": folder, "seed": (settings.seed or 0) + number}
    return settings.model_copy(update=plain | own)


def _scout(settings: Settings, maps: Collection[int], frames: int, line: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the base, which ends the scouts

    def exchange(news: Dispatch) -> Orders:
        line.send(news)
        return cast("Orders", line.recv())

    with suppress(EOFError, ConnectionError):  # the base has gone
        try:
            with open_game(settings) as game:
                Scout(pokemon_session(game), maps, exchange).run(frames)
        except GbrigError as error:
            line.send(error)


def totals(base: Base) -> str:
    return f"New to the world memory: {base.squares} squares, {base.walls} walls and {base.warps} warps."


def as_text(base: Base) -> str:
    scouts = [
        f"Scout {number}: {scout.squares} new squares in {scout.frames / FRAMES_PER_SECOND / 60:.1f} minutes of "
        f"game time; {scout.ending or 'called back'}"
        for number, scout in enumerate(base.scouts, 1)
    ]
    found = [f"  {each.describe(base.facts)}" for each in sorted(base.contradictions.values())]
    return "\n".join([*scouts, totals(base), f"Contradictions of the game pack: {len(found) or 'none'}", *found])


def as_data(base: Base) -> dict[str, object]:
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
