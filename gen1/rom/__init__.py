"""Reads a game's facts and pictures from a cartridge dump."""

from gen1.releases import RELEASES
from gen1.rom import art, practice
from gen1.rom.image import TITLE, Rom
from gen1.rom.kanto import read_kanto
from pokemon.facts import GameFacts
from pokemon.vision.art import Art


def recognises_rom(rom: bytes) -> bool:
    """Return whether the dump's header has the title of a Generation I release."""
    return any(rom.startswith(release.header.title.encode(), TITLE.start) for release in RELEASES)


def identify(rom: bytes) -> str:
    """Return the name of the game pack for a dump. Raise BadInput, naming the game, if it is not supported."""
    return practice.GAME if practice.recognises(rom) else Rom(rom).game


def read_facts(rom: bytes) -> GameFacts:
    return practice.read_facts(rom) if practice.recognises(rom) else read_kanto(Rom(rom))


def read_art(rom: bytes, facts: GameFacts) -> Art:
    return practice.read_art(rom) if practice.recognises(rom) else art.read_art(Rom(rom), facts)
