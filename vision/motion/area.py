"""The stitched background of one room or scrolling map, kept in square chunks that are compressed while out of use."""

import zlib
from collections import Counter, OrderedDict
from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.screen import TILE, Mask
from hal.frame import HEIGHT, Pixels
from vision.motion.edges import BOTH, Keys, cell_keys, cell_words, count_by_cell, unpack_colours
from vision.motion.view import Point

HIGH, LOW, EDGES, FLAGS = range(4)  # the planes: a colour's two bytes, the edges, and the flags below
PLANES = 4
# The two lowest flags say which of a pixel's edges are known.
SEEN, VARIES = 4, 8  # its colour is known; it belongs to an animation
CHUNK_CELLS = 8
CHUNK = CHUNK_CELLS * TILE
MAX_OPEN_CHUNKS = 48  # three screens' worth

_CELL = np.ones((TILE, TILE), np.uint8)
_ALL_SEEN = np.full(TILE, SEEN, np.uint8).view(np.uint64)

Span = tuple[slice, slice]


class TileKinds:
    """Counts the cells of each kind of tile, and knows which kinds are frames of one animation."""

    def __init__(self) -> None:
        self.counts: Counter[int] = Counter()
        self.aliases: dict[int, int] = {}  # an animation's frames, each with the kind that stands for them all
        self.revision = 0

    def recount(self, gone: Keys, come: Keys) -> None:
        """Count cells that have changed from some kinds to others."""
        self.counts.update(come.ravel().tolist())
        for kind in gone.ravel().tolist():
            self.counts[kind] -= 1
            if self.counts[kind] <= 0:
                del self.counts[kind]

    def join(self, one: int, other: int) -> None:
        """Record that two kinds are frames of one animation."""
        kept, dropped = self.aliases.get(one, one), self.aliases.get(other, other)
        if kept != dropped:
            if other in self.aliases and one not in self.aliases:
                kept, dropped = dropped, kept
            self.aliases |= {kind: kept for kind, alias in self.aliases.items() if alias == dropped}
            self.aliases[kept] = self.aliases[dropped] = kept
            self.revision += 1


def colours_of(planes: Pixels) -> NDArray[np.uint16]:
    """Return each pixel's colour as one number."""
    return np.asarray(planes[HIGH].astype(np.uint16) << 8 | planes[LOW])


def tile_kinds(planes: Pixels) -> Keys:
    """Return each cell's kind, or 0 if it has not been seen whole.

    A kind is a fingerprint of the pattern, which tells it from its negative, or for a plain cell its rough colour.
    """
    patterns = cell_keys(planes[EDGES], inner=True)
    colours = colours_of(planes)
    light = (colours >> 11) + (colours >> 5 & 63) + (colours & 31)
    lightest = cv2.dilate(light, _CELL, anchor=(0, 0))[::TILE, ::TILE]
    patterned = patterns ^ (light[::TILE, ::TILE] == lightest)
    plain = 1 + (colours[::TILE, ::TILE] & 0b11000_110000_11000)
    is_whole = (cell_words(planes[FLAGS] & SEEN) == _ALL_SEEN).all(axis=1)
    return np.asarray(np.where(patterns, patterned, plain) * is_whole)


def is_plain(kind: int) -> bool:
    """Say whether a kind of tile is all of one colour."""
    return 0 < kind <= 1 << 16


def landmarks(planes: Pixels) -> Keys:
    """Return the fingerprints by which cells are known again, or 0 for one that is plain, animated or partly seen."""
    is_whole = count_by_cell(planes[FLAGS] & BOTH) == 2 * TILE * TILE
    return np.asarray(cell_keys(planes[EDGES]) * is_whole)


class Area:
    """One area's background. Places are in cells of 8×8 pixels, on the game's own grid of tiles."""

    def __init__(self, kinds: TileKinds, rows: tuple[int, int] = (0, HEIGHT)) -> None:
        self.number: int | None = None  # given once the player has been seen in it
        self.rows = rows  # those of the screen that show it: see `Bars`
        self.kinds: dict[Point, Keys] = {}  # by chunk
        self.landmarks: dict[Point, Keys] = {}
        self.unsaved: set[Point] = set()
        self._tile_kinds, self._revision = kinds, 0
        self._sights: tuple[Keys, Keys] | None = None  # dropped when a chunk is written to
        self._open: OrderedDict[Point, Pixels] = OrderedDict()
        self._packed: dict[Point, bytes] = {}  # dropped when the open chunk is written to

    @property
    def revision(self) -> int:
        """A number that rises whenever `tiles` changes."""
        return self._revision + self._tile_kinds.revision

    def tiles(self) -> tuple[int, int, Keys]:
        """Return the column and row of the top left cell, and each cell's kind, with 0 for one not seen.

        A kind is the same in every area and run, and an animated tile has one kind.
        """
        left, top, columns, rows = self._bounds()
        kinds = self.read_kinds(left, top, columns, rows)
        aliases = self._tile_kinds.aliases
        animated = np.isin(kinds, list(aliases))
        kinds[animated] = [aliases[kind] for kind in kinds[animated].tolist()]
        return left, top, kinds

    def kind_at(self, column: int, row: int) -> int:
        """Return one cell's kind, as `tiles` gives it."""
        kinds = self.kinds.get((column // CHUNK_CELLS, row // CHUNK_CELLS))
        kind = 0 if kinds is None else int(kinds[row % CHUNK_CELLS, column % CHUNK_CELLS])
        return self._tile_kinds.aliases.get(kind, kind)

    def sights(self) -> tuple[Keys, Keys]:
        """Return the landmarks that the area has only once, and the column and row of each."""
        if self._sights is None:
            places = np.array(list(self.landmarks)).reshape(-1, 2)
            keys, firsts, counts = np.unique(list(self.landmarks.values()), return_index=True, return_counts=True)
            is_single = (counts == 1) & (keys != 0)
            chunks, rows, columns = np.unravel_index(firsts[is_single], (len(places), CHUNK_CELLS, CHUNK_CELLS))
            cells = places[chunks] * CHUNK_CELLS + np.column_stack((columns, rows))
            self._sights = keys[is_single], cells
        return self._sights

    def picture(self) -> tuple[int, int, Pixels, Mask]:
        """Return the top left corner in pixels, the stitched picture in BGR, and which of its pixels were seen."""
        left, top, columns, rows = self._bounds()
        planes = self.read(left, top, columns, rows)
        return left * TILE, top * TILE, unpack_colours(planes[HIGH], planes[LOW]), planes[FLAGS] & SEEN != 0

    def read(self, left: int, top: int, columns: int, rows: int) -> Pixels:
        """Return a copy of the planes of these cells."""
        planes = np.zeros((PLANES, rows * TILE, columns * TILE), np.uint8)
        for place, inside, outside in _chunks(left, top, columns, rows):
            if place in self.kinds:
                planes[_pixels(outside)] = self._chunk(place)[_pixels(inside)]
        return planes

    def read_kinds(self, left: int, top: int, columns: int, rows: int) -> Keys:
        """Return a copy of the kinds of these cells, with each frame of an animation under its own."""
        kinds = np.zeros((rows, columns), np.int64)
        for place, inside, outside in _chunks(left, top, columns, rows):
            if place in self.kinds:
                kinds[outside] = self.kinds[place][inside]
        return kinds

    def write(self, left: int, top: int, planes: Pixels, kinds: Keys, changed: Mask) -> None:
        """Store the planes and kinds of a block of cells, in the chunks where a cell has `changed`."""
        marks, self._sights = landmarks(planes), None
        for place, inside, outside in _chunks(left, top, kinds.shape[1], kinds.shape[0]):
            if not changed[outside].any():
                continue
            if place not in self.kinds:
                self.kinds[place], self.landmarks[place] = np.zeros((2, CHUNK_CELLS, CHUNK_CELLS), np.int64)
            self._chunk(place)[_pixels(inside)] = planes[_pixels(outside)]
            self._packed.pop(place, None)
            self.unsaved.add(place)
            self.landmarks[place][inside] = marks[outside]
            self._revision += not np.array_equal(self.kinds[place][inside], kinds[outside])
            self.kinds[place][inside] = kinds[outside]

    def close(self) -> None:
        """Compress every chunk, as the player has left."""
        for place in self._open:
            self._pack(place)
        self._open.clear()

    def export(self, place: Point) -> bytes:
        """Return a chunk as bytes that `restore` takes."""
        return zlib.compress(self.kinds[place].tobytes() + self.landmarks[place].tobytes(), 1) + self._pack(place)

    def restore(self, place: Point, data: bytes) -> None:
        """Take in a chunk that `export` gave."""
        reader = zlib.decompressobj()
        keys = np.frombuffer(reader.decompress(data), np.int64).reshape(2, CHUNK_CELLS, CHUNK_CELLS)
        self.kinds[place], self.landmarks[place] = keys.copy()
        self._packed[place] = reader.unused_data
        self._revision += 1

    def _bounds(self) -> tuple[int, int, int, int]:
        """Return the left, top, width and height in cells of all that has been seen whole."""
        cells = [np.argwhere(kinds)[:, ::-1] + np.multiply(place, CHUNK_CELLS) for place, kinds in self.kinds.items()]
        seen = np.concatenate([np.zeros((0, 2), np.int64), *cells])
        if not len(seen):
            return 0, 0, 1, 1
        (left, top), (right, bottom) = seen.min(axis=0).tolist(), seen.max(axis=0).tolist()
        return left, top, right - left + 1, bottom - top + 1

    def _chunk(self, place: Point) -> Pixels:
        """Return a chunk's planes, opening it in place of the one that was used longest ago."""
        if place not in self._open:
            if len(self._open) >= MAX_OPEN_CHUNKS:
                self._pack(next(iter(self._open)))
                self._open.popitem(last=False)
            data = zlib.decompress(self._packed[place]) if place in self._packed else bytes(PLANES * CHUNK * CHUNK)
            self._open[place] = np.frombuffer(data, np.uint8).reshape(PLANES, CHUNK, CHUNK).copy()
        self._open.move_to_end(place)
        return self._open[place]

    def _pack(self, place: Point) -> bytes:
        if place not in self._packed:
            self._packed[place] = zlib.compress(self._open[place].tobytes(), 1)
        return self._packed[place]


def _chunks(left: int, top: int, columns: int, rows: int) -> Iterator[tuple[Point, Span, Span]]:
    """Yield each chunk that a block of cells touches, with their common cells in the chunk and in the block."""
    across = list(_cuts(left, columns))
    for y, rows_inside, rows_outside in _cuts(top, rows):
        for x, columns_inside, columns_outside in across:
            yield (x, y), (rows_inside, columns_inside), (rows_outside, columns_outside)


def _cuts(start: int, length: int) -> Iterator[tuple[int, slice, slice]]:
    for chunk in range(start // CHUNK_CELLS, (start + length - 1) // CHUNK_CELLS + 1):
        origin = chunk * CHUNK_CELLS
        first, last = max(start, origin), min(start + length, origin + CHUNK_CELLS)
        yield chunk, slice(first - origin, last - origin), slice(first - start, last - start)


def _pixels(cells: Span) -> tuple[slice, slice, slice]:
    rows, columns = cells
    return slice(None), slice(rows.start * TILE, rows.stop * TILE), slice(columns.start * TILE, columns.stop * TILE)
