"""Decides what to do with a turn, within the policy: attack, use an item, or switch."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from math import inf

from pokemon.battle.duel import Duel
from pokemon.battle.field import Field
from pokemon.battle.forecast import LONG_FIGHT_TURNS
from pokemon.battle.medicine import Kit, Treatment
from pokemon.battle.party import attacks, fighter_slots, has_fainted, is_able, is_strong, is_usable, moves_at_level
from pokemon.battle.policy import BattlePolicy
from pokemon.battle.stats import Combatant
from pokemon.battle.tactics import can_hurt, rough_rating
from pokemon.observation import Move, Observation, Pokemon

# These thresholds are judgements, not the game's figures.
LIKELY_FAINT = 0.2  # a chance of fainting in this turn
MIN_RISK_TO_HEAL = 0.1  # the chance of fainting from which a potion is given
LOW_HP_SHARE = 0.25
# The highest accepted chance of needing another potion at once, by how many were given since the last move
MAX_RELAPSE_CHANCES = (0.5, 0.25)
MIN_REVIVAL_GAIN = 0.2  # of the enemy's full HP, which one Revive must have cost it for another to be given
MIN_REVIVAL_LEVEL_RATIO = 1.3  # a fainted member's level over the highest of those standing
MAX_SWITCH_COST_RATIO = 0.4  # a free switch must cut the cost of the fight to under this share


@dataclass(frozen=True, slots=True)
class Switch:
    """The decision to send out the member in this party slot."""

    slot: int


class Strategy:
    """Weighs the options for one decision in a battle. Make a new one for each decision."""

    def __init__(self, field: Field, seen: Observation, policy: BattlePolicy) -> None:
        self._field, self._seen, self._policy, self._facts = field, seen, policy, field.facts
        self._rules, self._party = field.facts.generation.battle, seen.party or ()
        self._out = field.out_slot(self._party)
        self._kit = Kit(field.facts, seen.bag or (), policy)
        self._enemy = field.enemy(seen)

    @cached_property
    def duel(self) -> Duel | None:
        """The forecast for the two Pokémon that are out, or None if too little is known of them."""
        ours, moves = self._field.player(self._seen), self._field.our_moves
        return Duel(self._facts, moves, ours, self._enemy) if ours and self._enemy and moves else None

    @property
    def bench(self) -> list[int]:
        """The slots of the members who could be sent in."""
        return [slot for slot, member in enumerate(self._party) if is_able(member) and slot != self._out]

    @property
    def is_harmless(self) -> bool:
        """Whether our Pokémon has usable moves but none can hurt the enemy. With no PP at all it can use Struggle."""
        moves = self._field.our_moves
        lasting = [replace(move, disabled=False) for move in moves]
        return any(map(is_usable, moves)) and not can_hurt(self._facts, lasting, self._enemy)

    @property
    def is_about_to_fall(self) -> bool:
        """Whether the last member that is of use here is likely to faint in this turn."""
        panel = self._field.our_panel
        if self.duel:
            in_danger = self.duel.faint_chance >= LIKELY_FAINT
        else:
            in_danger = bool(panel and panel.hp and panel.max_hp and panel.hp < LOW_HP_SHARE * panel.max_hp)
        return in_danger and not any(map(self._is_useful, self.bench))

    @property
    def has_reserve(self) -> bool:
        """Whether a strong and fit member is on the bench, though it may be unable to hurt this enemy."""
        return any(map(self._is_strong_and_fit, self.bench))

    @property
    def is_healing_futile(self) -> bool:
        """Whether the policy allows a potion for our Pokémon that is out, but it would not help to win."""
        panel = self._field.our_panel
        healing = panel and self._kit.healing(panel, 0)
        return bool(healing and self.duel and not self._healing_helps(self.duel, healing[1]))

    def instead_of_attacking(self, tried: Collection[int] = ()) -> Treatment | Switch | None:
        """Return an item or a switch that is better than attacking, or None.

        `tried` are the slots that have been sent against this enemy already.
        """
        ours = self._field.ours
        if (ours.is_doomed or ours.is_wasting) and (switch := self._switch(tried)):
            return switch
        return self._revival() or self._healing() or self._switch(tried) or self._cure() or self._pp() or self._boost()

    def replacement(self, among: Collection[int] | None = None) -> int | None:
        """Return the best slot to send out, from `among` or else from the whole bench."""
        return min(self.bench if among is None else among, key=self._rank, default=None)

    def free_switch(self) -> int | None:
        """Return the slot to send against the Pokémon that a trainer has announced, or None to stay in."""
        species, last = self._field.announced(), self._field.their_panel
        if self._policy.switch != "better" or not species or not last or not last.level or self._out is None:
            return None
        coming = self._rules.new_fighter(Pokemon(species.name, hp_fraction=1.0), species, last.level, "trainer")
        costs = {slot: _cost(self._duel_of(slot, coming)) for slot in (self._out, *self.bench)}
        best = min(costs, key=costs.__getitem__)
        return best if costs[best] < MAX_SWITCH_COST_RATIO * costs[self._out] else None

    def _revival(self) -> Treatment | None:
        """Return a Revive for a fainted member who is much stronger than the rest, unless the fight is being won."""
        able = max((member.level or 0 for member in self._party if is_able(member)), default=0)
        fallen = [slot for slot, member in enumerate(self._party) if has_fainted(member)]
        slot = max(fallen, key=lambda slot: self._party[slot].level or 0, default=None)
        if slot is None or (self._party[slot].level or 0) < MIN_REVIVAL_LEVEL_RATIO * able:
            return None
        before, enemy = self._field.theirs.hp_at_revival, self._field.their_panel
        if before is not None and enemy and before - (enemy.hp_fraction or 0) < MIN_REVIVAL_GAIN:
            return None  # the last Revive gained nothing
        return None if self.duel and self.duel.is_winning else self._kit.revival(slot)

    def _healing(self) -> Treatment | None:
        """Return a potion to give now, if our Pokémon is at risk and healing would help."""
        duel, slot, panel = self.duel, self._out, self._field.our_panel
        if slot is None or not panel:
            return None
        if slot not in fighter_slots(self._party) and any(map(self._is_useful, self.bench)):
            return self._healing_on_the_bench()
        healing = self._kit.healing(panel, slot)
        if not healing:
            return None
        treatment, gain = healing
        if not duel:
            is_low = (panel.hp or 0) < LOW_HP_SHARE * (panel.max_hp or 0)
            return treatment if is_low and not self._field.theirs.heals_since_move else None
        return treatment if duel.faint_chance >= MIN_RISK_TO_HEAL and self._healing_helps(duel, gain) else None

    def _healing_helps(self, duel: Duel, gain: int) -> bool:
        """Whether healing is likely to buy a turn to attack in, and the bag can buy enough of them to win."""
        threat, healed, in_a_row = duel.threat, duel.hp + gain, self._field.theirs.heals_since_move
        if not duel.best or in_a_row >= len(MAX_RELAPSE_CHANCES) or gain <= threat.mean:
            return False
        if threat.chance_to_take(healed) >= duel.faint_chance:
            return False
        exposure = duel.faint_chance / (threat.chance_to_take(duel.hp) or 1)  # under 1 if our blow may end it first
        relapse = sum(
            chosen * chance
            for blow, chosen in threat.choices
            for amount, chance in blow.outcomes
            if exposure * threat.chance_to_take(healed - amount) >= MIN_RISK_TO_HEAL
        )
        needed = (duel.best.hp_lost - duel.hp) / (gain - threat.mean)
        return relapse < MAX_RELAPSE_CHANCES[in_a_row] and needed <= self._kit.potion_count

    def _healing_on_the_bench(self) -> Treatment | None:
        """Return a potion for the member to be sent out next, if its HP is low and the one now out is not winning."""
        slot = self.replacement()
        if slot is None or (self.duel and self.duel.is_winning):
            return None
        member = self._party[slot]
        healing = self._kit.healing(member, slot)
        is_low = 100 * (member.hp or 0) <= self._policy.heal_below * (member.max_hp or 0)
        return healing[0] if healing and is_low else None

    def _switch(self, tried: Collection[int]) -> Switch | None:
        """Return a switch if our Pokémon is doomed or harmless, or is losing and the policy allows a better one."""
        untried = [slot for slot in self.bench if slot not in tried]
        if self._field.ours.is_trapped:
            return None
        if self._field.ours.is_doomed:
            untried = self.bench
        elif self.is_harmless:
            untried = [slot for slot in untried if self._may_hurt(slot)]
        elif self._policy.switch == "better" and self._is_losing:
            untried = [slot for slot in untried if self._wins_after_a_blow(slot)]
        else:
            return None
        slot = self.replacement(untried)
        return None if slot is None else Switch(slot)

    def _cure(self) -> Treatment | None:
        """Return a cure for sleep or freezing or, in a long fight, for a burn or paralysis."""
        panel, best = self._field.our_panel, self.duel and self.duel.best
        if not panel or self._out is None:
            return None
        is_long = best and best.turns > LONG_FIGHT_TURNS and panel.status != "PSN"
        return self._kit.cure(panel, self._out, in_battle=True) if panel.status in ("SLP", "FRZ") or is_long else None

    def _pp(self) -> Treatment | None:
        """Return an item that restores PP, if all our attacks have run out."""
        if not self._field.our_panel or self._out is None:
            return None
        member = replace(self._field.our_panel, moves=self._field.our_moves)
        is_dry = all(move.pp == 0 for move in attacks(self._facts, member))
        return self._kit.more_pp(member, self._out) if is_dry else None

    def _boost(self) -> Treatment | None:
        """Return an X item that pays for its turn, if that turn is safe."""
        duel = self.duel
        if not duel or duel.threat.chance_to_take(duel.hp - duel.threat.mean) >= MIN_RISK_TO_HEAL:
            return None
        return next((Treatment(name) for name, key in self._kit.boosters.items() if duel.boost_pays(key)), None)

    @property
    def _is_losing(self) -> bool:
        return self.duel is not None and not (self.duel.is_winning and self.duel.faint_chance < LIKELY_FAINT)

    def _is_useful(self, slot: int) -> bool:
        """Whether a benched member would beat this enemy at its full HP, or is at least strong and fit."""
        rested = self._enemy and replace(self._enemy, seen=replace(self._enemy.seen, hp=None, hp_fraction=1.0))
        duel = self._duel_of(slot, rested)
        if duel and duel.is_winning:
            return True
        return self._is_strong_and_fit(slot) and (not duel or duel.best is not None)

    def _is_strong_and_fit(self, slot: int) -> bool:
        member = self._party[slot]
        is_fit = member.status not in ("SLP", "FRZ") and (member.hp or 0) >= LOW_HP_SHARE * (member.max_hp or 0)
        return is_strong(member, self._party) and is_fit

    def _may_hurt(self, slot: int) -> bool:
        """Return whether a member has a move that can hurt the enemy, or moves that are not known yet."""
        moves = self._party[slot].moves
        return not moves or can_hurt(self._facts, moves, self._enemy)

    def _wins_after_a_blow(self, slot: int) -> bool:
        """Whether a benched member would still win after the hit that it takes on coming in."""
        duel = self._duel_of(slot, self._enemy)
        if not duel or not duel.best or self._party[slot].status in ("SLP", "FRZ"):
            return False
        return duel.best.hp_lost + duel.threat.mean < duel.hp

    def _rank(self, slot: int) -> tuple[float, float]:
        """Return a sort key for sending a member out: sure winners by cost, and then the rest by a rough rating."""
        member = self._party[slot]
        enemy = self._enemy if self._enemy and self._enemy.seen.hp_fraction != 0 else None
        rough = rough_rating(self._facts, member, self._field.species_of(member), enemy.species if enemy else None)
        duel = self._duel_of(slot, enemy)
        is_sure = duel and duel.is_winning and member.status not in ("SLP", "FRZ")
        return _cost(duel) if is_sure else inf, -rough

    def _duel_of(self, slot: int, enemy: Combatant | None) -> Duel | None:
        """Return the forecast for a party member against an enemy. Unseen moves are guessed from its level."""
        member = self._party[slot]
        species = self._field.species_of(member)
        if not enemy or not species or not member.level:
            return None
        moves = member.moves or [Move(move.name) for move in moves_at_level(self._facts, species, member.level)]
        ours = self._rules.new_fighter(member, species, member.level, "player", badges=self._seen.badges)
        return Duel(self._facts, moves, ours, enemy)


def _cost(duel: Duel | None) -> float:
    """Return a fight's expected cost, which is infinite if it is unknown or cannot be won."""
    return duel.best.cost if duel and duel.best else inf
