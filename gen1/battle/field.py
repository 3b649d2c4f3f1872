"""What a battle's messages tell that its panels do not: stat stages, screens, and who comes next."""

from collections import deque
from dataclasses import replace

from gen1.battle.effects import Effect
from gen1.battle.stats import Changes, Fighter, Owner, Stat
from gen1.facts import GameFacts, Species
from gen1.observation import Move, Observation, Pokemon

SHIELDS: dict[int, Stat] = {Effect.REFLECT: "defense", Effect.LIGHT_SCREEN: "special"}
FOLLOWED_EFFECTS = frozenset({*SHIELDS, Effect.HAZE, Effect.TRANSFORM, Effect.CONVERSION})


class Field:
    """Follows one battle after another."""

    def __init__(self, facts: GameFacts) -> None:
        self.facts = facts
        self.ours, self.theirs = Changes(), Changes()
        self._words = facts.release.language.battle_words
        self._followed_moves = [move for move in facts.moves.values() if move.effect in FOLLOWED_EFFECTS]
        self.map: str | None = None  # where the battle began
        self.our_panel: Pokemon | None = None
        self.their_panel: Pokemon | None = None
        self._last_messages: deque[str] = deque(maxlen=2)

    def see(self, seen: Observation) -> None:
        if seen.scene == "overworld" and (self.our_panel or self.their_panel):
            self.ours, self.theirs, self.our_panel, self.their_panel = Changes(), Changes(), None, None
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

    @property
    def our_moves(self) -> tuple[Move, ...]:
        moves = self.our_panel.moves if self.our_panel else ()
        return tuple(replace(move, disabled=True) if move.name in self.ours.disabled else move for move in moves)

    def hear(self, message: str) -> None:
        if not self.their_panel:
            return
        words = self._words
        self._last_messages.append(message)
        side = self.theirs if message.startswith(words.enemy) else self.ours
        if words.enabled in message:
            side.disabled.clear()
        elif words.disabled in message:
            side.disabled.update(name for name in self.facts.move_named if f" {name}{words.disabled}" in message)
        direction = (words.rose in message) - (words.fell in message)
        for label, stat in words.stats.items():
            if direction and label in message:
                side.shift(stat, direction * (2 if any(word in message for word in words.greatly) else 1))
                return
        for move in self._followed_moves:
            if message.rstrip("!！ ").endswith(move.name) and self._starts_with_a_fighter(message):
                self._use(move.effect, side)

    def announced(self) -> Species | None:
        """Who was named last: a trainer's next Pokémon, when a switch is offered."""
        text = " ".join(self._last_messages)
        named = [species for name, species in self.facts.species_named.items() if name in text]
        return max(named, key=lambda one: (text.rfind(one.name) + len(one.name), len(one.name)), default=None)

    def player(self, seen: Observation) -> Fighter | None:
        return self._fighter(self.our_panel, "player", self.ours, seen.badges)

    def enemy(self, seen: Observation) -> Fighter | None:
        """The party screen hides the panel, so this is the last one shown."""
        owner: Owner = "trainer" if seen.battle and seen.battle.kind == "trainer" else "wild"
        return self._fighter(self.their_panel, owner, self.theirs, ())

    def is_out(self, member: Pokemon) -> bool:
        out = self.our_panel
        return out is not None and (member.name, member.max_hp, member.hp) == (out.name, out.max_hp, out.hp)

    def species_of(self, pokemon: Pokemon) -> Species | None:
        """None for a ghost, whatever lies behind it, and for a nickname whose summary page has not been seen."""
        name = pokemon.name if pokemon is self.their_panel else pokemon.species or pokemon.name
        return self.facts.species_named.get(name or "")

    def _fighter(
        self, panel: Pokemon | None, owner: Owner, changes: Changes, badges: tuple[str, ...] | None
    ) -> Fighter | None:
        species = panel and self.species_of(panel)
        if not panel or not species or not panel.level or changes.disguised:
            return None
        return Fighter(panel, species, panel.level, owner, changes, badges)

    def _starts_with_a_fighter(self, message: str) -> bool:
        name = self.our_panel.name if self.our_panel else None
        return message.startswith((self._words.enemy, name or self._words.enemy))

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
