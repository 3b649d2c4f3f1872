"""Assembles one run of a study, in the process that the study starts for it."""

import os
import sys
import threading
from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

import anyio
from mcp import Client
from mcp.server.mcpserver import MCPServer

from common.files import write_atomically
from gbrig.assembly import open_host, server_for
from gbrig.backends import cartridge_of
from gbrig.games import shadow_of
from gbrig.process import log_to_stderr
from gbrig.runners.simulate import true_state
from gbrig.runners.study import OPERATOR_FILE, ROM_FILE, SAVE_FILE, STATE_FOLDER, arm_settings
from gbrig.settings import Settings
from gen1.ram import RamReader
from gen1.rom import identify
from mcp_server.host import Host
from mcp_server.record import STUDY_RECORD, CallRecorder, ScreenRecorder
from mcp_server.running import RunningGame
from mcp_server.web.settings import WebSettings
from mcp_server.web.tokens import new_token
from pokemon.packs import load_facts
from study.ab.command_agent import run_command
from study.ab.plan import Budget
from study.ab.processes import kill_tree
from study.ab.referee import Referee
from study.ab.row import Agreement, Ending, Row
from study.ab.sealed_run import MAX_NOTE_LENGTH, OUTPUT_FOLDER, RESULT_FILE, TRIAL_FILE, Trial
from study.client import cancel_when
from study.player import play
from study.route import Route, State, load_route
from vision.serialise import as_dict


def run_trial(folder: Path) -> None:
    """Play the trial that `folder` describes, and write its result there after every call."""
    trial = Trial.model_validate_json((folder / TRIAL_FILE).read_bytes())
    route, settings = load_route(trial.plan.goal), _settings(trial, folder)
    with open_host(settings, unattended=settings.hal == "pi") as host:  # an emulated run plays on a copy
        game = host.game
        referee = new_referee(host, settings, route, trial.plan.budget, lambda why: host.restrain("study", why))
        is_final = False

        def write_result(ending: Ending, note: str = "") -> None:
            nonlocal is_final
            if is_final:  # the shadow would count the calls that an agent makes before it is stopped
                return
            is_final = referee.ending is not None
            write_atomically(folder / RESULT_FILE, _row(trial, game, referee, ending, note).model_dump_json().encode())

        _record_until_the_end(host, folder / OUTPUT_FOLDER / STUDY_RECORD, referee)
        host.on_call += [referee.on_call, lambda _: write_result(referee.ending or "crashed")]
        if trial.plan.agent.command:
            status = _let_command_play(trial, settings, host, referee, folder / OUTPUT_FOLDER / "agent.txt")
            ending: Ending = "crashed" if status else "agent_stopped"
            note = f"The agent exited with status {status}." if status else ""
        elif trial.plan.agent.llm:
            from study.ab.model_agent import run_model

            ending, note = run_model(trial, server_for(host, settings), referee, folder)
        else:
            ending, note = "agent_stopped", anyio.run(_let_reference_play, route, server_for(host, settings), referee)
        write_result(referee.ending or ending, "" if referee.ending else note)


def _record_until_the_end(host: Host, folder: Path, referee: Referee) -> None:
    """Record each call with its screen, and ignore the calls that an agent makes after the referee ends the run."""
    record = ScreenRecorder(folder, host)
    host.on_call = [listener for listener in host.on_call if not isinstance(listener, CallRecorder)]
    host.on_call.append(lambda call: None if referee.ending else record(call))


def _settings(trial: Trial, folder: Path) -> Settings:
    """Return the arm's settings, with the trial's seed, and with every path inside its folder."""
    files = {key: folder / name for key, name in {"rom": ROM_FILE, "save": SAVE_FILE}.items()}
    own = {key: path if path.exists() else None for key, path in files.items()}
    web = WebSettings(http="0", token=new_token()) if trial.plan.agent.command else WebSettings()
    operators = Settings.model_validate_json((folder / OPERATOR_FILE).read_bytes())
    settings = arm_settings(trial.plan, trial.arm, operators)
    places = {"state_dir": folder / STATE_FOLDER, "record": folder / OUTPUT_FOLDER / STUDY_RECORD}
    return settings.model_copy(update=own | places | {"seed": trial.seed, "web": web})


def new_referee(host: Host, settings: Settings, route: Route, budget: Budget, stop: Callable[[str], None]) -> Referee:
    """Return a Referee, which tracks a run's milestones and budget, and have it called at every look at the game.

    The caller must pass it the tool calls.
    """
    game = host.game
    referee = Referee(route.milestones, budget, _truth_of(game, settings), stop)
    game.state.on_look.append(lambda _: referee.on_look(game.state.now))
    return referee


def _truth_of(game: RunningGame, settings: Settings) -> Callable[[], State]:
    """Return a function that reads the game's state: from an emulator's RAM, or by vision on a real console."""
    memory = game.hal.memory
    if memory is None:
        return lambda: as_dict(game.state.seen)
    reader = RamReader(load_facts(identify(cartridge_of(settings).data)))
    return lambda: true_state(reader, memory.work_ram())


def _row(trial: Trial, game: RunningGame, referee: Referee, ending: Ending, note: str) -> Row:
    """Return the trial's result so far, from the referee's counts and from vision's agreement with RAM."""
    tallies = judge.summary() if (judge := shadow_of(game)) else {}
    return Row(
        arm=trial.arm.name,
        seed=trial.seed,
        ending=ending,
        note=(note or referee.last_said)[:MAX_NOTE_LENGTH],
        total=referee.spent,
        milestones=referee.passed,
        stuck_episodes=referee.stuck_episodes,
        agreement={field: Agreement(**asdict(tally)) for field, tally in tallies.items()},
    )


def _let_command_play(trial: Trial, settings: Settings, host: Host, referee: Referee, log: Path) -> int | None:
    """Serve MCP over HTTP, and run the plan's command. Return its exit status, or None if the run ended first."""
    from gbrig.supervision import supervised

    with supervised(settings, host, operator_is_here=False) as served:
        url = f"{served.origin}/mcp"
        return run_command(trial.plan.agent, url, served.token or "", log, lambda: referee.ending is not None)


async def _let_reference_play(route: Route, server: MCPServer, referee: Referee) -> str:
    """Run the scripted player as the study's agent. Return why it stopped, or "" if the referee stopped it."""
    async with Client(server) as client, cancel_when(lambda: referee.ending):
        outcome = await play(client, route)
        return outcome.reason or "The player believes that it reached the goal."
    return ""


def _die_with_the_study() -> None:
    """Kill this process and its children when the study ends, which closes the pipe on stdin."""
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)  # on Windows, a waiting read blocks all else that touches stdin

    def watch() -> None:
        while os.read(pipe, 1):
            pass
        kill_tree(os.getpid())

    threading.Thread(target=watch, daemon=True).start()


if __name__ == "__main__":
    log_to_stderr()
    _die_with_the_study()
    run_trial(Path(sys.argv[1]))
