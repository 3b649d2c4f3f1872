"""Assembles `gbrig play`: the game, its server, and a language model as the client."""

import sys
import threading
from collections.abc import Callable
from pathlib import Path

import anyio
from mcp.server.mcpserver import MCPServer
from rich.console import Console

from common.errors import BadInput, GbrigError
from gbrig.assembly import open_host
from gbrig.backends import battery_path, cartridge_of, game_named, game_of
from gbrig.playthroughs import slot_name
from gbrig.process import close_on_signal, log_to_stderr, on_exit_signal
from gbrig.runners.study_run import new_referee
from gbrig.settings import Settings
from gbrig.supervision import supervised
from mcp_server.host import Host
from study.ab.plan import Budget
from study.client import cancel_when
from study.llm import prompts
from study.llm.agent import Ending, ModelPlayer
from study.llm.game_tools import GameTools, connect
from study.llm.history import History, set_aside
from study.llm.model import LanguageModel
from study.llm.progress import RunProgress
from study.llm.saving import SavePolicy
from study.llm.spending import Limits
from study.route import Route, load_route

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
    """Have the model play. Return False if a goal was not reached, or if progress could not be saved."""
    log_to_stderr()
    chosen, progress = settings.play, RunProgress(Console(markup=False))
    model, route = LanguageModel(chosen), _route(goal, settings) if goal else None
    limits = model.limits(Limits(chosen.max_calls, chosen.max_tokens, chosen.max_usd))
    with (
        open_host(settings, unattended=True, save_over=chosen.save_over) as host,
        supervised(settings, host, operator_is_here=sys.stdout.isatty()) as served,
    ):
        file = _history_file(settings)
        if fresh:
            set_aside(file)
        stored_task = History.load(file).task  # here, where a damaged file is refused plainly
        task = chosen.prompt or (prompts.GOAL.format(goal=goal) if goal else stored_task) or prompts.WHOLE_GAME
        progress.note(f"{model.name} is playing. The run is kept in {file}.")
        progress.note(f"It stops at {limits}. Raise that with {_flags_of(limits)}.")
        if served.origin:
            progress.note(f"Watch at {served.url if sys.stdout.isatty() else served.origin}")
        if served.operator_token:
            progress.note(f"Pause or take the pad at {served.operator_url}")

        def new_agent(tools: GameTools) -> ModelPlayer:
            saving = SavePolicy(chosen.save_every, overwrite=chosen.save_over, emulated=settings.hal != "pi")
            return ModelPlayer(model, tools, progress, limits, history_file=file, saving=saving, commentary=True)

        is_over = _follow_milestones(host, settings, route, progress) if route else lambda: False
        agent, ending, unsaved = anyio.run(_run, served.server, new_agent, task, is_over, _stop_on_signal(host))
    progress.note(f"{agent.history.calls:,} calls, {agent.history.compactions} compactions, {agent.spent}.")
    if unsaved:
        fate = "is only in the console: keep it on" if settings.hal == "pi" else "is lost"
        progress.note(f"Not saved: {unsaved} Any play since the last save {fate}.")
    if isinstance(ending, Exception):
        raise ending
    progress.note(ENDINGS[ending])
    # Where gbrig cannot read the game, the model may well have saved. Only a signal takes it by surprise.
    lost_play = unsaved is not None and (agent.saver.can_save or ending is None)
    return (goal is None or ending == "over") and not lost_play


async def _run(
    server: MCPServer,
    new_agent: Callable[[GameTools], ModelPlayer],
    task: str,
    is_over: Callable[[], bool],
    stop: threading.Event,
) -> tuple[ModelPlayer, Ending | Exception | None, str | None]:
    """Play, and then save however play ended.

    Return the agent, the ending, and the reason if the game could not be saved. The ending is None after a signal. An
    error is returned as the ending, so that the caller can report on the save before raising it.
    """
    ending: Ending | Exception | None = None
    async with connect(server) as tools:
        agent = new_agent(tools)
        async with cancel_when(stop.is_set):
            try:
                ending = await agent.play(task, is_over)
            except Exception as failure:
                ending = failure
        return agent, ending, await agent.save_at_the_end()


def _flags_of(limits: Limits) -> str:
    """Return the names of the flags that raise these limits, such as "--max-usd or --max-calls"."""
    return " or ".join(f"--max-{name}" for name in ("usd", "tokens", "calls") if getattr(limits, name) is not None)


def _route(goal: str, settings: Settings) -> Route:
    """Load the scripted steps and milestones up to a goal.

    Raise BadInput if the goal cannot be judged with this game and perception.
    """
    route = load_route(goal, game=game_named(settings))
    if settings.hal == "pi" and settings.perception == "screenshot":
        raise BadInput("On a real console a goal is judged by vision. Use perception vision, or leave out --goal.")
    if settings.hal != "pi" and game_named(settings) not in route.games:
        raise BadInput(f"The goal {goal} is for {' or '.join(route.games)}. Name such a game with --rom.")
    return route


def _history_file(settings: Settings) -> Path:
    """Return the file for the model's conversation. Each save, real cartridge and named playthrough has its own."""
    cartridge = None if settings.hal == "pi" else cartridge_of(settings)
    game = "console" if cartridge is None else game_of(cartridge) or cartridge.path.stem
    slot = slot_name(game, battery_path(settings, cartridge) if cartridge else None)
    return settings.state_dir / "play" / f"{'-'.join(filter(None, [slot, settings.playthrough]))}.json"


def _follow_milestones(host: Host, settings: Settings, route: Route, progress: RunProgress) -> Callable[[], bool]:
    """Start judging milestones. Return a function that prints new ones, and says whether the goal is reached."""
    referee, shown = new_referee(host, settings, route, ENDLESS, lambda _: None), set[str]()
    host.on_call.append(referee.on_call)

    def is_over() -> bool:
        for name in [name for name in referee.passed if name not in shown]:
            shown.add(name)
            progress.note(f"Milestone: {name}")
        return referee.ending == "goal"

    return is_over


def _stop_on_signal(host: Host) -> threading.Event:
    """Return an event that the first signal sets, so that the game can be saved. A second signal exits at once."""
    stop = threading.Event()

    def switch_off() -> None:
        host.close()
        raise GbrigError("Stopped at once. Play since the last save may be lost.")

    def handle() -> None:
        stop.set()
        close_on_signal(switch_off)

    on_exit_signal(handle)
    return stop
