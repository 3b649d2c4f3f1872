"""Gives the reference player a game of its own for each seed."""

import multiprocessing
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import anyio
from mcp import Client
from mcp.server.mcpserver import MCPServer

from autopilot.session import LONGEST_SETTLE_FRAMES
from gbrig.assembly import offered_tools, open_host
from gbrig.backends import battery_path, game_of
from gbrig.settings import Settings
from gen1.ram import RamReader
from gen1.rom.practice import SHIPPED_ROM
from gen1.serialise import as_dict
from hal.cartridge import read_cartridge
from hal.errors import BadInput
from mcp_server.game import Game
from mcp_server.server import build_server
from study.player import Outcome, play
from study.route import Route, State, Step

LAST_SAVE = "end.sav"  # in a run's record


@dataclass(frozen=True, slots=True)
class Progress:
    """From the start of the run."""

    frames: int
    tool_calls: int
    blackouts: int


@dataclass(frozen=True, slots=True)
class SimulatedRun:
    seed: int
    reached: bool
    frames: int
    tool_calls: int
    seconds: float
    record: str | None
    reason: str | None
    shadow: dict[str, int] | None = None  # with --shadow, its verdict
    blackouts: int = 0
    reply_chars: int = 0
    milestones: dict[str, Progress] = field(default_factory=dict)


def simulate(settings: Settings, route: Route, seeds: Sequence[int], jobs: int) -> Iterator[SimulatedRun]:
    """The runs in order of seed, each as soon as it is known."""
    _check(settings, route, seeds)
    run = partial(_run, settings, route)
    if min(jobs, len(seeds)) == 1:
        yield from map(run, seeds)
        return
    with multiprocessing.get_context("spawn").Pool(min(jobs, len(seeds))) as pool:
        yield from pool.imap(run, seeds)


def _check(settings: Settings, route: Route, seeds: Sequence[int]) -> None:
    if settings.perception == "screenshot":
        raise BadInput("The reference player cannot read pictures. Use perception vision or ram.")
    if settings.hal == "pi":
        if len(seeds) > 1:
            raise BadInput("A real console can play only one run at a time. Leave out --runs.")
        return
    game = game_of(read_cartridge(settings.rom or SHIPPED_ROM))
    if game not in route.games:
        raise BadInput(
            f"This goal is for {' or '.join(route.games)}, and the game is {game or 'not one that gbrig knows'}. "
            "Name a dump of your own cartridge with --rom, or choose another goal."
        )
    if settings.save and not settings.save.is_file():
        raise BadInput(f"There is no save at {settings.save}. Check the path.")


def _run(settings: Settings, route: Route, seed: int) -> SimulatedRun:
    began = time.monotonic()
    record = settings.record and settings.record / f"seed-{seed}"
    passed: dict[str, Progress] = {}
    with tempfile.TemporaryDirectory(prefix="gbrig-run-") as scratch:
        own = _on_its_own(settings, Path(scratch)).model_copy(update={"seed": seed, "record": record})
        with open_host(own) as host:

            def note(step: Step, so_far: Outcome) -> None:
                if step.milestone:
                    passed[step.milestone] = Progress(host.game.session.now, so_far.tool_calls, so_far.blackouts)

            outcome = anyio.run(_play, build_server(host, offered_tools(own)), route, note)
            reason = outcome.reason or _objection(host.game, route)
            frames, shadow = host.game.session.now, host.game.shadow.verdict() if host.game.shadow else None
        if record and settings.hal != "pi":
            _keep_save(own, record)
    return SimulatedRun(
        seed=seed,
        reached=reason is None,
        frames=frames,
        tool_calls=outcome.tool_calls,
        seconds=round(time.monotonic() - began, 1),
        record=str(record) if record else None,
        reason=reason,
        shadow=shadow,
        blackouts=outcome.blackouts,
        reply_chars=outcome.reply_chars,
        milestones=passed,
    )


def _keep_save(settings: Settings, record: Path) -> None:
    battery = battery_path(settings, read_cartridge(settings.rom or SHIPPED_ROM))
    if battery and battery.is_file():
        shutil.copyfile(battery, record / LAST_SAVE)


def _on_its_own(settings: Settings, scratch: Path) -> Settings:
    """With a fresh memory and a copy of the save, so that no run affects another or the user's own game."""
    if settings.hal == "pi":
        return settings
    if (packs := settings.state_dir / "packs").is_dir():
        shutil.copytree(packs, scratch / "packs")
    save = settings.save and Path(shutil.copyfile(settings.save, scratch / "start.sav"))
    return settings.model_copy(update={"state_dir": scratch, "save": save})


async def _play(server: MCPServer, route: Route, on_step: Callable[[Step, Outcome], None]) -> Outcome:
    async with Client(server) as client:
        return await play(client, route, on_step)


def true_state(reader: RamReader, wram: bytes) -> State:
    """What a route's conditions are judged by."""
    return as_dict(reader.read(wram)) | {"hall_of_fame": reader.hall_of_fame_teams(wram) > 0}


def _objection(game: Game, route: Route) -> str | None:
    """On an emulator, the player's word for it is not enough."""
    if (memory := game.hal.memory) is None:
        return None
    reader = RamReader(game.watcher.facts)
    # The map shows a little before a menu has finished closing, and until then the memory reads as a transition.
    game.session.wait_until(lambda _: reader.read(memory.work_ram()).scene != "transition", LONGEST_SETTLE_FRAMES)
    truth = true_state(reader, memory.work_ram())
    name, goal = list(route.milestones.items())[-1]
    return None if goal.holds(truth) else f"The player believes that it reached {name}, but the game's memory says not."
