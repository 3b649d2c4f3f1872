"""Finds the player, people and objects by the fingerprints of rectangles ("windows") inside their sprites.

The thresholds were chosen by trial.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, reduce
from typing import TypeVar

import numpy as np

from hal.frame import HEIGHT, WIDTH, Pixels
from pokemon.observation import PLAYER_COLUMN, PLAYER_ROW, Direction
from pokemon.vision.art import Role
from pokemon.vision.ranking import CORES, ranked_sprites
from pokemon.vision.stored import Pose
from vision.fingerprint import PAPER, SPRITE, TILE, UNKNOWN, Mask, Numbers, Table, fingerprint_windows, three_levels
from vision.grid import COLUMNS, ROWS
from vision.tiles import Tiling

RAISED = 4  # pixels by which a sprite is drawn above its square
PLAYER_LEFT, PLAYER_TOP = PLAYER_COLUMN * SPRITE, PLAYER_ROW * SPRITE - RAISED
_ACROSS, _ALONG = np.s_[PLAYER_LEFT : PLAYER_LEFT + SPRITE], np.s_[PLAYER_TOP : PLAYER_TOP + SPRITE]
BESIDE_PLAYER: dict[Direction, tuple[slice, slice]] = {  # half of a sprite on each side, in pixels
    "up": (np.s_[PLAYER_TOP - TILE : PLAYER_TOP], _ACROSS),
    "down": (np.s_[_ALONG.stop : _ALONG.stop + TILE], _ACROSS),
    "left": (_ALONG, np.s_[PLAYER_LEFT - TILE : PLAYER_LEFT]),
    "right": (_ALONG, np.s_[_ACROSS.stop : _ACROSS.stop + TILE]),
}
PLAYER_TILES = np.s_[6:11, 7:10]  # all that the player's sprite can touch, at any offset
_MAX_BREAKS_IN_STRIPES = 4  # two wrong pixels
SURE_WINDOWS = 2  # one can match by chance, where something covers the rest

_OFF_SCREEN = 200  # a level that no sprite has
_MAX_JUMP = 12  # pixels, over a ledge
_BALLOON_PAPER = 0.3, 0.8  # the share of it that is white
_MAX_CACHED = 4096
_MAX_TRIED, _MAX_DAMAGED, _MAX_FAINT = 400, 3, 3
# A level or two added to one pixel, of those in the rows and columns that the most telling windows cover.
_INNER = np.arange(SPRITE * SPRITE).reshape(SPRITE, SPRITE)[4:12, 3:13].ravel()
_PIXEL_CHANGES = np.concatenate([np.eye(SPRITE * SPRITE, dtype=np.uint8)[_INNER] * step for step in (1, 2)])

Corner = tuple[int, int]  # left, top
T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class Likeness:
    """The result of recognising a 16 × 16 patch as a sprite: who or what it is, its facing, and whether it is walking.

    It holds only what the best-matching sprite frames agree on.
    """

    role: Role | None
    facing: Direction | None
    walking: bool | None
    windows: int  # how many matched
    share: float  # of the pose's windows


@dataclass(frozen=True, slots=True)
class Sprite:
    """A recognised sprite, with its top left corner in screen pixels."""

    left: int
    top: int
    likeness: Likeness


def shared(values: Sequence[T]) -> T | None:
    """Return the value if all are equal, and otherwise None."""
    return values[0] if len(set(values)) == 1 else None


class SpriteIndex:
    """Recognises 16 × 16 patches as a game's sprite poses. Patches hold levels, or if `ranked`, darkness."""

    def __init__(self, poses: list[Pose], *, ranked: bool = False) -> None:
        self._poses, self.ranked = poses, ranked
        showing: dict[int, list[int]] = defaultdict(list)
        for number, pose in enumerate(poses):
            for window in pose.windows:
                showing[window].append(number)
        self._windows = Table(showing)
        self._showing = [showing[window] for window in sorted(showing)]
        self._cache: dict[bytes, Likeness | None] = {}
        self.identify_damaged = lru_cache(maxsize=256)(self._try_each_pixel)

    def identify(self, patches: list[bytes]) -> list[Likeness | None]:
        """Return what each 16 × 16 patch matches, or None. Results are cached, because the same patches recur."""
        if len(self._cache) > _MAX_CACHED:
            self._cache.clear()
        if new := [patch for patch in patches if patch not in self._cache]:
            found = reduce(np.maximum, map(self._find, self._readings(b"".join(new))))
            self._cache.update(dict.fromkeys(new))
            for row in np.flatnonzero(found.max(axis=1) != UNKNOWN):
                self._cache[new[row]] = self._likeness(found[row])
        return [self._cache[patch] for patch in patches]

    def _try_each_pixel(self, patch: bytes) -> Likeness | None:
        """Return what a patch matches if each window is allowed one wrong pixel, or None."""
        levels = self._readings(patch)[0].ravel()
        found = self._find(np.where(_PIXEL_CHANGES, (levels + _PIXEL_CHANGES) % 3, levels)).max(axis=0)
        return self._likeness(found) if found.max() != UNKNOWN else None

    def _readings(self, patches: bytes) -> list[Pixels]:
        """Return the levels of some patches, once for each way in which their colours may be ranked."""
        pixels = np.frombuffer(patches, np.uint8).reshape(-1, SPRITE, SPRITE)
        return [ranked_sprites(pixels, core) for core in CORES] if self.ranked else [pixels]

    def _find(self, levels: Pixels) -> Numbers:
        return self._windows.find_rare(fingerprint_windows(levels.reshape(-1, SPRITE, SPRITE)))

    def _likeness(self, found: Numbers) -> Likeness:
        """Return what the poses with the most matching windows have in common."""
        votes = Counter(pose for window in found[found != UNKNOWN].tolist() for pose in self._showing[window])
        most = max(votes.values())
        best = [self._poses[pose] for pose, count in votes.items() if count == most]
        role, facing = shared([pose.role for pose in best]), shared([pose.facing for pose in best])
        share = most / min(len(pose.windows) for pose in best)
        return Likeness(role, facing, shared([pose.walking for pose in best]), most, share)


class SpriteSearch:
    """Finds the sprites on one screen, looking only where the tiles are not known scenery.

    `unexplained` holds the row and column of each such tile that no sprite found so far accounts for. For a
    ranked index, `shades` is each pixel's darkness.
    """

    def __init__(self, index: SpriteIndex, tiling: Tiling, shades: Pixels, unknown: Mask) -> None:
        self._index, (self._left, self._top) = index, tiling.offset
        self._canvas = np.full((HEIGHT + 2 * SPRITE, WIDTH + 2 * SPRITE), _OFF_SCREEN, np.uint8)
        levels = shades if index.ranked else tiling.levels if tiling.tones == "three" else three_levels(shades)
        self._canvas[SPRITE:-SPRITE, SPRITE:-SPRITE] = levels
        self.unexplained = set(zip(*(axis.tolist() for axis in np.nonzero(unknown & tiling.whole)), strict=True))
        self._unknown, self._whole = unknown, tiling.whole
        self._others: list[Sprite] = []
        self.player = self._find_player()

    @property
    def may_hide_someone(self) -> bool:
        """Whether an area the size of a person is still unexplained or cropped. Call `others` first."""
        if len(self.faint) > _MAX_FAINT:
            return True
        unseen = ~self._whole
        unseen[[row for row, _ in self.unexplained], [column for _, column in self.unexplained]] = True
        for one in filter(self._exclaims, self._others):
            row, column = (one.top - SPRITE - self._top) // TILE, (one.left - self._left) // TILE
            unseen[max(row, 0) : max(row + 2, 0), max(column, 0) : column + 2] = False
        if self._top == 0:  # a person in the top row shows in a tile and a half, and another's head covers the half
            for one in (one for one in self._others if 0 <= one.top < SPRITE):
                column = (one.left - self._left) // TILE
                unseen[1, max(column, 0) : column + 2] = True
        tall = unseen[1:] & unseen[:-1]
        return bool((tall[:, 1:] & tall[:, :-1]).any())

    @property
    def faint(self) -> list[Sprite]:
        """The sprites that matched so weakly that it may be by chance. Call `others` first."""
        return [one for one in self._others if one.likeness.windows < SURE_WINDOWS]

    def others(self, grids: Sequence[Corner]) -> list[Sprite]:
        """Find all sprites but the player's.

        Each of `grids` is a sprite's corner on some square, fixing the lines people walk on.
        """
        for walking in (False, True):
            if self.unexplained:
                corners = [corner for grid in grids for corner in self._corners(grid, walking=walking)]
                self._others += self._take(corners[:_MAX_TRIED])
        if self.unexplained and len(grids) == 1:
            self._others += self._take(self._corners(grids[0], walking=False)[:_MAX_DAMAGED], damaged=True)
        if len(faint := self.faint) > _MAX_FAINT:  # a row of like things, each with the same chance likeness
            return [one for one in self._others if one not in faint]
        return self._others

    def _exclaims(self, sprite: Sprite) -> bool:
        """Return whether a white balloon is over this sprite, as over a trainer who has seen the player."""
        above = self._canvas[max(sprite.top, 0) : sprite.top + SPRITE, sprite.left + SPRITE : sprite.left + 2 * SPRITE]
        white = self._canvas.min() if self._index.ranked else PAPER
        is_white = _BALLOON_PAPER[0] < np.count_nonzero(above == white) / SPRITE**2 < _BALLOON_PAPER[1]
        row, column = (sprite.top - TILE - self._top) // TILE, (sprite.left + TILE - self._left) // TILE
        is_scenery = 0 <= row < ROWS and 0 <= column < COLUMNS and not self._unknown[row, column]
        return bool(is_white) and not is_scenery

    def _find_player(self) -> Sprite | None:
        """Look for the player in the usual place, then higher up as in a jump, then allowing for a wrong pixel."""
        for lifts in ([0], range(1, _MAX_JUMP + 1)):
            if found := self._take([(PLAYER_LEFT, PLAYER_TOP - lift) for lift in lifts]):
                return found[0]
        return next(iter(self._take([(PLAYER_LEFT, PLAYER_TOP)], damaged=True)), None)

    def _corners(self, grid: Corner, *, walking: bool) -> list[Corner]:
        """Return the pixel positions at which to look for a sprite: those that put its middle on unexplained tiles.

        They lie on the grid of squares or, if `walking`, anywhere along its lines.
        """
        corners: list[Corner] = []
        for row, column in sorted(self.unexplained):
            left, top = self._left + (column - 1) * TILE, self._top + (row - 1) * TILE
            lefts, tops = range(left, left + TILE), range(top, top + TILE)
            x, y = left + (grid[0] - left) % SPRITE, top + (grid[1] - top) % SPRITE
            if not walking:
                corners += [(x, y)] if x in lefts and y in tops else []
                continue
            corners += [(x, along) for along in tops] if x in lefts else []
            corners += [(along, y) for along in lefts] if y in tops else []
        return corners

    def _could_stand_at(self, left: int, top: int) -> bool:
        """Return whether the tiles under a sprite's head here are unknown.

        A door or a wall can match one window by chance.
        """
        row, columns = (top + 6 - self._top) // TILE, ((left + across - self._left) // TILE for across in (5, 10))
        return not 0 <= row < ROWS or all(self._unknown[row, column] for column in columns if 0 <= column < COLUMNS)

    def _take(self, corners: list[Corner], *, damaged: bool = False) -> list[Sprite]:
        """Return the sprites found at these corners, and mark their tiles as explained.

        Of matches that overlap only the best is kept, because a walking frame is much like a standing one a pixel
        lower.
        """
        corners = [corner for corner in corners if self._could_stand_at(*corner)]
        patches = [self._canvas[y + SPRITE : y + 2 * SPRITE, x + SPRITE : x + 2 * SPRITE].tobytes() for x, y in corners]
        likenesses = map(self._index.identify_damaged, patches) if damaged else self._index.identify(patches)
        found = (
            Sprite(*corner, likeness)
            for corner, patch, likeness in zip(corners, patches, likenesses, strict=True)
            if likeness and not _is_striped(patch)
        )
        taken: list[Sprite] = []
        for sprite in sorted(found, key=lambda one: -one.likeness.windows):
            if all(_stand_apart(sprite, other) for other in (*self._others, *taken)):
                taken.append(sprite)
                left, top = sprite.left - self._left, sprite.top - self._top
                rows = range(top // TILE, (top + SPRITE - 1) // TILE + 1)
                columns = range(left // TILE, (left + SPRITE - 1) // TILE + 1)
                self.unexplained.difference_update((row, column) for row in rows for column in columns)
        return taken


def _is_striped(patch: bytes) -> bool:
    """Return whether a patch is just horizontal lines. Those along a counter can match the band of a hat."""
    rows = np.frombuffer(patch, np.uint8).reshape(SPRITE, SPRITE)
    return bool(np.count_nonzero(rows[:, 1:] != rows[:, :-1]) <= _MAX_BREAKS_IN_STRIPES)


def _stand_apart(one: Sprite, other: Sprite) -> bool:
    """Return whether two matches are far enough apart to be different people."""
    return max(abs(one.left - other.left), abs(one.top - other.top)) >= SPRITE - RAISED
