"""Follows who is out in a Generation II battle."""

from pokemon.battle import field
from pokemon.observation import Observation, Pokemon


class Field(field.Field):
    """Tracks the two panels and disabled moves. Stats are not tracked, so neither side is known well enough to rate."""

    _new_side = field.Side

    def player(self, seen: Observation) -> None:
        return None

    def enemy(self, seen: Observation) -> None:
        return None

    def _follow_our_stats(self, panel: Pokemon) -> None:
        pass

    def _follow_their_stats(self, panel: Pokemon) -> None:
        pass

    def _follow_effects(self, message: str) -> None:
        pass
