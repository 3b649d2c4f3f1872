"""Deposit and withdraw Pokémon, and change box, at a PC."""

import re
from dataclasses import replace

from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.speech import read_on
from pokemon.labels import is_cancel
from pokemon.language.messages import MessageKind
from pokemon.menus.choosing import (
    back_to,
    backing_out,
    close_menus,
    confirm,
    expect,
    pick,
    require_no_question,
    was_told,
)
from pokemon.menus.cursor import current_menu, point_at, scroll
from pokemon.menus.party import find_member, not_responding, slot_of
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.menus.refresh import refresh
from pokemon.menus.save_and_options import save_game
from pokemon.menus.storage import log_on
from pokemon.observation import PARTY_SIZE, Pokemon, ScreenName
from pokemon.progress.box_memory import Stored
from pokemon.session import PokemonSession

WITHDRAW, DEPOSIT, RELEASE, CHANGE_BOX = range(4)  # places in the PC's menu. Where boxes have names, only the first two
NAMED_BOX_SIZE = 20
_HOLDS_NONE = re.compile(rf" 0/{NAMED_BOX_SIZE}")


def move_pokemon(session: PokemonSession, name: str, *, deposit: bool, box: int | None = None) -> Result:
    """Deposit or withdraw a Pokémon at this map's PC.

    With no `box`, deposit in the open one, and withdraw from whichever is known to hold that Pokémon.
    """
    with resuming(session, "box", name, deposit, box) as done:
        if "moved" not in done:
            with backing_out(session):
                refusal = (_deposit if deposit else _withdraw)(session, name, box, done)
            if refusal:
                return _finish(session, refusal)
            done.add("moved")
        close_menus(session)
        return _finish(session, refresh(session, moves=False, bag=False, card=False))


def change_box(session: PokemonSession, box: int) -> Result:
    """Open another box at this map's PC, and read it. The game saves when it changes box."""
    with resuming(session, "box", box) as done, backing_out(session):
        _open(session, box, done)
        _read_box(session)
    return _finish(session, Result())


def list_boxes(session: PokemonSession) -> Result:
    """Look into every box, and go back to the one that was open."""
    with resuming(session, "box", "list") as done, backing_out(session):
        if "names" not in done:
            session.boxes.names = ()  # reading them again also tells which boxes are empty
            done.add("names")
        _open(session, None, done)
        first = next((step for step in done if isinstance(step, int)), _open_box(session))
        done.add(first)
        for number in sorted(range(1, session.facts.release.boxes + 1), key=lambda number: number != first):
            if ("read", number) not in done:
                _open(session, number, done)
                _read_box(session)
                done.add(("read", number))
        _open(session, first, done)
    return _finish(session, Result())


def _deposit(session: PokemonSession, name: str, box: int | None, done: set[object]) -> Result | None:
    """Deposit a party member. Return None on success, or else the refusal."""
    party = _party(session)
    slot = slot_of(session, party, name)
    if len(party) == 1:
        return Result("blocked", f"{party[slot].name} is the last of the party, and has to stay.", cause="last_member")
    _open(session, box, done)
    stored = _read_box(session)
    if (_has_names(session) and len(stored) == NAMED_BOX_SIZE) or pick(
        session, DEPOSIT
    ).screen != ScreenName.PC_POKEMON:
        reason = f"Box {_open_box(session)} is full. Repeat manage_party with another `box`."
        return Result("blocked", reason, cause="box_full")
    member = party[slot]
    if not _transfer(session, slot):
        return _kept(session, member)
    session.boxes.amend([*stored, Stored(name=member.name or "", level=member.level, species=member.species)])
    return None


def _kept(session: PokemonSession, member: Pokemon) -> Result:
    """Return the reason for which the game would not deposit a member."""
    if not _has_names(session):
        return Result("blocked", not_responding(member), cause="not_responding")
    if was_told(session, MessageKind.HOLDS_MAIL):
        return Result("blocked", f"{member.name} holds mail. Take that first, with manage_item.", cause="holds_mail")
    return Result("blocked", f"{member.name} is the last that can battle, and has to stay.", cause="last_member")


def _has_names(session: PokemonSession) -> bool:
    return session.facts.release.menus.named_boxes


def _withdraw(session: PokemonSession, name: str, box: int | None, done: set[object]) -> Result | None:
    """Withdraw a stored Pokémon. Return None on success, or else the refusal."""
    if len(_party(session)) == PARTY_SIZE:
        return Result("blocked", "The party is full. Deposit a member first.", cause="party_full")
    _open(session, box, done)
    stored = _read_box(session)
    if box is None and find_member(name, stored, session.facts) is None:
        known = sorted(session.boxes.boxes.items())
        holders = (number for number, other in known if find_member(name, other, session.facts) is not None)
        if holder := next(holders, None):
            _open(session, holder, done)
            stored = _read_box(session)
    if (index := find_member(name, stored, session.facts)) is None:
        advice = 'Give another `box`, or look in all with manage_party(action="list_boxes").'
        return Result("blocked", f"There is no {name!r} in box {_open_box(session)}. {advice}", cause="not_in_box")
    pick(session, WITHDRAW)
    _transfer(session, index)
    session.boxes.amend(stored[:index] + stored[index + 1 :])
    return None


def _party(session: PokemonSession) -> tuple[Pokemon, ...]:
    """Read the party afresh from its menu, since a remembered order could move the wrong Pokémon."""
    require_no_question(session)
    refresh(session, moves=False, bag=False, card=False)
    return session.seen.party or ()


def _transfer(session: PokemonSession, index: int) -> bool:
    """Move an entry of the open list, and return to the PC's menu. Return False if the game will not let it go."""
    expect(session, ScreenName.PC_POKEMON)
    _point_at_entry(session, index)
    session.budget.allow(ERRAND_FRAMES)
    if confirm(session).screen == ScreenName.POKEMON_PC:
        return False
    expect(session, ScreenName.BOX_ACTION)
    pick(session, 0)
    if _has_names(session):
        is_moved = was_told(session, MessageKind.MOVED_IN_PC)
        return back_to(session, ScreenName.POKEMON_PC) and is_moved
    expect(session, ScreenName.POKEMON_PC)
    return True


def _point_at_entry(session: PokemonSession, index: int) -> None:
    """Move the cursor from the top of the open list to an entry, by its place, since names may repeat."""
    for steps, _ in enumerate(scroll(session, Button.DOWN)):
        menu = current_menu(session)
        if (place := index - steps + (menu.cursor or 0)) < len(menu.options):
            point_at(session, place)
            return
    raise Stop("no_effect", "The cursor does not reach that entry.", cause="no_response")


def _read_box(session: PokemonSession) -> tuple[Stored, ...]:
    """Scroll through the open box, remember its contents, and return them.

    With a full party the game refuses to show the list for withdrawing, so the one for releasing is read. It is the
    same list, and asks before it acts.
    """
    party = session.seen.party
    shown: dict[int, Pokemon] = {}
    may_withdraw = _has_names(session) or (party and len(party) < PARTY_SIZE)
    if pick(session, WITHDRAW if may_withdraw else RELEASE).screen == ScreenName.PC_POKEMON:
        for steps, seen in enumerate(scroll(session, Button.DOWN, to_last_entry=_has_names(session))):
            menu = current_menu(session)
            listed = seen.pokemon or [Pokemon(label) for label in menu.options if not is_cancel(label, session.facts)]
            for index, member in enumerate(listed, steps - (menu.cursor or 0)):
                shown[index] = member if member.level else shown.get(index, member)
        back_to(session, ScreenName.POKEMON_PC)
    expect(session, ScreenName.POKEMON_PC)
    return session.boxes.saw(list(shown.values()))


def _open(session: PokemonSession, box: int | None, done: set[object]) -> None:
    """Go to the PC's menu for Pokémon, with that box open."""
    boxes = session.facts.release.boxes
    if box is not None and not 1 <= box <= boxes:
        raise BadInput(f"This game has boxes 1 to {boxes}.")
    if "saved" in done and read_on(session).screen in (ScreenName.YES_NO, ScreenName.CHANGE_BOX):
        back_to(session, ScreenName.POKEMON_PC)  # time ran out in the middle of a change
    log_on(session, ScreenName.POKEMON_PC)
    if _has_names(session) and not (session.boxes.names and session.boxes.open_box):
        _read_names(session, done)
    if box is None or box == (session.boxes.open_box if _has_names(session) else _open_box(session)):
        _open_box(session)
        return
    if "saved" not in done:
        # Changing box would erase another playthrough's save without asking. The start menu's SAVE asks.
        save_game(session).or_stop()
        done.add("saved")
        log_on(session, ScreenName.POKEMON_PC)
    _change_by_name(session, box) if _has_names(session) else _change_by_number(session, box, done)
    expect(session, ScreenName.POKEMON_PC)
    if _open_box(session) != box:
        raise Stop("no_effect", f"Box {box} did not open. Repeat the call.", cause="no_response")


def _change_by_number(session: PokemonSession, box: int, done: set[object]) -> None:
    pick(session, CHANGE_BOX)
    expect(session, ScreenName.YES_NO)
    pick(session, "YES")
    expect(session, ScreenName.CHANGE_BOX)
    for number in _empty_boxes(session):
        _note_empty(session, number, done)
    pick(session, box - 1)


def _change_by_name(session: PokemonSession, box: int) -> None:
    """Switch box, and agree to the save, which overwrites the one that was just made."""
    pick(session, "CHANGE BOX")
    expect(session, ScreenName.CHANGE_BOX)
    _point_at_entry(session, box - 1)
    session.budget.allow(ERRAND_FRAMES)
    confirm(session)
    pick(session, "SWITCH")
    while session.seen.screen == ScreenName.YES_NO:
        pick(session, "YES")
    back_to(session, ScreenName.POKEMON_PC)
    session.boxes.open_box = session.boxes.open_box or box  # it has a namesake


def _read_names(session: PokemonSession, done: set[object]) -> None:
    """Scroll through the list of boxes, which tells which is open and how many each holds."""
    pick(session, "CHANGE BOX")
    expect(session, ScreenName.CHANGE_BOX)
    names = []
    for seen in scroll(session, Button.DOWN, to_last_entry=True):
        names.append(current_menu(session).selected or "")
        if any(_HOLDS_NONE.search(row) for row in seen.text) and len(names) <= session.facts.release.boxes:
            _note_empty(session, len(names), done)
    session.boxes.names = tuple(names[: session.facts.release.boxes])
    session.step()
    back_to(session, ScreenName.POKEMON_PC)


def _note_empty(session: PokemonSession, box: int, done: set[object]) -> None:
    session.boxes.amend([], box)
    done.add(("read", box))


def _empty_boxes(session: PokemonSession) -> list[int]:
    """Return the numbers of the boxes that have no ball icon in the open list of boxes.

    If no ball is seen at all, the icons may be unreadable, and the list is empty.
    """
    rows = [row.rstrip() for row in session.seen.text]
    labels = current_menu(session).options
    bare = [number for number, label in enumerate(labels, 1) if any(row.endswith(label) for row in rows)]
    return bare if len(bare) < len(labels) == session.facts.release.boxes else []


def _open_box(session: PokemonSession) -> int:
    """Return the number of the open box, and raise Stop if it is unknown."""
    if not (number := session.boxes.open_box):
        raise Stop("interrupted", "The box's number cannot be read. See get_screenshot.", cause="unexpected_screen")
    return number


def _finish(session: PokemonSession, result: Result) -> Result:
    """Close the menus, and return the result with what is known of the boxes."""
    close_menus(session)
    return replace(result, details=session.boxes.summary())
