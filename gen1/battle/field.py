"""What a battle's messages tell that its panels do not: stat stages, screens, and who comes next."""

import re
from collections import deque
from collections.abc import Sequence
from dataclasses import replace

from gen1.battle.effects import Effect, MoveId
from gen1.battle.stats import Changes, Fighter, Owner, Stat
from gen1.facts import GameFacts, Species
from gen1.languages import MessageKind
from gen1.messages import last_named
from gen1.observation import Move, Observation, Pokemon

SHIELDS: dict[int, Stat] = {Effect.REFLECT: "defense", Effect.LIGHT_SCREEN: "special"}
FOLLOWED_EFFECTS = frozenset({*SHIELDS, Effect.HAZE, Effect.TRANSFORM, Effect.CONVERSION})


class Field:
    """Follows one battle after another."""

    def __init__(self, facts: GameFacts) -> None:
        self.facts = facts
        self.ours, self.theirs = Changes(), Changes()
        self._words = facts.release.language.battle_words
        self.map: str | None = None  # where the battle began
        self.our_panel: Pokemon | None = None
        self.their_panel: Pokemon | None = None
        self._last_messages: deque[str] = deque(maxlen=2)
        self._sent_slot: int | None = None
        self.binder: Changes | None = None  # the side that last began a move such as Wrap, which goes on by itself
        self.struggles = 0

    def see(self, seen: Observation) -> None:
        if seen.scene == "overworld" and (self.our_panel or self.their_panel):
            self.ours, self.theirs, self.our_panel, self.their_panel = Changes(), Changes(), None, None
            self._sent_slot = self.binder = None
        if seen.scene == "overworld":
            self.map = seen.map
        if not seen.battle:
            return
        if self.our_panel and seen.battle.player and not seen.battle.player.name and seen.battle.player.moves:
            self.our_panel = replace(self.our_panel, moves=seen.battle.player.moves)
        ours, theirs = seen.battle.player, seen.battle.enemy
        if ours and ours.name:
            if _is_replaced(self.our_panel, ours):
                self.ours = Changes()
            elif self.our_panel and ours.level and self.our_panel.level != ours.level:
                self.ours.extra_boosts.clear()
            self.our_panel = _updated(self.our_panel, ours)
        if theirs and theirs.name:
            if _is_replaced(self.their_panel, theirs):
                self.theirs = Changes()
            self.their_panel = _updated(self.their_panel, theirs)

    def see_move(self, move: Move) -> None:
        """As the list describes it once the cursor has rested on it."""
        (self.ours.disabled.add if move.disabled else self.ours.disabled.discard)(move.name)
        (self.ours.spent.add if move.pp == 0 else self.ours.spent.discard)(move.name)

    def send(self, slot: int) -> None:
        """The panels cannot tell one twin from another."""
        self._sent_slot, self.ours = slot, Changes()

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
        if words.enabled in message:
            side.disabled.clear()
        elif words.disabled in message:
            side.disabled.update(filter(None, [last_named(self.facts.move_named, message)]))
        direction = (words.rose in message) - (words.fell in message)
        for label, stat in words.stats.items():
            if direction and re.search(f"(?<![A-Z]){re.escape(label)}(?![A-Z])", message):
                side.shift(stat, direction * (2 if any(word in message for word in words.greatly) else 1))
                return

    def announced(self) -> Species | None:
        """Who was named last: a trainer's next Pokémon, when a switch is offered."""
        return self.facts.species_named.get(last_named(self.facts.species_named, " ".join(self._last_messages)) or "")

    def player(self, seen: Observation) -> Fighter | None:
        return self._fighter(self.our_panel, "player", self.ours, seen.badges)

    def enemy(self, seen: Observation) -> Fighter | None:
        """The party screen hides the panel, so this is the last one shown."""
        owner: Owner = "trainer" if seen.battle and seen.battle.kind == "trainer" else "wild"
        return self._fighter(self.their_panel, owner, self.theirs, ())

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
            if move.effect in FOLLOWED_EFFECTS:
                self._use(move.effect, side)
            if move.id != MoveId.STRUGGLE:
                side.moves_used.add(move.name)
            elif side is self.ours:
                self.struggles += 1

    def _use(self, effect: int, side: Changes) -> None:
        if effect in SHIELDS:
            side.shielded.add(SHIELDS[effect])
        elif effect == Effect.HAZE:
            self.ours, self.theirs = Changes(disguised=self.ours.disguised), Changes(disguised=self.theirs.disguised)
        else:
            side.disguised = True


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
