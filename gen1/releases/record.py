"""The record of a Generation I release."""

from pokemon.release import SPRITE_SCRATCH_BYTES, WORK_RAM_BYTES, WORK_RAM_START, Addresses, Header, TitleTiles
from pokemon.release import Release as Gen1Release

__all__ = [
    "SPRITE_SCRATCH_BYTES",
    "WORK_RAM_BYTES",
    "WORK_RAM_START",
    "Addresses",
    "Gen1Release",
    "Header",
    "TitleTiles",
]
