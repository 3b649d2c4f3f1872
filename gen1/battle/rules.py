"""Gathers Generation I's battle functions and tables in one module, which implements the BattleRules interface."""

from gen1.battle.catching import BALLS, OBEDIENT_LEVELS, catch_chance
from gen1.battle.damage import damage, hit_chance, reaches
from gen1.battle.effects import traits_of
from gen1.battle.field import Gen1Field
from gen1.battle.items import MEDICINES, ROD_CATCHES, TRAINER_ITEMS
from gen1.battle.stats import Fighter
from gen1.only_one import EXCLUSIVE_CHOICES, FINITE_ITEMS, FIXED_ENCOUNTERS, GIFT_FAMILIES, POKEDEX_SIZE, TMS_ON_SALE

new_field, new_fighter = Gen1Field, Fighter

__all__ = [
    "BALLS", "EXCLUSIVE_CHOICES", "FINITE_ITEMS", "FIXED_ENCOUNTERS", "GIFT_FAMILIES", "MEDICINES", "OBEDIENT_LEVELS",
    "POKEDEX_SIZE", "ROD_CATCHES", "TMS_ON_SALE", "TRAINER_ITEMS", "catch_chance", "damage", "hit_chance",
    "new_field", "new_fighter", "reaches", "traits_of",
]  # fmt: skip
