"""Gathers Generation II's ROM readers in one module, which implements the RomRules interface."""

from common.errors import BadInput
from gen2.rom.image import Rom
from gen2.rom.image import recognises_rom as recognises_rom
from gen2.rom.johto import read_facts as read_facts
from pokemon.facts import GameFacts
from pokemon.vision.art import Art


def identify(rom: bytes) -> str:
    """Return the name of the game pack for a dump. Raise BadInput if it is not supported."""
    return Rom(rom).game


def read_art(rom: bytes, facts: GameFacts) -> Art:
    raise BadInput(f"gbrig cannot yet read the pictures of {facts.game}.")
