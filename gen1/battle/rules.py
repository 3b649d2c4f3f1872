"""Gathers Generation I's battle functions and tables in one module, which implements the BattleRules interface."""

from gen1.battle.advice import advise
from gen1.battle.catching import BALLS, catch_chance, harmless_moves, softening_move
from gen1.battle.duel import Duel
from gen1.battle.field import Gen1Field
from gen1.battle.items import BOOSTERS, MEDICINES, ROD_CATCHES, TRAINER_ITEMS
from gen1.battle.movesets import is_hm_move, least_useful
from gen1.battle.stats import Fighter
from gen1.battle.tactics import best_move, can_hurt, is_attack, rough_rating
from gen1.only_one import EXCLUSIVE_CHOICES, FINITE_ITEMS, FIXED_ENCOUNTERS, is_finite_item, is_irreplaceable

new_field, new_fighter, forecast = Gen1Field, Fighter, Duel

__all__ = [
    "BALLS", "BOOSTERS", "EXCLUSIVE_CHOICES", "FINITE_ITEMS", "FIXED_ENCOUNTERS", "MEDICINES", "ROD_CATCHES",
    "TRAINER_ITEMS", "advise", "best_move", "can_hurt", "catch_chance", "forecast", "harmless_moves", "is_attack",
    "is_finite_item", "is_hm_move", "is_irreplaceable", "least_useful", "new_field", "new_fighter", "rough_rating",
    "softening_move",
]  # fmt: skip
