"""The `gbrig export` command, which packs a study for publication."""

from pathlib import Path

import click

from common.errors import BadInput
from common.files import write_atomically
from gbrig.options import FILE, FOLDER


@click.command("export")
@click.argument("study", type=FOLDER)
@click.option("--out", required=True, type=FILE, help="The zip file to write. It must not exist yet.")
def command(study: Path, out: Path) -> None:
    """Pack a study's rows, trajectories, prompts, tool schemas and versions, with no ROM, save or key."""
    from study.ab.export import export_study
    from study.ab.folder import StudyFolder

    if out.exists():
        raise BadInput(f"{out} exists, and was not changed. Delete it, or name another file with --out.")
    archive, runs = export_study(StudyFolder(study))
    write_atomically(out, archive)
    click.echo(f"Exported {runs:,} runs.", err=True)
    click.echo(out)
