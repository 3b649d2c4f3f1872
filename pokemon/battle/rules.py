"""Defines the interface through which shared code uses a generation's battle calculations.

Items go by their English names.
"""

from collections.abc import Collection, Sequence
from typing import Any, Protocol, TypeAlias

from pokemon.battle.field import Combatant, Field, FixedEncounter, Owner
from pokemon.battle.forecast import Forecast
from pokemon.battle.medicine import Medicine
from pokemon.facts import GameFacts, MoveFacts, Species, Square
from pokemon.observation import Move, Observation, Pokemon

# A generation's own type of ball, Field or Combatant, which shared code only hands back to it
Own: TypeAlias = Any


class BattleRules(Protocol):
    """The interface to one Pokémon generation's item tables and battle calculations, such as forecasts and catch odds.

    A module with these names implements it.
    """

    MEDICINES: dict[str, Medicine]  # within each kind, the least precious first
    BOOSTERS: dict[str, Any]  # X items
    BALLS: dict[str, Own]  # cheapest first
    TRAINER_ITEMS: tuple[str, ...]  # those that an enemy trainer may use
    ROD_CATCHES: dict[str, set[int]]  # Pokédex numbers, for the rods that catch the same in all waters
    FINITE_ITEMS: frozenset[str]  # no shop sells them
    FIXED_ENCOUNTERS: tuple[FixedEncounter, ...]
    EXCLUSIVE_CHOICES: dict[str, dict[Square, str]]  # by map: to take one of these is to give up the others

    def new_field(self, facts: GameFacts, *, may_be_mid_battle: bool) -> Field:
        """Create the object that tracks which Pokémon are out in this game's battles, and their stats."""

    def new_fighter(
        self, seen: Pokemon, species: Species, level: int, owner: Owner, *, badges: tuple[str, ...] | None = ()
    ) -> Combatant:
        """Return a Pokémon as it would be on coming out. `badges` is None if they have not been seen."""

    def forecast(self, facts: GameFacts, moves: Sequence[Move], ours: Own, enemy: Own) -> Forecast:
        """Work out how a fight between two Combatants is expected to go."""

    def advise(self, field: Own, seen: Observation) -> dict[str, object]:
        """Return a reply's advice on the decision that the battle is waiting for."""

    def best_move(self, facts: GameFacts, moves: Sequence[Move], attacker: Own, defender: Own) -> Move | None:
        """Return the move to use, or None if none is usable. A side that is not known is None."""

    def can_hurt(self, facts: GameFacts, moves: Sequence[Move], defender: Own) -> bool:
        """Whether any usable move damages the defender, which is None if it is not known."""

    def rough_rating(self, facts: GameFacts, member: Pokemon, species: Species | None, enemy: Species | None) -> float:
        """Return a rough score of how well a member would do if sent out."""

    def is_attack(self, move: MoveFacts) -> bool:
        """Whether a move deals damage."""

    def catch_chance(self, ball: Own, enemy: Own) -> float:
        """Return the chance that one throw catches the enemy."""

    def harmless_moves(self, facts: GameFacts, moves: Sequence[Move], ours: Own, enemy: Own) -> Sequence[Move]:
        """Return the moves that cannot make the enemy faint, even with the worst luck."""

    def softening_move(self, facts: GameFacts, moves: Sequence[Move], ours: Own, enemy: Own, ball: Own) -> Move | None:
        """Return the move that best prepares the enemy for the ball, or None to throw now."""

    def least_useful(
        self, facts: GameFacts, species: Species | None, moves: Sequence[MoveFacts], keep: Collection[str]
    ) -> MoveFacts:
        """Return the move to go without, of four old ones and a new one. Those in `keep` are kept."""

    def is_hm_move(self, facts: GameFacts, move: MoveFacts) -> bool:
        """Whether an HM teaches this move, so that it cannot be forgotten."""

    def is_finite_item(self, facts: GameFacts, name: str) -> bool:
        """Whether an item that can be used up can never be bought. `name` is in English or as on screen."""

    def is_irreplaceable(self, facts: GameFacts, species: Species) -> bool:
        """Whether a Pokémon that is released or traded away cannot be caught again."""
