"""Assembles one run of a study, in the process that the study starts for it."""

import importlib
import json
import platform
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from functools import cache, partial
from importlib import metadata
from pathlib import Path

import anyio
import cv2
from mcp import Client
from mcp.server.mcpserver import MCPServer

from common.files import write_atomically
from gbrig.assembly import open_host, server_for
from gbrig.backends import cartridge_of, game_named
from gbrig.games import shadow_of
from gbrig.process import log_to_stderr, start_quickly
from gbrig.runners.simulate import true_state
from gbrig.runners.study import OPERATOR_FILE, ROM_FILE, SAVE_FILE, START_FOLDER, STATE_FOLDER, arm_settings
from gbrig.runners.tasks import open_task
from gbrig.settings import Settings
from hal.sim.snapshot import Snapshot
from mcp_server.host import Host
from mcp_server.record import STUDY_RECORD, CallRecorder, ScreenRecorder
from mcp_server.running import RunningGame
from mcp_server.web.settings import WebSettings
from mcp_server.web.tokens import new_token
from pokemon.generation import identify
from pokemon.packs import load_facts
from pokemon.ram.reader import ram_reader
from study.ab.command_agent import run_command
from study.ab.plan import Budget
from study.ab.referee import Referee, RouteRules
from study.ab.row import Agreement, Ending, Row
from study.ab.sealed_run import BRIEFING_FILE, MAX_NOTE_LENGTH, OUTPUT_FOLDER, RESULT_FILE, TOKEN_FILE, TRIAL_FILE
from study.ab.study import Trial
from study.client import cancel_when
from study.player import play
from study.random_player import play_randomly
from study.route import Route, State, load_route
from study.tasks.solver import solve
from vision.serialise import as_dict

BRIEFING_VERSION = 1
PACKAGES = ("gbrig", "pyboy", "mcp", "numpy")


def run_trial(folder: Path) -> None:
    """Play the trial that `folder` describes, and write its result there after every call."""
    log_to_stderr()
    start_quickly()
    trial = Trial.model_validate_json((folder / TRIAL_FILE).read_bytes())
    with _opened(trial, folder) as (host, settings, referee):
        game, server, is_final = host.game, server_for(host, settings), False
        start = Snapshot.load(settings.start).digest if settings.start else ""

        def write_result(ending: Ending, note: str = "") -> None:
            nonlocal is_final
            if is_final:  # the shadow would count the calls that an agent makes before it is stopped
                return
            is_final = referee.ending is not None
            row = _row(trial, game, referee, ending, note).model_copy(update={"start": start})
            write_atomically(folder / RESULT_FILE, row.model_dump_json().encode())

        _write_briefing(trial, server, folder / OUTPUT_FOLDER / BRIEFING_FILE)
        _record_until_the_end(host, folder / OUTPUT_FOLDER / STUDY_RECORD, referee, screens=not trial.is_floor)
        host.on_call.append(lambda _: write_result(referee.ending or "crashed"))
        if trial.arm.command:
            status = _let_command_play(trial, settings, host, referee, folder)
            ending: Ending = "crashed" if status else "agent_stopped"
            note = f"The agent exited with status {status}." if status else ""
        elif trial.arm.llm:
            from study.ab.model_agent import run_model

            ending, note = run_model(trial, host, server, referee, folder)
        else:
            ending, note = "agent_stopped", anyio.run(_let_script_play, trial, server, referee, game_named(settings))
        write_result(referee.ending or ending, "" if referee.ending else note)


def warm_up(folder: Path) -> None:
    """Load what this run needs and later runs can share, in the process that they are all forked from."""
    trial = Trial.model_validate_json((folder / TRIAL_FILE).read_bytes())
    _versions(bool(trial.arm.llm))
    if trial.arm.hal != "pi":
        with warnings.catch_warnings(action="ignore"):  # its SDL binding announces itself
            importlib.import_module("pyboy")
    if trial.arm.llm:
        importlib.import_module("study.ab.model_agent")


@contextmanager
def _opened(trial: Trial, folder: Path) -> Iterator[tuple[Host, Settings, Referee]]:
    """Open the game at the start of the trial's task or goal, with a referee that follows every call."""
    problem, settings = trial.problem, _settings(trial, folder)
    if problem.task:
        start = None if settings.hal == "pi" else folder / START_FOLDER
        with open_task(problem.task, settings, start=start, budget=problem.budget) as run:
            yield run.host, run.settings, run.referee
        return
    with open_host(settings, unattended=settings.hal == "pi") as host:  # an emulated run plays on a copy
        route = load_route(problem.name, game=game_named(settings))
        referee = new_referee(host, settings, route, problem.budget, partial(host.restrain, "study"))
        host.on_call.append(referee.on_call)
        yield host, settings, referee


def _write_briefing(trial: Trial, server: MCPServer, file: Path) -> None:
    """Write what the agent is given before it plays, and the versions of the software that gives it."""
    briefing = {
        "version": BRIEFING_VERSION,
        "prompt": trial.problem.prompt_for(trial.arm),
        "instructions": server.instructions,
        "tools": [tool.model_dump(by_alias=True, exclude_none=True) for tool in anyio.run(server.list_tools)],
        "versions": _versions(bool(trial.arm.llm)),
    }
    file.write_text(json.dumps(briefing, ensure_ascii=False), encoding="utf-8")


@cache
def _versions(with_llm: bool) -> dict[str, str]:
    names = [*PACKAGES, "pydantic-ai-slim"] if with_llm else PACKAGES
    return {"python": platform.python_version(), "opencv": cv2.__version__} | {
        name: metadata.version(name) for name in names
    }


def _record_until_the_end(host: Host, folder: Path, referee: Referee, *, screens: bool) -> None:
    """Record each call, and ignore those that an agent makes after the referee ends the run."""
    record = ScreenRecorder(folder, host) if screens else CallRecorder(folder)
    others = [listener for listener in host.on_call if not isinstance(listener, CallRecorder)]
    host.on_call = [lambda call: None if referee.ending else record(call), *others]


def _settings(trial: Trial, folder: Path) -> Settings:
    """Return the arm's settings, with the trial's seed, and with every path inside its folder."""
    rom, save = (path if path.exists() else None for path in (folder / ROM_FILE, folder / SAVE_FILE))
    web = WebSettings(http="0", token=new_token()) if trial.arm.command else WebSettings()
    settings = arm_settings(trial.arm, Settings.model_validate_json((folder / OPERATOR_FILE).read_bytes()), rom, save)
    places = {"state_dir": folder / STATE_FOLDER, "record": folder / OUTPUT_FOLDER / STUDY_RECORD}
    return settings.model_copy(update=places | {"seed": trial.seed, "web": web})


def new_referee(host: Host, settings: Settings, route: Route, budget: Budget, stop: Callable[[str], None]) -> Referee:
    """Return a Referee, which tracks a run's milestones and budget, and have it called at every look at the game.

    The caller must pass it the tool calls.
    """
    game = host.game
    referee = Referee(RouteRules(route.milestones, _truth_of(game, settings)), budget, stop)
    game.state.on_look.append(lambda _: referee.on_look(game.state.now))
    return referee


def _truth_of(game: RunningGame, settings: Settings) -> Callable[[], State]:
    """Return a function that reads the game's state: from an emulator's RAM, or by vision on a real console."""
    memory = game.hal.memory
    if memory is None:
        return lambda: as_dict(game.state.seen)
    reader = ram_reader(load_facts(identify(cartridge_of(settings).data)))
    return lambda: true_state(reader, memory.work_ram())


def _row(trial: Trial, game: RunningGame, referee: Referee, ending: Ending, note: str) -> Row:
    """Return the trial's result so far, from the referee's counts and from vision's agreement with RAM."""
    tallies = judge.summary() if (judge := shadow_of(game)) else {}
    return trial.row(
        ending=ending,
        note=(referee.failure or note or referee.last_said)[:MAX_NOTE_LENGTH],
        total=referee.spent,
        milestones=referee.passed,
        stuck_episodes=referee.stuck_episodes,
        agreement={field: Agreement(**asdict(tally)) for field, tally in tallies.items()},
    )


def _let_command_play(trial: Trial, settings: Settings, host: Host, referee: Referee, folder: Path) -> int | None:
    """Serve MCP over HTTP, and run the arm's command. Return its exit status, or None if the run ended first."""
    from gbrig.supervision import supervised

    words, prompt, log = (
        trial.arm.command or (),
        trial.problem.prompt_for(trial.arm),
        folder / OUTPUT_FOLDER / "agent.txt",
    )
    with supervised(settings, host, operator_is_here=False) as served:
        assert served.token
        (folder / TOKEN_FILE).write_text(served.token)
        return run_command(words, prompt, f"{served.origin}/mcp", served.token, log, lambda: referee.ending is not None)


async def _let_script_play(trial: Trial, server: MCPServer, referee: Referee, game: str | None) -> str:
    """Run a scripted player as the study's agent. Return why it stopped, or "" if the referee stopped it."""
    async with Client(server) as client, cancel_when(lambda: referee.ending):
        if trial.arm.player == "random":
            await play_randomly(client, trial.seed, lambda: referee.ending)
        elif trial.problem.task:
            return await solve(client, trial.problem.task, trial.arm.assist)
        else:
            outcome = await play(client, load_route(trial.problem.name, game=game))
            return outcome.reason or "The player believes that it reached the goal."
    return ""
