"""Follows a battle: who is out on each side, and what the messages tell that the panels do not."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.observation import Move, Observation, Pokemon, ScreenName, Status
from pokemon.transcript import last_named

Owner = Literal["player", "trainer", "wild"]


class FixedEncounter(NamedTuple):
    """A wild Pokémon that is gone for good once it has fainted or been run from."""

    dex: int
    level: int
    maps: tuple[str, ...]
    survives_blackout: bool = True  # it is still there after the player has lost to it


@dataclass(slots=True)
class Side:
    """Records what has happened to one side's Pokémon since it was sent out, such as its status and disabled moves.

    A generation's subclass adds its changes of stats.
    """

    status: Status | None = None  # the last one seen, whose penalty is among the adjustments if it applies
    is_unknown: bool = False  # it was out already when the server started
    disabled: set[str] = field(default_factory=set)  # moves, which the screen marks only under the cursor
    has_borrowed_moves: bool = False  # by Mimic or Transform
    may_hurt_itself: bool = False  # a move that seeds or confuses has been used on it
    heals_since_move: int = 0  # potions that the player has used against this enemy since last using a move
    hp_at_revival: float | None = None  # its bar, when the player last revived a member against it
    spent: set[str] = field(default_factory=set)  # moves that their list has shown to have no PP


@dataclass(frozen=True, slots=True)
class Combatant:
    """A Pokémon in a battle whose species and level are known. A generation adds its stats."""

    seen: Pokemon
    species: Species
    level: int
    owner: Owner


class Field(ABC):
    """Tracks who is out on each side of a battle, and their moves. A generation's subclass tracks their stats.

    It lasts from one battle to the next. With `may_be_mid_battle`, the stats of those now out are treated as unknown.
    """

    _new_side: type[Side]

    def __init__(self, facts: GameFacts, *, may_be_mid_battle: bool = False) -> None:
        self.facts = facts
        self.ours, self.theirs = (self._new_side(is_unknown=may_be_mid_battle) for _ in range(2))
        self._words = facts.release.language.battle_words
        self.map: str | None = None  # where the battle began
        self.our_panel: Pokemon | None = None
        self.their_panel: Pokemon | None = None
        self._last_messages: deque[str] = deque(maxlen=2)
        self._last_move: MoveFacts | None = None  # of this turn
        self._item: str | None = None  # by its English name: where the bag's cursor last stood in this turn
        self._hp_at_bag: int | None = None
        self._sent_slot: int | None = None
        self._are_moves_stale = False  # Mimic or Transform was used in this turn
        self._is_fresh = True  # ours has come out, and its panel has not been seen yet
        self.binder: Side | None = None  # the side that last began a move such as Wrap, which goes on by itself
        self.struggles = 0

    def see(self, seen: Observation) -> None:
        """Take in an observation: update both panels in a battle, and reset on the map."""
        if seen.scene == "overworld":
            self.map = seen.map
            if self.our_panel or self.their_panel or self.ours.is_unknown:
                self.ours, self.theirs = self._new_side(), self._new_side()
                self.our_panel = self.their_panel = None
                self._sent_slot = self.binder = self._item = self._last_move = None
                self._is_fresh = True
        if seen.screen == ScreenName.BAG and seen.menu and self.our_panel:
            item = self.facts.item_named.get(seen.menu.selected or "")
            self._item, self._hp_at_bag = item.key if item else None, self.our_panel.hp
        if not seen.battle:
            return
        ours, theirs = seen.battle.player, seen.battle.enemy
        if self._are_moves_stale and self.our_panel and seen.screen == ScreenName.BATTLE_MENU:
            self.our_panel, self._are_moves_stale = replace(self.our_panel, moves=()), False
        if self.our_panel and ours and not ours.name and ours.moves:
            self.our_panel = replace(self.our_panel, moves=ours.moves)
        if ours and ours.name:
            self._see_ours(ours)
        if theirs and theirs.name:
            self._see_theirs(theirs)
        if seen.screen == ScreenName.BATTLE_MENU:
            self._item = self._last_move = None

    def _see_ours(self, panel: Pokemon) -> None:
        if _is_replaced(self.our_panel, panel):
            self.ours, self._is_fresh = self._new_side(), True
        self._follow_our_stats(panel)
        if self._item and self._hp_at_bag is not None and (panel.hp or 0) > self._hp_at_bag:
            self.theirs.heals_since_move += 1
            self._hp_at_bag = None
        self.our_panel = _updated(self.our_panel, panel)

    def _see_theirs(self, panel: Pokemon) -> None:
        if _is_replaced(self.their_panel, panel):
            self.theirs = self._new_side(status=panel.status)
        self._follow_their_stats(panel)
        self.their_panel = _updated(self.their_panel, panel)

    def hear(self, message: str) -> None:
        """Take in one of the battle's messages."""
        if not self.their_panel:
            return
        self._last_messages.append(message)
        self._follow_effects(message)
        side = self.theirs if self._words.enemy in message else self.ours
        if self._words.enabled in message:
            side.disabled.clear()
        elif self._words.disabled in message:
            side.disabled.update(filter(None, [last_named(self.facts.move_named, message)]))

    def see_move(self, move: Move) -> None:
        """Record whether one of our moves is disabled or out of PP, as the list shows with the cursor on it."""
        (self.ours.disabled.add if move.disabled else self.ours.disabled.discard)(move.name)
        (self.ours.spent.add if move.pp == 0 else self.ours.spent.discard)(move.name)

    def send(self, slot: int) -> None:
        """Record which party slot is being sent out. The panel alone cannot tell two identical members apart."""
        self._sent_slot, self.ours, self._is_fresh = slot, self._new_side(), True

    @property
    def our_moves(self) -> tuple[Move, ...]:
        """The moves of our Pokémon that is out, marked where they are known to be disabled or out of PP."""
        moves = self.our_panel.moves if self.our_panel else ()
        moves = tuple(replace(move, pp=0) if move.name in self.ours.spent else move for move in moves)
        return tuple(replace(move, disabled=True) if move.name in self.ours.disabled else move for move in moves)

    def announced(self) -> Species | None:
        """Return the species last named in a message. When a switch is offered, that is the trainer's next Pokémon."""
        return self.facts.species_named.get(last_named(self.facts.species_named, " ".join(self._last_messages)) or "")

    def fixed_encounter(self, seen: Observation) -> FixedEncounter | None:
        """Return the once-only encounter that this battle may be, unless the enemy has already fainted."""
        panel = self.their_panel or Pokemon()
        if (seen.battle and seen.battle.kind in ("trainer", "safari")) or panel.hp_fraction == 0:
            return None
        return fixed_encounter(self.facts, self.species_of(panel), panel.level, self.map)

    def out_slot(self, party: Sequence[Pokemon]) -> int | None:
        """Return the party slot of our Pokémon that is out. Of identical members, prefer the one that was sent."""
        if not (out := self.our_panel):
            return None
        twins = [slot for slot, member in enumerate(party) if (member.name, member.max_hp) == (out.name, out.max_hp)]
        # The list may be ahead of the panel, as just after a potion.
        alike = [slot for slot in twins if party[slot].hp == out.hp] or twins
        return self._sent_slot if self._sent_slot in alike else next(iter(alike), None)

    def species_of(self, pokemon: Pokemon) -> Species | None:
        """Return a Pokémon's species, or None if it cannot be told, as for a ghost.

        A party member's name is taken for its species until its summary page has been seen.
        """
        name = pokemon.name if pokemon is self.their_panel else pokemon.species or pokemon.name
        return self.facts.species_named.get(name or "")

    @abstractmethod
    def player(self, seen: Observation) -> Combatant | None:
        """Return our Pokémon that is out, if its species and level are known."""

    @abstractmethod
    def enemy(self, seen: Observation) -> Combatant | None:
        """Return the enemy as its panel last showed it, if its species and level are known."""

    @abstractmethod
    def _follow_our_stats(self, panel: Pokemon) -> None:
        """Update our Pokémon's tracked stats from a new reading of its name and HP panel.

        `our_panel` still holds the reading before.
        """

    @abstractmethod
    def _follow_their_stats(self, panel: Pokemon) -> None:
        """Update the enemy's tracked stats from a new reading of its name and HP panel."""

    @abstractmethod
    def _follow_effects(self, message: str) -> None:
        """Apply the effect of the move, item or change of stat that a message tells of."""


def fixed_encounter(
    facts: GameFacts, species: Species | None, level: int | None, map_name: str | None
) -> FixedEncounter | None:
    """Return the once-only encounter that a wild Pokémon may be. An argument that is None matches anything."""
    for one in facts.generation.battle.FIXED_ENCOUNTERS:
        if species and level:
            fits = (species.dex, level) == (one.dex, one.level)
        elif species:  # a status hides the level
            fits = species.dex == one.dex and map_name in (None, *one.maps)
        else:
            fits = map_name in one.maps and level in (None, one.level)
        if fits:
            return one
    return None


def trainer_item_in(message: str, facts: GameFacts, enemy: str | None) -> str | None:
    """Return the item that a message says the enemy's trainer used, if it names both such an item and the enemy."""
    if not enemy or enemy not in message:
        return None
    keys = facts.generation.battle.TRAINER_ITEMS
    return last_named((facts.item_named[key].name for key in keys if key in facts.item_named), message)


def _is_replaced(before: Pokemon | None, now: Pokemon) -> bool:
    """Whether a panel now shows another Pokémon than before."""
    if before is None:
        return False
    has_risen = before.hp_fraction == 0 and bool(now.hp_fraction)  # the next of the same species
    return before.name != now.name or has_risen


def _updated(before: Pokemon | None, now: Pokemon) -> Pokemon:
    """Return the new panel, keeping the earlier level and moves where it does not show them."""
    if before is None or before.name != now.name or (now.level and now.moves):
        return now
    return replace(now, level=now.level or before.level, moves=now.moves or before.moves)
