"""Turns a study's plan into settings, and refuses one that cannot be run."""

import shutil
from collections.abc import Callable
from pathlib import Path

from autopilot.tools import ActTool
from common.documents import validated
from common.errors import BadInput
from gbrig.backends import game_of
from gbrig.games import all_tools
from gbrig.settings import Settings
from gen1.rom.practice import SHIPPED_ROM
from hal.cartridge import read_battery, read_cartridge
from study.ab.ledger import LEDGER_FILE, Ledger
from study.ab.plan import Arm, Plan
from study.ab.sealed_run import RunInputs, Trial
from study.llm.settings import require_extra
from study.llm.spending import Limits
from study.route import Route

ROM_FILE, SAVE_FILE, OPERATOR_FILE, STATE_FOLDER = "game.gb", "game.sav", "operator.json", "state"


def arm_settings(plan: Plan, arm: Arm, own: Settings) -> Settings:
    """Return the settings for one arm of a study.

    Only the pins and the capture come from the operator's `own` settings, so that a plan means the same on every
    machine.
    """
    emulated = arm.hal != "pi"
    chosen = arm.model_dump(exclude={"name", "map_known", "shadow"})
    chosen |= {"seen_only": arm.map_known == "seen", "speed": 0 if emulated else 1}
    chosen |= {"shadow": arm.shadow and emulated and arm.perception == "vision"}
    chosen |= {"rom": plan.rom, "save": plan.save} if emulated else {"pins": own.pins, "capture": own.capture}
    # Switching the emulator off and on would start the referee's clock again.
    chosen["policy"] = {"act_tools": [name for name, tool in all_tools().items() if isinstance(tool, ActTool)]}
    return validated(Settings, chosen, f"Arm {arm.name}")


def check_plan(plan: Plan, route: Route, own: Settings, *, on_this_machine: bool) -> None:
    """Raise BadInput if an arm, the agent, the ROM or the save of a plan cannot be used."""
    for arm in plan.arms:
        arm_settings(plan, arm, own)
        if arm.hal == "pi" and arm.perception != "vision":
            raise BadInput(f"Arm {arm.name}: on a real console the referee judges by vision, so the arm needs it too.")
        if arm.hal == "pi" and not on_this_machine:
            raise BadInput(f"Arm {arm.name}: a real console cannot be played on a cluster. Leave out --scheduler.")
    if plan.agent.command and on_this_machine:
        _check_command(plan.agent.command)
    if all(arm.hal == "pi" for arm in plan.arms):
        return
    cartridge = read_cartridge(plan.rom or SHIPPED_ROM)
    if (game := game_of(cartridge)) not in route.games:
        raise BadInput(
            f"The goal {plan.goal} is for {' or '.join(route.games)}, and the game is {game or 'not a known one'}. "
            "Set rom to a dump of your own cartridge, or choose another goal."
        )
    if plan.save and read_battery(plan.save, cartridge) is None:
        raise BadInput(f"There is no save at {plan.save}. Check the path.")


def _check_command(command: tuple[str, ...]) -> None:
    """Raise BadInput if the agent's program does not exist, or if Windows would pass the prompt to a shell."""
    if not (program := shutil.which(command[0])):
        raise BadInput(f"agent.command: there is no program {command[0]!r}. Give its full path.")
    if program.lower().endswith((".bat", ".cmd")) and any("{prompt}" in word for word in command):
        raise BadInput(
            f"agent.command: Windows runs {program} in a shell, which would take parts of the prompt for commands. "
            "Name the program that it starts."
        )


def open_ledger(plan: Plan, out: Path, total: Limits, *, on_this_machine: bool) -> tuple[Ledger | None, str]:
    """Return the spending account that all of a model's runs share, if any, and a message that states the limits.

    `total` is the owner's limit for the whole study. It has a default only if the plan has no budget for a run.
    """
    budget, runs = plan.budget.limits, len(plan.arms) * len(plan.seeds)
    if not plan.agent.llm:
        if total.caps_spending:
            raise BadInput("A limit on tokens or dollars needs agent.llm: gbrig cannot see what a command spends.")
        return None, ""
    if not on_this_machine:
        if total.caps_spending or not budget.caps_spending:
            raise BadInput(
                "A cluster's workers share no account, so only each run can be limited. "
                "Set usd or tokens under [budget], and leave out --max-usd and --max-tokens."
            )
        return None, f"Each of the {runs} runs may spend {budget}."
    require_extra()
    from study.llm.model import LanguageModel

    model = LanguageModel(plan.agent)
    words = f"Each of the {runs} runs may spend {model.limits(budget)}, which [budget] in the plan changes."
    if total.caps_spending or not budget.caps_spending:
        total = model.limits(total)
        words += f" The whole study stops at {total}, which --max-usd or --max-tokens raises."
    return Ledger(file=out / LEDGER_FILE, limits=total), words


def packer(plan: Plan, own: Settings, ledger: Ledger | None) -> Callable[[Trial], RunInputs]:
    """Return a function that bundles a trial with the ROM, save and wiring that a worker needs to run it."""
    wiring = {OPERATOR_FILE: own.model_dump_json(include={"pins", "capture"}).encode()}
    game = {name: path.read_bytes() for name, path in {ROM_FILE: plan.rom, SAVE_FILE: plan.save}.items() if path}

    def pack(trial: Trial) -> RunInputs:
        files = wiring if trial.arm.hal == "pi" else wiring | game
        trial = trial.model_copy(update={"ledger": ledger})
        return RunInputs(trial.model_dump_json(exclude_unset=True), files, "gbrig.runners.study_run")

    return pack
