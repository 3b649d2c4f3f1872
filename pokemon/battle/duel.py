"""Chooses a move by the expected cost of the rest of the fight against one enemy.

A cost of 1 is all the HP that our Pokémon has left. Turns and PP are converted to the same unit. The enemy's HP is cut
into steps, and the cheapest way to finish is worked out for each, from the lowest up.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil, inf

from pokemon.battle.blows import CHANCE_TO_MOVE, blow_of, chance_first, threat_of
from pokemon.battle.damage import SPECIAL_TYPES, effectiveness
from pokemon.battle.forecast import LONG_FIGHT_TURNS, Blow, Prospect
from pokemon.battle.medicine import BOOSTERS
from pokemon.battle.party import is_usable
from pokemon.battle.stats import Combatant, Stat
from pokemon.facts import GameFacts, MoveFacts
from pokemon.observation import Move

# The costs and limits below are judgements, not the game's figures.
HP_STEPS = 24
TURN_COST = 0.035
PP_COST = 0.6  # shared among the PP left of the strongest move; a weaker move has less to share
FAINT_COST = 1.0  # on top of the HP lost
SLEEP_TURNS = 3
LIKELY = 0.5
HARD_FIGHT = 0.3  # of our HP; nor is one tried in an easier fight
MAX_PREPARATIONS = 3  # against one enemy, which may undo each
PREPARATION_MARKUP = 1.3  # on the price of its turn, since one that only breaks even adds to the risk
SAME_TYPE_BONUS = 1.5


@dataclass(frozen=True, slots=True)
class _Remainder:
    """The expected cost, turns and HP lost from some point until the enemy faints."""

    cost: float = 0
    turns: float = 0
    hp_lost: float = 0


class Duel:
    """Forecasts a fight between our Pokémon, with these moves, and one enemy."""

    def __init__(self, facts: GameFacts, moves: Sequence[Move], ours: Combatant, enemy: Combatant) -> None:
        self._facts, self.ours, self.enemy = facts, ours, enemy
        self._rules = facts.generation.battle
        self._all_moves = [move for move in moves if move.name in facts.move_named]
        self._moves = [move for move in self._all_moves if is_usable(move)]
        self.hp = max(1.0, ours.hp.middle)
        self.threat = threat_of(facts, enemy, ours)
        self.first = chance_first(ours, enemy)  # the chance that ours moves first
        self._reflections = {self._rules.traits_of(blow.move).reflects: chance for blow, chance in self.threat.choices}
        self._sapped = ours.sapped
        self._hp_a_turn = max(0, self.threat.mean + self._sapped - ours.regained)
        # The chance that ours faints in a turn in which the enemy gets to move
        self.fatal = 1 if self._sapped >= self.hp else self.threat.chance_to_take(self.hp - self._sapped)
        self._step = max(1.0, enemy.hp.middle) / HP_STEPS
        self._strongest = max((self._strength(self._facts_of(move)) for move in self._all_moves), default=1) or 1

    @cached_property
    def best(self) -> Prospect | None:
        """The move with the lowest expected cost, or None if no usable move will hurt the enemy."""
        attack = self._best_attack
        if attack and self.enemy.changes.out_of_reach and self.first > LIKELY:
            return min((self._while_out_of_reach(move, attack) for move in self._moves), key=lambda one: one.cost)
        if attack and self._bond_risk(self._blow(attack.move)) > LIKELY and (idle := self._idle_moves()):
            return replace(attack, move=min(idle, key=self._pp_cost), faint_chance=self.fatal)
        if not attack or not self._is_hard(attack) or self.enemy.changes.preparations >= MAX_PREPARATIONS:
            return attack
        return min((attack, *self._preparations(attack)), key=lambda prospect: prospect.cost)

    @property
    def is_winning(self) -> bool:
        """Whether our Pokémon is expected to knock the enemy out before it faints."""
        return self.best is not None and self.best.hp_lost < self.hp

    @property
    def faint_chance(self) -> float:
        """The chance that our Pokémon faints in this turn if it uses the best move."""
        return self.best.faint_chance if self.best else self.fatal

    def _blow(self, move: Move) -> Blow:
        return blow_of(self._facts, self._facts_of(move), self.ours, self.enemy)

    def boost_pays(self, item: str) -> bool:
        """Whether using this stat-boosting item (by English name) saves more in this fight than the turn it costs."""
        attack = self._best_attack
        if not attack or not self._is_hard(attack):
            return False
        boosted = _shifted(self.ours, BOOSTERS[item], 1)
        after = Duel(self._facts, self._all_moves, boosted, self.enemy)._best_attack
        return after is not None and after.cost + TURN_COST + self._hp_a_turn / self.hp < attack.cost

    def _is_hard(self, attack: Prospect) -> bool:
        """Whether the fight is long and costly enough for a move without damage to be worth weighing."""
        return attack.turns >= LONG_FIGHT_TURNS and attack.hp_lost >= HARD_FIGHT * self.hp

    @cached_property
    def _best_attack(self) -> Prospect | None:
        """The damaging move with the lowest expected cost, or None if there is none."""
        attacks = [(move, blow) for move in self._moves if (blow := self._blow(move)).outcomes]
        attacks = [attack for attack in attacks if not self._rules.traits_of(attack[1].move).spares] or attacks
        if not attacks:
            return None
        rests = [_Remainder()]
        for steps in range(1, HP_STEPS):
            rests.append(min((self._rest(*attack, steps, rests) for attack in attacks), key=lambda rest: rest.cost))
        prospects = []
        for move, blow in attacks:
            rest, risk = self._rest(move, blow, HP_STEPS, rests), self._risk(blow)
            prospects.append(Prospect(move, rest.cost + FAINT_COST * risk, rest.turns, rest.hp_lost, risk))
        return min(prospects, key=lambda prospect: prospect.cost)

    def _rest(self, move: Move, blow: Blow, steps: int, rests: list[_Remainder]) -> _Remainder:
        """Work out the rest of the fight if `move` is used until it hits an enemy with `steps` of HP left.

        `rests` holds the answers for fewer steps.
        """
        traits, hp = self._rules.traits_of(blow.move), steps * self._step
        moves = CHANCE_TO_MOVE["PAR"] if self.ours.seen.status == "PAR" else 1
        reflects = self._reflection_chance(blow.move)
        lands = survives = dealt = cost = turns = hp_lost = reflected = 0.0
        for amount, share in blow.outcomes:
            chance = share * moves
            lands += chance
            dealt += chance * min(amount, hp)
            if amount < hp - 1e-9:
                after = rests[min(steps - 1, ceil((hp - amount) / self._step))]
                survives += chance
                cost += chance * after.cost
                turns += chance * after.turns
                hp_lost += chance * after.hp_lost
                reflected += chance * reflects * 2 * amount
        first, goes_on = self._first_with(blow.move), 1 - lands + survives
        blows_taken = 1 - first + first * (goes_on - survives * traits.flinch_chance)
        spent = 2.0 if traits.charges else traits.holds_for
        if traits.recharges != "never":
            idle = lands if traits.recharges == "always" else survives
            blows_taken, spent = blows_taken + idle, spent + idle
        elif traits.charges and not traits.dodges:
            blows_taken += 1
        lost = blows_taken * self._hp_a_turn + dealt * traits.recoil + reflected
        price = max(0, lost) / self.hp + spent * TURN_COST + self._pp_cost(move) + traits.surcharge
        # Damage of less than a step is counted as one, so it takes that many more uses.
        uses = max(1, min(self._step, hp) * lands / dealt)
        return _Remainder(
            (uses * price + cost) / lands, (uses * spent + turns) / lands, (uses * lost + hp_lost) / lands
        )

    def _risk(self, blow: Blow) -> float:
        """Return the chance that our Pokémon faints before its next turn, if it uses this move."""
        fatal, first = self.fatal, self._first_with(blow.move)
        knockout = blow.chance_to_take(self.enemy.hp.middle) * CHANCE_TO_MOVE.get(self.ours.seen.status, 1)
        knockout *= self.ours.changes.reliability
        traits = self._rules.traits_of(blow.move)
        if self.ours.seen.status == "SLP" or (traits.charges and not traits.dodges):
            knockout = 0
        regardless = self.threat.chance_to_take(self.hp, before_we_move=True)
        risk = regardless + (fatal - regardless) * (1 - first * knockout)
        fatal_echo = max(0, blow.chance_to_take(self.hp / 2) - blow.chance_to_take(self.enemy.hp.middle))
        return min(1, risk + self._bond_risk(blow) + self._reflection_chance(blow.move) * fatal_echo)

    def _bond_risk(self, blow: Blow) -> float:
        """Return the chance that this move knocks the enemy out while its Destiny Bond holds."""
        is_bonded = self.enemy.changes.is_bonded
        return self._first_with(blow.move) * blow.chance_to_take(self.enemy.hp.middle) if is_bonded else 0

    def _idle_moves(self) -> list[Move]:
        """Return the moves with which a turn can be passed."""
        return [move for move in self._moves if not self._blow(move).outcomes and not self._facts_of(move).power]

    def _reflection_chance(self, move: MoveFacts) -> float:
        """Return the chance that the enemy answers this move with Counter or Mirror Coat."""
        return self._reflections.get("special" if move.type in SPECIAL_TYPES else "physical", 0)

    def _preparations(self, attack: Prospect) -> Iterator[Prospect]:
        """Yield the prospects of the moves that do no damage: sleep, paralysis and changes of stats."""
        for move in self._moves:
            known = self._facts_of(move)
            after, lands = self._after(known, attack)
            if not after:
                continue
            own_price = PREPARATION_MARKUP * (TURN_COST + self._hp_a_turn / self.hp) + self._pp_cost(move)
            risk = self.fatal * (1 - self.first * lands * (self._rules.traits_of(known).inflicts == "SLP"))
            cost = own_price + FAINT_COST * risk + lands * after.cost + (1 - lands) * attack.cost
            hp_lost = self._hp_a_turn + lands * after.hp_lost + (1 - lands) * attack.hp_lost
            yield Prospect(move, cost, 1 + after.turns, hp_lost, risk)

    def _after(self, move: MoveFacts, attack: Prospect) -> tuple[Prospect | None, float]:
        """Return the best attack's prospect once this status move has worked, and the chance that it works."""
        ours, enemy, traits = self.ours, self.enemy, self._rules.traits_of(move)
        lands = self._rules.hit_chance(self._facts, move, ours, enemy)
        if traits.inflicts == "SLP" and not enemy.seen.status:
            saved = min(attack.hp_lost + self._hp_a_turn * self.first, SLEEP_TURNS * self._hp_a_turn)
            return replace(attack, cost=attack.cost - saved / self.hp, hp_lost=attack.hp_lost - saved), lands
        if traits.inflicts == "PAR" and can_paralyze(self._facts, move, enemy):
            enemy = replace(enemy, seen=replace(enemy.seen, status="PAR"))
        elif traits.shifts:
            stat, stages = traits.shifts
            if stages > 0:
                ours, lands = _shifted(ours, stat, stages), 1
            else:
                enemy = _shifted(enemy, stat, stages)
        else:
            return None, 0
        return Duel(self._facts, self._all_moves, ours, enemy)._best_attack, lands

    def _while_out_of_reach(self, move: Move, attack: Prospect) -> Prospect:
        """Rate a move against an enemy in the middle of Dig or Fly.

        A few moves hit now, and a move of two turns hits after the enemy is back. Any other wastes its PP.
        """
        known = self._facts_of(move)
        traits = self._rules.traits_of(known)
        reaches = (self._rules.reaches(self._facts, known, self.enemy) or traits.charges) and self._blow(move).mean
        is_harmful = traits.surcharge or traits.recharges != "never"
        cost = -reaches if reaches else inf if is_harmful else self._pp_cost(move)
        return replace(attack, move=move, cost=cost, faint_chance=self.fatal)

    def _first_with(self, move: MoveFacts) -> float:
        """Return the chance that our Pokémon moves first if it uses this move."""
        priority = self._rules.traits_of(move).priority
        return float(priority > 0) if priority else self.first

    def _pp_cost(self, move: Move) -> float:
        """Return the cost of spending one PP of a move. It is higher for a strong move with few PP left."""
        known = self._facts_of(move)
        left = known.pp if move.pp is None else move.pp
        return PP_COST * max(0.1, self._strength(known) / self._strongest) ** 2 / (left + 1)

    def _strength(self, move: MoveFacts) -> float:
        """Rate a move by power, accuracy and the same-type bonus, whatever the enemy."""
        traits = self._rules.traits_of(move)
        power = 0 if traits.fells_user else traits.power or move.power
        bonus = SAME_TYPE_BONUS if move.type in self.ours.species.types else 1
        return power * bonus * move.accuracy

    def _facts_of(self, move: Move) -> MoveFacts:
        return self._facts.move_named[move.name]


def can_paralyze(facts: GameFacts, move: MoveFacts, target: Combatant) -> bool:
    is_grounded = move.type == "ELECTRIC" and not effectiveness(facts, move.type, target.species.types)
    return not target.seen.status and not is_grounded


def _shifted(fighter: Combatant, stat: Stat, stages: int) -> Combatant:
    """Return a copy of a fighter with one stat raised or lowered by that many stages."""
    return replace(fighter, changes=fighter.changes.after(stat, stages))
