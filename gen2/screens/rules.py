"""Gathers Generation II's screen readers in one module, which implements the ScreenRules interface."""

from collections.abc import Callable

from gen2.screens import whole
from gen2.screens.parser import parse as parse
from pokemon.screens.broken_boxes import leave_scene_in_doubt as leave_scene_in_doubt
from pokemon.symbols import Grid


def is_trainer_card(rows: Grid, language: str) -> bool:
    return whole.is_trainer_card(rows)


def with_overflowed_tens(grid: Grid, tile_at: Callable[[int, int], int | None]) -> Grid:
    """Return the grid as it is: these games keep every count under 100."""
    return grid
