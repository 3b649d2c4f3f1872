"""Game packs, arranged for look-up."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gen1 import packs
from gen1.facts import GameFacts
from gen1.symbols import BLANK, COLUMNS, PICTURE, Grid
from vision import stored
from vision.atlas import Atlas, Palette
from vision.fingerprint import Lighting, Table, Words
from vision.sprites import SpriteIndex

_FILTER_SLOTS = 1 << 19
_USUAL_FIRST = ("red", "blue", "red-jp")  # of packs that explain a picture equally well, the first is used


class Pack:
    """One game. Whatever is slow to arrange waits until it is needed."""

    def __init__(self, game: str, path: Path, state_dir: Path | None) -> None:
        self.game, self._state_dir = game, state_dir
        self._stored = stored.read_fingerprints(path)
        self._glyphs = Table({key: number for number, key in enumerate(self._stored.glyphs)})
        self._symbols = np.array([*self._stored.glyphs.values(), PICTURE])
        self._title = Table(dict.fromkeys(self._stored.title, 0))
        self._palettes: dict[Lighting, Palette] = {}
        scenery = (
            key
            for lit in self._stored.scenery.values()
            for tiles in lit.values()
            for keys in tiles.values()
            for key in keys
        )
        self.tiles = Table(dict.fromkeys([*self._stored.glyphs, *self._stored.title, *scenery], 0))

    @cached_property
    def facts(self) -> GameFacts:
        return packs.load_facts(self.game, self._state_dir)

    @cached_property
    def atlas(self) -> Atlas:
        return Atlas(self.facts)

    @cached_property
    def sprites(self) -> SpriteIndex:
        return SpriteIndex(self._stored.poses)

    def palette(self, lighting: Lighting) -> Palette:
        if lighting not in self._palettes:
            self._palettes[lighting] = Palette(self._stored.scenery[lighting])
        return self._palettes[lighting]

    def grid(self, fingerprints: Words) -> Grid | None:
        """The symbol in each cell, or None if there is no writing at all."""
        symbols = self._symbols[self._glyphs.find(fingerprints)]
        grid = tuple(symbols.view(f"U{COLUMNS}")[:, 0].tolist())
        return grid if any(row.strip(BLANK + PICTURE) for row in grid) else None

    def title_tiles(self, fingerprints: Words) -> int:
        return len(set(fingerprints[self._title.find(fingerprints) != Table.MISSING].tolist()))


class Library:
    """The packs that a picture may be read with."""

    def __init__(self, games: Sequence[str] | None, state_dir: Path | None) -> None:
        order = defaultdict(lambda: len(_USUAL_FIRST), {game: rank for rank, game in enumerate(_USUAL_FIRST)})
        names = games or sorted(packs.games(state_dir), key=order.__getitem__)
        self.packs = [_load(game, state_dir) for game in names]
        keys = np.concatenate([pack.tiles.keys[:-1] for pack in self.packs])
        self._tiles = Table(dict.fromkeys(keys.tolist(), 0))
        self._filter = np.zeros(_FILTER_SLOTS, np.bool_)
        self._filter[keys % _FILTER_SLOTS] = True

    def knows(self, fingerprints: Words) -> NDArray[np.bool_]:
        return self._tiles.find(fingerprints) != Table.MISSING

    def may_know(self, fingerprints: Words) -> NDArray[np.bool_]:
        """Much quicker than `knows`, and wrong about one unknown tile in a hundred."""
        return self._filter.take(fingerprints.view(np.int64) & (_FILTER_SLOTS - 1))

    def best_packs(self, fingerprints: Words) -> list[Pack]:
        """Those that know the most of these tiles. Related games share most of theirs."""
        if len(self.packs) == 1:
            return self.packs
        distinct = np.unique(fingerprints)
        counts = [np.count_nonzero(pack.tiles.find(distinct) != Table.MISSING) for pack in self.packs]
        return [pack for pack, count in zip(self.packs, counts, strict=True) if count == max(counts)]


def _load(game: str, state_dir: Path | None) -> Pack:
    path = packs.pack_file(game, stored.FILE, state_dir)
    return _cached(game, path, path.stat().st_mtime_ns, None if path.is_relative_to(packs.SHIPPED) else state_dir)


@lru_cache(maxsize=8)
def _cached(game: str, path: Path, _modified_ns: int, state_dir: Path | None) -> Pack:
    return Pack(game, path, state_dir)
