"""The Observation that an emulator's work RAM gives."""

from gen1.ram.reader import RamReader

__all__ = ["RamReader"]
