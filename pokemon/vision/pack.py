"""Loads game packs and arranges them for fast look-up.

A library numbers every tile picture that its packs know. A screen's tiles are looked up once, and later steps use those
numbers. The thresholds were chosen by trial.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import chain
from pathlib import Path

import numpy as np

from common.errors import BadInput
from pokemon import packs
from pokemon.facts import GameFacts
from pokemon.generation import generation_of, generations, release_of
from pokemon.symbols import BLANK, OVERFLOWED_TENS, PICTURE, Grid
from pokemon.vision.atlas import Atlas, TileLooks, have_the_same_ground
from pokemon.vision.ranking import Light, RankingTiler
from pokemon.vision.sprites import PLAYER_TILES, SpriteIndex, shared
from pokemon.vision.stored import FILE, Fingerprints, read_fingerprints
from vision.fingerprint import INK, PAPER, UNKNOWN, Mask, Numbers, Table, nearly_flat
from vision.grid import COLUMNS
from vision.tiles import Tiler

_NEARLY_FLAT = _NEARLY_BLANK, _NEARLY_BLACK = nearly_flat(PAPER), nearly_flat(INK)
_WRITING_WEIGHT = 3  # a plain pattern may be in any game's scenery by chance, and a letter is not
_MIN_LEAD = 2  # one tile of a drawing can be another game's by chance
_UNKNOWN_PER_CHANCE = 16
_USUAL_FIRST = ("red", "blue", "red-jp", "green-jp")  # of packs that explain a picture equally well, the first is used
MIN_TITLE_TILES = 12
_PLAIN_KINDS_BY_CHANCE = 6  # that one game's opening film shares with another game's title


class Pack:
    """One game's glyphs, scenery, sprites and facts.

    Slow tables are built on first use, or shared with one of `others`.
    """

    def __init__(
        self, game: str, fingerprints: Fingerprints, pictures: Table, state_dir: Path | None, others: Sequence["Pack"]
    ) -> None:
        self.language, self._others = release_of(game).language, tuple(others)
        self.screens = generation_of(game).screens
        self.game, self._stored, self._pictures, self._state_dir = game, fingerprints, pictures, state_dir
        self._symbols = np.full(pictures.slots, PICTURE)
        self._symbols[pictures.find_all(fingerprints.glyphs)] = list(fingerprints.glyphs.values())
        self._symbols[pictures.find_all(_NEARLY_BLANK)] = BLANK
        self.is_glyph: Mask = self._symbols != PICTURE
        self.is_writing: Mask = self.is_glyph & (self._symbols != BLANK)
        self.is_title = self._among(fingerprints.title)
        self._credits_rows = release_of(game).credits_notice_rows
        self.is_banner, self.ranked = self._among(fingerprints.banner), fingerprints.ranked
        self.lightings = tuple(fingerprints.scenery)
        self.knows = self._among(_tiles(fingerprints))
        twin = next((other for other in others if other._stored.scenery is fingerprints.scenery), None)
        self._palettes: dict[Light, TileLooks] = twin._palettes if twin else {}

    @cached_property
    def facts(self) -> GameFacts:
        return packs.load_facts(self.game, self._state_dir)

    @cached_property
    def atlas(self) -> Atlas:
        twin = next((other for other in self._others if have_the_same_ground(other.facts, self.facts)), None)
        return twin.atlas if twin else _atlas(self.facts)

    @cached_property
    def sprites(self) -> SpriteIndex:
        twin = next((other for other in self._others if other._stored.poses is self._stored.poses), None)
        return twin.sprites if twin else SpriteIndex(self._stored.poses, ranked=self.ranked)

    def load(self) -> None:
        """Build all the lazy tables now, so that no look is delayed by them."""
        _ = self.sprites, self.atlas.index
        for lighting in self._stored.scenery:
            self.palette(lighting)

    def palette(self, lighting: Light) -> TileLooks:
        """Return the table of how the scenery's tiles appear in this lighting."""
        if lighting not in self._palettes:
            # Ranking cannot tell which of its palette's colours fills a flat tile.
            same = [_NEARLY_BLANK + _NEARLY_BLACK] if self.ranked else _NEARLY_FLAT
            self._palettes[lighting] = TileLooks(self._stored.scenery[lighting], same, self._pictures)
        return self._palettes[lighting]

    def grid(self, pictures: Numbers) -> Grid | None:
        """Convert a screen's recognised tiles to rows of text symbols. Return None if there is no writing at all."""
        if not np.count_nonzero(self.is_writing.take(pictures)):
            return None
        return tuple(self._symbols.take(pictures).view(f"U{COLUMNS}")[:, 0].tolist())

    @cached_property
    def first_tile_ids(self) -> dict[int, int | None]:
        """Maps the picture of each of the first 16 scenery tiles to its tile id, or to None if tilesets disagree."""
        ids: dict[int, list[int]] = {}
        for tiles in self._stored.scenery["normal"].values():
            for tile in tiles.keys() & range(len(OVERFLOWED_TENS)):
                for picture in self._pictures.find_all(tiles[tile]).tolist():
                    ids.setdefault(picture, []).append(tile)
        return {picture: shared(tiles) for picture, tiles in ids.items()}

    def title_tiles(self, pictures: Numbers) -> int:
        """Count the different tiles of this game's title or opening on a screen, apart from those of its credits."""
        is_title = self.is_title.take(pictures)
        for row in self._credits_rows:
            is_title[row] = False
        return len(set(pictures[is_title].tolist()))

    def _among(self, fingerprints: Iterable[int]) -> Mask:
        """Return a mask over the library's tile numbers that marks these fingerprints."""
        among = np.zeros(self._pictures.slots, np.bool_)
        among[self._pictures.find_all(fingerprints)] = True
        return among


class Library:
    """The packs that a picture may be read with, and one table of all their tiles."""

    def __init__(self, files: dict[str, Path], state_dir: Path | None) -> None:
        contents = {game: read_fingerprints(path) for game, path in files.items()}
        self.pictures = Table(tile for fingerprints in contents.values() for tile in _tiles(fingerprints))
        self.packs: list[Pack] = []
        for game, fingerprints in contents.items():
            self.packs.append(Pack(game, fingerprints, self.pictures, state_dir, self.packs))
        self.is_glyph: Mask = np.any([pack.is_glyph for pack in self.packs], axis=0)
        self.is_writing: Mask = np.any([pack.is_writing for pack in self.packs], axis=0)
        self.tiler = Tiler(self.pictures, self.is_writing, PLAYER_TILES)
        self.ranked = self.packs[0].ranked
        if any(pack.ranked != self.ranked for pack in self.packs):
            raise BadInput(
                f"The packs of {', '.join(files)} are of different generations, and cannot be used together."
            )
        if self.ranked:
            is_banner = np.any([pack.is_banner for pack in self.packs], axis=0)
            self.tiler = RankingTiler(self.pictures, self.is_writing, PLAYER_TILES, is_banner)
        self.without_specks = np.arange(self.pictures.slots)
        self.is_flat = np.zeros(self.pictures.slots, np.bool_)
        for flat, *specked in map(self.pictures.find_all, _NEARLY_FLAT):
            self.without_specks[specked], self.is_flat[[flat, *specked]] = flat, True
        self.is_title_tile = np.any([pack.is_title for pack in self.packs], axis=0)
        self._knows = np.array([pack.knows for pack in self.packs])
        # Off the title screen, a tile of a Pokémon's picture can be one of a title's by chance.
        self._worth = np.array([_WRITING_WEIGHT * one.is_writing + one.knows - one.is_title for one in self.packs])
        self._worth[:, self.is_flat] = 0  # a speck of noise is no sign of a game that has such a tile

    def is_title(self, pictures: Numbers) -> bool:
        """Return whether enough kinds of these tiles belong to a title screen."""
        return len(set(pictures[self.is_title_tile.take(pictures)].tolist())) >= MIN_TITLE_TILES

    def best_packs(self, pictures: Numbers) -> list[Pack]:
        """Return the packs that know the most kinds of these tiles, best first.

        Near ties are kept, as related games share tiles.
        """
        if len(self.packs) == 1:
            return self.packs
        kinds = list(set(pictures.ravel().tolist()))
        if self.is_title(pictures):
            return self._by_title(kinds)
        counts = self._worth.take(kinds, axis=1).sum(axis=1).tolist()
        ranked = sorted(zip(self.packs, counts, strict=True), key=lambda pair: -pair[1])
        lead = _MIN_LEAD
        if self.ranked:  # a drawing's tiles are then often known by chance
            lead += 1 + int(np.count_nonzero(pictures == UNKNOWN)) // _UNKNOWN_PER_CHANCE
        return [pack for pack, count in ranked if count > ranked[0][1] - lead]

    def _by_title(self, kinds: list[int]) -> list[Pack]:
        """Return the packs that no other clearly beats on a title screen's tiles, best first.

        A plain count would not do: as Blue's logo bounces in, it can lie where Yellow's does.
        """
        knows = self._knows.take(kinds, axis=1)
        only = knows.astype(int) @ ~knows.T  # how many kinds each knows that each other does not
        beaten = ((only - only.T >= _MIN_LEAD) & (only.T <= _PLAIN_KINDS_BY_CHANCE)).any(axis=0)
        ranked = np.argsort(-knows.sum(axis=1), kind="stable")
        return [self.packs[number] for number in ranked if not beaten[number]]


def games_by_generation(state_dir: Path | None) -> list[list[str]]:
    """Return the games that have a pack, shipped or the user's, in a list for each generation."""
    found = packs.games(state_dir)
    ordered = sorted(found, key=[*_USUAL_FIRST, *found].index)
    groups = ([game for game in ordered if generation_of(game) is generation] for generation in generations())
    return [group for group in groups if group]


def load_library(games: Sequence[str] | None, state_dir: Path | None) -> Library:
    """Return a library of these games' packs, or with None of all the first generation's."""
    games = games or games_by_generation(state_dir)[0]
    paths = (packs.pack_file(game, FILE, state_dir) for game in games)
    return _library(tuple((path, path.stat().st_mtime_ns) for path in paths), state_dir)


@lru_cache(maxsize=4)
def _library(dated_files: tuple[tuple[Path, int], ...], state_dir: Path | None) -> Library:
    """Build a library, cached by its files and their modification times."""
    return Library({path.parent.name: path for path, _ in dated_files}, state_dir)


_atlas = lru_cache(maxsize=4)(Atlas)


def _tiles(fingerprints: Fingerprints) -> Iterator[int]:
    """Yield the fingerprint of every tile in a pack."""
    yield from _NEARLY_BLANK + _NEARLY_BLACK
    yield from fingerprints.glyphs
    yield from fingerprints.title
    yield from fingerprints.banner
    for tilesets in fingerprints.scenery.values():
        for tiles in tilesets.values():
            yield from chain.from_iterable(tiles.values())
