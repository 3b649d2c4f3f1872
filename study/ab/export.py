"""Packs a study into a zip file that can be published: no ROM, save, emulator state, picture, key or local path."""

import hashlib
import io
import json
import re
import tempfile
import zipfile
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from common.errors import BadInput
from hal.sim.rerun import INPUTS_FILE
from mcp_server.record import ABOUT_FILE, CALLS_FILE, STUDY_RECORD
from study.ab.folder import StudyFolder, run_path
from study.ab.records import read_json, read_json_lines, read_record
from study.ab.row import Row
from study.ab.rows_files import rows_files
from study.ab.sealed_run import BRIEFING_FILE, TRANSCRIPT_FILE
from study.ab.study import FLOOR, Study
from study.llm.keys import cleaned

EXPORT_VERSION = 1
HIDDEN_PATH = "[path]"
# The rest of a path: folders' names, which may hold a space, and then a file's.
_REST = r"""(?:[\\/][^\s\\/"'](?:[^\\/"'\n]{0,60}[^\s\\/"'])?(?=[\\/]))*[\\/][^\s\\/"']+"""
# From a drive, a share, a home or a first folder. A slash after a word is not one: "red/menus", "HP 12/20".
ABSOLUTE_PATH = re.compile(rf"(?<![\w/\\.:])(?:[A-Za-z]:|~|\\\\[\w.-]+|(?:file://)?/[A-Za-z][\w.-]*){_REST}")


def export_study(folder: StudyFolder) -> tuple[bytes, int]:
    """Return the zip file of a study's finished runs, and their number. Only files that are named here go into it."""
    if not (study := folder.study()):
        raise BadInput(f"{folder.path} holds no study that can be read. Name the folder that was given to --out.")
    if not (rows := folder.finished_rows(study)):
        raise BadInput(f"The study in {folder.path} has no finished run. Run it first.")
    scrub, archive = Scrubber(folder.path), io.BytesIO()
    rows = [Row.model_validate(scrub(read_record(folder.run(row)).completed(row).model_dump())) for row in rows]
    with zipfile.ZipFile(archive, "w") as zipped:
        files = [("manifest.json", _json(scrub(_manifest(study, rows)))), *rows_files(study, rows).items()]
        for name, contents in dict([*files, *_runs(folder, rows, scrub)]).items():
            zipped.writestr(zipfile.ZipInfo(name), contents, zipfile.ZIP_DEFLATED)  # undated, so it is repeatable
    return archive.getvalue(), len(rows)


class Scrubber:
    """Removes API keys and this machine's paths from every string of a JSON value."""

    def __init__(self, study: Path) -> None:
        roots = {str(path) for path in (study.absolute(), Path.home(), Path(tempfile.gettempdir())) if path.name}
        known = "|".join(map(re.escape, sorted(roots, key=len, reverse=True)))
        self._known = re.compile(rf"(?<![\w/])(?:{known})(?:{_REST}|\b)")

    def __call__(self, value: Any) -> Any:
        if isinstance(value, dict):
            return {self(key): self(item) for key, item in value.items()}
        if isinstance(value, list | tuple):
            return [*map(self, value)]
        if isinstance(value, str):
            return self._known.sub(HIDDEN_PATH, ABSOLUTE_PATH.sub(HIDDEN_PATH, cleaned(value)))
        return value


def _manifest(study: Study, rows: list[Row]) -> dict[str, object]:
    """Describe the study. A command's arguments and an API's address may be private, and are left out."""
    arms = [
        arm.model_dump(mode="json", exclude={"base_url"})
        | {"command": arm.command and PureWindowsPath(arm.command[0]).name, "levels": levels}
        for arm, levels in study.plan.design
    ]
    return {
        "format": "gbrig-study",
        "version": EXPORT_VERSION,
        **study.plan.model_dump(mode="json", include={"title", "seeds", "primary"}),
        "unit": study.unit,
        "first_analysis": study.first_analysis,
        "sha256": study.digests,
        "runs": {"planned": len(study.trials()), "finished": len(rows)},
        "arms": arms,
        "floor": FLOOR.model_dump(mode="json", include={"player", "perception", "assist"}) if study.has_floor else None,
        "problems": [each.without_paths() | {"budget": each.budget.model_dump()} for each in study.problems],
    }


def _runs(folder: StudyFolder, rows: list[Row], scrub: Scrubber) -> Iterator[tuple[str, bytes]]:
    """Yield each run's files. Runs that were offered the same tools share one file of their schemas."""
    for row in rows:
        run, path = folder.run(row), run_path(row)
        briefing, about = read_json(run / BRIEFING_FILE), read_json(run / STUDY_RECORD / ABOUT_FILE)
        about.pop("rom", None)
        described = {
            "row": row.model_dump(),
            "record": about,
            **{key: briefing.get(key) for key in ("prompt", "versions")},
        }
        if briefing:  # the first release kept none
            offered = _json(scrub({key: briefing.get(key) for key in ("instructions", "tools")}))
            described["tools"] = name = f"tools/{hashlib.sha256(offered).hexdigest()[:16]}.json"
            yield name, offered
        yield f"{path}/run.json", _json(scrub(described))
        for file in (run / STUDY_RECORD / CALLS_FILE, run / TRANSCRIPT_FILE):
            if file.is_file():
                yield (
                    f"{path}/{file.name}",
                    b"".join(_json(scrub(line), None) + b"\n" for line in read_json_lines(file)),
                )
        if (inputs := run / STUDY_RECORD / INPUTS_FILE).is_file():
            yield f"{path}/{INPUTS_FILE}", inputs.read_bytes()


def _json(value: object, indent: int | None = 1) -> bytes:
    return json.dumps(value, indent=indent, ensure_ascii=False).encode()
