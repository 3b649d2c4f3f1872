"""Bundles Generation II's releases, languages and rules as the plug-in that pokemon/generation.py loads."""

from pathlib import Path

from gen2 import battery
from gen2.battle import rules as battle
from gen2.clock import Clock
from gen2.language import ENGLISH
from gen2.ram.reader import RamReader
from gen2.releases import CRYSTAL, GAMES
from gen2.rom import rules as roms
from gen2.screens import rules as screens
from gen2.story import rules as story
from pokemon.generation import Generation

GENERATION = Generation(
    releases=GAMES,
    default_release=CRYSTAL,
    languages=(ENGLISH,),
    packs=Path(__file__).parent / "packs_data",
    roms=roms,
    screens=screens,
    ram_reader=RamReader,
    battle=battle,
    story=story,
    saves=battery,
    new_clock=Clock,
)
