"""The fingerprints file of a game pack."""

import gzip
import zlib
from pathlib import Path

from pydantic import BaseModel

from gen1.observation import Direction
from gen1.rom.art import Role
from hal.errors import BadInput
from hal.files import write_atomically
from vision.fingerprint import Lighting

FILE = "fingerprints.json.gz"
VERSION = 1


class _StoredVersion(BaseModel):
    version: int


class Pose(BaseModel, frozen=True):
    """One frame of a sprite."""

    role: Role
    facing: Direction | None
    walking: bool
    windows: tuple[int, ...]


class Fingerprints(_StoredVersion):
    glyphs: dict[int, str]  # to a symbol of gen1.symbols
    scenery: dict[Lighting, dict[int, dict[int, list[int]]]]  # by tileset and tile id: each picture that it can show
    poses: list[Pose]
    title: list[int]


def write_fingerprints(fingerprints: Fingerprints, folder: Path) -> None:
    write_atomically(folder / FILE, gzip.compress(fingerprints.model_dump_json().encode(), mtime=0))


def read_fingerprints(path: Path) -> Fingerprints:
    try:
        text = gzip.decompress(path.read_bytes())
        version = _StoredVersion.model_validate_json(text).version
        if version > VERSION:
            raise BadInput(f"{path} is a version {version} pack, and this gbrig reads {VERSION}. Upgrade gbrig.")
        return Fingerprints.model_validate_json(text)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise BadInput(f"The game pack {path} is damaged. Delete it, or make it again with `gbrig learn`.") from error
