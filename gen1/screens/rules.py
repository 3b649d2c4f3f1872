"""Gathers Generation I's screen and ROM readers in one module, which implements the ScreenRules interface."""

from gen1.rom import read_art as read_art
from gen1.rom import read_facts as read_facts
from gen1.rom import recognises_rom as recognises_rom
from gen1.screens.broken_boxes import leave_scene_in_doubt as leave_scene_in_doubt
from gen1.screens.counts import with_overflowed_tens as with_overflowed_tens
from gen1.screens.parser import parse as parse
from gen1.screens.whole import is_trainer_card as is_trainer_card
