"""Follows what Generation I's moves, items and statuses do to each side's stats during a battle."""

import re

from gen1.battle.effects import STAT_EFFECTS, Effect
from gen1.battle.stats import Changes
from pokemon.battle.field import Field
from pokemon.battle.stats import Stat
from pokemon.facts import MoveFacts
from pokemon.observation import Pokemon

SHIELDS: dict[int, Stat] = {Effect.REFLECT: "defense", Effect.LIGHT_SCREEN: "special"}
CURES = frozenset({"ANTIDOTE", "BURN HEAL", "ICE HEAL", "AWAKENING", "PARLYZ HEAL", "FULL HEAL", "FULL RESTORE"})
SELF_HARM_EFFECTS = (Effect.CONFUSE, Effect.CONFUSION_CHANCE, Effect.LEECH_SEED)


class Gen1Field(Field):
    """A Field that tracks stat stages, screens and penalties as Generation I does, with the game's bugs."""

    ours: Changes
    theirs: Changes
    _new_side = Changes

    def _follow_our_stats(self, panel: Pokemon) -> None:
        if self._is_fresh and _shows_status(panel):
            self.ours.status, self._is_fresh = panel.status, False
            self.ours.recalculate()
        elif self.our_panel and _has_grown(self.our_panel, panel):
            self.ours.recalculate()
        elif _shows_status(panel) and panel.status != self.ours.status:
            self._see_cure(panel)
            self.ours.status = panel.status
            self.ours.penalise()

    def _follow_their_stats(self, panel: Pokemon) -> None:
        """Apply the stat penalty of the enemy's new status. A trainer's cure leaves the penalty in place."""
        if _shows_status(panel) and panel.status != self.theirs.status:
            self.theirs.status = panel.status
            self.theirs.penalise()

    def _follow_effects(self, message: str, side: Changes) -> None:
        words = self._words
        direction = (words.rose in message) - (words.fell in message)
        for label, stat in words.stats.items():
            if direction and re.search(f"(?<![A-Z]){re.escape(label)}(?![A-Z])", message):
                self._shift(side, stat, direction * (2 if any(word in message for word in words.greatly) else 1))
                return

    def _see_cure(self, panel: Pokemon) -> None:
        """Reset our stats if an item has just cured the status.

        A Full Restore that also restores HP leaves the stats alone, penalty and all. So does the flute.
        """
        if panel.status or self._item not in CURES:
            return
        if self._item != "FULL RESTORE" or self._hp_at_bag == panel.max_hp:
            self.ours.restore_plain_stats()

    def _shift(self, side: Changes, stat: Stat | None, stages: int) -> None:
        """Apply a change of stat stage.

        The game then applies the status penalty again to the side that did not move.
        """
        moved, move_stages = STAT_EFFECTS.get(self._last_move.effect if self._last_move else 0, (None, 0))
        is_by_move = stat == moved and stages * move_stages > 0  # German has the same words for one stage and for two
        side.shift(stat, move_stages if is_by_move else stages)
        (side if stages < 0 else self._other(side)).penalise()
        self._last_move = None

    def _other(self, side: Changes) -> Changes:
        return self.theirs if side is self.ours else self.ours

    def _use(self, move: MoveFacts, side: Changes) -> None:
        """Apply the lasting effect of a move that `side` has used, such as Reflect, Haze or Transform."""
        effect = move.effect
        self.binder = side if effect in (Effect.TRAP, Effect.BIDE) else None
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
            self._borrow_moves()


def _shows_status(panel: Pokemon) -> bool:
    """Whether a panel is drawn far enough to tell the status. It shows either a status or the level."""
    return bool(panel.status or panel.level)


def _has_grown(before: Pokemon, now: Pokemon) -> bool:
    """Whether a Pokémon has gained a level. This goes by the maximum HP, since a status hides the level."""
    return bool(before.max_hp and now.max_hp and before.max_hp != now.max_hp)
