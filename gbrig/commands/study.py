"""The `gbrig study` command, which runs a plan's trials and writes the report."""

import importlib.util
import os
from pathlib import Path

import click

from common.errors import BadInput
from gbrig.options import FILE, FOLDER
from gbrig.settings import load_settings

STUDY_EXTRA = ("scipy", "matplotlib", "jinja2", "distributed", "psutil")


@click.command("study")
@click.argument("plan_file", metavar="PLAN", type=FILE)
@click.option("--out", required=True, type=FOLDER, help="Where the runs and the report go. A study there is resumed.")
@click.option("--jobs", type=click.IntRange(1), help="How many run at once on this machine.  [default: one a core]")
@click.option("--scheduler", metavar="ADDRESS", help="Run on the Dask cluster that has this scheduler.")
@click.option(
    "--max-usd", metavar="DOLLARS", help="A model's limit for all runs.  [default: 20 if a run has no budget]"
)
@click.option("--max-tokens", metavar="N", help="The same in tokens, as for a model with no known price.")
@click.option("--settings", "settings_file", type=FILE, help="The settings file that has the wiring for a pi arm.")
def command(
    plan_file: Path,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    settings_file: Path | None,
    **limits: str | None,
) -> None:
    """Run the same agent in each arm of a plan, and write a report that compares them."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from gbrig.runners.study import check_plan, open_ledger, packer
    from study.ab import batch
    from study.ab.folder import claim_folder
    from study.ab.plan import load_plan
    from study.llm.settings import PlaySettings
    from study.llm.spending import Limits
    from study.route import load_route

    plan, operators = load_plan(plan_file), load_settings(settings_file, {})
    route = load_route(plan.goal)
    check_plan(plan, route, operators, on_this_machine=not scheduler)
    flags = PlaySettings().with_flags({**limits})
    study_limits = Limits(tokens=flags.max_tokens, usd=flags.max_usd)
    ledger, about_limits = open_ledger(plan, out, study_limits, on_this_machine=not scheduler)
    if not all(map(importlib.util.find_spec, STUDY_EXTRA)):
        raise BadInput("Studies need the study extra. In gbrig's folder, run: pip install '.[study]'")
    workers = batch.cluster_workers(scheduler) if scheduler else batch.local_workers(jobs or os.cpu_count() or 1)
    bar = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True, markup=False))
    with workers as pool, claim_folder(out, plan) as folder:
        trials, total = batch.unfinished(plan, folder), len(plan.arms) * len(plan.seeds)
        pack = packer(plan, operators, ledger)
        if about_limits:
            click.echo(about_limits, err=True)
        with bar:
            task = bar.add_task("Runs", total=total, completed=total - len(trials))
            for row in batch.run_trials([trial for trial in trials if trial.arm.hal != "pi"], pack, pool, folder):
                bar.console.print(f"{row.arm}, seed {row.seed}: {row.ending}")
                bar.advance(task)
        for trial in (trial for trial in trials if trial.arm.hal == "pi"):
            click.confirm(
                f"Is the console at the start, for {trial.arm.name}, seed {trial.seed}?", abort=True, err=True
            )
            for row in batch.run_trials([trial], pack, pool, folder):
                click.echo(f"{row.arm}, seed {row.seed}: {row.ending}", err=True)

        from study.ab.report import write_report

        click.echo(write_report(folder, plan, [*route.milestones], batch.finished_rows(plan, folder)))
