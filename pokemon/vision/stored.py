"""The fingerprints file of a game pack."""

import gzip
import zlib
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from common.errors import BadInput
from common.files import write_atomically
from pokemon.generation import generations
from pokemon.packs import pack_file
from pokemon.vision.art import Role
from vision.fingerprint import Lighting
from vision.observation import Direction

FILE = "fingerprints.json.gz"
VERSION = 1
VERSION_WITH_BASE = 2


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
    base: str | None = None  # the shipped pack that has the tilesets left out here, and the poses if there are none


def write_fingerprints(fingerprints: Fingerprints, folder: Path, base: str | None = None) -> None:
    own = _without(fingerprints, base) if base else fingerprints
    write_atomically(folder / FILE, gzip.compress(own.model_dump_json(exclude_defaults=True).encode(), mtime=0))


def read_fingerprints(path: Path) -> Fingerprints:
    """What a pack shares with its base is the very same object, so that what is built from it can be shared too."""
    is_shipped = any(path.is_relative_to(generation.packs) for generation in generations())
    return _shipped(path) if is_shipped else _read(path)


def _read(path: Path) -> Fingerprints:
    own = _parse(path)
    if own.base is None:
        return own
    base = _shipped(pack_file(own.base, FILE))
    scenery = {lighting: tilesets | own.scenery.get(lighting, {}) for lighting, tilesets in base.scenery.items()}
    whole = {"scenery": scenery if own.scenery else base.scenery, "poses": own.poses or base.poses}
    return own.model_copy(update={"version": VERSION, "base": None, **whole})


_shipped = cache(_read)


def _without(whole: Fingerprints, base: str) -> Fingerprints:
    shared = _shipped(pack_file(base, FILE))
    changed = {
        lighting: {number: tiles for number, tiles in tilesets.items() if tiles != shared.scenery[lighting].get(number)}
        for lighting, tilesets in whole.scenery.items()
    }
    own = {
        "scenery": {lighting: tilesets for lighting, tilesets in changed.items() if tilesets},
        "poses": [] if whole.poses == shared.poses else whole.poses,
    }
    return whole.model_copy(update={"version": VERSION_WITH_BASE, "base": base, **own})


def _parse(path: Path) -> Fingerprints:
    try:
        text = gzip.decompress(path.read_bytes())
        version = _StoredVersion.model_validate_json(text).version
        if version > (newest := VERSION_WITH_BASE):
            raise BadInput(f"{path} is a version {version} pack, and this gbrig reads {newest}. Upgrade gbrig.")
        return Fingerprints.model_validate_json(text)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise BadInput(f"The game pack {path} is damaged. Delete it, or make it again with `gbrig learn`.") from error
