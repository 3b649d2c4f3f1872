"""Works out what one screen shows: which game, and whether text, the title or a map.

The thresholds were chosen by trial.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain

import cv2
import numpy as np

from calibration.screen import Screen
from calibration.shading import UNSURE
from pokemon.observation import Observation
from pokemon.symbols import BAR_CELLS, CURSOR, DECORATION, HORIZONTAL, PICTURE, TOP_LEFT, Grid, spell
from pokemon.vision.atlas import UNSEEN
from pokemon.vision.boxes import is_displaced, with_left_sides, with_right_sides
from pokemon.vision.changed_tiles import MIN_COPIES, ChangedTile, Substitutes, find_changed_tile
from pokemon.vision.darkness import darkness
from pokemon.vision.mending import complete_glyphs, mend_coloured_ink, mend_strays
from pokemon.vision.pack import MIN_TITLE_TILES, Library, Pack
from pokemon.vision.ranking import is_pitch_dark, is_under_banner
from pokemon.vision.scenery import Fit, View, join
from pokemon.vision.sprites import BESIDE_PLAYER, PLAYER_TILES, SURE_WINDOWS, Likeness
from vision.fingerprint import UNKNOWN, Mask, SubstitutingTable
from vision.grid import COLUMNS, NO_TEXT, ROWS
from vision.mending import mend
from vision.observation import Direction
from vision.tiles import ALIGNED, HALVES, Offset, Tiling, is_intricate

_MIN_WRITING_KINDS = 4  # an empty box has six, and scenery one or two by chance
_MAX_LOST_COLUMNS = 3  # a box that does not start in the first column starts after the fourth
_MIN_FAMILIAR_SHARE, _MIN_FAMILIAR_KINDS = 0.4, 3
_MIN_MENU_WORDS = 2
_MIN_MAP_KINDS, _MIN_MAP_SHARE = 4, 0.7  # of known tiles
_MAX_LANDMARKS_BY_CHANCE = 4  # corners of sprites
_BETWEEN_LABELS = re.compile(f"[{DECORATION}]|  ")
_WITHOUT_BARS = str.maketrans(dict.fromkeys(BAR_CELLS, PICTURE))


class Classification:
    """One screen cut into tiles and matched with a game pack. Its text and map position are worked out on demand.

    `preferred` is the pack to use if the picture allows, and `likely` the offsets to try first. `among` are the packs
    that earlier pictures have left possible. `strays` turns on a slow search for wrong pixels that the capture did not
    flag. `substitutes` repair tiles that were corrupted earlier, and `changed` one that was found in this screen.
    """

    def __init__(
        self,
        screen: Screen,
        library: Library,
        preferred: Pack | None = None,
        likely: Sequence[Offset] = (),
        *,
        strays: bool = True,
        among: Sequence[Pack] = (),
        substitutes: Substitutes | None = None,
        changed: ChangedTile | None = None,
    ) -> None:
        self._screen, self.library = screen, library
        self._shades = darkness(screen) if library.ranked else screen.shades
        substitutes = (substitutes or {}) | (changed.substitutes if changed else {})
        self._tiler = library.tiler
        if substitutes:
            self._tiler = replace(library.tiler, pictures=SubstitutingTable(library.pictures, substitutes))
        if changed and not changed.substitutes:
            self.tilings = [changed.mended]
        else:
            self.tilings = self._tiler.cut(screen, likely)
        self.tiling = self.tilings[0]
        for tiling in () if library.ranked else self.tilings:  # the screen's second-best shades say nothing of ranks
            mend(tiling, screen, library.pictures)
        if strays and not _is_all_scenery(self.tiling, library):  # a map says what its own tiles must be
            mend_strays(self.tiling, library)
        if not (screen.middle_order_known or library.ranked) and library.is_title(self.tiling.pictures):
            self._read_coloured_title()
        complete_glyphs(self.tiling, screen, library)
        self.tiling.patterned[library.is_flat.take(self.tiling.pictures)] = False  # now that it is mended
        possible = self._by_language(library.best_packs(self.tiling.pictures))
        self.packs = [pack for pack in possible if pack in among] or possible
        self.pack = preferred if preferred and preferred in self.packs else self.packs[0]

    def _read_coloured_title(self) -> None:
        """Recognise a title screen again, taking its dark colours for ink.

        The unscrolled tiling is tried too: without its ink, a logo can match best at the offset where another release
        has it.
        """
        at_rest = self._tiler.cut_at(self._screen, self.tiling.tones, ALIGNED)
        tilings = [self.tiling] if self.tiling.offset == ALIGNED else [at_rest, self.tiling]
        for tiling in tilings:
            mend_coloured_ink(tiling, self._screen, self.library)
        self.tiling = max(tilings, key=lambda tiling: tiling.landmarks)
        self.tilings = [self.tiling]

    def _by_language(self, packs: list[Pack]) -> list[Pack]:
        """Narrow the packs by the words of a menu or the trainer card, since languages can share a font."""
        languages = {pack.language for pack in packs}
        grid = packs[0].grid(self.tiling.pictures) if len(languages) > 1 else None
        if not grid:
            return packs
        if not any(CURSOR in row for row in grid):
            return [pack for pack in packs if pack.screens.is_trainer_card(grid, pack.language.code)] or packs
        labels = {spell(label).strip() for row in grid for label in _BETWEEN_LABELS.split(row)}
        known = {language: len(labels & language.menu_words) for language in languages}
        most = max(known.values())
        return [pack for pack in packs if known[pack.language] == most] if most >= _MIN_MENU_WORDS else packs

    @cached_property
    def grid(self) -> Grid | None:
        """The symbol in each tile, or None if the screen is scrolled or has no writing."""
        in_place = self.tiling.offset == ALIGNED and self.tiling.tones != "pale"
        grid = self.pack.grid(self.tiling.pictures) if in_place else None
        if grid and self.tiling.tones in HALVES:  # the shade that fills an HP bar has become paper
            grid = tuple(row.translate(_WITHOUT_BARS) for row in grid)
        if grid and self.tiling.tones == "three":
            grid = self.pack.screens.with_drawn_symbols(grid, self._scenery_tile)
        if grid is None or self._screen.visible is None:
            return grid
        shown = np.count_nonzero(self.tiling.whole, axis=0) > 0
        for lost, with_sides in ((shown.argmax(), with_left_sides), (shown[::-1].argmax(), with_right_sides)):
            grid = with_sides(grid, int(lost)) if 0 < lost <= _MAX_LOST_COLUMNS else grid
        return grid

    def _scenery_tile(self, row: int, column: int) -> int | None:
        """Return the id of the scenery tile at this cell, if it is one that can be drawn in place of a digit."""
        picture = int(self.tiling.pictures[row, column])
        is_plain = self.library.is_flat[picture]  # in a battle, that may be any part of the enemy's picture
        return None if is_plain else self.pack.first_tile_ids.get(picture)

    @cached_property
    def writing(self) -> Observation | None:
        """The observation of a dialogue, menu, battle or title screen, or None if the screen is none of those."""
        if self.grid and (seen := self.pack.screens.parse(self.grid, self.pack.facts)).scene != "unknown":
            return seen
        if self.pack.title_tiles(self.tiling.pictures) >= MIN_TITLE_TILES:
            return Observation("title", game=self.pack.game, text=NO_TEXT)
        return None

    @cached_property
    def known_share(self) -> float:
        """The fraction of the non-flat tiles that are recognised."""
        return self.tiling.known_share

    @cached_property
    def unsure_tiles(self) -> Mask:
        """A mask of the tiles in which some pixel lies between two shades."""
        unsure = np.zeros((ROWS, COLUMNS), np.bool_)
        if (doubt := self._screen.doubt) is not None:
            cells = np.nonzero(self.tiling.whole)
            unsure[cells] = self.tiling.pixels_of(doubt, *cells).max(axis=1, initial=0) > UNSURE
        return unsure

    @property
    def known_kinds(self) -> int:
        """The number of different recognised tiles, flat ones aside."""
        return len(set(self.tiling.pictures[self.tiling.patterned].tolist()) - {UNKNOWN})

    @property
    def is_in_play(self) -> bool:
        """Whether a box or a map with the player on it shows that the screen is of this generation."""
        if self.writing and self.grid and any(TOP_LEFT + HORIZONTAL in row for row in self.grid):
            return True
        has_map = self.views and self.known_kinds >= _MIN_MAP_KINDS
        return bool(has_map and self.player and self.known_share >= _MIN_MAP_SHARE)

    @property
    def is_distinctive(self) -> bool:
        """Whether the screen is read as a map, the title or a named screen, and not just as some letters."""
        return self.is_in_play or bool(self.writing and (self.writing.scene == "title" or self.writing.screen))

    @property
    def is_faded(self) -> bool:
        """Whether the screen is blank, or has lost shades as in a fade."""
        if self.library.ranked and self.views:
            return self.views[0].lighting != "normal"
        return self.tiling.tones in ("two", "pale")

    @property
    def mean_darkness(self) -> float:
        """How dark the screen is on average, from 0 to 255, in a game whose tiles are ranked."""
        return cv2.mean(self._shades)[0]

    @property
    def shaken(self) -> bool:
        """Whether the tiles lie at an odd pixel offset, as when a lift shakes. Walking scrolls two pixels at a time."""
        return sum(self.tiling.offset) % 2 == 1

    @property
    def displaced(self) -> bool:
        """Whether the picture is shifted by whole tiles, so that a box runs off the screen."""
        return self.grid is not None and is_displaced(self.grid)

    @cached_property
    def unreadable(self) -> Observation:
        """The observation for a screen with no text or map: `transition` if it is blank or a faded known one, else
        `unknown`.
        """
        faded = self.library.tiler.cut_as_faded(self._screen)
        passing = not self.tiling.patterned.any() or any(map(_is_familiar, chain([self.tiling], faded)))
        return Observation("transition" if passing else "unknown", text=NO_TEXT)

    @cached_property
    def views(self) -> list[View]:
        """The ways of cutting this screen into tiles in which the chosen game pack recognises map scenery."""
        return self._views_by(self.pack)

    @cached_property
    def fit(self) -> Fit | None:
        """The map positions that match the screen, from a search through every game that it could be from."""
        if not self.views or self.shaken:
            return None
        others = map(self._views_by, self._with_other_maps())
        exact = (join(view.search() for view in views) for views in chain([self.views], others))
        varied = (view for view in self.views if not view.is_plain)
        return next(filter(None, exact), None) or join(view.search_loosely() for view in varied)

    @property
    def repeats_an_unknown_tile(self) -> bool:
        """Whether many unknown tiles are identical, which suggests a corrupted tile and not sprites or noise."""
        tiling = self.tiling
        missed = tiling.whole & (self.views[0].looks == UNSEEN if self.views else tiling.pictures == UNKNOWN)
        missed[PLAYER_TILES] = False
        if np.count_nonzero(missed) < MIN_COPIES:
            return False
        return max(Counter(zip(*tiling.words[:, missed].tolist(), strict=True)).values()) >= MIN_COPIES

    @cached_property
    def shows_player(self) -> bool:
        """Whether the player's sprite is in its usual place in normal light, whatever the scenery is."""
        if self.tiling.tones == "pale":
            return False
        view = self.views[0] if self.views else View(self.pack, self.tiling, self._shades)
        return view.lighting == "normal" and view.player is not None and not view.lacks_player

    @cached_property
    def player(self) -> Likeness | None:
        """The player's sprite if it is surely in its usual place, whatever the scenery is."""
        player = (self.views[0] if self.views else View(self.pack, self.tiling, self._shades)).player
        return player if player and player.role != "person" and player.windows >= SURE_WINDOWS else None

    @cached_property
    def _is_pitch_dark(self) -> bool:
        return self.library.ranked and is_pitch_dark(self._screen, has_banner=is_under_banner(self.tiling))

    @property
    def player_in_the_dark(self) -> Likeness | None:
        """The player's sprite, if it stands in a cave so dark that no scenery shows."""
        return self.player if self._is_pitch_dark and not self.writing else None

    @property
    def player_on_flat_sea(self) -> Likeness | None:
        """The player's sprite, if it is surfing at a moment when all the water in view is one colour."""
        is_flat = self.library.ranked and not self.writing and self.tiling.landmarks <= _MAX_LANDMARKS_BY_CHANCE
        return self.player if is_flat and self.player and self.player.role == "surf" else None

    @property
    def sides_taken(self) -> list[Direction]:
        """On a flat sea, the sides of the player on which somebody is within half a square."""
        return [side for side, area in BESIDE_PLAYER.items() if np.ptp(self._shades[area])]

    def find_changed_tile(self, *, at_rest: bool) -> ChangedTile | None:
        """Find a corrupted tile that keeps the screen from matching a map. `at_rest` says that it is not scrolling."""
        may_be_dark = self.tiling.tones == "two" and (not self.views or self.views[0].lighting == "dark")
        if self.writing or not (may_be_dark or self.shows_player or any(view.player for view in self.views)):
            return None
        packs = [self.pack, *self._with_other_maps()]
        readings = self._tiler.cut_despite_a_changed_tile(self._screen)
        found = (find_changed_tile(self._screen, tilings, packs, at_rest=at_rest) for tilings in readings)
        # A known tile is suspected only if the view, as it is, fits nowhere.
        return next((one for one in found if one and (one.substitutes or not self.fit or self.fit.wrong)), None)

    def named(self, seen: Observation) -> Observation:
        """Return the observation, without its game's name if the picture could be from several games."""
        return seen if len(self.packs) == 1 else replace(seen, game=None)

    def _with_other_maps(self) -> Iterator[Pack]:
        """Yield the other possible packs whose maps differ from the chosen pack's and from each other's."""
        searched = [self.pack.atlas]
        for pack in self.packs:
            if pack.atlas not in searched:
                searched.append(pack.atlas)
                yield pack

    def _views_by(self, pack: Pack) -> list[View]:
        """Return the ways of cutting this screen into tiles in which this game pack recognises map scenery."""
        if self.tiling.tones == "pale" or (self.writing and self.writing.scene not in ("dialogue", "menu")):
            return []
        if self._is_pitch_dark:
            return []
        tilings, boxes = ([self.tiling], self.grid) if self.writing else (self.tilings, None)
        views = (View(pack, tiling, self._shades, boxes, self._screen.doubt) for tiling in tilings)
        return [view for view in views if view.shows_map]


def _is_all_scenery(tiling: Tiling, library: Library) -> bool:
    """Return whether a screen's tiles are mostly recognised and include almost no text."""
    writing = set(tiling.pictures[library.is_writing.take(tiling.pictures)].tolist())
    return len(writing) < _MIN_WRITING_KINDS and tiling.known_share > _MIN_FAMILIAR_SHARE


def _is_familiar(tiling: Tiling) -> bool:
    """Return whether enough of the tiles, and enough detailed kinds, are known for the picture to be this game's."""
    if tiling.known_share < _MIN_FAMILIAR_SHARE:
        return False
    known = tiling.patterned & (tiling.pictures != UNKNOWN)
    intricate = is_intricate(tiling.words[:, known])
    return len(set(tiling.pictures[known][intricate].tolist())) >= _MIN_FAMILIAR_KINDS
