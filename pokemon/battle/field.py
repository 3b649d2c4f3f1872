"""Follows a battle: who is out on each side, and what the messages tell that the panels do not."""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from pokemon.battle.stats import Combatant, Own, Owner, Side
from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.language.messages import MessageKind
from pokemon.observation import Move, Observation, Pokemon, ScreenName
from pokemon.transcript import last_named

STRUGGLE = 165  # the move's id


class FixedEncounter(NamedTuple):
    """A wild Pokémon that is gone for good once it has fainted or been run from."""

    dex: int
    level: int
    maps: tuple[str, ...]
    survives_blackout: bool = True  # it is still there after the player has lost to it
    roams: bool = False  # it flees in the first turn, and can be met again unless it faints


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
        self.struggles = self.moves_heard = 0
        self.bars_escape = False  # the game has refused outright to let the player run from this battle
        self.is_shiny = False  # the enemy was seen to be, at some point of this battle

    def see(self, seen: Observation) -> None:
        """Take in an observation: update both panels in a battle, and reset on the map."""
        if seen.scene == "overworld":
            self.map = seen.map
            if self.our_panel or self.their_panel or self.ours.is_unknown:
                self.ours, self.theirs = self._new_side(), self._new_side()
                self.our_panel = self.their_panel = None
                self._sent_slot = self.binder = self._item = self._last_move = None
                self._is_fresh, self.is_shiny, self.bars_escape = True, False, False
        if seen.screen == ScreenName.BAG and seen.menu and self.our_panel:
            item = self.facts.item_named.get(seen.menu.selected or "")
            self._item, self._hp_at_bag = item.key if item else None, self.our_panel.hp
        if not seen.battle:
            return
        ours, theirs = seen.battle.player, seen.battle.enemy
        self.is_shiny |= bool(theirs and theirs.shiny)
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
            self.ours, self._is_fresh = self._successor(self.ours), True
        self._follow_our_stats(panel)
        if self._item and self._hp_at_bag is not None and (panel.hp or 0) > self._hp_at_bag:
            self.theirs.heals_since_move += 1
            self._hp_at_bag = None
        self.our_panel = _updated(self.our_panel, panel)

    def _see_theirs(self, panel: Pokemon) -> None:
        if _is_replaced(self.their_panel, panel):
            self.theirs = self._successor(self.theirs)
            self.theirs.status = panel.status
        self._follow_their_stats(panel)
        self.their_panel = _updated(self.their_panel, panel)

    def _successor(self, side: Own) -> Side:
        """Return the record for the Pokémon that takes the place of the one on `side`."""
        return self._new_side()

    def hear(self, message: str) -> None:
        """Take in one of the battle's messages."""
        if not self.their_panel:
            return
        self._last_messages.append(message)
        side = self.theirs if self._words.enemy in message else self.ours
        self._hear_of_moves(message, side)
        self._hear_of_item(message)
        self._follow_effects(message, side)
        if self._words.enabled in message:
            side.disabled.clear()
        elif self._words.disabled in message:
            side.disabled.update(filter(None, [last_named(self.facts.move_named, message)]))

    def _hear_of_moves(self, message: str, side: Side) -> None:
        """Note the move that a message says was used, a Dig or Fly under way, or restored PP."""
        language = self.facts.release.language
        if language.says(MessageKind.OUT_OF_REACH, message):
            side.out_of_reach = True
        elif language.says(MessageKind.PP_CHANGED, message):
            self.ours.spent.clear()
        elif (used := language.match(MessageKind.USED_MOVE, message)) and used.what in self.facts.move_named:
            move = self.facts.move_named[used.what]
            self.moves_heard += 1
            side.out_of_reach = False
            self.theirs.preparations += side is self.ours and not move.power
            if side is self.ours:
                self.theirs.heals_since_move = 0
            self._last_move = move
            self._use(move, side)
            if move.id != STRUGGLE:
                side.moves_used.add(move.name)
            elif side is self.ours:
                self.struggles += 1

    def _hear_of_item(self, message: str) -> None:
        """Note our X Accuracy or Dire Hit, or a trainer's item, if the message tells of one."""
        if self._item in ("X ACCURACY", "DIRE HIT") and self.facts.item_named[self._item].name in message:
            self.ours.never_misses |= self._item == "X ACCURACY"
            self.ours.focused |= self._item == "DIRE HIT"
        elif trainer_item_in(message, self.facts, self.their_panel.name if self.their_panel else None):
            self._last_move = None  # so that an X item's one stage is not put down to a move

    def _borrow_moves(self) -> None:
        """Note that Mimic or Transform has changed our moves."""
        self.ours.has_borrowed_moves = self._are_moves_stale = True
        self.ours.spent.clear()

    def see_move(self, move: Move) -> None:
        """Record whether one of our moves is disabled or out of PP, as the list shows with the cursor on it."""
        (self.ours.disabled.add if move.disabled else self.ours.disabled.discard)(move.name)
        (self.ours.spent.add if move.pp == 0 else self.ours.spent.discard)(move.name)

    def send(self, slot: int) -> None:
        """Record which party slot is being sent out. The panel alone cannot tell two identical members apart."""
        self._sent_slot, self.ours, self._is_fresh = slot, self._successor(self.ours), True

    @property
    def is_lesson(self) -> bool:
        """Whether somebody else is working the battle's menus, for long enough that they could pass for ours."""
        return False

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
        """Return the once-only encounter that this battle may be, unless the enemy has fainted. A shiny is one."""
        panel = self.their_panel or Pokemon()
        if (seen.battle and seen.battle.kind in ("trainer", "safari")) or panel.hp_fraction == 0:
            return None
        species = self.species_of(panel)
        if (listed := fixed_encounter(self.facts, species, panel.level, self.map)) or not self.is_shiny:
            return listed
        return FixedEncounter(species.dex if species else 0, panel.level or 0, (), survives_blackout=False)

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

    def player(self, seen: Observation) -> Combatant | None:
        """Return our Pokémon that is out, if its species and level are known."""
        panel, party = self.our_panel, seen.party or ()
        if panel and (slot := self.out_slot(party)) is not None and (held := party[slot].held_item):
            panel = replace(panel, held_item=held)
        return self._fighter(panel, "player", self.ours, seen.badges)

    def enemy(self, seen: Observation) -> Combatant | None:
        """Return the enemy as its panel last showed it, if its species and level are known."""
        owner: Owner = "trainer" if seen.battle and seen.battle.kind == "trainer" else "wild"
        return self._fighter(self.their_panel, owner, self.theirs, ())

    def _fighter(
        self, panel: Pokemon | None, owner: Owner, changes: Side, badges: tuple[str, ...] | None
    ) -> Combatant | None:
        species = panel and self.species_of(panel)
        if not panel or not species or not panel.level or changes.disguised:
            return None
        return self.facts.generation.battle.new_fighter(panel, species, panel.level, owner, changes, badges)

    @abstractmethod
    def _use(self, move: MoveFacts, side: Own) -> None:
        """Apply what follows from `side`, a generation's own Side, having used a move."""

    @abstractmethod
    def _follow_our_stats(self, panel: Pokemon) -> None:
        """Update our Pokémon's tracked stats from a new reading of its name and HP panel.

        `our_panel` still holds the reading before.
        """

    @abstractmethod
    def _follow_their_stats(self, panel: Pokemon) -> None:
        """Update the enemy's tracked stats from a new reading of its name and HP panel."""

    @abstractmethod
    def _follow_effects(self, message: str, side: Own) -> None:
        """Apply the change of stat or other effect that a message about `side` tells of."""


def fixed_encounter(
    facts: GameFacts, species: Species | None, level: int | None, map_name: str | None
) -> FixedEncounter | None:
    """Return the once-only encounter that a wild Pokémon may be. An argument that is None matches anything."""
    listed = facts.generation.battle.FIXED_ENCOUNTERS
    for one in sorted(listed, key=lambda one: not (one.roams or map_name in one.maps)):  # Suicune may be either
        if species and level:
            fits = (species.dex, level) == (one.dex, one.level)
        elif species:  # a status hides the level
            fits = species.dex == one.dex and (map_name in (None, *one.maps) or one.roams)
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
