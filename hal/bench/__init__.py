"""The bench: a backend that tests the Raspberry Pi's drivers against an emulator and simulated hardware."""

from hal.bench.backend import BenchHal
from hal.bench.faults import Faults, Outage

__all__ = ["BenchHal", "Faults", "Outage"]
