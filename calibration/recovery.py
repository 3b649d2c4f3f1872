"""Recover a screen from a frame, given the rig's profile."""

from dataclasses import dataclass

from calibration.profile import Geometry, Levels, Optics, RigProfile
from calibration.sampling import INSIDE, sample_frame, visible_part
from calibration.screen import Screen
from calibration.shading import shade, shade_by_brightness, unsure_share
from hal.frame import Frame, Pixels

POOR_FIT = 0.02  # the share of unsure pixels above which the levels or the geometry are in question


@dataclass(frozen=True, slots=True)
class Lens:
    geometry: Geometry
    optics: Optics

    def sample(self, frame: Frame, *, colour: bool) -> Pixels | None:
        return sample_frame(frame, self.geometry, self.optics, colour=colour)

    def shade(self, frame: Frame, samples: Pixels, levels: Levels) -> tuple[Screen, Levels]:
        """The screen, and the levels as they now stand. If samples of brightness alone fit badly, look in colour."""
        visible = visible_part(self.geometry)
        if samples.ndim == 2:
            screen = shade_by_brightness(samples[INSIDE], levels, visible)
            in_colour = self.sample(frame, colour=True) if unsure_share(screen) > POOR_FIT else None
            if in_colour is None:
                return screen, levels
            samples = in_colour
        return shade(samples[INSIDE].copy(), levels, self.optics.noise, visible)


def recover(frame: Frame, profile: RigProfile) -> Screen | None:
    """The screen in one frame, with no memory. None if the frame is damaged or the profile is not for its size."""
    if profile.geometry is None:
        return None
    lens = Lens(profile.geometry, profile.optics)
    samples = lens.sample(frame, colour=profile.levels.greys is None)
    return None if samples is None else lens.shade(frame, samples, profile.levels)[0]
