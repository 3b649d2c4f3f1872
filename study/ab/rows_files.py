"""Turns a study's rows into JSON and CSV files."""

import csv
import io
import json

from study.ab.arm import Arm
from study.ab.plan import Levels
from study.ab.row import FLOOR_NAME, Cost, Row, costs_of
from study.ab.study import FLOOR, Study

ROWS_VERSION = 1
FORMULA_STARTS = ("=", "+", "-", "@")


def rows_files(study: Study, rows: list[Row]) -> dict[str, bytes]:
    """Return the contents of rows.json, rows.csv and floor.csv. The random player's rows are apart from the arms'."""
    groups = {
        "rows": [row for row in rows if row.arm != FLOOR_NAME],
        "floor": [row for row in rows if row.arm == FLOOR_NAME],
    }
    plain = {name: [{"reached": row.reached, **row.model_dump()} for row in some] for name, some in groups.items()}
    return {"rows.json": json.dumps({"version": ROWS_VERSION, **plain}, indent=1).encode()} | {
        f"{name}.csv": as_csv(study, some).encode("utf-8-sig") for name, some in groups.items() if some
    }


def as_csv(study: Study, rows: list[Row]) -> str:
    """Return a line for each run, with its arm's settings and its task's family to group by."""
    design: dict[str, tuple[Arm, Levels]] = {arm.name: (arm, levels) for arm, levels in study.plan.design}
    design[FLOOR_NAME] = FLOOR, {}
    families = {problem.name: problem.task.family for problem in study.problems if problem.task}
    milestones = study.problems[0].milestones if len(study.problems) == 1 else []
    measures, records = ["frames", *costs_of(rows)], []
    for row in rows:
        arm, levels = design[row.arm]
        record: dict[str, object] = {"arm": row.arm, "seed": row.seed, "reached": row.reached, "ending": row.ending}
        record |= {"task": row.task, "family": families.get(row.task), "assist": row.assist}
        record |= arm.model_dump(include={"perception", "llm", "temperature"}) | {"prompt": levels.get("prompt")}
        record |= _columns("", row.total, measures) | {"stuck_episodes": row.stuck_episodes, "note": row.note}
        for name in milestones:
            record |= _columns(f"{name}.", row.milestones.get(name), measures)
        for field, tally in row.agreement.items():
            record |= {f"vision.{field}.{key}": count for key, count in tally.model_dump().items()}
        records.append({_as_text(key): _as_text(value) for key, value in record.items()})
    text = io.StringIO()
    writer = csv.DictWriter(text, [*dict.fromkeys(key for record in records for key in record)])
    writer.writeheader()
    writer.writerows(records)
    return text.getvalue()


def _columns(prefix: str, cost: Cost | None, measures: list[str]) -> dict[str, object]:
    values = {key: getattr(cost, key) if cost else None for key in measures}
    return {
        prefix + key: "" if value is None else round(value, 6 if key == "usd" else 2) for key, value in values.items()
    }


def _as_text(value: object) -> object:
    """Return text as one line for a CSV cell, with a quote in front if a spreadsheet would take it for a formula."""
    if not isinstance(value, str):
        return value
    line = " ".join(value.split())
    return f"'{line}" if line.startswith(FORMULA_STARTS) else line
