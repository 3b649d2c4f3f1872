"""Describes what an obstacle needs, and checks whether the player has it."""

from collections.abc import Collection
from typing import NamedTuple

from pokemon.facts import GameFacts
from pokemon.observation import Observation


class Need(NamedTuple):
    """What it takes to pass an obstacle: a field move, an item, badges or a story event.

    If it names no move, item or badge, nothing that the player carries will help.
    """

    obstacle: str  # "a tree at 15,18"
    map_id: int
    move: str | None = None
    item: str | None = None
    badges: tuple[str, ...] = ()
    liftable: bool = False  # the agent can probably clear it on the spot, and may prefer that to a long way round
    event: str | None = None  # of the story, which would open it
    any_of: tuple[str, ...] = ()  # items, of which one will do

    @property
    def can_be_met(self) -> bool:
        return bool(self.move or self.item or self.badges or self.liftable or self.event)


class Abilities:
    """Checks needs against the party, bag and badges of one observation.

    Whatever has not been read yet is assumed to be there. The navigator reads it before the route is walked.
    """

    def __init__(self, facts: GameFacts, seen: Observation, told: Collection[Need] = ()) -> None:
        self._facts, self._seen, self._told = facts, seen, told
        self._moves = {move.name for member in seen.party or () for move in member.moves}

    @property
    def holdings(self) -> object:
        """Return the party, bag and badges as one value, to be compared with those of a later observation."""
        return self._seen.party, self._seen.bag, self._seen.badges

    def has(self, need: Need) -> bool:
        """Return whether the need is known to be met, and not merely assumed to be."""
        return not self.lack(need) and not self.sources(need, unknown_only=True)

    def bars(self, need: Need) -> bool:
        """Return whether an obstacle's requirement is unmet, so that routes must avoid the obstacle.

        One that the agent could clear is avoided only after the agent has been told of it.
        """
        return bool(self.lack(need)) and (not need.liftable or need in self._told)

    def lack(self, need: Need) -> str | None:
        """Return why the player cannot pass, or None if the need is met or may be."""
        if need.any_of:
            return need.obstacle if all(self._carries(item) is False for item in need.any_of) else None
        if not (need.move or need.item or need.badges):
            return need.obstacle
        move = need.move and need.move.title()
        if need.move and self._knows(need.move) is False:
            return f"{need.obstacle} needs {move}, which nobody knows"
        if need.item and self._carries(need.item) is False:
            return f"{need.obstacle} needs the {need.item}, which is not in the bag"
        held = self._seen.badges
        if missing := [badge for badge in self._badges(need) if held is not None and badge not in held]:
            needs = f"needs {move}, which needs" if move else "needs"
            return f"{need.obstacle} {needs} the {' and '.join(missing)} badge{'s' * (len(missing) > 1)}"
        return None

    def sources(self, need: Need, *, unknown_only: bool) -> set[str]:
        """Return the menus that show whether this need is met, named as `refresh` names them."""
        answers = {
            **({"moves": self._knows(need.move)} if need.move else {}),
            **({"bag": self._seen.bag} if need.item or need.any_of else {}),
            **({"card": self._seen.badges} if self._badges(need) else {}),
        }
        return {menu for menu, answer in answers.items() if answer is None or not unknown_only}

    def _badges(self, need: Need) -> tuple[str, ...]:
        badge = self._facts.field_badges.get(need.move or "")
        return (badge,) if badge else need.badges

    def _knows(self, key: str) -> bool | None:
        party, wanted = self._seen.party, self._facts.move_named.get(key)
        if wanted and wanted.name in self._moves:
            return True
        return False if not wanted or (party is not None and all(member.moves for member in party)) else None

    def _carries(self, key: str) -> bool | None:
        bag, wanted = self._seen.bag, self._facts.item_named.get(key)
        return None if bag is None else bool(wanted and any(item.name == wanted.name for item in bag))


class AllAbilities(Abilities):
    """Abilities that meet every need that can be met, for finding the route that a fully equipped player would take."""

    def lack(self, need: Need) -> str | None:
        return None if need.can_be_met else need.obstacle
