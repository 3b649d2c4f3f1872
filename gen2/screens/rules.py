"""Gathers Generation II's screen readers in one module, which implements the ScreenRules interface."""

from gen2.screens import whole
from gen2.screens.parser import parse as parse
from gen2.sprite_symbols import with_drawn_symbols as with_drawn_symbols
from pokemon.screens.broken_boxes import leave_scene_in_doubt as leave_scene_in_doubt
from pokemon.symbols import Grid


def is_trainer_card(rows: Grid, language: str) -> bool:
    return whole.is_trainer_card(rows)
