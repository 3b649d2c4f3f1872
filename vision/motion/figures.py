"""Finds sprites that have stood still since they were first seen, and so were stitched in as background.

Such a figure is a small cluster of rare tiles on a floor that is seen nearby. Furniture is too, so a figure must also
do what a background tile cannot: lie off the grid, or show more than four colours in a cell.
"""

import cv2
import numpy as np

from calibration.screen import TILE, Mask
from vision.motion.area import HIGH, LOW, TileKinds, is_plain
from vision.motion.backdrop import COLUMNS, ROWS, Comparison
from vision.motion.view import Box

MAX_RARE_CELLS = 2  # of one kind, in the whole atlas: two people can look alike
MIN_SIDE, MAX_SIDE = 10, 16  # of a figure
MIN_PIXELS = 60
TILE_COLOURS = 4
_DONORS = [(x * by, y * by) for by in (2, 4, 3) for x, y in ((-1, 0), (1, 0), (0, -1), (0, 1))]  # floors repeat


def uncover_figures(comparison: Comparison, tiles: TileKinds) -> None:
    """Put floor in the background where a figure is stored, so that it shows as foreground."""
    kinds = comparison.kinds.ravel().tolist()
    counts = np.reshape([tiles.counts[kind] if kind else 0 for kind in kinds], (ROWS, COLUMNS))
    is_patterned = np.reshape([kind and not is_plain(kind) for kind in kinds], (ROWS, COLUMNS)) != 0
    rare = is_patterned & (counts <= MAX_RARE_CELLS) & ~comparison.unexplained
    floor = (comparison.kinds != 0) & ((counts > MAX_RARE_CELLS) | ~is_patterned)
    _, _, stats, _ = cv2.connectedComponentsWithStats(rare.view(np.uint8), connectivity=4)
    for left, top, columns, rows, _ in stats[1:].tolist():
        if 2 <= columns <= 3 and 2 <= rows <= 3:
            x, y = comparison.origin
            _uncover(comparison, Box(x + left * TILE, y + top * TILE, columns * TILE, rows * TILE), floor, tiles)


def is_figure(comparison: Comparison, box: Box) -> bool:
    """Say whether what the picture shows in a box has a figure's size, and cannot be drawn with background tiles."""
    if not MIN_SIDE <= min(box.width, box.height) <= max(box.width, box.height) <= MAX_SIDE:
        return False
    (left, right), (top, bottom) = (
        (at // TILE, -(-(at + side) // TILE)) for at, side in ((box.x, box.width), (box.y, box.height))
    )
    if max(right - left, bottom - top) > MAX_SIDE // TILE:
        return True
    cells = (Box(x * TILE, y * TILE, TILE, TILE) for x in range(left, right) for y in range(top, bottom))
    spans = (comparison.span(cell) for cell in cells)
    colours = (comparison.shown[HIGH][span].astype(np.uint16) << 8 | comparison.shown[LOW][span] for span in spans)
    return any(len(np.unique(cell)) > TILE_COLOURS for cell in colours)


def _uncover(comparison: Comparison, block: Box, floor: Mask, tiles: TileKinds) -> None:
    """Copy the floor that is most like a block of rare cells over it, if what then differs is a figure."""
    colours, found = comparison.stored[HIGH : LOW + 1], []
    for right, down in _DONORS:
        donor = block.moved(right * TILE, down * TILE)
        cells = floor[comparison.cell_span(donor)]
        if cells.size * TILE * TILE == block.width * block.height and cells.all():
            differing = (colours[:, *comparison.span(block)] != colours[:, *comparison.span(donor)]).any(axis=0)
            found.append((int(np.count_nonzero(differing)), Box(*cv2.boundingRect(differing.view(np.uint8))), donor))
    if found:
        pixels, figure, donor = min(found, key=lambda one: one[0])
        if pixels >= MIN_PIXELS and is_figure(comparison, figure.moved(block.x, block.y)):
            comparison.copy(donor, block, tiles)
