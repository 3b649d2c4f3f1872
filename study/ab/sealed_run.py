"""Runs one trial of a study in a subprocess, so that a crash or a hang fails only that trial."""

import io
import os
import subprocess
import sys
import tempfile
import time
import zipfile
from dataclasses import dataclass
from pathlib import Path

from pydantic import BaseModel

from common.errors import GbrigError
from study.ab.ledger import Ledger
from study.ab.plan import Arm, Plan
from study.ab.processes import kill_group, kill_tree
from study.ab.row import Ending, Row
from study.llm.keys import without_keys

TRIAL_FILE, RESULT_FILE, LOG_FILE = "trial.json", "result.json", "log.txt"
WAITED_FILE = "waited.txt"  # the seconds that a run has lost to faults of its model's API
TEXT_SUFFIXES = (".txt", ".json", ".jsonl")
OUTPUT_FOLDER = "kept"  # the subfolder that goes back to the study
MAX_NOTE_LENGTH = 500
EXIT_MODEL_UNAVAILABLE = 75  # the exit status of a run whose model could not be reached or paid for

_running: set[subprocess.Popen[bytes]] = set()


class Trial(BaseModel):
    """One run that a study is to make: an arm with a seed."""

    plan: Plan
    arm: Arm
    seed: int
    ledger: Ledger | None = None  # only on the study's own machine


@dataclass(frozen=True)
class RunInputs:
    """The trial and the files that a worker needs to run it, since a worker may share no disk with the study."""

    trial: str
    files: dict[str, bytes]
    module: str  # run with `python -m`, in a folder that has those files


def run_sealed(inputs: RunInputs) -> tuple[Row, bytes]:
    """Run a trial in a subprocess. Return its result, and a zip of its record and logs."""
    trial = Trial.model_validate_json(inputs.trial)
    with tempfile.TemporaryDirectory(prefix="gbrig-trial-", ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        (folder / OUTPUT_FOLDER).mkdir()
        for name, contents in {**inputs.files, TRIAL_FILE: inputs.trial.encode()}.items():
            (folder / name).write_bytes(contents)
        failure = _supervise(inputs.module, folder, trial.plan.budget.wall_minutes * 60)
        _hide_keys(folder)
        return _row(trial, folder, failure), _zipped(folder / OUTPUT_FOLDER)


def stop_running_trials() -> None:
    for process in _running.copy():
        _kill(process)


def _supervise(module: str, folder: Path, limit_s: float) -> Ending | None:
    """Run the trial's process to its end. Return "crashed" or "hung" if it failed, and else None."""
    command = [sys.executable, "-P", "-m", module, str(folder)]
    threads = dict.fromkeys(("OPENCV_FOR_THREADS_NUM", "OPENBLAS_NUM_THREADS"), "1")  # each worker has one core
    with (
        (folder / OUTPUT_FOLDER / LOG_FILE).open("wb") as log,
        # The trial ends itself when this pipe closes, so none outlives a study that is killed.
        subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=log, stderr=log, env=os.environ | threads, start_new_session=True
        ) as process,
    ):
        _running.add(process)
        try:
            if _wait(process, folder, limit_s) == EXIT_MODEL_UNAVAILABLE:
                raise GbrigError(_last_log_line(folder))
            return "crashed" if process.returncode else None
        except subprocess.TimeoutExpired:
            return "hung"
        finally:
            _running.discard(process)
            _kill(process)


def _wait(process: subprocess.Popen[bytes], folder: Path, limit_s: float) -> int:
    """Return a run's exit status, or raise TimeoutExpired. An outage of the model's API is not counted as its time."""
    deadline, waited = time.monotonic() + limit_s, folder / WAITED_FILE

    def left_s() -> float:
        return deadline + (float(waited.read_bytes()) if waited.exists() else 0) - time.monotonic()

    while True:
        try:
            return process.wait(max(left_s(), 0))
        except subprocess.TimeoutExpired:
            if left_s() <= 0:
                raise


def _kill(process: subprocess.Popen[bytes]) -> None:
    """Kill a run, with whatever its agent started."""
    if process.poll() is None:
        kill_tree(process.pid)
    kill_group(process.pid)


def _hide_keys(folder: Path) -> None:
    """Remove API keys from a run's text files. An agent's command may print one, or put it in a call."""
    for path in [folder / RESULT_FILE, *(folder / OUTPUT_FOLDER).rglob("*")]:
        if path.suffix in TEXT_SUFFIXES and path.is_file():
            text = path.read_bytes().decode(errors="surrogateescape")
            if (hidden := without_keys(text)) != text:
                path.write_bytes(hidden.encode(errors="surrogateescape"))


def _row(trial: Trial, folder: Path, failure: Ending | None) -> Row:
    """Return the last result that the trial wrote, marked as crashed or hung if its process failed before the end."""
    result = folder / RESULT_FILE
    row = Row(arm=trial.arm.name, seed=trial.seed, ending="crashed")
    row = Row.model_validate_json(result.read_bytes()) if result.exists() else row
    if failure is None or row.ending != "crashed":
        return row
    note = "It outlasted budget.wall_minutes." if failure == "hung" else _last_log_line(folder)[:MAX_NOTE_LENGTH]
    return row.model_copy(update={"ending": failure, "note": note})


def _last_log_line(folder: Path) -> str:
    """Return the last line of a run's log."""
    return (folder / OUTPUT_FOLDER / LOG_FILE).read_text(encoding="utf-8", errors="replace").strip().rpartition("\n")[2]


def _zipped(folder: Path) -> bytes:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as zipped:
        for path in sorted(folder.rglob("*")):
            zipped.write(path, path.relative_to(folder))
    return archive.getvalue()
