"""Recognises damaged, recoloured or cropped tiles with the help of the game packs.

A hash has no nearest neighbour, so each guess is looked up in turn. The thresholds were chosen by trial.
"""

from functools import lru_cache
from itertools import islice

import cv2
import numpy as np

from calibration.sampling import luma_of
from calibration.screen import Screen
from hal.frame import Pixels
from pokemon.symbols import BAR_CELLS, PICTURE
from pokemon.vision.pack import Library
from vision.fingerprint import INK, PAPER, TILE, UNKNOWN, Mask, Numbers, Words, fingerprint_tiles, three_levels
from vision.grid import COLUMNS, ROWS
from vision.mending import PIXEL_BITS, every_choice
from vision.tiles import ALIGNED, Bitmap, Tiling

_MAX_HIDDEN_PIXELS = 16
_INK_BRIGHTNESSES = (0.42, 1.0)  # of white: between the navy (0.27) and the grey beside it (0.62), and any colour
_SHADED = BAR_CELLS + PICTURE
_MAX_SCATTER, _MAX_STRAYS = 4, 80  # unknown tiles: in a 3 × 3 patch, and on the screen
_PAIRS_OF_CHANGES = np.triu_indices(2 * TILE * TILE, 1)
_SPACING = int(PIXEL_BITS[TILE - 1 :: TILE].sum())  # the last column, which letters leave blank


def mend_coloured_ink(tiling: Tiling, screen: Screen, library: Library) -> None:
    """Try each unknown tile again with its darker colours taken for ink.

    On a Super Game Boy, a title's darkest shade is navy in the logo, and red or pale blue in the version's name.
    """
    luma = luma_of(screen.picture)
    marked = tiling.levels != PAPER
    for brightest_ink in _INK_BRIGHTNESSES:
        levels = np.where(marked & (luma < brightest_ink * int(luma.max())), np.uint8(INK), tiling.levels)
        found = library.pictures.find(fingerprint_tiles(Bitmap(levels).words(tiling.offset)))
        better = tiling.whole & ~library.is_title_tile.take(tiling.pictures) & library.is_title_tile.take(found)
        better |= tiling.whole & (tiling.pictures == UNKNOWN) & ~library.is_flat.take(found)
        tiling.pictures[better] = found[better]
        tiling.patterned[better & (found != UNKNOWN)] = True  # it may have been all middle shades


def mend_strays(tiling: Tiling, library: Library) -> None:
    """Replace each isolated unknown tile with the known tile that differs by a pixel or two, if there is just one.

    Sprites and pictures make patches of unknown tiles, while noise is scattered.
    """
    unknown = tiling.whole & (tiling.pictures == UNKNOWN)
    crowd = cv2.boxFilter(unknown.view(np.uint8), -1, (3, 3), normalize=False, borderType=cv2.BORDER_CONSTANT)
    rows, columns = np.nonzero(unknown & (crowd <= _MAX_SCATTER))
    for at in islice(zip(rows, columns, strict=True), _MAX_STRAYS):
        tiling.pictures[at] = _nearest(int(tiling.words[0][at]), int(tiling.words[1][at]), library)


@lru_cache(maxsize=4096)
def _nearest(marked: int, ink: int, library: Library) -> int:
    """Return the number of the only known tile within one pixel of this one (two for text), or UNKNOWN."""
    words = np.array([[marked], [ink]], np.uint64)
    by_level = [np.stack([words[0] & ~PIXEL_BITS, words[1] & ~PIXEL_BITS])]
    by_level += [np.stack([words[0] | PIXEL_BITS, ink_bits]) for ink_bits in (by_level[0][1], words[1] | PIXEL_BITS)]
    changes = np.concatenate(by_level, axis=1) ^ words
    changes = changes[:, changes.any(axis=0)]
    found = _known(words ^ changes, library)
    if not found.size and (marked ^ ink).bit_count() <= 2:  # writing has two tones, and is worth a longer search
        first, second = _PAIRS_OF_CHANGES
        found = _known(words ^ changes[:, first] ^ changes[:, second], library)
    found = found if found.size == 1 else found[library.is_glyph[found]]
    return int(found[0]) if found.size == 1 else UNKNOWN


def _known(trials: Words, library: Library) -> Numbers:
    """Return the distinct known tiles among these guesses. Flat tiles with a stray pixel count as flat."""
    found = library.pictures.find_rare(fingerprint_tiles(trials))
    found = found[found != UNKNOWN]
    return np.unique(library.without_specks[found]) if found.size else found


def smudged_writing(shades: Pixels, ink: Mask, library: Library) -> Mask:
    """Mark the tiles that are unknown as shaded, but are letters, spaces or box borders in black and white."""
    seen, plain = (
        library.pictures.find(fingerprint_tiles(Bitmap(levels).words(ALIGNED)))
        for levels in (three_levels(shades), ink.view(np.uint8) * np.uint8(INK))
    )
    written = library.is_writing.take(plain)
    between = np.maximum.accumulate(written, axis=1) & np.maximum.accumulate(written[:, ::-1], axis=1)[:, ::-1]
    specks = cv2.resize((shades != 0).astype(np.float32), (COLUMNS, ROWS), interpolation=cv2.INTER_AREA) * TILE * TILE
    smudged: Mask = (seen == UNKNOWN) & (written | (between & library.is_glyph.take(plain) & (specks <= TILE)))
    grid = library.best_packs(plain)[0].grid(plain) if smudged.any() else None
    if grid:  # a light shade fills an HP bar
        smudged &= np.array([symbol not in _SHADED for symbol in "".join(grid)]).reshape(smudged.shape)
    return smudged


def complete_glyphs(tiling: Tiling, screen: Screen, library: Library) -> None:
    """Recognise each tile that a crop has cut a little off, if only one glyph fits the part that shows."""
    if screen.visible is None or tiling.offset != ALIGNED:
        return
    hidden = Bitmap((~screen.visible).view(np.uint8)).words(ALIGNED)[0]
    shown = tiling.words & ~hidden
    in_two_tones = shown[0] == shown[1]
    for row, column in np.argwhere(~tiling.whole & in_two_tones).tolist():
        ink, unseen = int(shown[0, row, column]), int(hidden[row, column])
        if unseen.bit_count() > _MAX_HIDDEN_PIXELS:
            unseen &= ~_SPACING
        after_a_space = column == COLUMNS - 1 and not shown[0, row, column - 1]
        if unseen.bit_count() <= _MAX_HIDDEN_PIXELS or (not ink and (after_a_space or unseen.bit_count() <= TILE * 4)):
            tiling.pictures[row, column] = _only_glyph(ink, unseen, library)


@lru_cache(maxsize=1024)
def _only_glyph(shown: int, hidden: int, library: Library) -> int:
    """Return the number of the only glyph that has the `shown` pixels outside the `hidden` ones, or UNKNOWN."""
    if not shown:
        return int(library.pictures.find(fingerprint_tiles(np.zeros((2, 1), np.uint64)))[0])
    flips = PIXEL_BITS[PIXEL_BITS & np.uint64(hidden) != 0]
    trials = every_choice(np.array(shown, np.uint64), flips)
    found = _known(np.stack([trials, trials]), library)
    glyphs = found[library.is_glyph[found]]
    return int(glyphs[0]) if len(glyphs) == 1 else UNKNOWN
