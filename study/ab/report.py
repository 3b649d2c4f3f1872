"""Writes a study's page, and its rows as CSV and JSON."""

import base64
import csv
import io
import itertools
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import jinja2

from hal.files import write_atomically
from study.ab import plots
from study.ab.findings import MEASURES, Findings
from study.ab.folder import FORMAT_VERSION, StudyFolder
from study.ab.plan import Plan
from study.ab.row import Cost, Row
from study.ab.statistics import Estimate
from vision.shadow import LOG_FILE

FRAMES_SHOWN_PER_ARM = 12
FORMULA_STARTS = ("=", "+", "-", "@")


@dataclass(frozen=True)
class Disagreement:
    seed: int
    frame: int
    picture: bytes | None
    fields: dict[str, dict[str, object]]


def write_report(folder: StudyFolder, plan: Plan, milestones: list[str], rows: list[Row]) -> Path:
    findings = Findings(rows, [arm.name for arm in plan.arms], milestones)
    plain = [{"reached": row.reached, **row.model_dump()} for row in rows]
    write_atomically(
        folder.path / "rows.json", json.dumps({"version": FORMAT_VERSION, "rows": plain}, indent=1).encode()
    )
    write_atomically(folder.path / "rows.csv", as_csv(rows, milestones).encode("utf-8-sig"))
    templates = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    templates.filters.update(base64=lambda data: base64.b64encode(data).decode(), estimate=_estimate_text)
    frames = {
        arm: [*itertools.islice(_disagreements(folder, findings.runs(arm)), FRAMES_SHOWN_PER_ARM)]
        for arm in findings.arms
    }
    page = templates.get_template("report.html").render(
        plan=plan, findings=findings, measures=MEASURES, plots=plots, frames=frames, frames_shown=FRAMES_SHOWN_PER_ARM
    )
    write_atomically(folder.path / "report.html", page.encode())
    return folder.path / "report.html"


def as_csv(rows: list[Row], milestones: list[str]) -> str:
    records = [_record(row, milestones) for row in rows]
    text = io.StringIO()
    writer = csv.DictWriter(text, [*dict.fromkeys(key for record in records for key in record)])
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def _record(row: Row, milestones: list[str]) -> dict[str, object]:
    record: dict[str, object] = {"arm": row.arm, "seed": row.seed, "reached": row.reached, "ending": row.ending}
    record |= _columns("", row.total) | {"stuck_episodes": row.stuck_episodes, "note": _as_text(row.note)}
    for name in milestones:
        record |= _columns(f"{name}.", row.milestones.get(name))
    for field, tally in row.agreement.items():
        record |= {f"vision.{field}.{key}": count for key, count in tally.model_dump().items()}
    return record


def _columns(prefix: str, cost: Cost | None) -> dict[str, object]:
    return {prefix + key: round(getattr(cost, key), 2) if cost else "" for key in ("frames", *MEASURES)}


def _as_text(words: str) -> str:
    """A spreadsheet would run a cell that starts like a formula."""
    line = " ".join(words.split())
    return f"'{line}" if line.startswith(FORMULA_STARTS) else line


def _estimate_text(estimate: Estimate | None, style: str = ",.1f") -> str:
    if estimate is None:
        return "–"
    interval = "" if estimate.low is None else f" [{estimate.low:{style}}, {estimate.high:{style}}]"
    return f"{estimate.value:{style}}{interval}"


def _disagreements(folder: StudyFolder, rows: list[Row]) -> Iterator[Disagreement]:
    for row in rows:
        if not row.agreement:  # a run that was killed may have left half a line
            continue
        for log in sorted(folder.run(row.arm, row.seed).rglob(LOG_FILE)):
            for fields in map(json.loads, log.read_text(encoding="utf-8").splitlines()):
                frame = fields.pop("frame")
                picture = log.with_name(f"{frame:09}.png")
                yield Disagreement(row.seed, frame, picture.read_bytes() if picture.exists() else None, fields)
