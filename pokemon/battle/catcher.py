"""Plays a wild battle automatically to catch the Pokémon: weakens it and throws balls at it."""

from autopilot.result import Stop
from pokemon.battle.catching import harmless_moves, softening_move
from pokemon.battle.field import FixedEncounter
from pokemon.battle.forecast import GOOD_ODDS
from pokemon.battle.medicine import Treatment, at_hand, in_bag
from pokemon.battle.pilot import Pilot
from pokemon.menus.choosing import pick
from pokemon.observation import Move
from pokemon.session import PokemonSession

SAFARI_THROW = 0  # its place in that menu
MAX_SOFTENING_TURNS = 12
MAX_HP_SHARE_TO_THROW = 0.75  # at a fixed encounter: above it, balls would be wasted
TOO_HEALTHY = "No move of the one who is out is sure to weaken it safely, and balls would be wasted as it is. "
MIN_ODDS_SHARE = 0.75  # of the best ball's odds, for which a cheaper one is thrown


class Catcher(Pilot):
    """Weakens the wild Pokémon and throws balls at it.

    `ball` is the English name of the ball to use. With None, any but a Master Ball may be thrown.
    """

    def __init__(self, session: PokemonSession, ball: str | None) -> None:
        super().__init__(session, flee=False)
        self._ball, self._turns = ball, 0
        self._catches = self._adviser.catches
        self._softener: Move | None = None
        self.enemy_name = self._enemy_name

    @property
    def has_caught(self) -> bool:
        return self._adviser.catches > self._catches

    def _guard(self, encounter: FixedEncounter) -> None:
        """Raise Stop if a Pokémon that comes only once might be lost: if it may faint, or the party may black out."""
        theirs, ours = self._field.their_panel, self._field.our_panel
        if not theirs or not self._is_named(self.enemy_name):
            raise self._only_one_stop(encounter)
        if theirs.status in ("PSN", "BRN") or self._field.theirs.may_hurt_itself:
            raise self._only_one_stop(encounter, "It may faint by itself, of poison, a burn, seeds or confusion. ")
        strategy = self._strategy()
        if encounter.survives_blackout or strategy.bench or not ours:
            return
        if not strategy.duel and self._is_unread(ours):
            return  # the next step reads its summary, which costs no turn
        if not strategy.duel or strategy.duel.fatal > 0:
            raise self._only_one_stop(encounter, f"{ours.name} may faint, and nobody else is left. ")

    def _needs_the_bag(self) -> bool:
        return True

    def _should_run(self, strategy: object) -> bool:
        return False

    def _safari_command(self) -> None:
        pick(self._session, SAFARI_THROW)

    def _attack(self) -> None:
        """Use a weakening move if that improves the odds, or else throw the cheapest ball that is good enough."""
        session = self._session
        balls = {name: one for name, one in balls_allowed(session, self._ball).items() if name not in self._useless}
        ours, enemy = self._field.player(session.seen), self._field.enemy(session.seen)
        if not balls:
            raise self._no_ball_stop()
        odds = {name: self._rules.catch_chance(one, enemy, ours) if enemy else 1 for name, one in balls.items()}
        name = next(name for name in balls if odds[name] >= MIN_ODDS_SHARE * max(odds.values()))
        self._softener = None
        if ours and enemy and self._turns < MAX_SOFTENING_TURNS:
            moves = self._field.our_moves
            self._softener = softening_move(session.facts, moves, ours, enemy, balls[name])
            if encounter := self._field.fixed_encounter(session.seen):
                harmless = harmless_moves(session.facts, moves, ours, enemy)
                self._softener = softening_move(session.facts, harmless, ours, enemy, balls[name])
                is_healthy = (enemy.seen.hp_fraction or 0) > MAX_HP_SHARE_TO_THROW and not enemy.seen.status
                if is_healthy and not self._softener and odds[name] < GOOD_ODDS and not encounter.roams:
                    raise self._only_one_stop(encounter, TOO_HEALTHY)
        self._turns += 1
        if self._softener:
            super()._attack()
        else:
            self._give(Treatment(name))

    def _no_ball_stop(self) -> Stop:
        """Make the Stop that says why no ball can be thrown."""
        facts, bag = self._session.facts, at_hand(self._session.seen) or ()
        held = balls_held(self._session)
        if self._useless & held.keys():
            reason = "The game refuses the ball: the box may be full. The battle is still on."
            return Stop("interrupted", reason, "box_full")
        others = ", ".join(f"{item.count} {item.name}" for item in bag if item.name in held)
        wanted = facts.item_named[self._ball].name if self._ball else "ordinary ball"
        reason = f"No {wanted} is left. The bag still has {others}: name one." if others else "The balls have run out."
        return Stop("interrupted", f"{reason} The battle is still on.", "no_balls")

    def _choose_move(self, moves: list[Move]) -> Move | None:
        """Return the weakening move, or None to leave the list if that move is out of PP or disabled."""
        return next((move for move in moves if self._softener and move.name == self._softener.name), None)


def balls_held(session: PokemonSession) -> dict[str, object]:
    """Return the bag's balls by their names on screen, cheapest first."""
    return in_bag(session.facts, at_hand(session.seen) or (), session.facts.generation.battle.BALLS)


def balls_allowed(session: PokemonSession, ball: str | None) -> dict[str, object]:
    """Return the bag's balls that may be thrown: those with the English name `ball`, or else all but Master Balls."""
    held = balls_held(session)
    keys = {name: session.facts.item_named[name].key for name in held}
    return {name: one for name, one in held.items() if (keys[name] == ball if ball else keys[name] != "MASTER BALL")}
