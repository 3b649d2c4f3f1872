"""Writes a study's page, a page for each run, and the rows as CSV and JSON."""

import base64
import csv
import io
import itertools
import json
import math
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2

from common.files import write_atomically
from mcp_server.replay.run import call_lines
from pokemon.overlay.commentary import commentator_for
from pokemon.vision.shadow import LOG_FILE
from study.ab import plots
from study.ab.conclusions import conclusions
from study.ab.findings import STYLES, Findings, measures_of
from study.ab.folder import FORMAT_VERSION, StudyFolder
from study.ab.plan import Plan
from study.ab.records import Record, read_record
from study.ab.row import Cost, Row
from study.ab.setup import setup

FRAMES_SHOWN_PER_ARM = 12
RUN_PAGE = "replay.html"
RUN_FILES = ("row.json", "log.txt", "agent.txt", "record/calls.jsonl")
FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Disagreement:
    """One frame at which vision and RAM disagreed, as the report shows it."""

    seed: int
    frame: int
    picture: bytes | None
    fields: dict[str, dict[str, object]]
    call: int = 1


def write_report(folder: StudyFolder, plan: Plan, milestones: list[str], rows: list[Row]) -> Path:
    """Write the report, the page of each run, rows.csv and rows.json. Return the path of report.html."""
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    templates.filters.update(base64=lambda data: base64.b64encode(data).decode(), styled=format)
    templates.globals.update(plan=plan, plots=plots, setup=setup, share=_share, run_page=RUN_PAGE)
    templates.globals.update(measures=measures_of(rows), styles=STYLES)
    frames: dict[str, list[Disagreement]] = {arm.name: [] for arm in plan.arms}
    games, rows = set(), rows.copy()
    for place, row in enumerate(rows):
        folder.record_rom_path(row, plan.rom)  # it may have moved
        record = read_record(folder.run(row.arm, row.seed))
        rows[place] = record.migrated(row)
        games.add(record.game)
        frames[row.arm] += itertools.islice(_disagreements(record, row), FRAMES_SHOWN_PER_ARM - len(frames[row.arm]))
        _write_run_page(templates.get_template("run.html"), record, rows[place])
    _write_rows(folder, milestones, rows)
    findings = Findings(rows, [arm.name for arm in plan.arms], milestones)
    page = templates.get_template("report.html").render(
        findings=findings,
        conclusions=conclusions(plan, findings),
        games=sorted(filter(None, games)),
        frames=frames,
        frames_shown=FRAMES_SHOWN_PER_ARM,
    )
    write_atomically(folder.path / "report.html", page.encode())
    return folder.path / "report.html"


def _write_run_page(template: jinja2.Template, record: Record, row: Row) -> None:
    files = [name for name in RUN_FILES if (record.run_folder / name).exists()]
    page = template.render(
        row=row, record=record, lines=call_lines(record.calls, commentator_for(record.game)), files=files
    )
    write_atomically(record.run_folder / RUN_PAGE, page.encode())


def _write_rows(folder: StudyFolder, milestones: list[str], rows: list[Row]) -> None:
    plain = [{"reached": row.reached, **row.model_dump()} for row in rows]
    write_atomically(
        folder.path / "rows.json", json.dumps({"version": FORMAT_VERSION, "rows": plain}, indent=1).encode()
    )
    write_atomically(folder.path / "rows.csv", as_csv(rows, milestones).encode("utf-8-sig"))


def as_csv(rows: list[Row], milestones: list[str]) -> str:
    records = [_record(row, milestones, ["frames", *measures_of(rows)]) for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*dict.fromkeys(key for record in records for key in record)])
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def _record(row: Row, milestones: list[str], measures: list[str]) -> dict[str, object]:
    """Flatten one run's result into the columns of rows.csv."""
    record: dict[str, object] = {"arm": row.arm, "seed": row.seed, "reached": row.reached, "ending": row.ending}
    record |= _columns("", row.total, measures) | {"stuck_episodes": row.stuck_episodes, "note": _as_text(row.note)}
    for name in milestones:
        record |= _columns(f"{name}.", row.milestones.get(name), measures)
    for field, tally in row.agreement.items():
        record |= {f"vision.{field}.{key}": count for key, count in tally.model_dump().items()}
    return record


def _columns(prefix: str, cost: Cost | None, measures: list[str]) -> dict[str, object]:
    values = {key: getattr(cost, key) if cost else None for key in measures}
    return {
        prefix + key: "" if value is None else round(value, 6 if key == "usd" else 2) for key, value in values.items()
    }


def _as_text(words: str) -> str:
    """Return text as one line for a CSV cell, with a quote in front if a spreadsheet would take it for a formula."""
    line = " ".join(words.split())
    return f"'{line}" if line.startswith(FORMULA_STARTS) else line


def _share(count: int, total: int) -> str:
    """Format count/total as a percentage, rounded down so that 100% means all."""
    percent = math.floor(1000 * count / total) / 10
    return f"{percent:g}%" if percent else "under 0.1%"


def _disagreements(record: Record, row: Row) -> Iterator[Disagreement]:
    """Yield each disagreement between vision and RAM that a run logged."""
    for log in sorted(record.run_folder.rglob(LOG_FILE)):
        for line in log.read_bytes().splitlines():
            try:
                fields = json.loads(line)
            except (ValueError, RecursionError):  # a run that was killed may have left half a line
                continue
            frame = fields.pop("frame")
            file = log.with_name(f"{frame:09}.png")
            picture = file.read_bytes() if file.exists() else None
            yield Disagreement(row.seed, frame, picture, fields, record.call_at(frame))
