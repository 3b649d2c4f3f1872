"""Reads and writes a game pack's fingerprints: the hashes by which vision recognises the game's graphics."""

import gzip
from functools import cache
from pathlib import Path

from pydantic import BaseModel

from common.errors import BadInput
from common.files import write_atomically
from pokemon.generation import generations
from pokemon.packs import pack_file, read_pack_file
from pokemon.vision.art import Role
from pokemon.vision.ranking import Light
from vision.observation import Direction

FILE = "fingerprints.json.gz"
VERSION = 1
VERSION_WITH_BASE = 2
VERSION_RANKED = 3  # each pack is written in the earliest version that can hold it


class Pose(BaseModel, frozen=True):
    """Holds the hashes by which one frame of a sprite is recognised on screen, with its role, facing and gait."""

    role: Role
    facing: Direction | None
    walking: bool
    windows: tuple[int, ...]


class Fingerprints(BaseModel):
    """Holds hashes of a game's font, scenery, sprites and title screen, by which vision recognises them on screen.

    It is the format of a game pack's fingerprints file.
    """

    version: int
    glyphs: dict[int, str]  # to a symbol of pokemon.symbols
    scenery: dict[Light, dict[int, dict[int, list[int]]]]  # by tileset and tile id: each picture that it can show
    poses: list[Pose]
    title: list[int]
    base: str | None = None  # the shipped pack that has the tilesets left out here, and the poses if there are none
    ranked: bool = False  # each tile and sprite was hashed by the order of its own colours
    banner: list[int] = []


def write_fingerprints(fingerprints: Fingerprints, folder: Path, base: str | None = None) -> None:
    """Write the hashes of a game's graphics to the fingerprints file in a pack's folder.

    With a `base`, store only what differs from that shipped pack.
    """
    own = _without(fingerprints, base) if base else fingerprints
    write_atomically(folder / FILE, gzip.compress(own.model_dump_json(exclude_defaults=True).encode(), mtime=0))


def read_fingerprints(path: Path) -> Fingerprints:
    """Read the hashes of a game's graphics from a fingerprints file, filling in what it inherits from its base pack.

    Inherited parts are the base's own objects, so that tables built from them can be shared too.
    """
    is_shipped = any(path.is_relative_to(generation.packs) for generation in generations())
    return _shipped(path) if is_shipped else _read(path)


def _read(path: Path) -> Fingerprints:
    own = read_pack_file(path, Fingerprints, VERSION_RANKED)
    if own.base is None:
        return own
    base = _shipped(pack_file(own.base, FILE))
    scenery = {lighting: tilesets | own.scenery.get(lighting, {}) for lighting, tilesets in base.scenery.items()}
    whole = {"scenery": scenery if own.scenery else base.scenery, "poses": own.poses or base.poses}
    return own.model_copy(update={"version": VERSION_RANKED if own.ranked else VERSION, "base": None, **whole})


_shipped = cache(_read)


def _without(whole: Fingerprints, base: str) -> Fingerprints:
    """Return a game's graphics hashes without the tilesets and sprite frames that the `base` pack already has."""
    shared = _shipped(pack_file(base, FILE))
    if shared.ranked != whole.ranked:
        raise BadInput(f"{base} is of another generation, so it cannot be this pack's base.")
    changed = {
        lighting: {number: tiles for number, tiles in tilesets.items() if tiles != shared.scenery[lighting].get(number)}
        for lighting, tilesets in whole.scenery.items()
    }
    own = {
        "scenery": {lighting: tilesets for lighting, tilesets in changed.items() if tilesets},
        "poses": [] if whole.poses == shared.poses else whole.poses,
    }
    return whole.model_copy(update={"version": max(whole.version, VERSION_WITH_BASE), "base": base, **own})
