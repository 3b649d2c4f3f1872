"""Reads an Observation from an emulator's work RAM."""

from gen1.ram.reader import RamReader

__all__ = ["RamReader"]
