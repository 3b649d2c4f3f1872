"""Gathers Generation II's battle functions and tables in one module, which implements the BattleRules interface."""

from gen2.battle.catching import BALLS, OBEDIENT_LEVELS, catch_chance
from gen2.battle.damage import damage, hit_chance, reaches
from gen2.battle.effects import traits_of
from gen2.battle.field import Gen2Field
from gen2.battle.items import MEDICINES, ROD_CATCHES, TRAINER_ITEMS
from gen2.battle.stats import Fighter
from gen2.only_one import EXCLUSIVE_CHOICES, FINITE_ITEMS, FIXED_ENCOUNTERS, GIFT_FAMILIES, POKEDEX_SIZE, TMS_ON_SALE

new_field, new_fighter = Gen2Field, Fighter

__all__ = [
    "BALLS", "EXCLUSIVE_CHOICES", "FINITE_ITEMS", "FIXED_ENCOUNTERS", "GIFT_FAMILIES", "MEDICINES", "OBEDIENT_LEVELS",
    "POKEDEX_SIZE", "ROD_CATCHES", "TMS_ON_SALE", "TRAINER_ITEMS", "catch_chance", "damage", "hit_chance",
    "new_field", "new_fighter", "reaches", "traits_of",
]  # fmt: skip
