"""Recover a screen from a frame, given the rig's profile."""

from dataclasses import dataclass, field

from calibration.colour_memory import ColourMemory
from calibration.colour_reader import ColourReader
from calibration.palette import find_palette, measure_levels
from calibration.profile import Geometry, Levels, Optics, RigProfile
from calibration.sampling import INSIDE, luma_of, sample_frame, visible_part
from calibration.screen import Mask, Screen
from calibration.shading import mirrored_beyond, shade_by_brightness, uncertain_fraction
from hal.frame import Frame, Pixels

POOR_FIT = 0.02  # the share of unsure pixels above which the levels or the geometry are in question


@dataclass(frozen=True, slots=True)
class Lens:
    """Reads screens from frames, given where the game lies and how to sample it."""

    geometry: Geometry
    optics: Optics
    _memory: list[ColourMemory] = field(default_factory=list, init=False, compare=False, repr=False)  # the last, if any

    def sample(self, frame: Frame, *, colour: bool) -> Pixels | None:
        return sample_frame(frame, self.geometry, self.optics, colour=colour)

    def shade(self, frame: Frame, samples: Pixels, levels: Levels) -> tuple[Screen, Levels]:
        """Convert samples to a screen, and return it with the updated levels.

        If greyscale samples fit the levels badly, the frame is sampled again in colour.
        """
        visible = visible_part(self.geometry)
        if samples.ndim == 2:
            screen = shade_by_brightness(samples[INSIDE], levels, visible)
            in_colour = self.sample(frame, colour=True) if uncertain_fraction(screen) > POOR_FIT else None
            if in_colour is None:
                return screen, levels
            samples = in_colour
        return self._shade_in_colour(mirrored_beyond(samples[INSIDE].copy(), visible), levels, visible)

    def _shade_in_colour(self, bgr: Pixels, levels: Levels, visible: Mask | None) -> tuple[Screen, Levels]:
        for memory in self._memory:
            if memory.levels is levels and (screen := memory.shade(bgr, visible)):
                return screen, levels
        palette = find_palette(bgr, self.optics.noise)
        levels = measure_levels(bgr, palette, levels)
        if levels.greys:
            return shade_by_brightness(luma_of(bgr), levels, visible), levels
        memory = ColourMemory(palette, levels, lossy=self.optics.noise > 0)
        self._memory[:] = [memory]
        return memory.shades.of_own_picture(bgr, visible), levels


def recover(frame: Frame, profile: RigProfile) -> Screen | None:
    """Return the screen in a single frame, or None if the frame is damaged or not of the profile's size."""
    if profile.geometry is None:
        return None
    lens = Lens(profile.geometry, profile.optics)
    samples = lens.sample(frame, colour=profile.levels.greys is None)
    if samples is None:
        return None
    return ColourReader().on_demand(lens.shade(frame, samples, profile.levels)[0], frame, lens.geometry, lens.optics)
