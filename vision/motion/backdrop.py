"""Compares a picture with an area's background, and stitches into that background what the picture adds.

A cell is explained if its edges are those stored, whatever its colours. Thresholds were chosen by trial.
"""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property, lru_cache

import cv2
import numpy as np

from calibration.sampling import pack_colours
from calibration.screen import TILE, Mask
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.motion.area import (
    EDGES,
    FLAGS,
    HIGH,
    LOW,
    PLANES,
    SEEN,
    VARIES,
    Area,
    TileKinds,
    colours_of,
    is_plain,
    tile_kinds,
)
from vision.motion.edges import (
    BELOW,
    BOTH,
    RIGHT,
    Keys,
    cell_pixels,
    count_by_cell,
    find_edges,
    unpack_colours,
)
from vision.motion.smear import find_smear, unlike_blend
from vision.motion.view import Box, Point

COLUMNS, ROWS = WIDTH // TILE + 1, HEIGHT // TILE + 1  # the cells that a screen can touch
MAX_NOISE_EDGES = 4  # one wrong pixel's
MIN_RECOLOURED_PIXELS = 12  # more than a sprite can cover with so few edges
MIN_SPRITE_PIXELS = 2  # in one cell
MIN_COMMON_CELLS = 3  # a tile that is stored so often is scenery wherever it appears
MIN_WINDOW_CELLS = 36  # unexplained and touching: more than a large sprite covers
MIN_WINDOW_SIDE, SURE_WINDOW_CELLS = 11, 72  # in cells: it is longer or larger than two such sprites together
MIN_HIDDEN_SHARE = 0.8  # of the cells in a row of a window
MAX_CHANGED_TILES = 6  # such as an open door or a cut bush
# For a picture to be known again: the cells that must agree, and their share of those with a pattern. Then the cells
# that sprites of the usual size may hide, and a further share for animations and noise.
MIN_LANDMARKS, MIN_OVERLAP = 12, 0.4
MAX_SPRITE_CELLS, MAX_MISSED_SHARE = 20, 0.15
MAX_SMEARED_AGREEMENT = 0.6
MIN_ANIMATED_SHARE = 0.7  # of the cells of one kind: an animation changes all that no sprite covers


def picture_planes(bgr: Pixels) -> Pixels:
    """Return a screen's colours and edges, as the first three of an area's planes."""
    colours = pack_colours(bgr)
    return np.stack(((colours >> 8).astype(np.uint8), colours.astype(np.uint8), find_edges(colours)))


@lru_cache(maxsize=64)
def _visible_flags(left: int, top: int, rows: tuple[int, int]) -> Pixels:
    """Return the flags of what a screen shows, in a block of cells where it has this corner."""
    flags = np.zeros((ROWS * TILE, COLUMNS * TILE), np.uint8)
    shown = flags[top + rows[0] : top + rows[1], left : left + WIDTH]
    shown[:] = SEEN | BOTH
    shown[:, -1] &= SEEN | BELOW
    shown[-1] &= SEEN | RIGHT
    return flags


class Comparison:
    """A picture laid over an area at one camera. Its planes and masks span the whole cells that the screen touches."""

    def __init__(self, picture: Pixels, area: Area, camera: Point, last: "Comparison | None" = None) -> None:
        self.area, self.camera = area, camera
        (column, left), (row, top) = divmod(camera[0], TILE), divmod(camera[1], TILE)
        self.cell, self.origin = (column, row), (column * TILE, row * TILE)
        self.shown = np.zeros((PLANES, ROWS * TILE, COLUMNS * TILE), np.uint8)
        self.shown[:FLAGS, top : top + HEIGHT, left : left + WIDTH] = picture
        self.shown[FLAGS] = _visible_flags(left, top, area.rows)
        self.stored: Pixels
        self.kinds: Keys
        if last and last.area is area and last.cell == self.cell:
            self.stored, self.kinds = last.stored, last.kinds
        else:
            self.stored, self.kinds = area.read(*self.cell, COLUMNS, ROWS), area.read_kinds(*self.cell, COLUMNS, ROWS)
        self._changed = np.zeros((ROWS, COLUMNS), np.bool_)
        flags = self.stored[FLAGS]
        known = flags & self.shown[FLAGS] & BOTH
        known *= flags < VARIES
        self._errors = count_by_cell((self.shown[EDGES] ^ self.stored[EDGES]) & known)
        self._edges = count_by_cell((self.shown[EDGES] | self.stored[EDGES]) & known)
        self.unexplained: Mask = self._errors > MAX_NOISE_EDGES
        patterned = self._edges > MAX_NOISE_EDGES
        self.misses = int(np.count_nonzero(self.unexplained))
        self.hits = int(np.count_nonzero(patterned)) - self.misses

    @property
    def agreement(self) -> float:
        """The share of the patterned cells that are as stored, or 1 if none can be compared."""
        return self.hits / (self.hits + self.misses) if self.misses else 1

    @property
    def playfield(self) -> Box:
        """What the screen shows of the area, without its bars."""
        (x, y), (top, bottom) = self.camera, self.area.rows
        return Box(x, y + top, WIDTH, bottom - top)

    @cached_property
    def window(self) -> Box | None:
        """The bounds, in the area, of the cells that are hidden by something too large for a sprite."""
        if self.misses < MIN_WINDOW_CELLS or self.smear:
            return None
        _, _, stats, _ = cv2.connectedComponentsWithStats(self.unexplained.view(np.uint8), connectivity=4)
        cells, sides = stats[1:, cv2.CC_STAT_AREA], stats[1:, 2:4].max(axis=1)
        large = stats[1:][cells >= np.where(sides >= MIN_WINDOW_SIDE, MIN_WINDOW_CELLS, SURE_WINDOW_CELLS)]
        if not len(large):
            return None
        (left, top), (right, bottom) = large[:, :2].min(axis=0).tolist(), (large[:, :2] + large[:, 2:4]).max(0).tolist()
        x, y = self.origin
        return Box(x + left * TILE, y + top * TILE, (right - left) * TILE, (bottom - top) * TILE)

    @cached_property
    def contrast(self) -> float:
        """The picture's edges over the background's. A fade merges colours, which takes edges away."""
        known = self.stored[FLAGS] & self.shown[FLAGS] & BOTH
        shown, stored = (np.count_nonzero(planes[EDGES] & known) + 300 for planes in (self.shown, self.stored))
        return float(shown / stored)

    @cached_property
    def smear(self) -> Point | None:
        """How far apart the two frames lie, if the picture is a blend of two frames of a scroll."""
        if self.agreement > MAX_SMEARED_AGREEMENT:
            return None
        return find_smear(self.shown[EDGES], self.stored[EDGES], self.stored[FLAGS] & self.shown[FLAGS] & BOTH)

    def contradicts(self, tiles: TileKinds) -> bool:
        """Say whether known tiles stand where others are stored, which no sprite or window would explain."""
        cells = self._outside_window(self.unexplained) & (self.kinds != 0) & (self._shown_kinds != 0)
        pairs = zip(self.kinds[cells].tolist(), self._shown_kinds[cells].tolist(), strict=True)
        alias = tiles.aliases.get
        count = sum(
            tiles.counts[new] > 1 and tiles.counts[old] > 1 and alias(old, old) != alias(new, new) for old, new in pairs
        )
        return count > MAX_CHANGED_TILES + 0.03 * self.hits

    def fits(self, tiles: TileKinds, sprite: Point, *, is_expected: bool = False) -> bool:
        """Say whether the picture surely shows this part of the area, but for sprites of this size and a window.

        Where it `is_expected` to, a window of up to half the screen may hide most of its patterns.
        """
        is_expected &= bool(self.window and self.window.width * self.window.height <= WIDTH * HEIGHT // 2)
        is_patterned = count_by_cell(self.shown[EDGES] & self.shown[FLAGS]) > MAX_NOISE_EDGES
        patterned = np.count_nonzero(self._outside_window(is_patterned) if is_expected else is_patterned)
        misses = np.count_nonzero(self._outside_window(self.unexplained))
        hits = np.count_nonzero(self._outside_window((self._edges > MAX_NOISE_EDGES) & ~self.unexplained))
        is_enough = hits >= MIN_LANDMARKS and hits >= MIN_OVERLAP * patterned and hits >= misses
        sprite_cells = MAX_SPRITE_CELLS * max(1, (sprite[0] + TILE) * (sprite[1] + TILE) / (3 * TILE) ** 2)
        allowed = (MAX_CHANGED_TILES if self.window else sprite_cells) + MAX_MISSED_SHARE * hits
        return bool(is_enough and misses <= allowed and not self.contradicts(tiles))

    def span(self, box: Box) -> tuple[slice, slice]:
        """Return the rows and columns of this comparison's planes that a box of the area covers."""
        return box.moved(-self.origin[0], -self.origin[1]).span

    def cell_span(self, box: Box) -> tuple[slice, slice]:
        """Return the rows and columns of cells that a box touches."""
        rows, columns = (slice(side.start // TILE, -(-side.stop // TILE)) for side in self.span(box))
        return rows, columns

    def foreground(self) -> Mask:
        """Return the pixels that the background does not explain."""
        differing = self._differing()
        if self.smear:
            shown, stored = (unpack_colours(planes[HIGH], planes[LOW]) for planes in (self.shown, self.stored))
            differing &= unlike_blend(shown, stored, self.smear)
        return differing & cell_pixels(count_by_cell(differing) >= MIN_SPRITE_PIXELS)

    def unseen(self, box: Box) -> Mask:
        """Say of each pixel of a box whether the background behind it is unknown."""
        return np.asarray(self.stored[FLAGS][self.span(box)] & SEEN == 0)

    def learn_animations(self, tiles: TileKinds) -> None:
        """Mark the pixels of tiles that have changed together, which are from then on not compared."""
        if not self._has_twin_errors(tiles):
            return
        cells = (self._errors > 0) & (self.kinds != 0) & (self._shown_kinds != 0) & (self.kinds != self._shown_kinds)
        if not cells.any():
            return
        pairs = Counter(zip(self.kinds[cells].tolist(), self._shown_kinds[cells].tolist(), strict=True))
        animated = np.zeros_like(cells)
        for (old, new), count in pairs.items():
            is_known = tiles.aliases.get(old, old) == tiles.aliases.get(new, new)
            if is_known or (count > 1 and self._changed_together(old, new, count)):
                tiles.join(old, new)
                animated |= cells & (self.kinds == old) & (self._shown_kinds == new)
        if animated.any():
            pixels = self._differing() | ((self.shown[EDGES] != self.stored[EDGES]) & (self.shown[FLAGS] > SEEN))
            self.stored[FLAGS] |= (pixels & cell_pixels(animated)) * np.uint8(VARIES)
            self._changed |= animated
            self.unexplained &= ~animated
            count = int(np.count_nonzero(animated & (self._errors > MAX_NOISE_EDGES)))
            self.hits, self.misses = self.hits + count, self.misses - count
            self._errors[animated] = 0

    def learn_scenery(self, tiles: TileKinds, *, finds_tiles: bool) -> None:
        """Take in new colours on the same edges. With `finds_tiles`, also common tiles where others were stored."""
        differing = count_by_cell(self._differing())
        recoloured = ~self.unexplained & (differing >= np.where(self._errors, MIN_RECOLOURED_PIXELS, 1))
        if recoloured.any():
            pixels = cell_pixels(recoloured) & (self.shown[FLAGS] != 0)
            np.copyto(self.stored[HIGH : LOW + 1], self.shown[HIGH : LOW + 1], where=pixels)
            self._changed |= recoloured
        suspects = (differing > 0) & ~recoloured
        if finds_tiles and suspects.any():
            suspects &= self._shown_kinds != 0
            common = np.zeros_like(suspects)
            uncounted = Counter(self.kinds.ravel().tolist() if self.area.number is None else ())  # a draft's own tiles
            kinds = self._shown_kinds[suspects].tolist()
            common[suspects] = [tiles.counts[kind] + uncounted[kind] >= MIN_COMMON_CELLS for kind in kinds]
            if common.any():
                self._paint(cell_pixels(common), tiles)

    def learn_new(self, sprites: Iterable[Box], tiles: TileKinds) -> bool:
        """Store the cells that have come into view, but for the pixels under these sprites. Say if there were any."""
        new = (self.shown[FLAGS] & ~self.stored[FLAGS]) != 0
        free = np.ones_like(new)
        for box in sprites:
            free[self.span(box)] = False
        if (cells := count_by_cell(new & free) > 0).any():
            self._paint(cell_pixels(cells) & free, tiles)  # whole cells, or an animated one would mix its frames
        return bool(cells.any())

    def adopt(self, box: Box, sprites: Iterable[Box], tiles: TileKinds) -> None:
        """Store what is shown in a box as background, but for the pixels under these sprites."""
        pixels = self._pixels(box)
        for sprite in sprites:
            pixels[self.span(sprite)] = False
        self._paint(pixels, tiles)

    def copy(self, source: Box, target: Box, tiles: TileKinds) -> None:
        """Copy one box of the background over another."""
        self.stored[:, *self.span(target)] = self.stored[:, *self.span(source)]
        rows, columns = self.span(target.grown(1))
        self.stored[EDGES, rows, columns][:-1, :-1] = find_edges(colours_of(self.stored[:, rows, columns]))[:-1, :-1]
        self._renew_kinds(self._pixels(target.grown(1)), tiles)

    def forget(self, box: Box, tiles: TileKinds) -> None:
        """Mark a box of the background as not seen."""
        self.stored[FLAGS][self.span(box)] = 0
        self._renew_kinds(self._pixels(box), tiles)

    def is_imprint(self, box: Box, mask: Mask) -> bool:
        """Say whether a patch of foreground is outlined in the background and not on screen: a sprite has left it."""
        outline, span = find_edges(mask), self.span(box)
        shown, stored = (np.bitwise_count(planes[EDGES][span] & outline).sum() for planes in (self.shown, self.stored))
        return bool(stored > 1.4 * shown)

    def novelty(self, box: Box) -> float:
        """Return the edges in a box that differ from the background's, over those that are shown."""
        shown, stored = (planes[EDGES][self.span(box)] for planes in (self.shown, self.stored))
        return float(np.bitwise_count(shown ^ stored).sum() / max(1, np.bitwise_count(shown).sum()))

    def save(self) -> None:
        """Write what has been learnt to the area."""
        if self._changed.any():
            self.area.write(*self.cell, self.stored, self.kinds, self._changed)
            self._changed[:] = False

    @cached_property
    def _shown_kinds(self) -> Keys:
        return tile_kinds(self.shown)

    def _outside_window(self, cells: Mask) -> Mask:
        """Return these cells without the rows of the window that it hides from side to side."""
        cells = cells.copy()
        if self.window:
            span = self.cell_span(self.window)
            hidden, patterned = self.unexplained[span].sum(axis=1), (self._edges[span] > MAX_NOISE_EDGES).sum(axis=1)
            cells[span][hidden >= MIN_HIDDEN_SHARE * patterned] = False
        return cells

    def _has_twin_errors(self, tiles: TileKinds) -> bool:
        """Say quickly whether an animation can have changed: a known one, or two cells of a kind in the same way."""
        cells = (self._errors > 0) & (self.kinds != 0)
        changes = list(zip(self.kinds[cells].tolist(), self._errors[cells].tolist(), strict=True))
        return len(set(changes)) < len(changes) or any(kind in tiles.aliases for kind, _ in changes)

    def _changed_together(self, old: int, new: int, count: int) -> bool:
        """Say whether nearly all the cells of one kind show one other, as they do when a tile is animated."""
        in_view = np.count_nonzero((self.kinds == old) & (self._shown_kinds != 0))
        is_scenery = np.count_nonzero((self.kinds == new) & (self._shown_kinds == new)) > count
        return bool(count >= MIN_ANIMATED_SHARE * in_view and not is_scenery and not (is_plain(old) or is_plain(new)))

    def _differing(self) -> Mask:
        """Return the pixels whose colour is known, steady, and not the one shown."""
        shown, stored = self.shown, self.stored
        comparable = stored[FLAGS] & (shown[FLAGS] & SEEN | VARIES) == SEEN
        return np.asarray(np.logical_and((shown[HIGH] ^ stored[HIGH]) | (shown[LOW] ^ stored[LOW]), comparable))

    def _pixels(self, box: Box) -> Mask:
        pixels = np.zeros(self.shown.shape[1:], np.bool_)
        pixels[self.span(box)] = True
        return pixels

    def _paint(self, pixels: Mask, tiles: TileKinds) -> None:
        pixels = pixels & (self.shown[FLAGS] != 0)
        np.copyto(self.stored, self.shown, where=pixels)
        self._renew_kinds(pixels, tiles)

    def _renew_kinds(self, pixels: Mask, tiles: TileKinds) -> None:
        cells = count_by_cell(pixels) > 0
        kinds = tile_kinds(self.stored)[cells]
        if self.area.number is not None:
            tiles.recount(self.kinds[cells], kinds)
        self.kinds[cells] = kinds
        self._changed |= cells
