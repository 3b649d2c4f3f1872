"""Defines the interface through which shared code uses a generation's battle calculations.

Items go by their English names.
"""

from typing import Protocol

from pokemon.battle.damage import Damage
from pokemon.battle.field import Field, FixedEncounter
from pokemon.battle.medicine import Medicine
from pokemon.battle.stats import Combatant, Own, Owner
from pokemon.battle.traits import Traits
from pokemon.facts import GameFacts, MoveFacts, Species, Square
from pokemon.observation import Pokemon


class BattleRules(Protocol):
    """The interface to one Pokémon generation's item tables and battle calculations, such as damage and catch odds.

    A module with these names implements it.
    """

    MEDICINES: dict[str, Medicine]  # within each kind, the least precious first
    BALLS: dict[str, Own]  # cheapest first
    OBEDIENT_LEVELS: dict[str, int]  # by badge: above these, a traded Pokémon may use another move than it is told
    TRAINER_ITEMS: tuple[str, ...]  # those that an enemy trainer may use
    ROD_CATCHES: dict[str, set[int]]  # Pokédex numbers, for the rods that catch the same in all waters
    FINITE_ITEMS: frozenset[str]  # no shop sells them
    TMS_ON_SALE: frozenset[str]
    POKEDEX_SIZE: int
    GIFT_FAMILIES: tuple[tuple[int, ...], ...]  # Pokédex numbers of those that some release has none of in the wild
    FIXED_ENCOUNTERS: tuple[FixedEncounter, ...]
    EXCLUSIVE_CHOICES: dict[str, dict[Square, str]]  # by map: to take one of these is to give up the others

    def new_field(self, facts: GameFacts, *, may_be_mid_battle: bool) -> Field:
        """Create the object that tracks which Pokémon are out in this game's battles, and their stats."""

    def new_fighter(
        self,
        seen: Pokemon,
        species: Species,
        level: int,
        owner: Owner,
        changes: Own = ...,
        badges: tuple[str, ...] | None = (),
    ) -> Combatant:
        """Return a Pokémon in a battle, by default as it comes out. `badges` is None if they have not been seen."""

    def traits_of(self, move: MoveFacts) -> Traits:
        """Return what a move does besides its damage."""

    def damage(self, facts: GameFacts, move: MoveFacts, attacker: Own, defender: Own) -> Damage | None:
        """Return the damage that a move deals, or None if it deals none or the amount cannot be told."""

    def hit_chance(self, facts: GameFacts, move: MoveFacts, attacker: Own, defender: Own) -> float:
        """Return the chance that a move hits."""

    def reaches(self, facts: GameFacts, move: MoveFacts, defender: Own) -> bool:
        """Whether a move can hit a defender that is in the middle of Dig or Fly."""

    def catch_chance(self, ball: Own, enemy: Own, ours: Own = None, hp: float | None = None) -> float:
        """Return the chance that one throw catches the enemy. Give `hp` to ask about another HP than it has now."""
