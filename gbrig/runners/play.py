"""Assembles `gbrig play`: the game, its server, and a language model as the client."""

import signal
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import anyio
from mcp.server.mcpserver import MCPServer
from rich.console import Console

from gbrig.assembly import open_host
from gbrig.backends import battery_path, game_of
from gbrig.playthroughs import slot_name
from gbrig.process import close_on_signal, log_to_stderr
from gbrig.runners.study_run import truth_of
from gbrig.settings import Settings
from gbrig.supervision import supervised
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import read_cartridge
from hal.errors import BadInput, GbrigError
from mcp_server.host import Host
from study.ab.plan import Budget
from study.ab.referee import Referee
from study.llm import prompts
from study.llm.agent import Ending, ModelPlayer
from study.llm.game_tools import GameTools, connect
from study.llm.history import History, set_aside
from study.llm.model import LanguageModel
from study.llm.progress import RunProgress
from study.llm.spending import Limits
from study.route import Route, load_route

POLL_S = 0.1
ENDLESS = Budget(calls=sys.maxsize, game_minutes=sys.maxsize)  # the agent keeps its own limits
ENDINGS = {
    "over": "Reached the goal.",
    "agent_stopped": "The model has stopped calling tools.",
    "out_of_calls": "Stopped at the limit of calls. Raise --max-calls to go on.",
    "out_of_tokens": "Stopped at the limit of tokens. Raise --max-tokens to go on.",
    "out_of_money": "Stopped at the limit of money. Raise --max-usd to go on.",
    None: "Stopped. Repeat the command to go on.",
}


def play(settings: Settings, goal: str | None, *, fresh: bool) -> bool:
    """False if there was a goal, and it was not reached."""
    log_to_stderr()
    chosen, progress = settings.play, RunProgress(Console(markup=False))
    model, route = LanguageModel(chosen), _route(goal, settings) if goal else None
    limits = Limits(chosen.max_calls, chosen.max_tokens, chosen.max_usd)
    if limits.usd is not None:
        model.require_price()
    with open_host(settings) as host, supervised(settings, host, operator_is_here=sys.stdout.isatty()) as served:
        file = _history_file(settings)
        if fresh:
            set_aside(file)
        task = chosen.prompt or (prompts.GOAL.format(goal=goal) if goal else History.load(file).task)
        progress.note(f"{model.name} is playing. The run is kept in {file}.")
        if limits == Limits():
            progress.note("There is no limit on spending. --max-usd, --max-tokens and --max-calls set one.")
        if served.origin:
            progress.note(f"Watch at {served.url if sys.stdout.isatty() else served.origin}")
        if served.operator_token:
            progress.note(f"Pause or take the pad at {served.operator_url}")

        def new_agent(tools: GameTools) -> ModelPlayer:
            return ModelPlayer(
                model, tools, progress, limits, history_file=file, save_every=chosen.save_every, commentary=True
            )

        is_over = _follow_milestones(host, settings, route, progress) if route else lambda: False
        stop = _stop_on_signal(host)
        agent, ending = anyio.run(_run, served.server, new_agent, task or prompts.WHOLE_GAME, is_over, stop)
    progress.note(f"{agent.history.calls:,} calls, {agent.history.compactions} compactions, {agent.spent}.")
    if isinstance(ending, GbrigError):
        raise ending
    progress.note(ENDINGS[ending])
    return goal is None or ending == "over"


async def _run(
    server: MCPServer,
    new_agent: Callable[[GameTools], ModelPlayer],
    task: str,
    is_over: Callable[[], bool],
    stop: threading.Event,
) -> tuple[ModelPlayer, Ending | GbrigError | None]:
    """A failure is handed back, since the client's task group would wrap one that was raised."""
    ending: Ending | GbrigError | None = None
    async with connect(server) as tools:
        agent = new_agent(tools)
        async with anyio.create_task_group() as tasks:

            async def stop_when_asked() -> None:
                while not stop.is_set():
                    await anyio.sleep(POLL_S)
                tasks.cancel_scope.cancel()

            tasks.start_soon(stop_when_asked)
            try:
                ending = await agent.play(task, is_over)
            except GbrigError as failure:
                ending = failure
            tasks.cancel_scope.cancel()
        await agent.save_game()
    return agent, ending


def _route(goal: str, settings: Settings) -> Route:
    route = load_route(goal)
    if settings.hal == "pi" and settings.perception == "screenshot":
        raise BadInput("On a real console a goal is judged by vision. Use perception vision, or leave out --goal.")
    if settings.hal != "pi" and game_of(read_cartridge(settings.rom or SHIPPED_ROM)) not in route.games:
        raise BadInput(f"The goal {goal} is for {' or '.join(route.games)}. Name such a game with --rom.")
    return route


def _history_file(settings: Settings) -> Path:
    """One for each battery file, or for the cartridge in a real console, and for each named playthrough."""
    cartridge = None if settings.hal == "pi" else read_cartridge(settings.rom or SHIPPED_ROM)
    game = "console" if cartridge is None else game_of(cartridge) or cartridge.path.stem
    slot = slot_name(game, battery_path(settings, cartridge) if cartridge else None)
    return settings.state_dir / "play" / f"{'-'.join(filter(None, [slot, settings.playthrough]))}.json"


def _follow_milestones(host: Host, settings: Settings, route: Route, progress: RunProgress) -> Callable[[], bool]:
    """Says whether the last has been passed."""
    game, shown = host.game, set[str]()
    referee = Referee(route.milestones, ENDLESS, truth_of(game, settings), lambda _: None)
    game.watcher.on_look.append(lambda _: referee.on_look(game.watcher.now))
    host.on_call.append(referee.on_call)

    def is_over() -> bool:
        for name in [name for name in referee.passed if name not in shown]:
            shown.add(name)
            progress.note(f"Milestone: {name}")
        return referee.ending == "goal"

    return is_over


def _stop_on_signal(host: Host) -> threading.Event:
    """The first signal lets the agent save the game. A second only switches off."""
    stop = threading.Event()

    def handle(*_: object) -> None:
        stop.set()
        close_on_signal(host.close)

    for name in ("SIGTERM", "SIGINT", "SIGHUP"):
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), handle)
    return stop
