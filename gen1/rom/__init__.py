"""Reading a game's facts out of a cartridge dump."""

from gen1.facts import GameFacts
from gen1.rom.image import Rom
from gen1.rom.kanto import read_kanto

__all__ = ["identify", "read_facts"]


def identify(rom: bytes) -> str:
    """The name of the dump's pack. Any other game is refused by name, with BadInput."""
    return Rom(rom).game


def read_facts(rom: bytes) -> GameFacts:
    return read_kanto(Rom(rom))
