"""Plays one turn of a battle, as the agent decides it."""

from dataclasses import replace
from typing import Literal

from autopilot.disclosure import Neutral, Observed
from autopilot.result import Cause, Result, Stop
from autopilot.resuming import resuming
from common.errors import BadInput
from pokemon.battle import steps
from pokemon.battle.medicine import lent_balls
from pokemon.battle.new_moves import answer_offer, report_offer, waiting_offer
from pokemon.battle.party import is_able, is_usable
from pokemon.dialogue.confirmed_presses import ANSWER_FRAMES
from pokemon.dialogue.speech import read_on
from pokemon.labels import find_label
from pokemon.menus.choosing import back_to, backing_out, close_menus, confirm, pick
from pokemon.menus.cursor import NotOffered, current_menu, point_at
from pokemon.menus.items import is_unspent, point_at_item, use_pointed_item
from pokemon.menus.party import slot_of
from pokemon.observation import Move, Pokemon, ScreenName
from pokemon.session import PokemonSession

Action = Literal["move", "switch", "item", "run", "look"]

PROMPTS: dict[ScreenName | None, tuple[Cause, str]] = {
    ScreenName.SWITCH_OFFER: ("switch_offer", "You may switch for free: battle(switch), or choose NO."),
    ScreenName.USE_NEXT: ("send_out", "Send out another with battle(switch), or try battle(run)."),
    ScreenName.PARTY: ("send_out", "Send out another with battle(switch)."),
    ScreenName.YES_NO: ("question", "A question is waiting: use choose."),
    ScreenName.FORGET_MOVE: ("new_move", "Choose a move."),
    ScreenName.MIMIC: ("question", "Choose the move to copy."),
    ScreenName.NAMING: ("question", "Use type_name."),
}
WHY_NO_CHOICE: dict[Cause, str] = {
    "asleep": "It was asleep, so the turn went by with no choice of move.",
    "frozen": "It was frozen, so the turn went by with no choice of move.",
    "trapped": "The enemy's move held it, so the turn went by with no choice of move.",
    "locked_in": "It went on with its last move, so there was no choice.",
    "struggled": "It has no move that it can use, so it struggled.",
}
_HELD_FAST = Result("no_effect", "The enemy's move keeps it from leaving the battle.", cause="trapped")
_SPENT = "the turn is spent"


def take_turn(session: PokemonSession, action: Action, name: str | None = None, target: str | None = None) -> Result:
    """Advance the battle to its next decision, take the action, and advance to the decision after that."""
    if action in ("move", "switch", "item") and not name:
        raise BadInput(Neutral(f"Give the `name` of the {'Pokémon' if action == 'switch' else action}."))
    with resuming(session, "turn", action, name, target) as done:
        if _SPENT in done:
            return _outcome(session)
        began_in_battle = session.seen.scene == "battle"
        if steps.await_decision(session).scene != "battle":
            return _outcome(session) if began_in_battle else steps.NO_BATTLE
        return _Turn(session, done).take(action, name or "", target) or _outcome(session)


def learn_move(session: PokemonSession, forget: str) -> Result:
    """Answer the offer of a fifth move, and advance to the next decision."""
    with resuming(session, "learn", forget) as done:
        if not done:
            if session.seen.scene != "overworld":
                read_on(session)
            if not (offer := waiting_offer(session)):
                return Result("no_effect", "No new move is on offer. use_item teaches a TM.", cause="no_offer")
            answer_offer(session, offer, forget)
            done.add("answered")
        if session.seen.scene == "menu" and not waiting_offer(session):
            return close_menus(session)  # it came from a TM or a Rare Candy
        return _outcome(session)


def _outcome(session: PokemonSession) -> Result:
    """Advance to the next decision, and return a result that says what is asked or how the battle ended."""
    seen = steps.await_decision(session)
    if offer := waiting_offer(session):
        return report_offer(session, offer)
    if seen.scene != "battle":
        return steps.ending(session)
    if seen.screen not in PROMPTS:
        return Result()
    cause, prompt = PROMPTS[seen.screen]
    return Result("interrupted", prompt, cause=cause)


class _Turn:
    """Carries out the agent's chosen action for one battle turn.

    Its methods return None on success, and a Result if the action could not be done as asked.
    """

    def __init__(self, session: PokemonSession, done: set[object]) -> None:
        self._session, self._done = session, done
        self._field = session.adviser.field

    def take(self, action: Action, name: str, target: str | None) -> Result | None:
        screen = self._session.seen.screen
        if action == "switch":
            return self._switch(name)
        if action == "run" and screen == ScreenName.USE_NEXT:
            return self._spend(steps.NO)
        if action == "look" and screen in PROMPTS:
            return None
        self._reach_commands()
        if action == "run":
            return self._run()
        if self._session.seen.screen == ScreenName.SAFARI_MENU:
            return None if action == "look" else self._spend(self._safari_option(name))
        if action == "item":
            return self._item(name, target)
        return self._look() if action == "look" else self._move(name)

    def _commit(self) -> None:
        """Mark the turn as spent, just before the press that spends it, so that a repeated call takes no other."""
        self._session.budget.allow(self._session.lag.frames + ANSWER_FRAMES)
        self._done.add(_SPENT)

    def _reach_commands(self) -> None:
        """Back out to the battle's main menu. Raise Stop if a question has to be answered first."""
        screen, out = self._session.seen.screen, self._field.our_panel
        may_leave = screen not in PROMPTS or (screen == ScreenName.PARTY and not (out and out.hp == 0))
        if offer := waiting_offer(self._session):
            raise Stop.because_of(replace(report_offer(self._session, offer), outcome="blocked"))
        if not may_leave or not back_to(self._session, *steps.COMMAND_SCREENS):
            prompt = PROMPTS.get(self._session.seen.screen)
            raise Stop("blocked", prompt[1] if prompt else "The battle's menu is not in reach.", cause="question")

    def _spend(self, option: int) -> Result | None:
        """Choose a menu option that uses up the turn."""
        point_at(self._session, option)
        self._commit()
        confirm(self._session)
        return None

    def _run(self) -> Result | None:
        battle, was_trapped = self._session.seen.battle, self._field.ours.is_trapped
        self._spend(steps.RUN)
        if battle and battle.kind == "trainer":
            return Result("no_effect", "There is no running from a trainer.", cause="no_escape")
        if steps.await_decision(self._session).scene == "battle" and self._field.bars_escape:
            return Result("no_effect", "There is no running from this battle.", cause="no_escape")
        return _HELD_FAST if was_trapped and self._session.seen.scene == "battle" else None

    def _safari_option(self, name: str) -> int:
        """Return the place of BALL, BAIT or ROCK in the Safari Zone's menu."""
        options = current_menu(self._session).options
        wanted = "BALL" if "BALL" in name.upper() else name
        for labels in (options, ("BALL", "BAIT", "ROCK")):
            if (found := find_label(wanted, labels, self._session.facts, abbreviated=True)) is not None:
                return found
        raise NotOffered(name, list(options))

    def _move(self, name: str) -> Result | None:
        session = self._session
        point_at(session, steps.FIGHT)
        likely_cause, struggles = self._why_no_choice(), self._field.struggles
        self._commit()
        if confirm(session).screen != ScreenName.MOVES:
            after = _outcome(session)
            cause: Cause = "struggled" if self._field.struggles > struggles else likely_cause
            return replace(after, reason=WHY_NO_CHOICE[cause], cause=cause) if after.done else after
        self._done.discard(_SPENT)
        with backing_out(session):
            point_at(session, name)
        session.settle(steps.MOVE_DETAILS_FRAMES)
        battle, menu = session.seen.battle, current_menu(session)
        moves = battle.player.moves if battle and battle.player else ()
        move = next((move for move in moves if move.name == menu.selected), Move(menu.selected or ""))
        self._field.see_move(move)
        if not is_usable(move):
            close_menus(session)
            if move.disabled:
                return Result("no_effect", f"{move.name} is disabled.", cause="disabled")
            return Result("no_effect", f"{move.name} has no PP left.", cause="no_pp")
        self._commit()
        confirm(session)
        return None

    def _why_no_choice(self) -> Cause:
        """Return the likeliest cause, should choosing FIGHT spend the turn without opening the move list."""
        field = self._field
        status = field.our_panel.status if field.our_panel else None
        if status in ("SLP", "FRZ"):
            return "asleep" if status == "SLP" else "frozen"
        if field.binder:
            return "trapped" if field.binder is field.theirs else "locked_in"
        return "trapped" if any(map(is_usable, field.our_moves)) else "struggled"

    def _look(self) -> Result | None:
        """Learn our Pokémon's moves from its summary.

        Opening the move list would spend the turn of one asleep or trapped. But only the list has the moves that Mimic
        or Transform gave, so it is opened for those where that is safe.
        """
        out = self._field.our_panel
        if out and self._field.ours.has_borrowed_moves:
            if not out.moves and out.status not in ("SLP", "FRZ") and not self._field.binder:
                pick(self._session, steps.FIGHT)
                self._session.settle(steps.MOVE_DETAILS_FRAMES)
                close_menus(self._session)
        elif out and not (out.species and out.moves and all(move.pp is not None for move in out.moves)):
            steps.read_fighter(self._session)
        return None

    def _switch(self, name: str) -> Result | None:
        session = self._session
        if session.seen.screen in (ScreenName.BATTLE_MENU, ScreenName.MOVES) and self._field.ours.is_trapped:
            return _HELD_FAST
        if session.seen.screen in (ScreenName.SWITCH_OFFER, ScreenName.USE_NEXT):
            pick(session, steps.YES)
        if by_choice := session.seen.screen != ScreenName.PARTY:
            self._reach_commands()
            if session.seen.screen == ScreenName.SAFARI_MENU:
                return Result("no_effect", "No Pokémon is sent out in the Safari Zone.", cause="not_here")
            steps.open_party(session)
        party = session.seen.party or ()
        try:
            slot = self._fittest_namesake(party, name)
            if not is_able(party[slot]):
                why = "cannot fight" if party[slot].egg else "has fainted"
                raise BadInput(Observed(f"{party[slot].name} {why}. Name another."))
        except BadInput:
            if by_choice:
                close_menus(session)
            raise
        point_at(session, slot)
        self._commit()
        was_out = slot == self._field.out_slot(party)
        if steps.send_out(session, slot).screen != ScreenName.PARTY or not was_out:
            return None
        if by_choice:
            close_menus(session)
        return Result("no_effect", f"{party[slot].name} is out already.", cause="already_out")

    def _fittest_namesake(self, party: tuple[Pokemon, ...], name: str) -> int:
        """Return the slot that a name or number means. Of several with the name, prefer one that can come in."""
        first, out = slot_of(self._session, party, name), self._field.out_slot(party)
        namesakes = [slot for slot, member in enumerate(party) if member.name == party[first].name]
        fittest = min(namesakes, key=lambda slot: (not is_able(party[slot]), slot == out))
        return first if name.strip().isdecimal() else fittest

    def _item(self, name: str, target: str | None) -> Result | None:
        session = self._session
        if balls := lent_balls(session.seen):
            if find_label(name, [balls.name, "BALL"], session.facts, abbreviated=True) is None:
                raise NotOffered(name, [balls.name])
            return self._spend(steps.LENT_BALL)
        with backing_out(session):
            if pick(session, "ITEM").screen != ScreenName.BAG:
                raise BadInput(Observed("The bag is empty."))
            item, _ = point_at_item(session, name)
            self._commit()
            if use_pointed_item(session).screen == ScreenName.PARTY and session.seen.party and self._is_for_a_member():
                pick(session, self._target_slot(target))
        if session.seen.screen == ScreenName.BAG and is_unspent(session.seen, item):
            close_menus(session)
            return Result("no_effect", f"{item.name} had no effect here, and was not used up.", cause="item_unused")
        return None

    def _is_for_a_member(self) -> bool:
        """Whether the party list has opened to ask whom the item is for, and not because our Pokémon fainted."""
        return not self._field.our_panel or self._field.our_panel.hp != 0

    def _target_slot(self, target: str | None) -> int:
        """Return the slot to use an item on: that of `target`, or else of our Pokémon that is out."""
        party = self._session.seen.party or ()
        if target:
            return slot_of(self._session, party, target)
        return self._field.out_slot(party) or 0
