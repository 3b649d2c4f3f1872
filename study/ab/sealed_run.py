"""Runs one trial of a study in a subprocess, so that a crash or a hang fails only that trial."""

import io
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

from common.errors import GbrigError
from study.ab.launcher import LOG_PATH, launched
from study.ab.row import Ending, Row
from study.ab.study import Trial
from study.llm.keys import HIDDEN, without_keys

TRIAL_FILE, RESULT_FILE = "trial.json", "result.json"
TOKEN_FILE = "token.txt"  # the token of the server that an agent's command plays on
BRIEFING_FILE, TRANSCRIPT_FILE = "briefing.json", "transcript.jsonl"
WAITED_FILE = "waited.txt"  # the seconds that a run has lost to faults of its model's API
TEXT_SUFFIXES = (".txt", ".json", ".jsonl")
OUTPUT_FOLDER = LOG_PATH.parent  # the subfolder that goes back to the study
MAX_NOTE_LENGTH = 500
EXIT_MODEL_UNAVAILABLE = 75  # the exit status of a run whose model could not be reached or paid for


@dataclass(frozen=True)
class RunInputs:
    """The trial and the files that a worker needs to run it, since a worker may share no disk with the study."""

    trial: str
    files: dict[str, bytes]
    module: str  # its `run_trial` is given a folder that has those files


def run_sealed(inputs: RunInputs) -> tuple[Row, bytes]:
    """Run a trial in a subprocess. Return its result, and a zip of its record and logs."""
    trial = Trial.model_validate_json(inputs.trial)
    with tempfile.TemporaryDirectory(prefix="gbrig-trial-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / OUTPUT_FOLDER).mkdir()
        for name, contents in {**inputs.files, TRIAL_FILE: inputs.trial.encode()}.items():
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(contents)
        failure = _supervise(inputs.module, folder, trial.problem.budget.wall_minutes * 60)
        _hide_keys(folder)
        return _row(trial, folder, failure), _zipped(folder / OUTPUT_FOLDER)


def _supervise(module: str, folder: Path, limit_s: float) -> Ending | None:
    """Run the trial's process to its end. Return "crashed" or "hung" if it failed, and else None."""
    deadline, waited = time.monotonic() + limit_s, folder / WAITED_FILE

    def left_s() -> float:
        """An outage of the model's API is not counted as the run's time."""
        return deadline + (float(waited.read_bytes()) if waited.exists() else 0) - time.monotonic()

    with launched(module, folder) as wait:
        while (status := wait(max(left_s(), 0))) is None:
            if left_s() <= 0:
                return "hung"
    if status == EXIT_MODEL_UNAVAILABLE:
        raise GbrigError(_last_log_line(folder))
    return "crashed" if status else None


def _hide_keys(folder: Path) -> None:
    """Remove API keys and the server's token from a run's text files. An agent may print one, or put it in a call."""
    token = (folder / TOKEN_FILE).read_text() if (folder / TOKEN_FILE).exists() else HIDDEN
    for path in [folder / RESULT_FILE, *(folder / OUTPUT_FOLDER).rglob("*")]:
        if path.suffix in TEXT_SUFFIXES and path.is_file():
            text = path.read_bytes().decode(errors="surrogateescape")
            if (hidden := without_keys(text).replace(token, HIDDEN)) != text:
                path.write_bytes(hidden.encode(errors="surrogateescape"))


def _row(trial: Trial, folder: Path, failure: Ending | None) -> Row:
    """Return the last result that the trial wrote, marked as crashed or hung if its process failed before the end."""
    result = folder / RESULT_FILE
    row = Row.model_validate_json(result.read_bytes()) if result.exists() else trial.row(ending="crashed")
    if failure is None or row.ending != "crashed":
        return row
    note = "It outlasted budget.wall_minutes." if failure == "hung" else _last_log_line(folder)[:MAX_NOTE_LENGTH]
    return row.model_copy(update={"ending": failure, "note": note})


def _last_log_line(folder: Path) -> str:
    """Return the last line of a run's log."""
    return (folder / LOG_PATH).read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]


def _zipped(folder: Path) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for path in sorted(folder.rglob("*")):
            zipped.write(path, path.relative_to(folder))
    return archive.getvalue()
