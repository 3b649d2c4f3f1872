"""Play a battle to its end, from whatever screen it is on."""

from collections.abc import Callable
from dataclasses import replace

from autopilot.battle.steps import FIGHT, NO, RUN, YES, await_decision, ending, open_party, send_out
from autopilot.dialogue.confirmed_presses import changes
from autopilot.menus.choosing import current_menu, pick
from autopilot.result import Result
from autopilot.resuming import resuming
from autopilot.session import Session
from gen1.battle.tactics import best_move, can_hurt, is_able, promise, usable
from gen1.battle.words import asks_to_give_up_a_move
from gen1.observation import Move, Observation, ScreenName
from hal.buttons import Button
from hal.errors import BadInput

MOST_ESCAPES = 10  # each failure adds 30 in 256 to the next try, so only a trainer's battle outlasts these
GUARDIAN = ("POKEMON_TOWER_6F", 105)  # by map and Pokédex number: the Marowak that bars the stairs until it is beaten


def fight_out(session: Session, flee: bool = False) -> Result:
    """Use no items, decline switches, nicknames and new moves, and let Pokémon evolve. `flee` is from wild ones."""
    pilot = _Pilot(session, flee)
    while await_decision(session).scene == "battle":
        pilot.decide()
    return ending(session)


def finish_battle(session: Session, flee: bool) -> Result:
    """At the agent's asking. If time ran out after the last blow, the closing speeches are still to be read."""
    with resuming(session, "battle") as done:
        if not done and session.seen.scene == "overworld":
            return Result("no_effect", "There is no battle.", cause="no_battle")
        done.add("begun")
        return fight_out(session, flee)


class _Pilot:
    """Each decision follows from the screen, so a new pilot can take over at any point."""

    def __init__(self, session: Session, flee: bool) -> None:
        self._session, self._flee = session, flee
        self._field = session.watcher.adviser.field
        self._escapes = 0
        self._refused: set[str] = set()  # moves that this turn's list has shown to be disabled or spent
        self._tried: set[tuple[str | None, int]] = set()  # the enemy, and a slot that has been sent against it
        self._backed_out = False
        self._answers: dict[str | None, Callable[[], object]] = {
            ScreenName.BATTLE_MENU: self._command,
            ScreenName.SAFARI_MENU: lambda: pick(session, RUN),
            ScreenName.MOVES: self._move,
            ScreenName.MIMIC: lambda: pick(session, 0),
            ScreenName.SWITCH_OFFER: lambda: pick(session, NO),
            ScreenName.USE_NEXT: lambda: pick(session, YES),
            ScreenName.PARTY: self._party,
            ScreenName.YES_NO: lambda: pick(
                session, YES if asks_to_give_up_a_move(session.seen.dialogue or "") else NO
            ),
            ScreenName.NAMING: lambda: changes(session, Button.START),
        }

    def decide(self) -> None:
        try:
            self._answers.get(self._session.seen.screen, lambda: changes(self._session, Button.B))()
        except BadInput:  # the menu closed by itself, as the old man's does
            self._session.step()

    def _command(self) -> None:
        self._refused.clear()
        self._backed_out = False
        if self._should_run():
            self._escapes += 1
            pick(self._session, RUN)
        elif self._is_harmless() and self._may_find_a_substitute():
            if open_party(self._session).screen == ScreenName.PARTY:
                self._substitute()
        else:
            pick(self._session, FIGHT)

    def _should_run(self) -> bool:
        seen, panel = self._session.seen, self._field.their_panel
        if (seen.battle and seen.battle.kind == "trainer") or self._escapes >= MOST_ESCAPES:
            return False
        species = panel and self._field.species_of(panel)
        if panel and not species:
            return True  # a ghost, which nobody dares attack
        if species and (self._field.map, species.dex) == GUARDIAN:
            return False
        return self._flee or self._is_harmless()

    def _is_harmless(self) -> bool:
        """With no PP at all it is not: it struggles."""
        moves = self._field.our_panel.moves if self._field.our_panel else ()
        enemy = self._field.enemy(self._session.seen)
        return any(map(usable, moves)) and not can_hurt(self._session.facts, moves, enemy)

    def _move(self) -> None:
        seen = self._session.seen
        shown = {move.name: move for move in seen.battle.player.moves} if seen.battle and seen.battle.player else {}
        options = current_menu(self._session).options
        pointed = shown.get(seen.menu.selected or "") if seen.menu else None
        if pointed and not usable(pointed):
            self._refused.add(pointed.name)
        moves = [shown.get(name, Move(name)) for name in options if name not in self._refused]
        attacker, defender = self._field.player(seen), self._field.enemy(seen)
        if not can_hurt(self._session.facts, moves, defender):
            moves = [replace(move, pp=None) for move in moves if move.pp == 0 and seen.age_s] or moves  # may be stale
        best = best_move(self._session.facts, moves, attacker, defender)
        pick(self._session, options.index(best.name) if best else 0)

    def _party(self) -> None:
        """B leaves the list unless somebody has to be sent out."""
        out = self._field.our_panel
        if self._backed_out or (out and out.hp == 0):
            self._backed_out = False
            send_out(self._session, max(self._bench(self._session.seen), key=self._promise, default=0))
        else:
            self._backed_out = True
            changes(self._session, Button.B)

    def _may_find_a_substitute(self) -> bool:
        seen = self._session.seen
        return bool(self._substitutes(seen)) or (not seen.party and not self._tried)

    def _substitute(self) -> None:
        slot = max(self._substitutes(self._session.seen), key=self._promise, default=None)
        self._tried.add((self._enemy_name(), -1 if slot is None else slot))
        if slot is not None:
            send_out(self._session, slot)

    def _substitutes(self, seen: Observation) -> list[int]:
        """Those who may be able to hurt this enemy."""
        party, enemy = seen.party or (), self._field.enemy(seen)
        return [
            slot
            for slot in self._bench(seen)
            if (self._enemy_name(), slot) not in self._tried
            if not party[slot].moves or can_hurt(self._session.facts, party[slot].moves, enemy)
        ]

    def _bench(self, seen: Observation) -> list[int]:
        able = [(slot, member) for slot, member in enumerate(seen.party or ()) if is_able(member)]
        return [slot for slot, member in able if not self._field.is_out(member)]

    def _promise(self, slot: int) -> float:
        member = (self._session.seen.party or ())[slot]
        enemy = self._field.enemy(self._session.seen)
        return promise(self._session.facts, member, self._field.species_of(member), enemy.species if enemy else None)

    def _enemy_name(self) -> str | None:
        return self._field.their_panel.name if self._field.their_panel else None
