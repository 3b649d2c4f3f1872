"""Finds sprites that have stood still since they were first seen, and so were stitched in as background.

Such a figure does what background tiles cannot. It shows more than four colours in a cell, or it is a block of rare
tiles that differs from a floor nearby only in a sprite's square, which lies off the grid.
"""

from collections.abc import Iterator

import cv2
import numpy as np

from calibration.screen import TILE, Mask
from hal.frame import Pixels
from vision.motion.area import TileKinds, colours_of, is_plain
from vision.motion.backdrop import COLUMNS, ROWS, Comparison
from vision.motion.view import Box

MAX_RARE_CELLS = 2  # of one kind, in the whole atlas: two people can look alike
MIN_SIDE, SIDE = 10, 16  # of a figure
MIN_PIXELS = 60
TILE_COLOURS = 4
MAX_COLOURFUL_CELLS = 40  # in one view: more are a noisy capture's doing
MAX_BLOCKS = 24  # of rare tiles that are tried in one view
_DONORS = [(x * by, y * by) for by in (2, 4, 3) for x, y in ((-1, 0), (1, 0), (0, -1), (0, 1))]  # floors repeat


def uncover_figures(comparison: Comparison, tiles: TileKinds) -> None:
    """Put floor in the background where a figure is stored, so that it shows as foreground."""
    kinds, is_seen = comparison.kinds.ravel().tolist(), comparison.kinds != 0
    is_rare = np.reshape([tiles.counts[kind] <= MAX_RARE_CELLS and not is_plain(kind) for kind in kinds], is_seen.shape)
    floor, suspects = is_seen & ~is_rare, is_seen & is_rare & ~comparison.unexplained
    colourful = suspects & _is_colourful(comparison.stored)
    if np.count_nonzero(colourful) <= MAX_COLOURFUL_CELLS:
        _, _, stats, _ = cv2.connectedComponentsWithStats(colourful.view(np.uint8), connectivity=4)
        for left, top, columns, rows, cells in stats[1:].tolist():
            if cells > 2 and 2 <= min(columns, rows) <= max(columns, rows) <= 3:
                _uncover(comparison, _block(comparison, left, top, columns, rows), floor, tiles, is_sure=True)
        suspects &= ~colourful
    for _, block in zip(range(MAX_BLOCKS), _off_grid_blocks(comparison, suspects), strict=False):
        _uncover(comparison, block, floor, tiles, is_sure=False)


def is_figure(comparison: Comparison, box: Box) -> bool:
    """Say whether what the picture shows in a box has a figure's size, and cannot be drawn with background tiles."""
    is_colourful = _is_colourful(comparison.shown)[comparison.cell_span(box)].any()
    return _has_figures_size(box) and bool(_is_off_grid(box) or is_colourful)


def _is_colourful(planes: Pixels) -> Mask:
    """Say of each cell whether it has more colours than a tile can."""
    cells = colours_of(planes).reshape(ROWS, TILE, COLUMNS, TILE).swapaxes(1, 2).reshape(ROWS, COLUMNS, -1)
    return np.asarray(np.count_nonzero(np.diff(np.sort(cells)), axis=2) >= TILE_COLOURS)


def _has_figures_size(box: Box) -> bool:
    return MIN_SIDE <= min(box.width, box.height) <= max(box.width, box.height) <= SIDE


def _is_off_grid(box: Box) -> bool:
    return box.x % TILE + box.width > SIDE or box.y % TILE + box.height > SIDE


def _block(comparison: Comparison, left: int, top: int, columns: int, rows: int) -> Box:
    return Box(left * TILE, top * TILE, columns * TILE, rows * TILE).moved(*comparison.origin)


def _off_grid_blocks(comparison: Comparison, cells: Mask) -> Iterator[Box]:
    """Yield the blocks of these cells that a figure off the grid would touch."""
    for columns, rows in ((2, 3), (3, 2), (3, 3)):
        filled = np.lib.stride_tricks.sliding_window_view(cells, (rows, columns)).all(axis=(2, 3))
        yield from (_block(comparison, left, top, columns, rows) for top, left in np.argwhere(filled).tolist())


def _uncover(comparison: Comparison, block: Box, floor: Mask, tiles: TileKinds, *, is_sure: bool) -> None:
    """Copy the floor that is most like a block over the figure in it. Unless `is_sure`, nothing else may differ."""
    colours, found = colours_of(comparison.stored), []
    for right, down in _DONORS:
        donor = block.moved(right * TILE, down * TILE)
        cells = floor[comparison.cell_span(donor)]
        if cells.size * TILE * TILE == block.width * block.height and cells.all():
            found.append((colours[comparison.span(block)] != colours[comparison.span(donor)], donor))
    if not found:
        return
    differing, donor = min(found, key=lambda one: np.count_nonzero(one[0]))
    figure = Box(*cv2.boundingRect(differing.view(np.uint8)))
    if is_sure and not _has_figures_size(figure):
        counts = np.lib.stride_tricks.sliding_window_view(differing, (SIDE, SIDE)).sum(axis=(2, 3))
        top, left = divmod(int(counts.argmax()), counts.shape[1])
        figure = Box(left, top, SIDE, SIDE)
    if np.count_nonzero(differing) >= MIN_PIXELS and _has_figures_size(figure) and (is_sure or _is_off_grid(figure)):
        comparison.copy(figure.moved(donor.x, donor.y), figure.moved(block.x, block.y), tiles)
