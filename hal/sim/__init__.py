"""The emulator as a backend."""

from hal.sim.backend import SimHal

__all__ = ["SimHal"]
