"""Finds the few true colours of a picture among the many that noise and blur add to a capture."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from calibration.profile import Colour, Levels
from calibration.screen import Floats, Mask
from hal.frame import Pixels

BIN_SIZES = np.array([4, 8, 8], np.float32)  # of Y, Cr and Cb: 65,536 bins in all
BINS = 1 << 16
LUMA_REACH, CHROMA_REACH = (10.0, 20.0), (20.0, 32.0)  # how far samples stray from their colour, on good and bad rigs
BAD_RIG_NOISE = 4.0
FLAT_RANGE = 14  # within a 2×2 block that is all one colour
CLOSEST_GREYS = 0.15  # of the way from black to white
END_REACH = 0.7  # of a colour's reach in brightness: anything this near white or black is white or black
SAME_TINT = 7.0
OVERSHOOT_REACH = 2
CLIPPED, FRINGE_SATURATION = 8, 90
MAX_COLOURS = 14
MIN_PIXELS = 4
MAIN_SHARE = 0.002  # of the picture, for a colour that is surely no artefact
TINT_REACH = 10.0  # of chroma, from the line between black and white
PLAIN_WHITE, DIMMEST_WHITE, PLAIN_BLACK = 210, 110, 45  # brightness; video levels as narrow as 30 to 218 are known


@dataclass(frozen=True)
class Palette:
    """A picture's colour histogram, and the few true colours that were found in it."""

    bin_of_pixel: NDArray[np.intp]  # for each pixel, an index into `points`
    points: Floats  # n × YCrCb: the occupied bins
    colours: Floats  # k × YCrCb, brightest first
    solid: Mask  # for each colour, whether it fills a flat area, so that it cannot be a fringe
    reach: Floats  # the radius of a colour in Y, Cr and Cb
    counts: NDArray[np.intp]  # pixels in each bin

    @cached_property
    def distances(self) -> Floats:
        return self.distances_to(self.points)

    def distances_to(self, points: Floats) -> Floats:
        """Return the squared distance from each palette colour (rows) to each point (columns), in units of `reach`."""
        colours, points = self.colours / self.reach, points / self.reach
        distances: Floats = (colours * colours).sum(1)[:, None] - 2 * colours @ points.T + (points * points).sum(1)
        return distances

    @cached_property
    def nearest(self) -> NDArray[np.intp]:
        """The index of the nearest palette colour, for each occupied histogram bin."""
        nearest: NDArray[np.intp] = self.distances.argmin(0)
        return nearest

    @cached_property
    def shares(self) -> NDArray[np.float64]:
        """The fraction of the picture that each colour covers."""
        shares: NDArray[np.float64] = np.bincount(self.nearest, self.counts, len(self.colours)) / self.bin_of_pixel.size
        return shares

    @cached_property
    def main(self) -> NDArray[np.intp]:
        """The indices of the colours that fill a flat area, or are too common to be artefacts."""
        return np.flatnonzero(self.solid | (self.shares >= MAIN_SHARE))

    @cached_property
    def clipped_fringes(self) -> Mask:
        """A mask of the likely edge artefacts: faint colours, only in fine detail, with a channel near 0 or 255."""
        bgr = cv2.cvtColor(self.colours[None].round().astype(np.uint8), cv2.COLOR_YCrCb2BGR)[0]
        clipped = (bgr.min(1) < CLIPPED) | (bgr.max(1) > 255 - CLIPPED)
        fringes: Mask = clipped & ~self.solid & (np.ptp(bgr, axis=1) < FRINGE_SATURATION)
        return fringes

    def end(self, extreme: np.intp) -> np.intp:
        """Return the index of the true white or black, given the extreme colour, which may be an artefact."""
        gaps = abs(self.colours - self.colours[extreme]) / self.reach
        alike = gaps[:, 0] < END_REACH
        if not self.solid[alike].any():
            alike |= self.solid & (gaps[:, 0] < OVERSHOOT_REACH) & (gaps[:, 1:].max(1) < 1)
        return np.intp((self.shares * alike).argmax())

    def has_one_tint(self, levels: Levels) -> bool:
        """Return whether the picture is monochrome: every colour is a mixture of the rig's white and black."""
        return _on_line(self.colours, *map(to_ycc, levels.ends))


def _on_line(colours: Floats, white: Floats, black: Floats) -> bool:
    """Return whether every colour is close to a mixture of this white and this black."""
    mix = (colours[:, :1] - black[0]) / max(white[0] - black[0], 1)
    return bool(abs(black + mix * (white - black) - colours).max() < TINT_REACH)


def bin_codes(bgr: Pixels) -> NDArray[np.uint16]:
    """Return each pixel's histogram bin: 6 bits of Y, 5 of Cr and 5 of Cb."""
    luma, red, blue = (np.asarray(plane, np.uint8) for plane in cv2.split(cv2.cvtColor(bgr, cv2.COLOR_BGR2YCrCb)))
    codes = (luma >> 2).astype(np.uint16) << 10 | (red >> 3).astype(np.uint16) << 5 | blue >> 3
    return codes.astype(np.uint16, copy=False)


def bin_middles(codes: NDArray[np.integer]) -> Floats:
    """Return the YCrCb colour at the centre of each histogram bin."""
    corners = np.stack([codes >> 10, codes >> 5 & 31, codes & 31]).astype(np.float32)
    return np.asarray((corners.T + 0.5) * BIN_SIZES - 0.5, np.float32)


def find_palette(bgr: Pixels, noise: float = 0) -> Palette:
    """Cluster a picture's colours into a palette. More `noise` makes each cluster wider."""
    codes = bin_codes(bgr).astype(np.intp)
    seen = np.zeros(BINS, bool)
    seen[codes] = True
    occupied = np.flatnonzero(seen)
    rank = np.empty(BINS, np.uint16)
    rank[occupied] = np.arange(len(occupied))
    bin_of_pixel = rank.take(codes).astype(np.intp)
    counts = np.bincount(bin_of_pixel.ravel())
    points = bin_middles(occupied)
    luma_reach, chroma_reach = (np.interp(noise, (0, BAD_RIG_NOISE), span) for span in (LUMA_REACH, CHROMA_REACH))
    reach = np.array([luma_reach, chroma_reach, chroma_reach], np.float32)
    ranges = cv2.morphologyEx(bgr, cv2.MORPH_GRADIENT, np.ones((2, 2), np.uint8))
    flat = cv2.inRange(ranges, (0, 0, 0), (FLAT_RANGE,) * 3).view(bool)
    flat_counts = np.bincount(bin_of_pixel[flat], minlength=len(counts))
    peaks, solid_count = _peaks(points / reach, flat_counts, counts)
    colours = peaks * reach
    kept = np.array(sorted(_distinct(colours, solid_count), key=lambda index: -colours[index, 0]))
    return Palette(bin_of_pixel, points, colours[kept], kept < solid_count, reach, counts)


def _peaks(points: Floats, flat_counts: NDArray[np.intp], counts: NDArray[np.intp]) -> tuple[Floats, int]:
    """Return the histogram's peaks, surest first, and how many of them came from flat areas.

    It takes the fullest bin, sets aside all bins near it, and repeats. Flat areas go first, since blur and ringing do
    not alter them. A colour seen only in fine detail must be further from the others.
    """
    lengths = (points * points).sum(1)
    gaps = np.full(len(points), np.inf, np.float32)  # squared, to the nearest colour so far
    peaks: list[Floats] = []
    for pixels, clearance in ((flat_counts, 1.0), (counts, 1.2)):
        solid_count = len(peaks)
        weights = pixels.astype(np.float32) * (gaps > clearance**2)
        while len(peaks) < MAX_COLOURS:
            fullest = weights.argmax()
            distances = lengths - 2 * points @ points[fullest] + lengths[fullest]
            near = weights * (distances < 0.5)
            total = near.sum()
            if total < (MIN_PIXELS if peaks or pixels is flat_counts else 1):
                break
            peaks.append(near @ points / total)
            np.minimum(gaps, lengths - 2 * points @ peaks[-1] + peaks[-1] @ peaks[-1], out=gaps)
            weights *= gaps > clearance**2
    return np.array(peaks), solid_count


def _distinct(colours: Floats, solid_count: int) -> list[int]:
    """Return the indices of the colours to keep, dropping any that is nearly the same as an earlier, surer one."""
    luma = colours[:, 0]
    gaps = abs(colours[:, None] - colours)
    alike = gaps[..., 0] <= CLOSEST_GREYS * np.ptp(luma)
    if not _on_line(colours, colours[luma.argmax()], colours[luma.argmin()]):
        alike &= (gaps[..., 1:].max(2) < SAME_TINT) & (np.arange(len(colours)) < solid_count)
    kept: list[int] = []
    for index, row in enumerate(alike.tolist()):
        if not any(row[other] for other in kept):
            kept.append(index)
    return kept


@lru_cache(maxsize=32)
def to_ycc(colour: Colour) -> Floats:
    return np.array(cv2.cvtColor(np.array([[colour]], np.uint8), cv2.COLOR_BGR2YCrCb)[0, 0], np.float32)


def measure_levels(bgr: Pixels, palette: Palette, levels: Levels) -> Levels:
    """Return `levels` updated with the white, black and greys of this picture.

    A dark scene or a fade lacks white or black, and leaves that level unchanged.
    """
    lightest, darkest = palette.end(palette.main[0]), palette.end(palette.main[-1])
    whole = len(palette.main) >= 4

    def exact(index: np.intp) -> Colour:
        mask = (palette.nearest == index).astype(np.uint8).take(palette.bin_of_pixel)
        blue, green, red = (round(value) for value in cv2.mean(bgr, mask)[:3])
        return blue, green, red

    def differs(index: np.intp, colour: Colour | None) -> bool:
        return colour is None or bool((abs(palette.colours[index] - to_ycc(colour)) > palette.reach / 2).any())

    top, bottom = palette.colours[lightest, 0], palette.colours[darkest, 0]
    is_paper = top > to_ycc(levels.white)[0] if levels.white else top > DIMMEST_WHITE and palette.shares[lightest] > 0.5
    is_ink = bottom < to_ycc(levels.black)[0] if levels.black else darkest != lightest
    is_white, is_black = is_paper or top > PLAIN_WHITE, is_ink or (bottom < PLAIN_BLACK and not levels.black)
    if (whole or is_white) and differs(lightest, levels.white):
        levels = levels.replace(white=exact(lightest), greys=None)
    if (whole or is_black) and differs(darkest, levels.black):
        levels = levels.replace(black=exact(darkest), greys=None)
    if not palette.has_one_tint(levels):
        return levels.replace(greys=None) if levels.greys else levels
    if len(palette.main) == 4:
        light, dark = palette.main[1:3]
        if levels.greys is None or differs(light, levels.greys[0]) or differs(dark, levels.greys[1]):
            return levels.replace(greys=(exact(light), exact(dark)))
    return levels
