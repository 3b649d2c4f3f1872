"""Reads a single picture from an unknown source: a screenshot, a crop, or a frame of a stream.

A "window" here is a candidate for the rectangle that holds the Game Boy's screen. The thresholds were chosen by trial.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from calibration.colour_reader import ColourReader
from calibration.lattice import MIN_VISIBLE, lattice_candidates
from calibration.profile import Geometry, Optics
from calibration.recovery import POOR_FIT, recover
from calibration.restoration import Restored, restore
from calibration.sampling import INSIDE, luma_of, sample
from calibration.screen import Screen
from calibration.search import find_game, measure, without_fine_scanlines
from calibration.shading import native_screen, uncertain_fraction
from calibration.signal import shows_no_signal
from calibration.window import OVERHANG, score_windows
from hal.frame import HEIGHT, WIDTH, Frame, Pixels
from pokemon.observation import UNREADABLE_SCENES, Observation
from pokemon.symbols import UNREAD
from pokemon.vision import reasons
from pokemon.vision.classify import Classification
from pokemon.vision.mending import smudged_writing
from pokemon.vision.pack import Library
from pokemon.vision.reader import ScreenReader, anchoring
from vision.fingerprint import TILE, UNKNOWN, Mask
from vision.landmarks import Landmarks, find_landmarks
from vision.tiles import ALIGNED, Offset, is_intricate

_MIN_KINDS = 3  # of known tile, for a lattice to be trusted
_MIN_TILES_FOR_OFFSET = 12  # known tiles
_MIN_LETTERS = 4  # this many kinds of letter show that the picture is not scrolled
_LIKELY_LATTICES, _MAX_WINDOWS = 8, 100
_MAX_VERDICTS = 100
_OFF_CENTRE = 1.6  # pixels of the capture, between opposite margins
_MAX_LEFT_OUT = 1  # known tiles that a window may leave outside
_AT_REST = 0.3  # added to an unscrolled window's score: most pictures are not taken in mid-step


@dataclass(frozen=True, slots=True)
class Still:
    """The observation read from one picture, with the intermediate results of the stages that were reached."""

    seen: Observation
    reason: str | None = None  # why the scene is unknown
    screen: Screen | None = None
    geometry: Geometry | None = None
    landmarks: Landmarks | None = None
    restored: Restored | None = None


@dataclass(frozen=True, slots=True)
class _Tiles:
    """Lets the restoration of a blurred picture score its attempts by the game tiles that can be recognised in them."""

    library: Library
    offset: Offset

    def worth(self, screen: Screen) -> int:
        """Score a restored screen by its number of known, non-flat tiles."""
        return self.library.tiler.count_landmarks(screen, self.offset)

    def smudged(self, shades: Pixels, ink: Mask) -> Mask:
        """Mark the tiles that are writing with blur around it."""
        return smudged_writing(shades, ink, self.library) & (self.offset == ALIGNED)


def read_still(picture: Pixels, reader: ScreenReader) -> Still:
    """Find the Game Boy's screen in a picture, and read it."""
    height, width = picture.shape[:2]
    if shows_no_signal(picture):
        return Still(Observation("no_signal"))
    if (width, height) == (WIDTH, HEIGHT):
        whole = Geometry(capture_size=(width, height), left=0, top=0, scale_x=1, scale_y=1)
        return read_in_place(lambda: picture, whole, native_screen(picture), reader)
    if min(width / WIDTH, height / HEIGHT) < MIN_VISIBLE:
        return Still(Observation("unknown"), reasons.too_small(width, height))
    landmarks = _best_lattice(without_fine_scanlines([picture])[0], reader)
    if landmarks and landmarks.kinds >= _MIN_KINDS:
        return replace(_read_around(picture, landmarks, reader), landmarks=landmarks)
    return _read_by_its_sides(picture, reader)


def read_in_place(picture: Callable[[], Pixels], geometry: Geometry, screen: Screen, reader: ScreenReader) -> Still:
    """Read a screen whose place in the picture is known.

    If it is too blurred, restore it from the picture and retry.
    """
    still = _read(screen, geometry, reader)
    has_gaps = still.seen.scene in UNREADABLE_SCENES or any(UNREAD in row for row in still.seen.text)
    if uncertain_fraction(screen) > (reasons.BLURRED if has_gaps else POOR_FIT):
        tiling = reader.library.tiler.cut(screen)[0]
        offset = tiling.offset if tiling.landmarks >= _MIN_TILES_FOR_OFFSET else ALIGNED
        restored = _restored(picture(), geometry, _Tiles(reader.library, offset))
        if restored.worth > tiling.landmarks:
            return _read(restored.screen, geometry, reader, restored)
    return still


def _restored(picture: Pixels, geometry: Geometry, tiles: _Tiles) -> Restored:
    """Restore the shades of a blurred picture, and let its true colours be recovered if they are asked for."""
    restored = restore(picture, geometry, tiles)
    return replace(
        restored, screen=ColourReader().on_demand(restored.screen, Frame(picture, "bgr"), geometry, Optics())
    )


def _read(screen: Screen, geometry: Geometry, reader: ScreenReader, restored: Restored | None = None) -> Still:
    """Read a recovered screen into a Still, with the reason if its scene is unknown."""
    seen = reader.read(screen)
    if seen.scene == "transition" and uncertain_fraction(screen) > reasons.BLURRED:  # a fade or a wipe has clear shades
        seen = Observation("unknown")
    reason = reasons.of_screen(screen, geometry, reader) if seen.scene == "unknown" else None
    return Still(seen, reason, screen, geometry, restored=restored)


def _read_by_its_sides(picture: Pixels, reader: ScreenReader) -> Still:
    """Find the screen by its edges and read it.

    This is for pictures with no known tile, such as a fade or another game.
    """
    frame = Frame(picture, "bgr")
    finding = find_game([picture], reader.judge, verdicts=_MAX_VERDICTS)
    screen = recover(frame, measure([picture], finding.geometry, jpeg=False)) if finding else None
    if finding is None or screen is None:
        return Still(Observation("unknown"), reasons.NO_LATTICE)
    still = read_in_place(lambda: picture, finding.geometry, screen, reader)
    is_sure = finding.framed or _is_centred(finding.geometry) or still.seen.scene == "transition"
    if is_sure or anchoring(reader.classify(still.screen or screen)) == 1:
        return still
    return replace(still, seen=Observation("unknown"), reason=still.reason or reasons.NO_EDGES)


def _best_lattice(picture: Pixels, reader: ScreenReader) -> Landmarks | None:
    """Try candidate pixel grids (scale and offset) on a picture, and return the game tiles found on the best one."""
    luma, best = luma_of(picture), None
    for tried, (across, down) in enumerate(lattice_candidates(luma), 1):
        found = find_landmarks(luma, across, down, reader.library.tiler)
        best = found if best is None or found.worth > best.worth else best
        if best.is_beyond_doubt or (tried >= _LIKELY_LATTICES and best.kinds >= 2 * _MIN_KINDS):
            break
    return best


def _read_around(picture: Pixels, landmarks: Landmarks, reader: ScreenReader) -> Still:
    """Choose the screen's rectangle around the known tiles, and read it.

    A wrong rectangle would give a wrong position, so its edges must show, or a box or the player must confirm it.
    """
    fills = landmarks.size == (WIDTH, HEIGHT) and landmarks.offset_in(landmarks.origin) == ALIGNED
    windows = [(landmarks.origin.rounded(), True)] if fills else _windows(picture, landmarks)
    if not windows:
        return Still(Observation("unknown"), reasons.NO_EDGES)
    leader, framed = windows[0]
    restored = _restored(picture, leader, _Tiles(reader.library, landmarks.offset_in(leader)))
    classification = reader.classify(restored.screen)
    if anchoring(classification) == 1 or (framed and not classification.displaced):
        return _read(restored.screen, leader, reader, restored)
    if fills:
        windows += _windows(picture, landmarks)
    anchored = _anchored([window for window, _ in windows], restored.screen, classification)
    if len(anchored) == 1:
        if anchored[0] is not leader:
            restored = _restored(picture, anchored[0], _Tiles(reader.library, landmarks.offset_in(anchored[0])))
        return _read(restored.screen, anchored[0], reader, restored)
    still = _read(restored.screen, leader, reader, restored)
    if still.seen.scene == "title" or framed or (not anchored and _is_centred(leader)):
        return still
    return replace(still, seen=Observation("unknown"), reason=still.reason or reasons.NO_EDGES)


def _is_centred(window: Geometry) -> bool:
    """Return whether the window is centred in the picture, as capture devices show it.

    A dark cave gives no other clue.
    """
    width, height = window.capture_size
    right, bottom = width - window.left - WIDTH * window.scale_x, height - window.top - HEIGHT * window.scale_y
    return min(window.left, window.top) > -1 and max(abs(window.left - right), abs(window.top - bottom)) < _OFF_CENTRE


def _anchored(windows: list[Geometry], screen: Screen, classification: Classification) -> list[Geometry]:
    """Return those candidate crops (`windows`) in which a text box or the player lies where the game draws it.

    `screen` and `classification` are those of the first crop.
    """
    leader, tiling, found = windows[0], classification.tiling, []
    known = tiling.whole & (tiling.pictures != UNKNOWN)
    corners = np.argwhere(known)[is_intricate(tiling.words[:, known])] * TILE + tiling.offset[::-1]
    for window in windows:
        right = round((window.left - leader.left) / leader.scale_x)
        down = round((window.top - leader.top) / leader.scale_y)
        moved = corners - (down, right)
        if np.count_nonzero(((moved <= -TILE) | (moved >= (HEIGHT, WIDTH))).any(axis=1)) > _MAX_LEFT_OUT:
            continue
        shifted = (
            classification
            if window is leader
            else Classification(screen.moved(right, down), classification.library, strays=False)
        )
        strength = anchoring(shifted)
        if strength == 1:
            return [window]
        found += [window] if strength and window not in found else []
    return found


def _windows(picture: Pixels, landmarks: Landmarks) -> list[tuple[Geometry, bool]]:
    """Return candidate rectangles that hold the most known tiles, likeliest first, each with whether its edges show."""
    origin, corners = landmarks.origin, landmarks.corners
    scored = score_windows([sample(picture, origin, Optics(), landmarks.size)[INSIDE]])
    starts = [np.arange(count) - OVERHANG for count in scored.scores.shape]
    # A tile that scrolling has pushed partly off the screen is no landmark
    rows, columns = (
        (start[:, None] <= corners[:, axis]) & (corners[:, axis] + TILE <= start[:, None] + side)
        for axis, (start, side) in enumerate(zip(starts, (HEIGHT, WIDTH), strict=True))
    )
    held = rows.astype(np.float32) @ columns.T.astype(np.float32)
    down, across = ((start - corners[0, axis]) % TILE for axis, start in enumerate(starts))
    at_rest = np.outer(down == 0, across == 0)
    in_step = np.outer(down == 0, across % 2 == 0) | np.outer(down % 2 == 0, across == 0)
    possible = (at_rest if landmarks.letters >= _MIN_LETTERS else in_step) & np.isfinite(scored.scores)
    if not possible.any():
        return []
    possible &= (held == held[possible].max()) | (scored.framed & (held >= 0.9 * held[possible].max()))
    places = np.argwhere(possible)[np.argsort(-(scored.scores + _AT_REST * at_rest)[possible], kind="stable")]

    def window(row: int, column: int) -> Geometry:
        left, top = origin.left + starts[1][column] * origin.scale_x, origin.top + starts[0][row] * origin.scale_y
        return origin.replace(left=float(left), top=float(top)).rounded()

    return [(window(row, column), bool(scored.framed[row, column])) for row, column in places[:_MAX_WINDOWS]]
