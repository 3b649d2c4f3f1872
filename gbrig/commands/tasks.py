import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from gbrig.options import with_settings
from gbrig.settings import Settings

if TYPE_CHECKING:
    from study.tasks.task import Task

CHOICES = click.argument("choices", metavar="[TASK]...", nargs=-1)
AS_JSON = click.option("--json", "as_json", is_flag=True, help="Print a JSON line for each task.")


@click.group()
def command() -> None:
    """List short tasks, make their starts, and prove them.

    TASK is a game (red), a family (red/menus), a task's name, a TOML file or a folder of them.
    """


@command.command("list")
@CHOICES
@AS_JSON
def list_tasks(choices: tuple[str, ...], as_json: bool) -> None:
    """Show each task's family, budget and instruction. The default is every shipped task."""
    from study.tasks.task import find_tasks

    for task in find_tasks(choices):
        budget = f"{task.budget.calls} calls, {task.budget.game_minutes:g} min"
        fields = task.model_dump_json(include={"name", "game", "family", "instruction", "budget"})
        click.echo(fields if as_json else f"{task.name} ({task.family}; {budget})\n  {task.instruction}")


@command.command()
@CHOICES
@with_settings("rom", "model", "state_dir")
def prepare(settings: Settings, choices: tuple[str, ...]) -> None:
    """Make the starts now, and print their folders. The default is every task for the cartridge."""
    from gbrig.runners.task_starts import prepare_start

    for task in _chosen(choices, settings):
        click.echo(f"{task.name}: {prepare_start(task, settings)}")


@command.command()
@CHOICES
@AS_JSON
@with_settings("hal", "perception", "rom", "model", "rig", "lag_ms", "seed", "record", "state_dir", speed=0, seed=0)
def prove(settings: Settings, choices: tuple[str, ...], as_json: bool) -> None:
    """Check that each task's solutions pass it, and that doing nothing or pressing only A does not.

    Exits 0 only if that is so for every task. The default is every task for the cartridge.
    """
    from gbrig.runners import task_proof

    tasks, proved = _chosen(choices, settings), 0
    for task in tasks:
        attempts = task_proof.prove(task, settings.model_copy(update={"speed": 0}))
        holds = all(attempt.is_as_it_should_be for attempt in attempts)
        proved += holds
        lines = [f"{task.name}: {'proved' if holds else 'NOT PROVED'}"]
        lines += [f"  {a.player}: {a.ending}, {a.calls} calls, {a.game_s:g} s. {a.note}".rstrip() for a in attempts]
        fields = {"task": task.name, "proved": holds, "attempts": [*map(asdict, attempts)]}
        click.echo(json.dumps(fields, ensure_ascii=False) if as_json else "\n".join(lines))
    click.echo(f"{proved} of {len(tasks)} proved", err=as_json)
    if proved < len(tasks):
        raise SystemExit(1)


def _chosen(choices: tuple[str, ...], settings: Settings) -> "list[Task]":
    from common.errors import BadInput
    from gbrig.backends import cartridge_of, game_of
    from study.tasks.task import find_tasks

    game = None if choices else game_of(cartridge_of(settings))
    if not (tasks := [task for task in find_tasks(choices) if choices or task.game == game]):
        raise BadInput("No shipped task is for this cartridge. Name a task's file.")
    return tasks
