"""Turns a study's plan into settings, and refuses one that cannot be run."""

import shutil
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from autopilot.tools import ActTool
from common.documents import validated
from common.errors import BadInput
from gbrig.backends import game_of
from gbrig.games import all_tools
from gbrig.runners.task_starts import prepare_start, settings_for
from gbrig.settings import Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import read_battery, read_cartridge
from study.ab.arm import Agent, Arm
from study.ab.ledger import Ledger
from study.ab.plan import Plan
from study.ab.sealed_run import RunInputs
from study.ab.study import Study, Trial
from study.llm.settings import require_extra
from study.route import load_route

ROM_FILE, SAVE_FILE, OPERATOR_FILE, STATE_FOLDER = "game.gb", "game.sav", "operator.json", "state"
START_FOLDER = "start"


def arm_settings(arm: Arm, own: Settings, rom: Path | None, save: Path | None = None) -> Settings:
    """Return the settings for one arm of a study.

    Only the pins, the capture and the state folder come from the operator's `own` settings, so that a plan means the
    same on every machine.
    """
    emulated = arm.hal != "pi"
    chosen = arm.model_dump(exclude={"name", "map_known", "shadow", *Agent.model_fields})
    chosen |= {"seen_only": arm.map_known == "seen", "speed": 0 if emulated else 1, "state_dir": own.state_dir}
    chosen |= {"shadow": arm.shadow and emulated and arm.perception == "vision" and not arm.game}
    chosen |= {"rom": rom, "save": save} if emulated else {"pins": own.pins, "capture": own.capture}
    # Switching the emulator off and on would start the referee's clock again.
    chosen["policy"] = {"act_tools": [name for name, tool in all_tools().items() if isinstance(tool, ActTool)]}
    return validated(Settings, chosen, f"Arm {arm.name}")


def checked_study(plan: Plan, own: Settings, *, on_this_machine: bool) -> Study:
    """Return a plan's study. Raise BadInput if an arm, an agent, a task, the ROM or the save cannot be used."""
    for arm in plan.all_arms:
        _check_arm(arm, arm_settings(arm, own, plan.rom, plan.save), on_this_machine=on_this_machine)
    if any(arm.hal != "pi" for arm in plan.all_arms):
        return _emulated_study(plan, own)
    with suppress(BadInput):  # the floor is emulated, and a study of a real console need not have a ROM
        return _emulated_study(plan, own)
    return Study.of(plan).model_copy(update={"has_floor": False})


def _check_arm(arm: Arm, settings: Settings, *, on_this_machine: bool) -> None:
    if arm.hal == "pi" and (not settings.uses_vision or arm.game):
        raise BadInput(f"Arm {arm.name}: on a real console the referee judges by vision, so the arm needs it too.")
    if arm.hal == "pi" and not on_this_machine:
        raise BadInput(f"Arm {arm.name}: a real console cannot be played on a cluster. Leave out --scheduler.")
    if arm.command and on_this_machine:
        _check_command(arm.command)
    if arm.llm and on_this_machine:
        require_extra()
        from study.llm.providers import Connection

        Connection(arm)


def _emulated_study(plan: Plan, own: Settings) -> Study:
    """Return a plan's study. Raise BadInput unless its ROM and save suit its goal or tasks."""
    cartridge = read_cartridge(plan.rom or SHIPPED_ROM)
    game = game_of(cartridge)
    if plan.goal and game not in (games := load_route(plan.goal, game=game).games):
        raise BadInput(
            f"The goal {plan.goal} is for {' or '.join(games)}, and the game is {game or 'not a known one'}. "
            "Set rom to a dump of your own cartridge, or choose another goal."
        )
    if plan.save and read_battery(plan.save, cartridge) is None:
        raise BadInput(f"There is no save at {plan.save}. Check the path.")
    study, settings = Study.of(plan, game), Settings(rom=plan.rom, state_dir=own.state_dir)
    for task in filter(None, (problem.task for problem in study.problems)):
        try:
            settings_for(task, settings)
        except BadInput as error:
            raise BadInput(str(error).replace("with --rom", "as rom in the plan")) from None
    return study


def _check_command(command: tuple[str, ...]) -> None:
    """Raise BadInput if the agent's program does not exist, or if Windows would pass the prompt to a shell."""
    if not (program := shutil.which(command[0])):
        raise BadInput(f"agent.command: there is no program {command[0]!r}. Give its full path.")
    if program.lower().endswith((".bat", ".cmd")) and any("{prompt}" in word for word in command):
        raise BadInput(
            f"agent.command: Windows runs {program} in a shell, which would take parts of the prompt for commands. "
            "Name the program that it starts."
        )


def packer(
    plan: Plan, trials: list[Trial], own: Settings, ledger: Ledger | None, on_start: Callable[[str], None]
) -> Callable[[Trial], RunInputs]:
    """Return a function that bundles a trial with the ROM, save, start and wiring that a worker needs to run it.

    The tasks' starts are made first, or taken from the cache, and `on_start` is told each task's name.
    """
    wiring = {OPERATOR_FILE: own.model_dump_json(include={"pins", "capture"}).encode()}
    game = {name: path.read_bytes() for name, path in {ROM_FILE: plan.rom, SAVE_FILE: plan.save}.items() if path}
    starts: dict[tuple[str, str | None], dict[str, bytes]] = {}
    for trial in trials:
        if (task := trial.problem.task) and trial.arm.hal != "pi" and (task.name, trial.arm.model) not in starts:
            on_start(task.name)
            files = prepare_start(task, arm_settings(trial.arm, own, plan.rom)).iterdir()
            starts[task.name, trial.arm.model] = {f"{START_FOLDER}/{file.name}": file.read_bytes() for file in files}

    def pack(trial: Trial) -> RunInputs:
        emulated = game | starts.get((trial.problem.name, trial.arm.model), {})
        files = wiring if trial.arm.hal == "pi" else wiring | emulated
        trial = trial.model_copy(update={"ledger": ledger})
        return RunInputs(trial.model_dump_json(exclude_unset=True), files, "gbrig.runners.study_run")

    return pack
