"""Runs `gbrig simulate`: a scripted player plays to a goal, in a separate game for each seed."""

import multiprocessing
import shutil
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Literal

import anyio
from mcp import Client
from mcp.server.mcpserver import MCPServer

from autopilot.timing.rules import MAX_SETTLE_FRAMES
from common.errors import BadInput
from gbrig.assembly import open_host
from gbrig.backends import battery_path, game_of
from gbrig.games import offered_tools, pokemon_session, shadow_of
from gbrig.settings import Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import read_cartridge
from mcp_server.host import Call, Host
from mcp_server.running import RunningGame
from mcp_server.server import build_server
from pokemon.facts import GameFacts
from pokemon.packs import load_facts
from pokemon.ram.reader import RamReader, ram_reader
from pokemon.story.plot import plot
from study.fan.judge import Fault, Judge
from study.fan.player import Fan
from study.fan.truth import read_truth
from study.player import OnStep, Outcome, Player
from study.route import Route, State, Step
from vision.serialise import as_dict

LAST_SAVE = "end.sav"  # in a run's record

PlayerName = Literal["reference", "fan"]


@dataclass(frozen=True, slots=True)
class Progress:
    """The frames, tool calls and blackouts from the start of a run until it reached a milestone."""

    frames: int
    tool_calls: int
    blackouts: int


@dataclass(frozen=True, slots=True)
class FanReport:
    faults: list[Fault]
    claims_checked: int  # how many times `done` was checked against memory
    deeds: dict[str, int]
    team: list[str]
    outings: list[str]
    setbacks: list[str]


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
    fan: FanReport | None = None


def simulate(
    settings: Settings, route: Route, seeds: Sequence[int], jobs: int, player: PlayerName = "reference"
) -> Iterator[SimulatedRun]:
    """Play the route (a scripted list of steps) once for each seed, `jobs` at a time.

    Yield the results in order of seed, each as soon as it is known.
    """
    _check(settings, route, seeds)
    if player == "fan":
        settings = _for_the_fan(settings)
    run = partial(_run, settings, route, player)
    if min(jobs, len(seeds)) == 1:
        yield from map(run, seeds)
        return
    with multiprocessing.get_context("spawn").Pool(min(jobs, len(seeds))) as pool:
        yield from pool.imap(run, seeds)


def _check(settings: Settings, route: Route, seeds: Sequence[int]) -> None:
    if settings.perception == "screenshot":
        raise BadInput("The reference player cannot read pictures. Use perception vision or ram.")
    if settings.assist_level != "full":
        raise BadInput(
            f"The scripted players hand whole journeys and battles to the server, which assist {settings.assist_level} "
            "does not allow. Use assist full here, and a study of tasks to compare the levels."
        )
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


def _for_the_fan(settings: Settings) -> Settings:
    if settings.hal == "pi" or settings.speed != 0:
        raise BadInput("The fan is judged by an emulator's memory between calls. Use --hal sim or bench at --speed 0.")
    return settings.model_copy(update={"shadow": settings.perception == "vision"})


def _run(settings: Settings, route: Route, player: PlayerName, seed: int) -> SimulatedRun:
    began = time.monotonic()
    record = settings.record and settings.record / f"seed-{seed}"
    passed: dict[str, Progress] = {}
    with tempfile.TemporaryDirectory(prefix="gbrig-run-") as scratch:
        own = _on_its_own(settings, Path(scratch)).model_copy(update={"seed": seed, "record": record})
        with open_host(own) as host:

            def note(step: Step, so_far: Outcome) -> None:
                if step.milestone:
                    passed[step.milestone] = Progress(host.game.session.now, so_far.tool_calls, so_far.blackouts)

            judge = _appoint_judge(host, own) if player == "fan" else None
            hire = partial(Fan, route=route, seed=seed) if judge else partial(Player, route=route)
            played, outcome = anyio.run(_play, build_server(host, offered_tools(own)), hire, note)
            reason, report = outcome.reason or _objection(host.game, route), None
            if judge and isinstance(played, Fan):
                deeds = judge.deeds
                report = FanReport(
                    judge.faults, judge.claims_checked, deeds.counts, deeds.team, played.outings, played.setbacks
                )
                if judge.faults and not reason:
                    reason = f"It got to the goal, but the judge found faults: {len(judge.faults)}."
            frames, shadow = host.game.session.now, compared.verdict() if (compared := shadow_of(host.game)) else None
        if record and settings.hal != "pi":
            _keep_save(own, record / LAST_SAVE)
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
        fan=report,
    )


def _appoint_judge(host: Host, settings: Settings) -> Judge:
    """Create a Judge that checks each of the host's tool calls against the emulator's RAM, and return it.

    A recorded run also keeps the battery file after each save, to reproduce a fault from.
    """
    memory, facts = host.game.hal.memory, load_facts(host.game.state.game or "")
    assert memory
    judge = Judge(facts, lambda: read_truth(memory.work_ram(), facts), shadow_of(host.game))

    def keep_save(call: Call) -> None:
        if settings.record and call.tool == "save_game":
            _keep_save(settings, settings.record / f"call-{judge.calls}.sav")

    host.on_call += [judge.on_call, keep_save]
    return judge


def _keep_save(settings: Settings, copy: Path) -> None:
    battery = battery_path(settings, read_cartridge(settings.rom or SHIPPED_ROM))
    if battery and battery.is_file():
        shutil.copyfile(battery, copy)


def _on_its_own(settings: Settings, scratch: Path) -> Settings:
    """Return settings with a fresh state folder and a copy of the save, both in `scratch`.

    No run can then affect another, or the user's own game. A real console's settings are returned unchanged.
    """
    if settings.hal == "pi":
        return settings
    if (packs := settings.state_dir / "packs").is_dir():
        shutil.copytree(packs, scratch / "packs")
    save = settings.save and Path(shutil.copyfile(settings.save, scratch / "start.sav"))
    return settings.model_copy(update={"state_dir": scratch, "save": save})


async def _play(server: MCPServer, hire: Callable[[Client], Player], on_step: OnStep) -> tuple[Player, Outcome]:
    async with Client(server) as client:
        player = hire(client)
        return player, await player.play(on_step)


def true_state(reader: RamReader, wram: bytes) -> State:
    """Return the game's state as read from RAM, in the form that a scripted step's `Condition` tests."""
    return as_dict(reader.read(wram)) | {"hall_of_fame": reader.hall_of_fame_teams(wram) > 0}


def _events(facts: GameFacts, reader: RamReader, wram: bytes) -> list[str]:
    """Return the story events whose departing sprites RAM shows to be away, in a game that has flags for them."""
    return [
        event.key
        for event in plot(facts).events.values()
        if event.leaves
        for sprite in facts.map_named[event.leaves.map].objects
        if (sprite.x, sprite.y) in event.leaves.squares and reader.is_hidden(wram, sprite)
    ]


def _objection(game: RunningGame, route: Route) -> str | None:
    """Check the emulator's RAM for the goal that the player says it reached, and return a message if it is not met.

    Return None if it is met, or on a real console, whose RAM cannot be read.
    """
    if (memory := game.hal.memory) is None:
        return None
    reader = ram_reader(facts := pokemon_session(game).facts)
    # The map shows a little before a menu has finished closing, and until then the memory reads as a transition.
    game.session.wait_until(lambda _: reader.read(memory.work_ram()).scene != "transition", MAX_SETTLE_FRAMES)
    truth = {**true_state(reader, memory.work_ram()), "story": {"happened": _events(facts, reader, memory.work_ram())}}
    name, goal = list(route.milestones.items())[-1]
    return None if goal.holds(truth) else f"The player believes that it reached {name}, but the game's memory says not."
