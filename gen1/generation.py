"""Bundles Generation I's releases, languages and rules as the plug-in that pokemon/generation.py loads."""

from pathlib import Path

from gen1 import battery, rom
from gen1.battle import rules as battle
from gen1.languages import LANGUAGES
from gen1.ram import RamReader
from gen1.releases import GAMES, RED
from gen1.screens import rules as screens
from gen1.story import rules as story
from pokemon.generation import Generation

GENERATION = Generation(
    releases=GAMES,
    default_release=RED,
    languages=tuple(LANGUAGES.values()),
    packs=Path(__file__).parent / "packs_data",
    roms=rom,
    screens=screens,
    ram_reader=RamReader,
    battle=battle,
    story=story,
    saves=battery,
)
