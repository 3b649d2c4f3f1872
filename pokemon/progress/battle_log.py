"""Records the turning points of the latest battle, to sum it up in one line if it went badly."""

from collections import deque

from pokemon.facts import GameFacts
from pokemon.language.messages import MessageKind
from pokemon.observation import Pokemon

MAX_ENTRIES = 12  # the last ones
HEAVY_LOSS_SHARE = 0.35  # of a member's full HP, between two decisions
MIN_COSTLY_ITEMS = 2


class BattleLog:
    """Collects one battle's heavy hits, faints, statuses and items."""

    def __init__(self) -> None:
        self._entries: deque[tuple[str, int]] = deque(maxlen=MAX_ENTRIES)  # each with how often in a row
        self._faints = self._treatments = 0
        self._fighter: Pokemon | None = None
        self._peak_hp = 0  # the fighter's highest since the last decision
        self._enemy_move: str | None = None

    def see(self, fighter: Pokemon) -> None:
        """Take in our Pokémon's panel, and log a new status."""
        if fighter.hp is None:
            return
        before = self._fighter
        if not before or (before.name, before.max_hp) != (fighter.name, fighter.max_hp):
            before, self._peak_hp = None, 0
        self._fighter, self._peak_hp = fighter, max(self._peak_hp, fighter.hp)
        if before and fighter.hp and fighter.status and not before.status and before.level:
            self.add(f"{fighter.name} got {fighter.status}")

    def hear(self, message: str, enemy: str | None, facts: GameFacts) -> None:
        """Remember the enemy's move, if the message names one."""
        language = facts.release.language
        used = language.match(MessageKind.USED_MOVE, message)
        if used and used.what in facts.move_named and language.battle_words.enemy.strip() in used.who:
            self._enemy_move = f"{enemy}'s {used.what}"

    def end_turn(self) -> None:
        """Log the HP that our Pokémon lost since the last decision, if it lost much or fainted."""
        fighter, lost_from, move = self._fighter, self._peak_hp, self._enemy_move
        if not fighter or fighter.hp is None or not fighter.max_hp:
            return
        self._peak_hp, self._enemy_move = fighter.hp, None
        if lost_from and (not fighter.hp or lost_from - fighter.hp >= HEAVY_LOSS_SHARE * fighter.max_hp):
            self._faints += not fighter.hp
            fate = f"fell from {lost_from} to {fighter.hp} HP" if fighter.hp else f"fainted from {lost_from} HP"
            self.add(f"{fighter.name} {fate}" + (f" after {move}" if move else ""))

    def add(self, entry: str, *, is_treatment: bool = False) -> None:
        """Append an entry, or count it again if it repeats the last one."""
        self._treatments += is_treatment
        repeats = self._entries.pop()[1] if self._entries and self._entries[-1][0] == entry else 0
        self._entries.append((entry, repeats + 1))

    def take_summary(self, *, is_in_danger: bool) -> str | None:
        """Return the entries as one line and clear them, if the battle went badly.

        It did if a member fainted, two or more medicines were used, or `is_in_danger`.
        """
        if not self._entries or not (is_in_danger or self._faints or self._treatments >= MIN_COSTLY_ITEMS):
            return None
        summary = "; ".join(entry + (f" x{times}" if times > 1 else "") for entry, times in self._entries)
        self._entries.clear()
        self._faints = self._treatments = 0
        return summary
