"""Gathers Generation II's ROM readers in one module, which implements the RomRules interface."""

from gen2.rom.art import read_art as read_art
from gen2.rom.image import Rom
from gen2.rom.image import recognises_rom as recognises_rom
from gen2.rom.johto import read_facts as read_facts


def identify(rom: bytes) -> str:
    """Return the name of the game pack for a dump. Raise BadInput if it is not supported."""
    return Rom(rom).game
