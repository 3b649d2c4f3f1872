"""Stores a study's runs in its output folder, from which an interrupted study resumes."""

import hashlib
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
from study.ab.plan import Plan
from study.ab.row import Row

FORMAT_VERSION = 1
IDENTITY_FILE, ROW_FILE, LOCK_FILE = "study.json", "row.json", ".lock"
OUR_NAMES = ("runs", "report.html", "rows.csv", "rows.json")


@dataclass(frozen=True)
class StudyFolder:
    """A study's output folder, with a subfolder for each arm and seed."""

    path: Path

    def run(self, arm: str, seed: int) -> Path:
        """Return the folder of one run."""
        return self.path / "runs" / arm / f"seed-{seed}"

    def finished(self, arm: str, seed: int) -> Row | None:
        """Return a run's stored result, or None if it has not finished."""
        file = self.run(arm, seed) / ROW_FILE
        try:
            return Row.model_validate_json(file.read_bytes()) if file.exists() else None
        except ValueError:
            raise BadInput(f"{file} is damaged. Delete it, and that run will be repeated.") from None

    def store(self, row: Row, archive: bytes) -> None:
        """Unpack a finished run's zip of records and logs, and write its result."""
        folder = self.run(row.arm, row.seed)
        shutil.rmtree(folder, ignore_errors=True)
        zipfile.ZipFile(io.BytesIO(archive)).extractall(folder)
        write_atomically(folder / ROW_FILE, row.model_dump_json(indent=1).encode())  # last, as it marks the run done

    def record_rom_path(self, row: Row, rom: Path | None) -> None:
        """Write the path of the plan's ROM into a run's record, which names the temporary copy that it played."""
        file = self.run(row.arm, row.seed) / STUDY_RECORD / ABOUT_FILE
        with suppress(OSError, ValueError, RecursionError):  # a replay says what is wrong with it
            about = json.loads(file.read_bytes())
            if rom and isinstance(about, dict) and about.get("rom") not in (None, str(rom)):
                write_atomically(file, json.dumps(about | {"rom": str(rom)}, indent=2).encode())


@contextmanager
def claim_folder(path: Path, plan: Plan) -> Iterator[StudyFolder]:
    """Create or reopen a study's folder, and lock it. Raise BadInput if it is in use, or holds another study."""
    identity = {"version": FORMAT_VERSION, "plan": _identity(plan)}
    _refuse_another_study(path, identity["plan"])
    path.mkdir(parents=True, exist_ok=True)
    with acquire_lock(path / LOCK_FILE, 0, f"A study is running in {path}. Let it finish, or name another folder."):
        write_atomically(path / IDENTITY_FILE, json.dumps(identity, indent=1).encode())
        yield StudyFolder(path)


def _identity(plan: Plan) -> dict[str, object]:
    """Return the parts of a plan that must match for a study to resume: all but its title, seeds and file paths."""
    files = {"rom": plan.rom, "save": plan.save}
    digests = {key: hashlib.sha256(path.read_bytes()).hexdigest() for key, path in files.items() if path}
    return plan.model_dump(mode="json", exclude={"title", "seeds", *files}, exclude_defaults=True) | digests


def _refuse_another_study(path: Path, identity: object) -> None:
    another = BadInput(f"{path} holds another study, and nothing in it was changed. Name a new folder with --out.")
    if not (path / IDENTITY_FILE).exists():
        if any((path / name).exists() for name in OUR_NAMES):
            raise another
        return
    with suppress(ValueError, KeyError, RecursionError):
        stored = json.loads((path / IDENTITY_FILE).read_bytes())
        if check_version(stored, FORMAT_VERSION, path) is not None and stored["plan"] == identity:
            return
    raise another
