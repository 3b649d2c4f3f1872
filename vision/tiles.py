"""Cuts a screen into 8×8 tiles, at whatever offset scrolling has left their edges.

The thresholds were chosen by trial.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, cast

import numpy as np
from numpy.typing import NDArray

from calibration.screen import Screen
from hal.frame import HEIGHT, WIDTH, Pixels
from vision.fingerprint import (
    INK,
    LEVEL_OF_SHADE,
    PAPER,
    TILE,
    UNKNOWN,
    Mask,
    Numbers,
    Table,
    Words,
    fingerprint_tiles,
    three_levels,
)
from vision.grid import COLUMNS, ROWS

# How shades become levels. pale: two tones, neither black. halves: the two light shades against the two dark ones.
Tones = Literal["three", "two", "pale", "halves", "swapped halves"]
Offset = tuple[int, int]  # where the first whole tile starts, from the left and from the top

ALIGNED = (0, 0)
LEVELS: dict[Tones, Pixels] = {  # of each shade
    "three": LEVEL_OF_SHADE,
    "two": np.array([PAPER, PAPER, PAPER, INK], np.uint8),
    "pale": np.array([PAPER, INK, INK, INK], np.uint8),
    "halves": np.array([PAPER, PAPER, INK, INK], np.uint8),
    "swapped halves": np.array([PAPER, INK, PAPER, INK], np.uint8),
}
HALVES: tuple[Tones, ...] = ("halves", "swapped halves")

# A map scrolls along one axis at a time, and as a rule by two pixels.
_EVEN_OFFSETS = (ALIGNED, *(offset for pixels in range(2, TILE, 2) for offset in ((pixels, 0), (0, pixels))))
_ODD_OFFSETS = tuple(offset for pixels in range(1, TILE, 2) for offset in ((pixels, 0), (0, pixels)))
_MAX_PAPER_WHEN_DIM = 600  # pixels: in a dimmed palette only the sprites keep theirs
_MAX_UNKNOWN_ON_A_MAP = 40
_MIN_LANDMARKS = 24
_MAX_PAPER_AMONG_MIDDLES, _MIN_OF_EACH_MIDDLE = 2000, 1000  # pixels
_KINDS_BY_CHANCE, _UNKNOWN_SHARE_PER_KIND = 5, 0.02
_MIN_ROW_CHANGES = 5
_IS_VARIED = np.array([1 < bits < TILE * TILE - 1 for bits in range(TILE * TILE + 1)])
_EVERY_ROW = 0x0101010101010101


@dataclass(frozen=True, slots=True, eq=False)
class Tiling:
    """One way to cut a screen into 18 × 20 tiles, with what each tile was recognised as."""

    levels: Pixels  # the whole screen
    tones: Tones
    offset: Offset
    words: Words
    pictures: Numbers  # each tile's number in the library, or UNKNOWN
    whole: Mask  # not cut by the screen's edge, or by the capture's
    patterned: Mask  # whole, and more than one level with a speck

    @property
    def landmarks(self) -> int:
        """The number of tiles that are recognised and are not flat."""
        return int(np.count_nonzero(self.patterned & (self.pictures != UNKNOWN)))

    @property
    def known_share(self) -> float:
        """The fraction of the non-flat tiles that are recognised."""
        return self.landmarks / max(int(np.count_nonzero(self.patterned)), 1)

    def pixels_of(self, image: Pixels, rows: NDArray[np.intp], columns: NDArray[np.intp]) -> Pixels:
        """Return the pixels of a screen-sized image under the tiles at these rows and columns, as n × 64."""
        left, top = self.offset
        height, width = (HEIGHT - top) // TILE, (WIDTH - left) // TILE
        part = image[top : top + height * TILE, left : left + width * TILE]
        return part.reshape(height, TILE, width, TILE)[rows, :, columns].reshape(-1, TILE * TILE)


class Bitmap:
    """Holds a screen at two bits a pixel, laid out so that any tile can be read quickly as 64-bit words."""

    def __init__(self, levels: Pixels) -> None:
        tall = HEIGHT + TILE
        strips = np.zeros((2, COLUMNS + 1, tall), np.uint8)
        strips[0, :COLUMNS, :HEIGHT] = np.packbits(levels).reshape(HEIGHT, COLUMNS).T
        strips[1, :COLUMNS, :HEIGHT] = np.packbits(levels == INK).reshape(HEIGHT, COLUMNS).T
        shape, strides = (TILE, 2, ROWS, COLUMNS + 1), (1, strips[0].size, TILE, tall)
        self._by_top: Words = np.ndarray(shape, "<u8", strips, strides=strides)

    def words(self, offset: Offset) -> Words:
        """Return the 2 × 18 × 20 packed tiles of the grid that starts at this offset."""
        left, top = offset
        own = self._by_top[top, ..., :COLUMNS].copy()
        if not left:
            return own
        kept = np.uint64((0xFF << left & 0xFF) * _EVERY_ROW)
        beside = self._by_top[top, ..., 1:].copy()
        return cast("Words", (own << np.uint64(left) & kept) | (beside >> np.uint64(TILE - left) & ~kept))


@dataclass(frozen=True, slots=True, eq=False)
class Tiler:
    """Cuts screens into tiles and looks them up, searching for the offset and tones at which most are known."""

    pictures: Table  # the fingerprints of all known tiles
    is_writing: Mask  # by a tile's number in that table
    ignored: tuple[slice, slice]  # rows and columns that a sprite usually covers, so unknown tiles there do not count

    def cut(self, screen: Screen, likely: Sequence[Offset] = ()) -> list[Tiling]:
        """Return the tilings with the fewest unknown tiles: one, unless the scenery looks the same when shifted."""
        offsets = dict.fromkeys([*likely, *_EVEN_OFFSETS, *_ODD_OFFSETS])
        best = self._cut(screen, _readings(screen), offsets)
        # Between straight walls, only a floor in the two middle shades may show how far the map has scrolled.
        says_little = best[0].landmarks < _MIN_LANDMARKS or len(best) > 1
        if best[0].tones == "three" and says_little and _is_mostly_middles(screen):
            for tones in HALVES[: 1 if screen.middle_order_known else 2]:
                best = max(best, self._cut(screen, [tones], offsets), key=lambda cuts: cuts[0].landmarks)
        return best

    def cut_at(self, screen: Screen, tones: Tones, offset: Offset) -> Tiling:
        """Return the tiling with these tones and this offset, however little of it is known."""
        return self._cut(screen, [tones], [offset])[0]

    def count_landmarks(self, screen: Screen, offset: Offset) -> int:
        """Count the known patterned tiles at this offset, as a quick measure of how well a screen was recovered."""
        return max(self.cut_at(screen, tones, offset).landmarks for tones in _all_readings(screen))

    def cut_as_faded(self, screen: Screen) -> Iterator[Tiling]:
        """Yield a tiling for each way to split the shades in two.

        Sprites, or rows drawn before the palette changed, can hide a fade from `cut`.
        """
        for tones in ("two", "pale", "halves"):
            yield self.cut_at(screen, tones, ALIGNED)

    def cut_despite_a_changed_tile(self, screen: Screen) -> Iterator[list[Tiling]]:
        """Yield, for each way to read the shades, the tilings with the fewest unknown tiles besides the commonest."""
        for tones in _all_readings(screen):
            scored = []
            for offset in _EVEN_OFFSETS:
                tiling = self.cut_at(screen, tones, offset)
                missed = tiling.whole & (tiling.pictures == UNKNOWN)
                missed[self.ignored] = False
                counts = np.unique(fingerprint_tiles(tiling.words[:, missed]), return_counts=True)[1]
                scored.append((int(counts.sum() - counts.max(initial=0)), tiling))
            fewest = min(unknown for unknown, _ in scored)
            yield [tiling for unknown, tiling in scored if unknown == fewest <= _MAX_UNKNOWN_ON_A_MAP]

    def _cut(self, screen: Screen, readings: Sequence[Tones], offsets: Iterable[Offset]) -> list[Tiling]:
        """Try each reading of the shades at each offset.

        Return the best tilings, and others that show the same scenery.
        """
        hidden = None if screen.visible is None else Bitmap((~screen.visible).view(np.uint8))
        best: list[Tiling] = []
        plausible: list[Tiling] = []
        fewest = ROWS * COLUMNS + 1
        for tones in readings:
            levels = three_levels(screen.shades) if tones == "three" else LEVELS[tones].take(screen.shades)
            bitmap = Bitmap(levels)
            for offset in offsets:
                if offset == _ODD_OFFSETS[0] and fewest <= _MAX_UNKNOWN_ON_A_MAP:
                    break
                words = bitmap.words(offset)
                found = self.pictures.find(fingerprint_tiles(words))
                whole = _WHOLE[offset] if hidden is None else _WHOLE[offset] & (hidden.words(offset)[0] == 0)
                missed = whole & (found == UNKNOWN)
                missed[self.ignored] = False
                unknown = int(np.count_nonzero(missed))
                if unknown > max(fewest, _MAX_UNKNOWN_ON_A_MAP):
                    continue
                # Two-tone matching tolerates more noise, so it must halve the unknown tiles to win.
                if best and tones != best[0].tones and 2 * unknown >= fewest:
                    continue
                found[~whole] = UNKNOWN
                varied = _IS_VARIED.take(np.bitwise_count(words))
                tiling = Tiling(levels, tones, offset, words, found, whole, whole & (varied[0] | varied[1]))
                plausible.append(tiling)
                if unknown > fewest:
                    continue
                best, fewest = [*best, tiling] if unknown == fewest else [tiling], unknown
                if _is_convincing(tiling, unknown, self.is_writing):
                    best, plausible = [tiling], []
                    break
        return [*best, *(other for other in plausible if other not in best and _same_scenery(other, best[0]))]


def is_intricate(words: Words) -> Mask:
    """Return a mask of the tiles, packed as 2 × n words, whose pixels change often from row to row.

    Only these are evidence of a particular game, because any game has straight lines and corners.
    """
    rows = np.ascontiguousarray(words).view(np.uint8).reshape(2, -1, TILE)
    intricate: Mask = (rows[..., 1:] != rows[..., :-1]).any(axis=0).sum(axis=1) >= _MIN_ROW_CHANGES
    return intricate


def _is_mostly_middles(screen: Screen) -> bool:
    """Return whether the two middle shades fill the screen. Such a screen looks blank in three levels."""
    paper, light, dark = (np.count_nonzero(screen.shades == shade) for shade in range(3))
    return bool(paper < _MAX_PAPER_AMONG_MIDDLES and min(light, dark) >= _MIN_OF_EACH_MIDDLE)


def _same_scenery(one: Tiling, other: Tiling) -> bool:
    """Return whether two tilings recognise the same kinds of tile, as when paving looks the same shifted.

    Fewer unknown tiles in one then mean only that a sprite covers fewer. Tilings of a single kind each also count as
    the same, because shifted water can be another frame of its own animation.
    """
    kinds = [set(tiling.pictures[tiling.patterned].tolist()) - {UNKNOWN} for tiling in (one, other)]
    alike = kinds[0] == kinds[1] or len(kinds[0]) == len(kinds[1]) == 1
    return one.tones == other.tones and one.landmarks >= _MIN_LANDMARKS and alike


def _is_convincing(tiling: Tiling, unknown: int, is_writing: Mask) -> bool:
    """Return whether a tiling is good enough to end the search.

    Stripes and checks are recognised at wrong offsets too, so the more kinds of tile are known, the more may be
    unknown.
    """
    patterned, shown = np.count_nonzero(tiling.patterned), np.zeros(len(is_writing), np.bool_)
    shown[tiling.pictures] = True
    if not patterned or unknown < patterned * (np.count_nonzero(shown) - _KINDS_BY_CHANCE) * _UNKNOWN_SHARE_PER_KIND:
        return True
    return bool(np.count_nonzero(shown & is_writing) > _KINDS_BY_CHANCE)


def _readings(screen: Screen) -> list[Tones]:
    """Return the ways to map this screen's shades to levels.

    With only two tones, the lighter is paper and the darker ink.
    """
    paper, ink = screen.shades.size - np.count_nonzero(screen.shades), np.count_nonzero(screen.shades == 3)
    if not ink:
        return ["pale"]
    if not paper or paper + ink == screen.shades.size:
        return ["two"]
    return ["three", "two"] if paper <= _MAX_PAPER_WHEN_DIM else ["three"]


def _all_readings(screen: Screen) -> list[Tones]:
    return _readings(screen) + [*HALVES] * _is_mostly_middles(screen)


def _on_screen(left: int, top: int) -> Mask:
    """Mark the tiles that lie wholly on the screen at this offset."""
    rows, columns = np.ogrid[:ROWS, :COLUMNS]
    whole: Mask = (top + (rows + 1) * TILE <= HEIGHT) & (left + (columns + 1) * TILE <= WIDTH)
    return whole


_WHOLE = {offset: _on_screen(*offset) for offset in _EVEN_OFFSETS + _ODD_OFFSETS}
