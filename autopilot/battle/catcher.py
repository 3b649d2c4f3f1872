"""A pilot that weakens a wild Pokémon and throws balls at it."""

from autopilot.battle.pilot import Pilot
from autopilot.menus.choosing import pick
from autopilot.result import Stop
from autopilot.session import Session
from gen1.battle.catching import MASTER_BALL, Ball, balls_in, catch_chance, softening_move
from gen1.battle.medicine import Treatment
from gen1.observation import Move

SAFARI_THROW = 0  # its place in that menu
MOST_SOFTENING_TURNS = 12
NEARLY_AS_GOOD = 0.75  # of the best ball's odds, for which a cheaper one is thrown


class Catcher(Pilot):
    """`ball` is an English name. Without one, any but a Master Ball may be thrown."""

    def __init__(self, session: Session, ball: str | None) -> None:
        super().__init__(session, session.watcher.adviser.policy, flee=False, may_stop=True)
        self._ball, self._turns = ball, 0
        self._catches = self._adviser.catches
        self._softener: Move | None = None
        self.quarry = self._field.their_panel.name if self._field.their_panel else None

    @property
    def has_caught(self) -> bool:
        return self._adviser.catches > self._catches

    def _needs_the_bag(self) -> bool:
        return True

    def _should_run(self, strategy: object) -> bool:
        return False

    def _safari_command(self) -> None:
        pick(self._session, SAFARI_THROW)

    def _attack(self) -> None:
        session = self._session
        balls = {name: one for name, one in balls_allowed(session, self._ball).items() if name not in self._useless}
        ours, enemy = self._field.player(session.seen), self._field.enemy(session.seen)
        if not balls:
            why = "The game refuses the ball: the box may be full" if self._useless else "The balls have run out"
            raise Stop("interrupted", f"{why}. The battle is still on.", "box_full" if self._useless else "no_balls")
        odds = {name: catch_chance(one, enemy) if enemy else 1 for name, one in balls.items()}
        name = next(name for name in balls if odds[name] >= NEARLY_AS_GOOD * max(odds.values()))
        self._softener = None
        if ours and enemy and self._turns < MOST_SOFTENING_TURNS:
            self._softener = softening_move(session.facts, self._field.our_moves, ours, enemy, balls[name])
        self._turns += 1
        if self._softener:
            super()._attack()
        else:
            self._give(Treatment(name))

    def _choose_move(self, moves: list[Move]) -> Move | None:
        """None backs out of the list, where the move has turned out to be spent or disabled."""
        return next((move for move in moves if self._softener and move.name == self._softener.name), None)


def balls_allowed(session: Session, ball: str | None) -> dict[str, Ball]:
    facts = session.facts
    held = balls_in(facts, session.seen.bag or ())
    keys = {name: facts.item_named[name].key for name in held}
    return {name: one for name, one in held.items() if (keys[name] == ball if ball else keys[name] != MASTER_BALL)}
