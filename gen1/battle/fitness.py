"""The old place of two functions of pokemon.battle.party."""

from pokemon.battle.party import is_low_on_hp, is_worn

__all__ = ["is_low_on_hp", "is_worn"]
