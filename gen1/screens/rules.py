"""Gathers Generation I's screen readers in one module, which implements the ScreenRules interface."""

from gen1.screens.counts import with_overflowed_tens
from gen1.screens.parser import parse as parse
from gen1.screens.whole import is_trainer_card as is_trainer_card
from pokemon.screens.broken_boxes import leave_scene_in_doubt as leave_scene_in_doubt

with_drawn_symbols = with_overflowed_tens
