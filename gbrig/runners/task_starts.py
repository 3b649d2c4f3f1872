"""Makes a task's start on an emulator, by buttons, and keeps it in the state folder."""

import logging
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from importlib import metadata
from pathlib import Path

import anyio
from mcp.server.mcpserver import MCPServer

from common.errors import BadInput
from gbrig.assembly import open_host, server_for
from gbrig.backends import cartridge_of, game_of
from gbrig.settings import Settings
from hal.cartridge import Cartridge, read_battery
from hal.sim.record import RECORD_FILES
from hal.sim.snapshot import store_state
from mcp_server.host import Host
from pokemon.facts import GameFacts
from pokemon.packs import load_facts
from study.caller import Setback
from study.client import open_client
from study.route import Route
from study.tasks.cache import key_of, made_once
from study.tasks.facts import Facts, RamFacts
from study.tasks.script import ScriptPlayer, Step
from study.tasks.task import Task
from study.tasks.trunk import LegPlayer, legs_before

log = logging.getLogger(__name__)

STARTS_VERSION = 1  # of a start's folder, and of the way in which it is made
STARTS_FOLDER = "starts"
SAVE_FILE, MEMORY_FOLDER = "start.sav", "playthroughs"
REST_FRAMES = 30  # at the end of a start, so that no button is still held


def settings_for(task: Task, settings: Settings) -> Settings:
    """Return the settings with the task's cartridge. Raise BadInput if the ROM is another game, or a name is wrong."""
    if settings.hal == "pi":
        return settings
    if task.game == "practice" and game_of(cartridge_of(settings)) != "practice":
        settings = settings.model_copy(update={"rom": None, "game": None})
    cartridge = cartridge_of(settings)
    game = game_of(cartridge)
    if task.game not in (game, cartridge.title.lower()):
        raise BadInput(
            f"Task {task.name} is for {task.game}, and the cartridge is {game or cartridge.title!r}. "
            "Name a dump of your own cartridge with --rom."
        )
    task.check_names(pack_of(cartridge, settings))
    return settings


def pack_of(cartridge: Cartridge, settings: Settings) -> GameFacts | None:
    return load_facts(game, settings.state_dir) if (game := game_of(cartridge)) else None


def prepare_start(task: Task, settings: Settings) -> Path:
    """Return the folder of a task's start for this ROM and model, and make it first if need be.

    The folder is a record (a battery and inputs) with the emulator's last state. It can be copied to another machine.
    """
    settings = settings_for(task, settings.model_copy(update={"hal": "sim"}))
    cartridge, start = cartridge_of(settings), task.start
    versions = STARTS_VERSION, metadata.version("gbrig"), metadata.version("pyboy")
    key = key_of(versions, cartridge.dump_sha256)
    legs = legs_before(game_of(cartridge) or task.game, start.before) if start.before else []
    leg_keys = [key := key_of(key, route.model_dump(mode="json", exclude_defaults=True)) for route, _ in legs]
    if start.save and not start.save.is_file():
        raise BadInput(f"Task {task.name}: there is no save at {start.save}. Check the path.")
    battery = start.save and read_battery(start.save, cartridge)
    recipe = start.model_dump(mode="json", exclude={"save"}, exclude_defaults=True)
    cache = settings.state_dir / STARTS_FOLDER

    def make(folder: Path) -> None:
        earlier = None
        for (route, first), leg_key in zip(legs, leg_keys, strict=True):
            earlier = made_once(cache / f"leg-{leg_key}", partial(_play_leg, settings, earlier, route, first))
        _make_start(task, settings, earlier, folder)

    return made_once(cache / f"start-{key_of(key, battery and battery.hex(), recipe, settings.console_model)}", make)


def play_start(task: Task, server: MCPServer) -> None:
    """Play the start's script from power-on, with the start's save in the cartridge. Raise BadInput if it fails."""
    opening = [Step(tool="continue_game")] if task.start.before else []

    async def play() -> None:
        async with open_client(server) as client:
            try:
                await ScriptPlayer(client, strict=True).play([*opening, *task.start.script])
            except Setback as setback:
                raise BadInput(f"Task {task.name}: its start could not be played. {setback}") from None

    anyio.run(play)


def check_start(task: Task, facts: Facts) -> None:
    """Raise BadInput if the game is known not to be as the start expects."""
    if task.start.expect and task.start.expect.verdict(facts, facts) is False:
        raise BadInput(f"Task {task.name}: its start was played, but start.expect does not hold at the end.")


def copy_folders(names: tuple[str, ...], source: Path, target: Path) -> None:
    for name in names:
        if (source / name).is_dir():
            shutil.copytree(source / name, target / name)


def _make_start(task: Task, settings: Settings, leg: Path | None, folder: Path) -> None:
    log.info("Making the start of %s", task.name)
    cartridge = cartridge_of(settings)
    with _workshop(settings, settings.console_model, leg, task.start.save) as own:
        with open_host(own) as host:
            play_start(task, server_for(host, own))
            host.game.session.step(REST_FRAMES)
            check_start(task, _truth(host, pack_of(cartridge, settings)))
        assert own.record
        for name in RECORD_FILES:
            if (own.record / name).exists():
                shutil.copyfile(own.record / name, folder / name)
    store_state(folder, cartridge)


def _truth(host: Host, pack: GameFacts | None) -> RamFacts:
    assert host.game.console
    return RamFacts(host.game.console.read, pack)


def _play_leg(settings: Settings, earlier: Path | None, route: Route, first: int, folder: Path) -> None:
    """Have the reference player play a leg, and keep its save and what it has learnt of the world."""

    async def play(server: MCPServer) -> None:
        async with open_client(server) as client:
            outcome = await LegPlayer(client, route, first).play(lambda step, _: log.info("%s", step.note))
            if outcome.reason:
                raise BadInput(f"The reference player could not reach a task's start. {outcome.reason}")

    with _workshop(settings, "cgb" if cartridge_of(settings).colour_only else "dmg", earlier) as recorded:
        own = recorded.model_copy(update={"record": None})
        with open_host(own) as host:
            anyio.run(play, server_for(host, own))
        shutil.copyfile(own.state_dir / SAVE_FILE, folder / SAVE_FILE)
        copy_folders((MEMORY_FOLDER,), own.state_dir, folder)


@contextmanager
def _workshop(settings: Settings, model: str, leg: Path | None, save: Path | None = None) -> Iterator[Settings]:
    """Yield settings for a recorded game in a temporary folder, on a copy of a leg's save and memory or of `save`.

    Nothing else of the operator's settings is used, so that everyone with this ROM gets the same start.
    """
    cartridge = cartridge_of(settings)
    with tempfile.TemporaryDirectory(prefix="gbrig-start-") as name:
        scratch = Path(name)
        copy_folders(("packs", "profiles"), settings.state_dir, scratch)
        if leg:
            copy_folders((MEMORY_FOLDER,), leg, scratch)
        if source := (leg / SAVE_FILE if leg else save):
            shutil.copyfile(source, scratch / SAVE_FILE)
        chosen = {"rom": settings.rom, "model": model, "perception": "ram" if game_of(cartridge) else "vision"}
        places = {"state_dir": scratch, "record": scratch / "record", "playthrough": "start"}
        battery = {"save": scratch / SAVE_FILE} if cartridge.battery_bytes else {}
        yield Settings.model_validate(chosen | places | battery | {"speed": 0, "seed": 0})
