"""Game packs: a folder for each game, shipped with gbrig or learnt into the user's state folder.

A shipped pack may name another as its base, and then holds only what differs from it.
"""

import gzip
import zlib
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict

from common.documents import Model, parse_stored
from common.errors import BadInput
from common.files import write_atomically
from pokemon.facts import GameFacts
from pokemon.generation import generation_of, generations

FACTS_FILE = "facts.json.gz"
FACTS_VERSION = 3  # 2 added a base, and 3 collision ids. A pack is written in the earliest that can hold it.

_TABLES = ("maps", "tilesets", "species", "moves", "items", "wild")


class _Stored(BaseModel):
    """The format of a game pack's facts file: a version, any pack that it extends, and the game's data tables."""

    model_config = ConfigDict(ser_json_bytes="hex", val_json_bytes="hex", defer_build=True)

    version: int
    base: str | None = None
    facts: GameFacts


def user_folder(game: str, state_dir: Path) -> Path:
    """Return the folder of the user's own pack for a game."""
    return state_dir / "packs" / game


def games(state_dir: Path | None = None) -> list[str]:
    """Return the names of the games that have a pack, shipped or in the user's state folder."""
    roots = [*(generation.packs for generation in generations()), *([state_dir / "packs"] if state_dir else [])]
    return sorted({file.parent.name for root in roots for file in root.glob(f"*/{FACTS_FILE}")})


def pack_file(game: str, filename: str, state_dir: Path | None = None) -> Path:
    """Return the path of a pack's file: the user's own if there is one, and otherwise the shipped one."""
    for folder in [*([user_folder(game, state_dir)] if state_dir else []), generation_of(game).packs / game]:
        if (folder / filename).is_file():
            return folder / filename
    raise BadInput(f"There is no game pack for {game!r} with {filename}. Make one with `gbrig learn ROM`.")


def read_pack_file(path: Path, model: type[Model], newest: int) -> Model:
    """Read one of a pack's files. Raise BadInput if it is damaged, or its version is above `newest`."""
    try:
        return parse_stored(model, gzip.decompress(path.read_bytes()), newest, path)
    except (OSError, EOFError, ValueError, zlib.error) as error:
        raise BadInput(f"The game pack {path} is damaged. Delete it, or make it again with `gbrig learn`.") from error


def load_facts(game: str, state_dir: Path | None = None) -> GameFacts:
    path = pack_file(game, FACTS_FILE, state_dir)
    return _load(path, path.stat().st_mtime_ns)


def write_facts(facts: GameFacts, folder: Path, base: str | None = None) -> None:
    """Write a pack's facts file, with only what differs from `base`. The same facts give the same bytes."""
    own = _without(facts, load_facts(base)) if base else facts
    version = FACTS_VERSION if any(tileset.collisions for tileset in facts.tilesets.values()) else 2 if base else 1
    text = _Stored(version=version, base=base, facts=own).model_dump_json(exclude_defaults=True)
    write_atomically(folder / FACTS_FILE, gzip.compress(text.encode(), mtime=0))


def _without(facts: GameFacts, base: GameFacts) -> GameFacts:
    """Return the facts without the table entries that `base` has too."""
    differences: dict[str, Any] = {}
    for table in _TABLES:
        own, shared = getattr(facts, table), getattr(base, table)
        if shared.keys() - own.keys():
            raise BadInput(f"{base.game} has {table} that {facts.game} lacks, so it cannot be its base.")
        differences[table] = {key: entry for key, entry in own.items() if entry != shared.get(key)}
    return replace(facts, **differences)


def _over(own: GameFacts, base: GameFacts) -> GameFacts:
    """Return the facts with the missing table entries filled in from `base`."""
    return replace(own, **{table: getattr(base, table) | getattr(own, table) for table in _TABLES})


@lru_cache(maxsize=32)
def _load(path: Path, _modified_ns: int) -> GameFacts:
    """Read a facts file. `_modified_ns` is only part of the cache's key, so that a changed file is read again."""
    stored = read_pack_file(path, _Stored, FACTS_VERSION)
    return _over(stored.facts, load_facts(stored.base)) if stored.base else stored.facts
