"""Finds two areas that are one, as when a map was entered at a part that had not been seen, and lays them together.

Thresholds were chosen by trial.
"""

from collections import Counter
from collections.abc import Iterable

import numpy as np

from calibration.screen import TILE
from vision.motion.area import CHUNK_CELLS, FLAGS, SEEN, Area, TileKinds, is_plain, tile_kinds
from vision.motion.passages import Join, Passages

MIN_SHARED_LANDMARKS = 12  # that each area has only once, and that lie alike in both
# Of the patterned cells that both have seen: those that may differ, since sprites leave marks, and those that may
# show another common tile.
MAX_DIFFERING_SHARE, MAX_CONTRADICTING_SHARE = 0.2, 0.01


def find_join(area: Area, others: Iterable[Area], tiles: TileKinds, passages: Passages) -> Join | None:
    """Return how an area lies in another that shows the same place, as a join of the newer to the older."""
    for other in others:
        if other is area:
            continue
        older, newer = sorted((area, other), key=lambda one: one.number or 0)
        (old_keys, old_cells), (new_keys, new_cells) = older.sights(), newer.sights()
        shared, in_old, in_new = np.intersect1d(old_keys, new_keys, assume_unique=True, return_indices=True)
        if len(shared) < MIN_SHARED_LANDMARKS:
            continue
        assert older.number and newer.number
        shifts = Counter(map(tuple, (old_cells[in_old] - new_cells[in_new]).tolist()))
        (((columns, rows), votes),) = shifts.most_common(1)
        join = Join(newer.number, older.number, columns * TILE, rows * TILE)
        if votes >= MIN_SHARED_LANDMARKS and passages.allow(join) and _agree(newer, older, join, tiles):
            return join
    return None


def lay_together(newer: Area, older: Area, join: Join, tiles: TileKinds) -> None:
    """Give the older area all that only the newer has seen."""
    for (x, y), own_kinds in newer.kinds.items():
        left, top = x * CHUNK_CELLS, y * CHUNK_CELLS
        block = left + join.right // TILE, top + join.down // TILE, CHUNK_CELLS, CHUNK_CELLS
        planes = older.read(*block)
        np.copyto(planes, newer.read(left, top, CHUNK_CELLS, CHUNK_CELLS), where=planes[FLAGS] & SEEN == 0)
        kinds = tile_kinds(planes)
        tiles.recount(np.concatenate((own_kinds, older.read_kinds(*block))), kinds)
        older.write(*block[:2], planes, kinds, np.ones_like(kinds, np.bool_))


def _agree(newer: Area, older: Area, join: Join, tiles: TileKinds) -> bool:
    """Say whether two areas show the same tiles wherever both have been seen."""
    left, top, new = newer.tiles()
    old = older.read_kinds(left + join.right // TILE, top + join.down // TILE, *new.shape[::-1])
    is_shared, alias = (new != 0) & (old != 0), tiles.aliases.get
    pairs = zip(new[is_shared].tolist(), old[is_shared].tolist(), strict=True)
    patterned = [(one, alias(other, other)) for one, other in pairs if not (is_plain(one) and is_plain(other))]
    differing = [pair for pair in patterned if pair[0] != pair[1]]
    contradicting = sum(min(tiles.counts[one], tiles.counts[other]) > 1 for one, other in differing)
    total = len(patterned)
    return len(differing) <= MAX_DIFFERING_SHARE * total and contradicting <= MAX_CONTRADICTING_SHARE * total
