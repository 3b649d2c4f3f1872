"""Writes a study's page, a page for each run, and the rows as CSV and JSON."""

import base64
import itertools
import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2

from common.files import write_atomically
from mcp_server.replay.run import call_lines
from pokemon.overlay.commentary import commentator_for
from pokemon.vision.shadow import LOG_FILE
from study.ab import plots
from study.ab.comparisons import compare, levels_of
from study.ab.conclusions import MEASURE_WORDS, conclusions, vision_summary
from study.ab.findings import STYLES, Findings
from study.ab.folder import StudyFolder, run_path
from study.ab.records import Record, read_json, read_json_lines, read_record
from study.ab.row import Row
from study.ab.rows_files import rows_files
from study.ab.sealed_run import BRIEFING_FILE, TRANSCRIPT_FILE
from study.ab.setup import NOT_SET, setup
from study.ab.study import Study

FRAMES_SHOWN_PER_ARM = 12
RUN_PAGE = "replay.html"
RUN_FILES = ("row.json", BRIEFING_FILE, TRANSCRIPT_FILE, "log.txt", "agent.txt", "record/calls.jsonl")


@dataclass(frozen=True)
class Report:
    """A report that has been written, and its opening paragraphs."""

    path: Path
    conclusions: list[str]


@dataclass(frozen=True)
class Disagreement:
    """One frame at which vision and RAM disagreed, as the report shows it."""

    row: Row
    frame: int
    picture: bytes | None
    fields: dict[str, dict[str, object]]
    call: int = 1


def write_report(folder: StudyFolder, study: Study, rows: list[Row], rom: Path | None = None) -> Report:
    """Write report.html, the page of each run, and the files of rows. `rom` is where replays will find the ROM."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    templates.filters.update(base64=lambda data: base64.b64encode(data).decode(), styled=format)
    templates.globals.update(study=study, plan=study.plan, run_path=run_path, run_page=RUN_PAGE)
    frames: dict[str, list[Disagreement]] = defaultdict(list)
    games, rows = set(), rows.copy()
    for place, row in enumerate(rows):
        folder.record_rom_path(row, rom)  # it may have moved
        record = read_record(folder.run(row))
        rows[place] = record.completed(row)
        games.add(record.game)
        frames[row.arm] += itertools.islice(_disagreements(record, row), FRAMES_SHOWN_PER_ARM - len(frames[row.arm]))
        _write_run_page(templates.get_template("run.html"), record, rows[place])
    for name, contents in rows_files(study, rows).items():
        write_atomically(folder.path / name, contents)
    findings = Findings(study, rows)
    tests = compare(findings)
    report = Report(folder.path / "report.html", conclusions(findings, tests))
    templates.globals.update(plots=plots, share=_share, vision_summary=vision_summary, styles=STYLES)
    page = templates.get_template("report.html").render(
        findings=findings,
        tests=tests,
        conclusions=report.conclusions,
        factors=levels_of(study.plan) or {"arm": {arm: [arm] for arm in findings.arms}},
        settings=_settings(study),
        families=_families(study),
        measure_words=MEASURE_WORDS,
        games=sorted(filter(None, games)),
        versions=_versions(folder, rows),
        frames=frames,
        frames_shown=FRAMES_SHOWN_PER_ARM,
    )
    write_atomically(report.path, page.encode())
    return report


def _settings(study: Study) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Return the settings that all arms share, and each arm's value of the others. Assistance is always the latter."""
    arms = [setup(arm) for arm in study.plan.all_arms]
    columns = {name: [arm[name] for arm in arms] for name in arms[0]}
    varied = {name: values for name, values in columns.items() if name == "assist" or len(set(values)) > 1}
    return {name: words for name, words in arms[0].items() if name not in varied and words != NOT_SET}, varied


def _families(study: Study) -> dict[str, list[str]]:
    families = defaultdict(list)
    for task in filter(None, (problem.task for problem in study.problems)):
        families[task.family].append(task.name)
    return families


def _versions(folder: StudyFolder, rows: list[Row]) -> list[str]:
    """Return each version of a package that any run was made with."""
    briefings = (read_json(folder.run(row) / BRIEFING_FILE) for row in rows)
    return sorted({f"{name} {version}" for each in briefings for name, version in each.get("versions", {}).items()})


def _write_run_page(template: jinja2.Template, record: Record, row: Row) -> None:
    files = [name for name in RUN_FILES if (record.run_folder / name).exists()]
    page = template.render(
        row=row, record=record, lines=call_lines(record.calls, commentator_for(record.game)), files=files
    )
    write_atomically(record.run_folder / RUN_PAGE, page.encode())


def _share(count: int, total: int) -> str:
    """Format count/total as a percentage, rounded down so that 100% means all."""
    percent = math.floor(1000 * count / total) / 10
    return f"{percent:g}%" if percent else "under 0.1%"


def _disagreements(record: Record, row: Row) -> Iterator[Disagreement]:
    """Yield each disagreement between vision and RAM that a run logged."""
    for log in sorted(record.run_folder.rglob(LOG_FILE)):
        for fields in read_json_lines(log):
            frame = fields.pop("frame")
            file = log.with_name(f"{frame:09}.png")
            picture = file.read_bytes() if file.exists() else None
            yield Disagreement(row, frame, picture, fields, record.call_at(frame))
