"""Matches the scenery on a screen with a game's maps.

The thresholds were chosen by trial.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from calibration.shading import UNSURE
from hal.frame import Pixels
from pokemon.symbols import BOX, TEXT_BOX_TOP, Grid
from pokemon.vision.atlas import UNSEEN, Cells
from pokemon.vision.motion import Position, positions_at
from pokemon.vision.pack import Pack
from pokemon.vision.ranking import COLOURLESS, Light
from pokemon.vision.sprites import PLAYER_TILES, Likeness, SpriteSearch
from vision.fingerprint import INK, TILE, Mask
from vision.grid import COLUMNS, ROWS
from vision.tiles import ALIGNED, HALVES, Tiling, Tones, is_intricate

MAX_POSITIONS = 400  # more candidates than this say nothing worth following

_LIGHTINGS: dict[Tones, tuple[Light, ...]] = {"three": ("normal",), "two": ("dark", "flash", "fading")}
_LIGHTINGS |= dict.fromkeys(HALVES, ("fading",))
_BLURRED_PIXELS = 4  # of a tile: noise leaves one or two unsure
_MIN_KNOWN_SHARE = 0.4  # of the patterned tiles
_MIN_TILES_BESIDE_BOXES = 6
_MIN_KINDS_OF_TILE = 8
_MAX_WRONG_SHARE = 0.1  # cut grass, a ship that has sailed: changes that no pack lists
_ALWAYS_COVERED = ((71, 62), (72, 66))  # pixels of the player's head
_SCREEN_HALVES = (np.s_[: ROWS // 2], np.s_[ROWS // 2 :], np.s_[:, : COLUMNS // 2], np.s_[:, COLUMNS // 2 :])


class View:
    """Holds the map tiles recognised on one screen with one game pack, and finds the map positions that match them.

    `tiling` is the screen cut into tiles, and `boxes` is any writing that covers part of it.
    """

    def __init__(
        self, pack: Pack, tiling: Tiling, shades: Pixels, boxes: Grid | None = None, doubt: Pixels | None = None
    ) -> None:
        self.pack, self.tiling, self._shades, self._doubt = pack, tiling, shades, doubt
        self.offset = tiling.offset
        covered = None if boxes is None else _covered(boxes)
        if covered is not None and pack.ranked:  # the start menu's help is written there with no border
            covered = covered | (np.arange(ROWS) > TEXT_BOX_TOP)[:, np.newaxis]
        patterned = tiling.patterned if covered is None else tiling.patterned & ~covered
        lightings = pack.lightings if pack.ranked else _LIGHTINGS[tiling.tones]
        options = [(pack.palette(lighting).look_of_picture.take(tiling.pictures), lighting) for lighting in lightings]
        counts = [np.count_nonzero(looks[patterned] != UNSEEN) for looks, _ in options]
        self.looks, self.lighting = options[counts.index(known := max(counts))]
        self.palette = pack.palette(self.lighting)
        # Halves are parted as a fade would part them, and a dim night hides nobody.
        if tiling.tones in HALVES or self.lighting in COLOURLESS:
            self.lighting = "normal"
        min_tiles = 1 if boxes is None else _MIN_TILES_BESIDE_BOXES
        self.shows_map = known >= max(_MIN_KNOWN_SHARE * np.count_nonzero(patterned), min_tiles)
        if covered is not None:
            self.looks[covered] = UNSEEN
        if self.lighting == "dark":  # the player's silhouette can make a lit tile look like an unlit one
            self.looks[PLAYER_TILES][~tiling.patterned[PLAYER_TILES]] = UNSEEN

    @cached_property
    def evidence(self) -> Mask:
        """A mask of the known tiles that are too detailed to be mimicked by an overlay's edge or a shadow."""
        intricate = is_intricate(self.tiling.words.reshape(2, -1)).reshape(ROWS, COLUMNS)
        evidence: Mask = intricate & self.tiling.patterned & (self.looks != UNSEEN)
        return evidence

    @property
    def is_plain(self) -> bool:
        """Whether so few kinds of tile show that, with colours ranked, part of some map would match by chance."""
        return self.pack.ranked and len(np.unique(self.looks)) < _MIN_KINDS_OF_TILE

    def is_unsure_of(self, row: int, column: int) -> bool:
        """Return whether that tile has so many pixels between two shades that it could be mistaken for another."""
        if self._doubt is None:
            return False
        doubt = self.tiling.pixels_of(self._doubt, np.array([row]), np.array([column]))
        return bool(np.count_nonzero(doubt > UNSURE) >= _BLURRED_PIXELS)

    @cached_property
    def sprites(self) -> SpriteSearch:
        return SpriteSearch(self.pack.sprites, self.tiling, self._shades, self.looks == UNSEEN)

    @cached_property
    def player(self) -> Likeness | None:
        """The match for the player's sprite, or None if it is not found or the cave is dark."""
        sprite = None if self.lighting == "dark" else self.sprites.player
        return sprite.likeness if sprite else None

    @property
    def lacks_player(self) -> bool:
        """Whether the player is clearly not in the usual place: not yet redrawn, flying away, or wrongly cropped."""
        if self.player:
            return self.player.role == "person" and self.player.share == 1
        left, top = self.offset
        bare = (self.looks[(y - top) // TILE, (x - left) // TILE] != UNSEEN for x, y in _ALWAYS_COVERED)
        return self.lighting != "dark" and all(bare)

    def origins(self, positions: Iterable[Position]) -> Cells:
        """Return, for each player position, the index of the screen's top left tile in the array of all maps."""
        return np.array([self.pack.atlas.origin(at.map_id, *at.in_pixels) for at in positions], np.intp)

    def check(self, positions: Sequence[Position]) -> "Fit":
        """Compare the screen with the map at each candidate position, and return those that differ least, as a Fit."""
        wrong = self.pack.atlas.contradictions(self.origins(positions), self.looks, self.palette).sum(axis=1).tolist()
        least = min(wrong)
        return Fit(self, [at for at, count in zip(positions, wrong, strict=True) if count == least], least)

    def search(self) -> "Fit | None":
        """Return a fit with every position in the game that matches this view exactly, or None."""
        return self._placed(self.pack.atlas.search(self.looks, self.palette), 0)

    def search_loosely(self) -> "Fit | None":
        """Return a fit with the positions that nearly match this view, or None.

        Each half of the screen is searched for alone, since a change to the map usually leaves one half intact.
        """
        found = []
        for half in _SCREEN_HALVES:
            looks = np.full_like(self.looks, UNSEEN)
            looks[half] = self.looks[half]
            if len(set(looks.ravel().tolist()) - {UNSEEN}) <= 1:  # all black, say: too many places, and slow to list
                continue
            if len(origins := self.pack.atlas.search(looks, self.palette)) <= 4 * MAX_POSITIONS:
                found.append(origins)
        origins = np.unique(np.concatenate([np.empty(0, np.intp), *found]))
        wrong = self.pack.atlas.contradictions(origins, self.looks, self.palette).sum(axis=1)
        least = int(wrong.min(initial=self.looks.size))
        fit = self._placed(origins[wrong <= 2 * least + 4], least)
        return fit if fit and fit.tolerable else None

    def is_wiped(self, position: Position) -> bool:
        """Return whether this could be the view from `position`, partly erased by the wipe that starts a battle.

        Most wipes blacken tiles. Others move them, which is ruled out only if the player's sprite is whole and in
        place.
        """
        if self.offset != ALIGNED:
            return False
        wrong = self.pack.atlas.contradictions(self.origins([position]), self.looks, self.palette)[0]
        rows, columns = np.nonzero(wrong.reshape(ROWS, COLUMNS))
        black = self.tiling.pixels_of(self.tiling.levels, rows, columns) == INK
        return self.player is None or bool(black.all())

    def _placed(self, origins: Cells, wrong: int) -> "Fit | None":
        """Convert the places where the screen matched the maps (`origins`) to a Fit of player positions.

        If there are too many, it holds a sample.
        """
        stride = -(-len(origins) // MAX_POSITIONS)  # of too many, a fair sample still shows what they share
        positions = [
            position
            for game_map, right, down in self.pack.atlas.locate(origins[:: max(stride, 1)])
            for position in positions_at(game_map, right * TILE - self.offset[0], down * TILE - self.offset[1])
        ]
        if self.lighting == "dark":  # elsewhere this is a fade, which lasts a moment
            positions = [at for at in positions if self.pack.facts.maps[at.map_id].dark] or positions
        return Fit(self, self._likely(positions), wrong, complete=stride <= 1) if positions else None

    def _likely(self, positions: list[Position]) -> list[Position]:
        """Keep the positions in which the player stands, or moves the way the sprite faces.

        If there are none, keep all.
        """
        facing = self.player.facing if self.player else None
        return [at for at in positions if at.direction in (None, facing)] or positions


@dataclass(frozen=True, slots=True)
class Fit:
    """The result of matching a screen with the maps: the player's possible positions, and how many tiles disagree."""

    view: View
    positions: list[Position]  # never empty
    wrong: int  # how many tiles contradict them
    complete: bool = True  # False if they are only a sample

    @property
    def tolerable(self) -> bool:
        """Whether few enough tiles differ from the map for the match to stand."""
        return self.wrong <= _MAX_WRONG_SHARE * int(np.count_nonzero(self.view.looks != UNSEEN))


def join(fits: Iterable[Fit | None]) -> Fit | None:
    """Merge several results of matching one screen with the maps, keeping the positions with the fewest wrong tiles."""
    found = [fit for fit in fits if fit]
    if len(found) <= 1:
        return found[0] if found else None
    least = min(fit.wrong for fit in found)
    best = [fit for fit in found if fit.wrong == least]
    positions = [position for fit in best for position in fit.positions]
    return Fit(best[0].view, positions, least, all(fit.complete for fit in best))


def _covered(grid: Grid) -> Mask:
    """Mark the tiles that lie under a box."""
    return np.frombuffer(b"".join(map(_covered_in_row, grid)), np.bool_).reshape(ROWS, COLUMNS)


@lru_cache(maxsize=256)
def _covered_in_row(row: str) -> bytes:
    """Return a byte for each cell of a row: 1 from the first piece of a box's border to the last, and 0 elsewhere."""
    pieces = [column for column, symbol in enumerate(row) if symbol in BOX]
    return bytes(bool(pieces) and pieces[0] <= column <= pieces[-1] for column in range(COLUMNS))
