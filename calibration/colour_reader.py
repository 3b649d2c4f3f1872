"""Gives screens their true colours: at once where they are always needed, and otherwise on demand."""

from collections.abc import Callable
from dataclasses import replace
from typing import cast

import cv2
import numpy as np

from calibration.exact import exact_colours
from calibration.learnt_palette import MAX_KNOWN
from calibration.profile import Geometry, Levels, Optics
from calibration.sampling import INSIDE, chroma_mixing, sample_ycc, visible_part
from calibration.screen import Screen, TrueColours
from calibration.shading import mirrored_beyond, shade
from calibration.true_colour import ColourRecovery, Labelled
from hal.frame import Frame, Pixels

_STEADY_DEMAND = 8  # more screens whose colours were asked for than were not, of late


class ColourReader:
    """Reads true colours from one rig's frames."""

    def __init__(self) -> None:
        self._recovery = ColourRecovery()
        self._shade_of: dict[bytes, int] = {}  # by BGR
        self._middle_order_known = True
        self._demand = 0

    @property
    def in_demand(self) -> bool:
        """Whether most screens are being asked for their true colours, so that reading shades first is a waste."""
        return self._demand >= _STEADY_DEMAND

    def counted(self, screen: Screen, recover: Callable[[], TrueColours]) -> Screen:
        """Return the screen with this source of its true colours, set to note whether they are asked for."""
        self._demand = max(self._demand - 1, 0)

        recovered: list[TrueColours] = []  # functools.cache takes longer to set up than a look can spare

        def ask() -> TrueColours:
            if not recovered:
                self._demand = min(self._demand + 2, 2 * _STEADY_DEMAND)
                recovered.append(recover())
            return recovered[0]

        return replace(screen, true_colours=ask)

    def on_demand(self, screen: Screen, frame: Frame, geometry: Geometry, optics: Optics) -> Screen:
        """Return the screen, set to recover its true colours from the frame if they are ever asked for."""

        def recover() -> TrueColours:
            if (exact := exact_colours(frame, geometry)) is not None:
                return exact, None
            if (samples := sample_ycc(frame, geometry, optics)) is None:
                return screen.picture, screen.doubt
            labelled = self._label(samples, geometry)
            return labelled.colours, labelled.doubt

        return self.counted(screen, recover)

    def read(self, samples: Pixels, geometry: Geometry, levels: Levels, last: Screen | None) -> tuple[Screen, Levels]:
        """Convert YCrCb samples to a screen in true colour, or `last` if it is the same. Also return the new levels."""
        labelled, visible = self._label(samples, geometry), visible_part(geometry)
        if last and last.picture is labelled.colours and last.visible is visible:
            return last, levels
        names = [colour.tobytes() for colour in labelled.palette]
        if not all(name in self._shade_of for name in names):
            levels = self._learn_shades(labelled, names, levels)
        table = np.zeros(256, np.uint8)
        table[: len(names)] = [self._shade_of[name] for name in names]
        shades, colours, doubt = cast(Pixels, cv2.LUT(labelled.labels, table)), labelled.colours, labelled.doubt
        runner_up = None if doubt is None else cast(Pixels, cv2.LUT(labelled.runner_up, table))
        screen = Screen(shades, colours, doubt, runner_up, visible, self._middle_order_known)
        return self.counted(screen, lambda: (colours, doubt)), levels

    def _label(self, samples: Pixels, geometry: Geometry) -> Labelled:
        if (visible := visible_part(geometry)) is not None:
            samples = samples.copy()
            samples[INSIDE] = mirrored_beyond(samples[INSIDE], visible)
        return self._recovery.recover(samples, chroma_mixing(geometry))

    def _learn_shades(self, labelled: Labelled, names: list[bytes], levels: Levels) -> Levels:
        """Work out the shade of each colour of a picture, which is too slow to do for every frame."""
        screen, new_levels = shade(labelled.colours, levels)
        if new_levels is not levels or len(self._shade_of) > MAX_KNOWN:
            self._shade_of.clear()
        shades = np.array([self._shade_of.get(name, 0) for name in names], np.uint8)
        shades[labelled.labels] = screen.shades
        self._shade_of.update(zip(names, shades.tolist(), strict=True))
        self._middle_order_known = screen.middle_order_known
        return new_levels
