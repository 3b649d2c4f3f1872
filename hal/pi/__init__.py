"""A real console: buttons through GPIO pins, and pictures from a V4L2 capture device."""

from hal.pi.backend import PiHal

__all__ = ["PiHal"]
