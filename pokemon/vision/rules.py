"""Defines the interfaces through which shared code reads a generation's screens and ROMs."""

from collections.abc import Callable
from typing import Protocol

from pokemon.facts import GameFacts
from pokemon.observation import Observation
from pokemon.symbols import Grid
from pokemon.vision.art import Art


class ScreenRules(Protocol):
    """Reads one generation's screens from a grid of symbols."""

    def parse(self, grid: Grid, facts: GameFacts) -> Observation:
        """Return what the grid shows. The scene is `unknown` if it has no box, panel or known layout."""

    def is_trainer_card(self, rows: Grid, language: str) -> bool:
        """Return whether the trainer card shows, in the language with this code."""

    def leave_scene_in_doubt(self, seen: Observation, grid: Grid) -> bool:
        """Return whether covered or cropped tiles could hide what makes this another scene than `seen` says."""

    def with_drawn_symbols(self, grid: Grid, tile_at: Callable[[int, int], int | None]) -> Grid:
        """Fill in the symbols that the game draws with scenery or sprites, and not with its font.

        `tile_at` gives the scenery tile's id at a row and column.
        """


class RomRules(Protocol):
    """Reads one generation's facts and pictures from a ROM."""

    def recognises_rom(self, rom: bytes) -> bool:
        """Return whether the dump's header names a game of this generation."""

    def identify(self, rom: bytes) -> str:
        """Return the name of the dump's game pack. Raise BadInput, naming the game, if it is not supported."""

    def read_facts(self, rom: bytes) -> GameFacts:
        """Read the game's tables. Raise BadInput for a dump that is damaged or of an unknown release."""

    def read_art(self, rom: bytes, facts: GameFacts) -> Art:
        """Read the game's font, scenery, sprites and title."""
