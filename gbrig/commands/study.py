"""The `gbrig study` command, which runs a plan's trials and writes the report."""

import importlib.util
import os
from collections.abc import Iterator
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
@click.option("--dry-run", is_flag=True, help="Check the plan, say what it would run and may cost, and stop.")
@click.option(
    "--settings", "settings_file", type=FILE, help="The settings file, for the state folder and a Pi's wiring."
)
def command(
    plan_file: Path,
    out: Path,
    jobs: int | None,
    scheduler: str | None,
    settings_file: Path | None,
    dry_run: bool,
    **limits: str | None,
) -> None:
    """Run each arm of a plan on its tasks or goal, and write a report that compares them."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress
    from rich.text import Text

    from gbrig.runners.study import checked_study, packer
    from study.ab import batch
    from study.ab.folder import StudyFolder
    from study.ab.plan import load_plan
    from study.ab.row import Row
    from study.ab.spending_bound import bound_spending
    from study.ab.study import Trial
    from study.llm.settings import PlaySettings
    from study.llm.spending import Limits

    plan, operators, folder = load_plan(plan_file), load_settings(settings_file, {}), StudyFolder(out)
    study = folder.continued(checked_study(plan, operators, on_this_machine=not scheduler))
    if not all(map(importlib.util.find_spec, STUDY_EXTRA)):
        raise BadInput("Studies need the study extra. In gbrig's folder, run: pip install '.[study]'")
    flags, every = PlaySettings().with_flags({**limits}), study.trials()
    trials = [trial for trial in every if not folder.finished(trial)]
    bound = bound_spending(study, trials, out, Limits(tokens=flags.max_tokens, usd=flags.max_usd), local=not scheduler)
    for words in filter(None, [f"{len(trials):,} of {len(every):,} runs remain.", study.too_small, bound.words]):
        click.echo(words, err=True)
    if dry_run:
        return
    workers = batch.cluster_workers(scheduler) if scheduler else batch.local_workers(jobs or os.cpu_count() or 1)
    console = Console(stderr=True, markup=False, highlight=False)
    with workers as submit, folder.claimed(study) as study:
        trials = [trial for trial in trials if not folder.finished(trial)]  # now that the folder is locked
        with console.status("") as status:
            pack = packer(
                plan, trials, operators, bound.ledger, lambda name: status.update(Text(f"Making the start of {name}"))
            )

        def run(some: list[Trial]) -> Iterator[Row]:
            for row in batch.run_trials(some, pack, submit, folder):
                folder.record_rom_path(row, plan.rom)
                console.print(f"{row.label}: {row.ending}")
                yield row

        with Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=console) as bar:
            runs = bar.add_task("Runs", total=len(every), completed=len(every) - len(trials))
            for _ in run([trial for trial in trials if trial.arm.hal != "pi"]):
                bar.advance(runs)
        for trial in (trial for trial in trials if trial.arm.hal == "pi"):
            click.confirm(f"Is the console at the start, for {trial.key.label}?", abort=True, err=True)
            list(run([trial]))

        from study.ab.report import write_report

        report = write_report(folder, study, folder.finished_rows(study), plan.rom)
    click.echo("\n".join(report.conclusions), err=True)
    click.echo(report.path)
