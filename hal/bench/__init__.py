"""Proof of the hardware path with no hardware."""

from hal.bench.backend import BenchHal
from hal.bench.faults import Faults, Outage

__all__ = ["BenchHal", "Faults", "Outage"]
