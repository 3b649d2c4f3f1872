"""Finds a tile whose picture has changed in the console, and works out which of the pack's tiles it replaces.

The game animates water by rewriting video memory, and a missed write spoils that tile until the tileset is next loaded.
Every copy on screen changes alike, so the rest of the view says what the map has in those cells.

The thresholds were chosen by trial.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from calibration.screen import Screen
from pokemon.vision.atlas import ALL_COLUMNS, ALL_ROWS, TILE_IDS, UNSEEN
from pokemon.vision.pack import Pack
from pokemon.vision.scenery import MAX_POSITIONS, View
from pokemon.vision.sprites import PLAYER_TILES
from vision.fingerprint import TILE, UNKNOWN, Mask, fingerprint_tiles, tile_words
from vision.grid import COLUMNS, ROWS
from vision.tiles import ALIGNED, Tiling

Substitutes = dict[int, int]  # from the fingerprint of a changed tile to the library's number for the true one

MIN_COPIES = 8  # fewer unknown ones do no harm, and people who look alike can repeat a tile nearly this often
_MAX_SUSPECTS = 24  # about as many kinds of tile as a screen repeats
_MIN_LANDMARKS = 12  # to overrule a known tile: in the dark, a lone ladder fits wherever any ladder is
_MAX_ORIGINS = 8 * MAX_POSITIONS  # checking more takes longer than a look may


@dataclass(frozen=True, slots=True)
class ChangedTile:
    """Holds the repair for a tile whose graphics are corrupted on the console.

    It has this screen's tiles with the right one put back, and the corrupted picture's fingerprints for recognising it
    on later screens.
    """

    mended: Tiling  # with the true picture in its cells
    substitutes: Substitutes  # empty if it now looks like a known tile, which must go on meaning itself elsewhere


def find_changed_tile(
    screen: Screen, tilings: Sequence[Tiling], packs: Sequence[Pack], *, at_rest: bool
) -> ChangedTile | None:
    """Return the one changed tile that explains the screen, if there is one.

    `at_rest` says that the map is not scrolling. Nothing else settles a choice of tilings, as on open sea.
    """
    if len(tilings) > 1:
        tilings = [tiling for tiling in tilings if at_rest and tiling.offset == ALIGNED]
    for tiling in tilings:
        for copies in _repeated_tiles(tiling):
            pictures = np.where(copies, UNKNOWN, tiling.pictures)
            blanked = replace(tiling, pictures=pictures, patterned=tiling.patterned & ~copies)
            for view in (View(pack, blanked, screen.shades) for pack in packs):
                if view.lighting not in ("normal", "dark"):
                    continue
                if tiling.pictures[copies][0] != UNKNOWN and blanked.landmarks < _MIN_LANDMARKS:
                    continue
                explain = _explain if blanked.landmarks else _as_open_sea
                if found := explain(view, tiling, copies):
                    return found
    return None


def _repeated_tiles(tiling: Tiling) -> Iterator[Mask]:
    """Yield the cells of each picture that the screen repeats: unknown ones first, then the commonest."""
    fingerprints = fingerprint_tiles(tiling.words)
    kinds, firsts, counts = np.unique(fingerprints[tiling.whole], return_index=True, return_counts=True)
    is_known = tiling.pictures[tiling.whole][firsts] != UNKNOWN
    order = np.lexsort((-counts, is_known))
    is_repeated = counts >= np.where(is_known, 2, MIN_COPIES)
    for kind in order[is_repeated[order]][:_MAX_SUSPECTS]:
        yield tiling.whole & (fingerprints == kinds[kind])


def _explain(view: View, tiling: Tiling, copies: Mask) -> ChangedTile | None:
    """Identify the repeated tile from the map: find where the rest of the view fits, and see which tile belongs there.

    One map tile must lie under every misplaced copy, and that tile must not show intact anywhere on screen.
    """
    atlas, palette = view.pack.atlas, view.palette
    origins = atlas.search(view.looks, palette) if view.shows_map else ()
    if not 0 < len(origins) <= _MAX_ORIGINS:
        return None
    intact = view.looks != UNSEEN
    intact[PLAYER_TILES] = False  # the player's sprite can make one plain tile of another
    codes = atlas.codes_at(np.asarray(origins), ALL_ROWS, ALL_COLUMNS).reshape(-1, ROWS * COLUMNS)
    own_look = palette.look_of_picture[tiling.pictures[copies][0]]
    misplaced = copies.ravel() & (palette.look_of_code.take(codes) != own_look)
    suspects = codes[np.arange(len(codes)), misplaced.argmax(axis=1)]
    under = codes == suspects[:, np.newaxis]
    fits = misplaced.any(axis=1) & ~(misplaced & ~under).any(axis=1) & ~(under & intact.ravel()).any(axis=1)
    cells = misplaced[fits]
    if not len(cells) or (cells != cells[0]).any():
        return None
    return _changed(view, tiling, cells[0].reshape(ROWS, COLUMNS), np.unique(suspects[fits]).tolist())


def _as_open_sea(view: View, tiling: Tiling, copies: Mask) -> ChangedTile | None:
    """Return a repair that reads a corrupted tile as water, if the player is surfing and it fills half the screen."""
    if not view.player or view.player.role != "surf" or 2 * np.count_nonzero(copies) < copies.size:
        return None
    tilesets = view.pack.facts.tilesets.values()
    codes = [tileset.id * TILE_IDS + tile for tileset in tilesets for tile in tileset.water if tile in tileset.animated]
    return _changed(view, tiling, copies, [code for code in codes if view.palette.look_of_code[code] >= 0])


def _changed(view: View, tiling: Tiling, cells: Mask, codes: list[int]) -> ChangedTile | None:
    """Return a repair that replaces the corrupted tile in `cells` with the map tile that belongs there.

    Return None if the candidates for that tile, `codes`, differ in appearance.
    """
    looks = set(view.palette.look_of_code[codes].tolist())
    if len(looks) != 1:
        return None
    picture = int(np.argmax(view.palette.look_of_picture == looks.pop()))
    mended = replace(tiling, pictures=np.where(cells, picture, tiling.pictures))
    if tiling.pictures[cells][0] != UNKNOWN:
        return ChangedTile(mended, {})
    rows, columns = (axis[:1] for axis in np.nonzero(cells))
    tile = tiling.pixels_of(tiling.levels, rows, columns).reshape(TILE, TILE)
    tileset, number = view.pack.facts.tilesets[codes[0] // TILE_IDS], codes[0] % TILE_IDS
    shifts = range(TILE if number in tileset.water and number in tileset.animated else 1)  # waves roll sideways
    frames = np.array([np.roll(tile, shift, axis=1) for shift in shifts])
    return ChangedTile(mended, dict.fromkeys(fingerprint_tiles(tile_words(frames)).tolist(), picture))
