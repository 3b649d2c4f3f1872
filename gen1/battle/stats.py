"""Works out a Pokémon's stats in a battle as Generation I does, with the game's bugs."""

from dataclasses import dataclass, field
from typing import Literal, Self

from pokemon.battle.stats import (
    PENALISED_STATS,
    Bounds,
    Combatant,
    Side,
    Stat,
    at_stage,
    with_badge,
    with_penalty,
    within_stages,
)

Adjustment = Literal["badge", "penalty"]

STATS: tuple[Stat, ...] = ("attack", "defense", "speed", "special")
BOOSTING_BADGES: dict[Stat, str] = {"attack": "BOULDER", "defense": "THUNDER", "speed": "SOUL", "special": "VOLCANO"}
TRAINER_GENES = {"hp": 8, "attack": 9, "defense": 8, "speed": 8, "special": 8}  # the same for every trainer


@dataclass
class Changes(Side):
    """What moves and items have done to one side since it came out.

    The game changes each battle stat in place, and only now and then works it out afresh. So a stat is kept as the
    stage that it was last worked out from, and the adjustments made to it since.
    """

    applied_stages: dict[Stat, int] = field(default_factory=dict)  # where a cure has left a stage out of the stat
    adjustments: dict[Stat, tuple[Adjustment, ...]] = field(default_factory=lambda: dict.fromkeys(STATS, ("badge",)))

    def shift(self, stat: Stat | None, stages: int) -> None:
        """Raise or lower a stat by stages. The game then drops that stat's penalty, and adds the badge boosts again.

        A `stat` of None means accuracy if it falls and evasion if it rises: no move does the opposite.
        """
        if stat:
            super().shift(stat, stages)
            self.applied_stages.pop(stat, None)
            self.adjustments[stat] = ()
        elif stages < 0:
            self.accuracy = within_stages(self.accuracy + stages)
        else:
            self.evasion = within_stages(self.evasion + stages)
        self._boost()

    def after(self, stat: Stat, stages: int) -> Self:
        copy = super().after(stat, stages)
        if stages < 0:
            copy.penalise()
        return copy

    def penalise(self) -> None:
        """Apply a burn's or paralysis's penalty, even if the stat has it already."""
        if stat := PENALISED_STATS.get(self.status):
            self.adjustments[stat] += ("penalty",)

    def recalculate(self) -> None:
        """Work every stat out afresh, as the game does for the player's Pokémon when it comes out or grows."""
        self.applied_stages, self.adjustments = {}, dict.fromkeys(STATS, ())
        self.penalise()
        self._boost()

    def restore_plain_stats(self) -> None:
        """Reset the stats to those of the summary page, as an item's cure does.

        The stages are kept, and count again at a stat's next change.
        """
        self.applied_stages, self.adjustments = dict.fromkeys(STATS, 0), dict.fromkeys(STATS, ())

    def clear(self) -> None:
        """Remove all stages, screens, badge boosts and penalties, as Haze does."""
        self.restore_plain_stats()
        self.stages, self.shielded, self.disabled = {}, set(), set()
        self.accuracy = self.evasion = 0
        self.never_misses = self.focused = self.may_hurt_itself = self.is_unknown = False

    def _boost(self) -> None:
        """Add one more badge boost to every stat. It counts only where the player has that stat's badge."""
        self.adjustments = {stat: (*made, "badge") for stat, made in self.adjustments.items()}


@dataclass(frozen=True)
class Fighter(Combatant):
    """A Pokémon in a Generation I battle."""

    changes: Changes = field(default_factory=Changes)

    @property
    def sapped(self) -> int:
        return max(1, self.max_hp.high // 16) if self.seen.status in ("PSN", "BRN") else 0

    def current(self, stat: Stat) -> Bounds:
        low, high = self.plain(stat)
        badge_is_unknown = self.badges is None
        has_badge = BOOSTING_BADGES[stat] in (self.badges or ())
        return Bounds(self._changed(stat, low, has_badge), self._changed(stat, high, has_badge or badge_is_unknown))

    def _changed(self, stat: Stat, value: int, boosted: bool) -> int:
        changes = self.changes
        value = at_stage(value, changes.applied_stages.get(stat, changes.stages.get(stat, 0)))
        adjustments = changes.adjustments[stat]
        if self.seen.status != changes.status and PENALISED_STATS.get(self.seen.status) == stat:
            adjustments += ("penalty",)  # a hypothetical status, or that of a member on the bench
        for adjustment in adjustments:
            if adjustment == "penalty":
                value = with_penalty(stat, value)
            elif boosted:
                value = with_badge(value)
        return value

    def _trainer_genes(self, stat: str) -> Bounds:
        return Bounds(TRAINER_GENES[stat], TRAINER_GENES[stat])
