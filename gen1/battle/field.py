"""What a battle's messages tell that its panels do not: stat stages, screens, and who comes next."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from gen1.battle.effects import STAT_EFFECTS, Effect, MoveId
from gen1.battle.stats import Changes, Fighter, Owner, Stat
from gen1.only_one import FixedEncounter, fixed_encounter
from pokemon.facts import GameFacts, MoveFacts, Species
from pokemon.language.messages import MessageKind
from pokemon.observation import Move, Observation, Pokemon, ScreenName
from pokemon.transcript import last_named

SHIELDS: dict[int, Stat] = {Effect.REFLECT: "defense", Effect.LIGHT_SCREEN: "special"}
CURES = frozenset({"ANTIDOTE", "BURN HEAL", "ICE HEAL", "AWAKENING", "PARLYZ HEAL", "FULL HEAL", "FULL RESTORE"})
# By English name, from engine/battle/trainer_ai.asm
TRAINER_ITEMS = (
    "POTION", "SUPER POTION", "HYPER POTION", "FULL RESTORE", "FULL HEAL", "GUARD SPEC.", "X ATTACK", "X DEFEND",
    "X SPEED", "X SPECIAL",
)  # fmt: skip
SELF_HARM_EFFECTS = (Effect.CONFUSE, Effect.CONFUSION_CHANCE, Effect.LEECH_SEED)


class Field:
    """Follows one battle after another. With `may_be_mid_battle`, the stats of those who are out are not trusted."""

    def __init__(self, facts: GameFacts, *, may_be_mid_battle: bool = False) -> None:
        self.facts = facts
        self.ours, self.theirs = Changes(is_unknown=may_be_mid_battle), Changes(is_unknown=may_be_mid_battle)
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
        self.binder: Changes | None = None  # the side that last began a move such as Wrap, which goes on by itself
        self.struggles = 0

    def see(self, seen: Observation) -> None:
        if seen.scene == "overworld":
            self.map = seen.map
            if self.our_panel or self.their_panel or self.ours.is_unknown:
                self.ours, self.theirs, self.our_panel, self.their_panel = Changes(), Changes(), None, None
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
        before = self.our_panel
        if _is_replaced(before, panel):
            self.ours, self._is_fresh = Changes(), True
        if self._is_fresh and _shows_status(panel):
            self.ours.status, self._is_fresh = panel.status, False
            self.ours.recalculate()
        elif before and _has_grown(before, panel):
            self.ours.recalculate()
        elif _shows_status(panel) and panel.status != self.ours.status:
            self._see_cure(panel)
            self.ours.status = panel.status
            self.ours.penalise()
        if self._item and self._hp_at_bag is not None and (panel.hp or 0) > self._hp_at_bag:
            self.theirs.heals_since_move += 1
            self._hp_at_bag = None
        self.our_panel = _updated(before, panel)

    def _see_cure(self, panel: Pokemon) -> None:
        """A Full Restore that also restores HP leaves the stats alone, penalty and all. So does the flute."""
        if panel.status or self._item not in CURES:
            return
        if self._item != "FULL RESTORE" or self._hp_at_bag == panel.max_hp:
            self.ours.restore_plain_stats()

    def _see_theirs(self, panel: Pokemon) -> None:
        """A trainer's cure leaves a penalty in place, and one that comes back with its status has none."""
        if _is_replaced(self.their_panel, panel):
            self.theirs = Changes(status=panel.status)
        elif _shows_status(panel) and panel.status != self.theirs.status:
            self.theirs.status = panel.status
            self.theirs.penalise()
        self.their_panel = _updated(self.their_panel, panel)

    def see_move(self, move: Move) -> None:
        """As the list describes it once the cursor has rested on it."""
        (self.ours.disabled.add if move.disabled else self.ours.disabled.discard)(move.name)
        (self.ours.spent.add if move.pp == 0 else self.ours.spent.discard)(move.name)

    def send(self, slot: int) -> None:
        """The panels cannot tell one twin from another."""
        self._sent_slot, self.ours, self._is_fresh = slot, Changes(), True

    @property
    def our_moves(self) -> tuple[Move, ...]:
        moves = self.our_panel.moves if self.our_panel else ()
        moves = tuple(replace(move, pp=0) if move.name in self.ours.spent else move for move in moves)
        return tuple(replace(move, disabled=True) if move.name in self.ours.disabled else move for move in moves)

    def hear(self, message: str) -> None:
        if not self.their_panel:
            return
        words = self._words
        self._last_messages.append(message)
        side = self.theirs if words.enemy in message else self.ours
        self._hear_of_moves(message, side)
        self._hear_of_item(message)
        if words.enabled in message:
            side.disabled.clear()
        elif words.disabled in message:
            side.disabled.update(filter(None, [last_named(self.facts.move_named, message)]))
        direction = (words.rose in message) - (words.fell in message)
        for label, stat in words.stats.items():
            if direction and re.search(f"(?<![A-Z]){re.escape(label)}(?![A-Z])", message):
                self._shift(side, stat, direction * (2 if any(word in message for word in words.greatly) else 1))
                return

    def _shift(self, side: Changes, stat: Stat | None, stages: int) -> None:
        """Follow a change of stage. The side that did not make the move gets its status's penalty again."""
        moved, move_stages = STAT_EFFECTS.get(self._last_move.effect if self._last_move else 0, (None, 0))
        is_by_move = stat == moved and stages * move_stages > 0  # German words two stages as it does one
        side.shift(stat, move_stages if is_by_move else stages)
        (side if stages < 0 else self._other(side)).penalise()
        self._last_move = None

    def _other(self, side: Changes) -> Changes:
        return self.theirs if side is self.ours else self.ours

    def _hear_of_item(self, message: str) -> None:
        if self._item in ("X ACCURACY", "DIRE HIT") and self.facts.item_named[self._item].name in message:
            self.ours.never_misses |= self._item == "X ACCURACY"
            self.ours.focused |= self._item == "DIRE HIT"
        elif trainer_item_in(message, self.facts, self.their_panel.name if self.their_panel else None):
            self._last_move = None  # so that an X item's one stage is not put down to a move

    def announced(self) -> Species | None:
        """Who was named last: a trainer's next Pokémon, when a switch is offered."""
        return self.facts.species_named.get(last_named(self.facts.species_named, " ".join(self._last_messages)) or "")

    def player(self, seen: Observation) -> Fighter | None:
        return self._fighter(self.our_panel, "player", self.ours, seen.badges)

    def enemy(self, seen: Observation) -> Fighter | None:
        """The party screen hides the panel, so this is the last one shown."""
        owner: Owner = "trainer" if seen.battle and seen.battle.kind == "trainer" else "wild"
        return self._fighter(self.their_panel, owner, self.theirs, ())

    def fixed_encounter(self, seen: Observation) -> FixedEncounter | None:
        """Return the wild Pokémon that comes only once, if this battle may be with one and it still stands."""
        panel = self.their_panel or Pokemon()
        if (seen.battle and seen.battle.kind in ("trainer", "safari")) or panel.hp_fraction == 0:
            return None
        return fixed_encounter(self.species_of(panel), panel.level, self.map)

    def is_out(self, member: Pokemon) -> bool:
        out = self.our_panel
        return out is not None and (member.name, member.max_hp, member.hp) == (out.name, out.max_hp, out.hp)

    def out_slot(self, party: Sequence[Pokemon]) -> int | None:
        """Of twins who are alike even in HP, the one who was sent out, or else the first."""
        alike = [slot for slot, member in enumerate(party) if self.is_out(member)]
        if not alike and (out := self.our_panel):  # the list may be ahead of the panel, as just after a potion
            alike = [
                slot for slot, member in enumerate(party) if (member.name, member.max_hp) == (out.name, out.max_hp)
            ]
        return self._sent_slot if self._sent_slot in alike else next(iter(alike), None)

    def species_of(self, pokemon: Pokemon) -> Species | None:
        """None for a ghost. Until a member's summary page has been seen, its name is taken for its species."""
        name = pokemon.name if pokemon is self.their_panel else pokemon.species or pokemon.name
        return self.facts.species_named.get(name or "")

    def _fighter(
        self, panel: Pokemon | None, owner: Owner, changes: Changes, badges: tuple[str, ...] | None
    ) -> Fighter | None:
        species = panel and self.species_of(panel)
        if not panel or not species or not panel.level or changes.disguised:
            return None
        return Fighter(panel, species, panel.level, owner, changes, badges)

    def _hear_of_moves(self, message: str, side: Changes) -> None:
        language = self.facts.release.language
        if language.says(MessageKind.OUT_OF_REACH, message):
            side.out_of_reach = True
        elif language.says(MessageKind.PP_CHANGED, message):
            self.ours.spent.clear()
        elif (used := language.match(MessageKind.USED_MOVE, message)) and used.what in self.facts.move_named:
            move = self.facts.move_named[used.what]
            side.out_of_reach = False
            self.binder = side if move.effect in (Effect.TRAP, Effect.BIDE) else None
            self.theirs.preparations += side is self.ours and not move.power
            if side is self.ours:
                self.theirs.heals_since_move = 0
            self._last_move = move
            self._use(move.effect, side)
            if move.id != MoveId.STRUGGLE:
                side.moves_used.add(move.name)
            elif side is self.ours:
                self.struggles += 1

    def _use(self, effect: int, side: Changes) -> None:
        if effect in SHIELDS:
            side.shielded.add(SHIELDS[effect])
        elif effect == Effect.HAZE:
            self.ours.clear()
            self.theirs.clear()
        elif effect == Effect.FOCUS_ENERGY:
            side.focused = True
        elif effect in SELF_HARM_EFFECTS:
            self._other(side).may_hurt_itself = True
        elif effect in (Effect.TRANSFORM, Effect.CONVERSION):
            side.disguised = True
        if effect in (Effect.TRANSFORM, Effect.MIMIC) and side is self.ours:
            side.has_borrowed_moves = self._are_moves_stale = True
            side.spent.clear()


def trainer_item_in(message: str, facts: GameFacts, enemy: str | None) -> str | None:
    """Return the item that a battle's message says a trainer used. Only that message names both it and the enemy."""
    if not enemy or enemy not in message:
        return None
    return last_named((facts.item_named[key].name for key in TRAINER_ITEMS if key in facts.item_named), message)


def _shows_status(panel: Pokemon) -> bool:
    """A status takes the level's place, so a panel with neither is half drawn."""
    return bool(panel.status or panel.level)


def _has_grown(before: Pokemon, now: Pokemon) -> bool:
    """Every level adds HP. The level itself is no guide: a status hides it."""
    return bool(before.max_hp and now.max_hp and before.max_hp != now.max_hp)


def _is_replaced(before: Pokemon | None, now: Pokemon) -> bool:
    if before is None:
        return False
    has_risen = before.hp_fraction == 0 and bool(now.hp_fraction)  # the next of the same species
    return before.name != now.name or has_risen


def _updated(before: Pokemon | None, now: Pokemon) -> Pokemon:
    """A status takes the level's place on a panel, and the moves show only while their list is open."""
    if before is None or before.name != now.name or (now.level and now.moves):
        return now
    return replace(now, level=now.level or before.level, moves=now.moves or before.moves)
