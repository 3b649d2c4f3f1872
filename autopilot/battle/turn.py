"""One turn of a battle, as the agent decides it."""

from typing import Literal

from autopilot.battle.steps import COMMAND_SCREENS, FIGHT, NO, RUN, YES, await_decision, ending, open_party, send_out
from autopilot.dialogue.confirmed_presses import ANSWER_FRAMES
from autopilot.menus.choosing import (
    NotOffered,
    back_to,
    backing_out,
    close_menus,
    confirm,
    current_menu,
    pick,
    point_at,
)
from autopilot.menus.items import is_unspent, point_at_item
from autopilot.menus.party import slot_of
from autopilot.result import Cause, Result, Stop
from autopilot.resuming import resuming
from autopilot.session import Session
from gen1.battle.tactics import is_able, usable
from gen1.labels import find_label
from gen1.observation import Move, Pokemon, ScreenName
from hal.errors import BadInput

Action = Literal["move", "switch", "item", "run", "look"]

MOVE_DETAILS_FRAMES = 12
PROMPTS: dict[ScreenName | None, str] = {
    ScreenName.SWITCH_OFFER: "You may switch for free: battle(switch), or choose NO.",
    ScreenName.USE_NEXT: "Send out another with battle(switch), or try battle(run).",
    ScreenName.PARTY: "Send out another with battle(switch).",
    ScreenName.YES_NO: "A question is waiting: use choose.",
    ScreenName.FORGET_MOVE: "Choose a move.",
    ScreenName.MIMIC: "Choose the move to copy.",
    ScreenName.NAMING: "Use type_name.",
}
PROMPT_CAUSES: dict[ScreenName | None, Cause] = {
    ScreenName.SWITCH_OFFER: "switch_offer",
    ScreenName.USE_NEXT: "send_out",
    ScreenName.PARTY: "send_out",
    ScreenName.FORGET_MOVE: "new_move",
}
NO_SAY = "The turn went by with no choice of move: asleep, frozen, trapped, locked into a move or out of PP."
_SPENT = "the turn is spent"


def take_turn(session: Session, action: Action, name: str | None = None, target: str | None = None) -> Result:
    """Read on to the next decision, make it, and read on to the one after."""
    if action in ("move", "switch", "item") and not name:
        raise BadInput(f"Give the `name` of the {'Pokémon' if action == 'switch' else action}.")
    with resuming(session, "turn", action, name, target) as done:
        if _SPENT in done:
            return _outcome(session)
        began_in_battle = session.seen.scene == "battle"
        if await_decision(session).scene != "battle":
            return (
                _outcome(session) if began_in_battle else Result("no_effect", "There is no battle.", cause="no_battle")
            )
        return _Turn(session, done).take(action, name or "", target) or _outcome(session)


def _outcome(session: Session) -> Result:
    seen = await_decision(session)
    if seen.scene != "battle":
        return ending(session)
    return (
        Result("interrupted", PROMPTS[seen.screen], cause=PROMPT_CAUSES.get(seen.screen, "question"))
        if seen.screen in PROMPTS
        else Result()
    )


class _Turn:
    """Each way of spending it returns a result only if it could not be done as asked."""

    def __init__(self, session: Session, done: set[object]) -> None:
        self._session, self._done = session, done
        self._field = session.watcher.adviser.field

    def take(self, action: Action, name: str, target: str | None) -> Result | None:
        screen = self._session.seen.screen
        if action == "switch":
            return self._switch(name)
        if action == "run" and screen == ScreenName.USE_NEXT:
            return self._spend(NO)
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
        """Call just before the press that spends the turn, so that repeating the call does not take another."""
        self._session.allow(self._session.lag_frames + ANSWER_FRAMES)
        self._done.add(_SPENT)

    def _reach_commands(self) -> None:
        """Close any list that is open, but answer no question."""
        screen, out = self._session.seen.screen, self._field.our_panel
        may_leave = screen not in PROMPTS or (screen == ScreenName.PARTY and not (out and out.hp == 0))
        if not may_leave or not back_to(self._session, *COMMAND_SCREENS):
            raise Stop(
                "blocked",
                PROMPTS.get(self._session.seen.screen, "The battle's menu is not in reach."),
                cause="question",
            )

    def _spend(self, option: int) -> Result | None:
        point_at(self._session, option)
        self._commit()
        confirm(self._session)
        return None

    def _run(self) -> Result | None:
        battle = self._session.seen.battle
        self._spend(RUN)
        is_refused = battle and battle.kind == "trainer"
        return Result("no_effect", "There is no running from a trainer.", cause="no_escape") if is_refused else None

    def _safari_option(self, name: str) -> int:
        options = current_menu(self._session).options
        wanted = "BALL" if "BALL" in name.upper() else name
        for labels in (options, ("BALL", "BAIT", "ROCK")):
            if (found := find_label(wanted, labels, self._session.facts, abbreviated=True)) is not None:
                return found
        raise NotOffered(name, list(options))

    def _move(self, name: str) -> Result | None:
        session = self._session
        point_at(session, FIGHT)
        self._commit()
        if confirm(session).screen != ScreenName.MOVES:
            after = _outcome(session)
            return (
                Result("interrupted", NO_SAY, cause="no_choice")
                if after.done and session.seen.scene == "battle"
                else after
            )
        self._done.discard(_SPENT)
        with backing_out(session):
            point_at(session, name)
        move = self._pointed_move()
        if not usable(move):
            close_menus(session)
            return Result(
                "no_effect",
                f"{move.name} {'is disabled' if move.disabled else 'has no PP left'}.",
                cause="disabled" if move.disabled else "no_pp",
            )
        self._commit()
        confirm(session)
        return None

    def _pointed_move(self) -> Move:
        """Its PP are drawn a moment after the cursor."""
        self._session.settle(MOVE_DETAILS_FRAMES)
        seen, menu = self._session.seen, current_menu(self._session)
        moves = seen.battle.player.moves if seen.battle and seen.battle.player else ()
        pointed = next((move for move in moves if move.name == menu.selected), Move(menu.selected or ""))
        self._field.see_move(pointed)
        return pointed

    def _look(self) -> Result | None:
        """Opening the list is free, except for one who is asleep, frozen or trapped: those lose the turn."""
        session, out = self._session, self._field.our_panel
        if out and not self._field.species_of(out):
            self._read_summary()
            out = self._field.our_panel
        if out and (out.status in ("SLP", "FRZ") or (out.moves and all(move.pp is not None for move in out.moves))):
            return None
        if pick(session, FIGHT).screen != ScreenName.MOVES:
            return None
        for index in range(len(current_menu(session).options)):
            point_at(session, index)
            self._pointed_move()
        close_menus(session)
        return None

    def _read_summary(self) -> None:
        """Only this page tells what lies behind a nickname."""
        session = self._session
        party = open_party(session).party or ()
        slot = next((slot for slot, member in enumerate(party) if self._field.is_out(member)), None)
        if slot is not None and pick(session, slot).screen == ScreenName.PARTY_ACTION:
            pick(session, "STATS")
        close_menus(session)

    def _switch(self, name: str) -> Result | None:
        session = self._session
        if session.seen.screen in (ScreenName.SWITCH_OFFER, ScreenName.USE_NEXT):
            pick(session, YES)
        if by_choice := session.seen.screen != ScreenName.PARTY:
            self._reach_commands()
            if session.seen.screen == ScreenName.SAFARI_MENU:
                return Result("no_effect", "No Pokémon is sent out in the Safari Zone.", cause="not_here")
            open_party(session)
        party = session.seen.party or ()
        try:
            slot = self._fittest_namesake(party, name)
            if not is_able(party[slot]):
                raise BadInput(f"{party[slot].name} has fainted. Name another.")
        except BadInput:
            if by_choice:
                close_menus(session)
            raise
        point_at(session, slot)
        self._commit()
        if send_out(session, slot).screen != ScreenName.PARTY or not self._field.is_out(party[slot]):
            return None
        if by_choice:
            close_menus(session)
        return Result("no_effect", f"{party[slot].name} is out already.", cause="already_out")

    def _fittest_namesake(self, party: tuple[Pokemon, ...], name: str) -> int:
        """Of several with that name, the first who can come in."""
        first = slot_of(self._session, party, name)
        fit = (slot for slot, member in enumerate(party) if is_able(member) and not self._field.is_out(member))
        namesakes = (slot for slot in fit if party[slot].name == party[first].name)
        return first if name.strip().isdecimal() else next(namesakes, first)

    def _item(self, name: str, target: str | None) -> Result | None:
        session = self._session
        with backing_out(session):
            if pick(session, "ITEM").screen != ScreenName.BAG:
                raise BadInput("The bag is empty.")
            item, _ = point_at_item(session, name)
            self._commit()
            if confirm(session).screen == ScreenName.PARTY and session.seen.party and self._is_for_a_member():
                pick(session, self._patient(target))
        if session.seen.screen == ScreenName.BAG and is_unspent(session.seen, item):
            close_menus(session)
            return Result("no_effect", f"{item.name} had no effect here, and was not used up.", cause="item_unused")
        return None

    def _is_for_a_member(self) -> bool:
        """The list also opens when the one who is out faints after a ball has missed."""
        return not self._field.our_panel or self._field.our_panel.hp != 0

    def _patient(self, target: str | None) -> int:
        party = self._session.seen.party or ()
        if target:
            return slot_of(self._session, party, target)
        return next((slot for slot, member in enumerate(party) if self._field.is_out(member)), 0)
