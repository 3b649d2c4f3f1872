"""Opens a game at a task's start, with its referee. Studies, Gymnasium and Inspect all play tasks through this."""

import random
import shutil
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property, partial
from pathlib import Path

from mcp.server.mcpserver import MCPServer

from autopilot.tools import ActTool
from common.errors import BadInput
from gbrig.assembly import BOOT_FRAMES, open_host, server_for
from gbrig.games import offered_tools, pokemon_session
from gbrig.runners.task_starts import (
    SAVE_FILE,
    check_start,
    copy_folders,
    pack_of,
    play_start,
    prepare_start,
    settings_for,
)
from gbrig.settings import Settings
from hal.sim.snapshot import Snapshot
from mcp_server.acting import run_action
from mcp_server.host import LOCK_STEP_BUDGET_FRAMES, Host
from pokemon.menus.refresh import refresh
from pokemon.packs import games, load_facts
from study.ab.referee import Allowance, Referee
from study.tasks.facts import Facts, ObservedFacts, RamFacts, frozen
from study.tasks.rules import TaskRules
from study.tasks.task import Task
from vision.serialise import as_dict

MAX_IDLE_FRAMES = 60  # a seed chooses how long the game runs before the first call, which changes its luck
FIRST_LOOK_FRAMES = 120  # for vision to find a real console's picture


class TaskRun:
    """A game at a task's start. The agent gets `server`, and the rest is for the harness."""

    def __init__(self, task: Task, settings: Settings, host: Host, budget: Allowance) -> None:
        self.task, self.settings, self.host, self._budget = task, settings, host, budget
        self._begin(settings.seed)
        state = host.game.state
        state.on_look.append(lambda _: self.referee.on_look(state.now))
        host.on_call.append(lambda call: self.referee.on_call(call))

    @cached_property
    def server(self) -> MCPServer:
        return server_for(self.host, self.settings)

    @cached_property
    def snapshot(self) -> Snapshot:
        if not self.settings.start:
            raise BadInput("A real console cannot be put back to a start. Switch it off and on, and begin again.")
        return Snapshot.load(self.settings.start)

    def rewind(self, seed: int | None = None) -> None:
        """Put an emulator back at the start, quickly, with a new referee. It ends any record.

        What the server has seen is not forgotten, so this suits only an agent that gets pictures and buttons. For any
        other, open the task again.
        """
        snapshot, game = self.snapshot, self.host.game
        assert game.console
        with self.host.turn():
            self.referee.ending = self.referee.ending or "agent_stopped"
            self.host.restrain("task", None)
            game.hal.pad.release_all()
            game.console.restore(snapshot)
            game.session.step(BOOT_FRAMES)
        self._begin(seed)

    def _begin(self, seed: int | None) -> None:
        """Let the seed's idle frames pass, and appoint a referee that counts from there."""
        game = self.host.game
        with self.host.turn():
            game.session.step(2 + (0 if seed is None else random.Random(seed).randrange(MAX_IDLE_FRAMES)))
            game.session.step(1, picture=True)
            if game.console:
                read, pack = game.console.read, pack_of(game.console.cartridge, self.settings)
                self._appoint(lambda: RamFacts(read, pack), RamFacts(frozen(read), pack))
            else:
                self._appoint(lambda: _seen(self.host), _first_look(self.task, self.host))

    def _appoint(self, facts: Callable[[], Facts], at_start: Facts) -> None:
        rules = TaskRules(self.task, facts, at_start)
        self.referee = Referee(rules, self._budget, partial(self.host.restrain, "task"), self.host.now)


@contextmanager
def open_task(
    task: Task, settings: Settings, *, start: Path | None = None, budget: Allowance | None = None
) -> Iterator[TaskRun]:
    """Open the game at a task's start, with its referee. `start` is what `prepare_start` gave, if that was called.

    Every run begins with no memory of the game, in a temporary state folder and on a copy of the save. On a real
    console, which has to be just switched on, the start is first played with its buttons.
    """
    settings = settings_for(task, settings)
    on_console = settings.hal == "pi"
    with tempfile.TemporaryDirectory(prefix="gbrig-task-") as name:
        own = _in_scratch(settings, Path(name) / "run")
        if on_console:
            _check_for_console(task, settings)
            _play_start_on_console(task, _in_scratch(settings, Path(name) / "start"))
        else:
            start = start or prepare_start(task, settings)
            save = own.state_dir / SAVE_FILE if (start / SAVE_FILE).exists() else None
            own = own.model_copy(update={"start": start, "save": save and shutil.copyfile(start / SAVE_FILE, save)})
        own = _without_power_tools(own)
        with open_host(own, unattended=on_console) as host:
            yield TaskRun(task, own, host, budget or task.budget)


def _in_scratch(settings: Settings, folder: Path) -> Settings:
    """Return the settings with a new state folder, which has only the user's packs, profiles and real rig."""
    folder.mkdir()
    copy_folders(("packs", "profiles", *(["rigs"] if settings.hal == "pi" else [])), settings.state_dir, folder)
    return settings.model_copy(update={"state_dir": folder, "save": None, "playthrough": None})


def _without_power_tools(settings: Settings) -> Settings:
    """Return the settings without the tools that switch the emulator, with which a mistake could be undone."""
    offered = offered_tools(settings)
    pressing = {
        name for tools in (offered, offered.no_pack) for name, tool in tools.items() if isinstance(tool, ActTool)
    }
    policy = settings.policy.model_copy(update={"act_tools": tuple(sorted(pressing))})
    return settings.model_copy(update={"policy": policy})


def _check_for_console(task: Task, settings: Settings) -> None:
    """Raise BadInput unless vision can judge the task."""
    refusal = f"Task {task.name} cannot be judged on a real console"
    if task.game not in games(settings.state_dir) or any(part.ram for c in task.conditions for part in c.parts()):
        raise BadInput(f"{refusal}: its tests need RAM. Use hal sim or bench.")
    if not settings.uses_vision:
        raise BadInput(f"{refusal} with vision switched off. Use perception vision, or assist basic or full.")
    task.check_names(load_facts(task.game, settings.state_dir))


def _play_start_on_console(task: Task, settings: Settings) -> None:
    """Play the start in a session of its own, so that the agent's session remembers nothing of it."""
    own = {"perception": "vision", "assist": "full", "record": None, "seen_only": False, "hints": True}
    settings = settings.model_copy(update=own | {"game": task.game})
    with open_host(settings, unattended=True) as host:
        with host.turn():
            seen = host.game.session.wait(FIRST_LOOK_FRAMES)
        if seen.scene in ("overworld", "dialogue", "battle") or seen.map_id is not None:
            raise BadInput(f"Task {task.name} begins at power-on. Switch the console off and on, and begin again.")
        play_start(task, server_for(host, settings))
        check_start(task, _seen(host))


def _seen(host: Host) -> Facts:
    return ObservedFacts(as_dict(host.game.state.seen))


def _first_look(task: Task, host: Host) -> Facts:
    """Return what vision knows at the start, from the menus too if a test needs them. Raise BadInput if too little."""

    def is_enough(facts: Facts) -> bool:
        return all(condition.is_decidable(facts, facts) for condition in task.conditions)

    session = pokemon_session(host.game)
    is_on_screen = session.wait_until(lambda _: is_enough(_seen(host)), FIRST_LOOK_FRAMES)
    if not is_on_screen and session.seen.scene == "overworld":
        run_action(host.game, lambda _: refresh(session), frozenset(), LOCK_STEP_BUDGET_FRAMES, lambda: None)
    if not is_enough(facts := _seen(host)):
        raise BadInput(
            f"Task {task.name} cannot be judged on a real console: at its start, vision cannot tell all that its "
            "tests ask about. Use hal sim or bench."
        )
    host.game.state.take_heard()
    return facts
