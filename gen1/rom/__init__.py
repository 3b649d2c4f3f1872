"""Reading a game's facts and pictures out of a cartridge dump."""

from gen1.rom import art, practice
from gen1.rom.image import Rom
from gen1.rom.kanto import read_kanto
from pokemon.facts import GameFacts

__all__ = ["identify", "read_art", "read_facts"]


def identify(rom: bytes) -> str:
    """The name of the dump's pack. Any other game is refused by name, with BadInput."""
    return practice.GAME if practice.recognises(rom) else Rom(rom).game


def read_facts(rom: bytes) -> GameFacts:
    return practice.read_facts(rom) if practice.recognises(rom) else read_kanto(Rom(rom))


def read_art(rom: bytes, facts: GameFacts) -> art.Art:
    return practice.read_art(rom) if practice.recognises(rom) else art.read_art(Rom(rom), facts)
