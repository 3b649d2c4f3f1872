"""Stores a study's runs in its output folder, from which an interrupted study resumes."""

import io
import json
import shutil
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from common.errors import BadInput
from common.files import write_atomically
from common.locks import acquire_lock
from common.versions import check_version
from mcp_server.record import ABOUT_FILE, STUDY_RECORD
from study.ab.row import FLOOR_NAME, Row, RunKey
from study.ab.study import STUDY_VERSION, Study, Trial, folder_name

STUDY_FILE, ROW_FILE, LOCK_FILE = "study.json", "row.json", ".lock"
OUR_NAMES = ("runs", "floor", "report.html", "rows.csv", "rows.json")


def run_path(run: RunKey) -> str:
    """Return the path of a run's folder from the study's."""
    arm = "floor" if run.arm == FLOOR_NAME else f"runs/{run.arm}"
    return "/".join(filter(None, [arm, folder_name(run.task), f"seed-{run.seed}"]))


@dataclass(frozen=True)
class StudyFolder:
    """A study's output folder, with a subfolder for each run."""

    path: Path

    def run(self, run: RunKey) -> Path:
        """Return the folder of one run."""
        return self.path / run_path(run)

    def study(self) -> Study | None:
        """Return the study that the folder holds, migrated if need be, or None if it has no readable one."""
        with suppress(FileNotFoundError, ValueError, KeyError, TypeError, RecursionError):
            stored = json.loads((self.path / STUDY_FILE).read_bytes())
            if check_version(stored, STUDY_VERSION, self.path) != 1:
                return Study.model_validate(stored)
            seeds = {int(row.parent.name.removeprefix("seed-")) for row in self.path.glob(f"runs/*/seed-*/{ROW_FILE}")}
            return Study.from_version_1(stored["plan"], sorted(seeds))
        return None

    def finished(self, trial: Trial) -> Row | None:
        """Return a run's stored result, or None if it has not finished."""
        file = self.run(trial.key) / ROW_FILE
        try:
            row = Row.model_validate_json(file.read_bytes()) if file.exists() else None
        except ValueError:
            raise BadInput(f"{file} is damaged. Delete it, and that run will be repeated.") from None
        return row and row.model_copy(update={"assist": row.assist or trial.arm.assist})

    def finished_rows(self, study: Study) -> list[Row]:
        """Return the results so far, arm by arm and then task by task, with the floor's last."""
        rows = [row for trial in study.trials() if (row := self.finished(trial))]
        arms = [*(arm.name for arm in study.plan.all_arms), FLOOR_NAME]
        tasks = [problem.task_name for problem in study.problems]
        return sorted(rows, key=lambda row: (arms.index(row.arm), tasks.index(row.task)))

    def store(self, row: Row, archive: bytes) -> None:
        """Unpack a finished run's zip of records and logs, and write its result."""
        folder = self.run(row)
        shutil.rmtree(folder, ignore_errors=True)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        write_atomically(folder / ROW_FILE, row.model_dump_json(indent=1).encode())  # last, as it marks the run done

    def record_rom_path(self, row: Row, rom: Path | None) -> None:
        """Write the path of the plan's ROM into a run's record, which names the temporary copy that it played."""
        file = self.run(row) / STUDY_RECORD / ABOUT_FILE
        with suppress(OSError, ValueError, RecursionError):  # a replay says what is wrong with it
            about = json.loads(file.read_bytes())
            if not (rom and isinstance(about, dict)) or (row.task and about.get("game") == "practice"):
                return  # a practice task plays the shipped cartridge, whatever the plan's ROM is
            if about.get("rom") not in (None, str(rom)):
                write_atomically(file, json.dumps(about | {"rom": str(rom)}, indent=2).encode())

    def continued(self, study: Study) -> Study:
        """Return the study with the history of the one in this folder. Raise BadInput if that is another study."""
        earlier = self.study()
        if earlier and study.continues(earlier):
            return study.model_copy(update={"first_analysis": earlier.first_analysis})
        if any((self.path / name).exists() for name in (*OUR_NAMES, *[STUDY_FILE] * (earlier is None))):
            raise BadInput(
                f"{self.path} holds another study, and nothing in it was changed. Name a new folder with --out."
            )
        return study  # an earlier one that finished no run leaves nothing to lose

    @contextmanager
    def claimed(self, study: Study) -> Iterator[Study]:
        """Lock the folder, store the study in it, and yield that. Raise BadInput if it is in use, or holds another."""
        self.continued(study)  # before a lock file is left in somebody else's folder
        self.path.mkdir(parents=True, exist_ok=True)
        if_busy = f"A study is running in {self.path}. Let it finish, or name another folder."
        with acquire_lock(self.path / LOCK_FILE, 0, if_busy):
            study = self.continued(study)
            write_atomically(self.path / STUDY_FILE, study.model_dump_json(indent=1, exclude_unset=True).encode())
            yield study
