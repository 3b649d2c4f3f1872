"""Give a Pokémon an item to hold, take it back, and put a key item on the Select button."""

from autopilot.result import Result
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import answer
from pokemon.dialogue.speech import read_on
from pokemon.language.messages import MessageKind
from pokemon.menus.choosing import backing_out, close_menus, confirm, expect, open_from_start, pick, was_told
from pokemon.menus.cursor import current_menu
from pokemon.menus.items import point_at_item
from pokemon.menus.party import open_member, open_party, slot_of
from pokemon.menus.pockets import bag_is_full
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.observation import ScreenName
from pokemon.session import PokemonSession


def give(session: PokemonSession, name: str, who: str) -> Result:
    """Make a member hold an item. What it held goes into the bag, and mail is left blank."""
    with backing_out(session):
        _choose_for_item(session, name, "GIVE", "cannot be held")
        expect(session, ScreenName.PARTY)
        party = session.seen.party or ()
        member = party[slot := slot_of(session, party, who)]
        if member.egg:
            raise BadInput("An egg cannot hold an item.")
    if pick(session, slot).screen == ScreenName.YES_NO:
        pick(session, "YES")
    is_held, has_no_room = was_told(session, MessageKind.GAVE_TO_HOLD), was_told(session, MessageKind.NO_ROOM)
    while session.seen.screen == ScreenName.MAIL:
        session.tap(Button.START)  # which moves the cursor, a sprite, to END
        answer(session, Button.A)
        read_on(session)
    closed = close_menus(session)
    if has_no_room:
        return _no_room(session, member.name)
    return closed if is_held else Result("blocked", f"{member.name} holds mail. Take that first.", cause="holds_mail")


def take(session: PokemonSession, who: str) -> Result:
    """Move a member's item to the bag. Mail goes to the PC's mailbox, so that its message is kept."""
    _require_held_items(session)
    with backing_out(session):
        party = open_party(session)
        member = party[slot := slot_of(session, party, who)]
    session.budget.allow(ERRAND_FRAMES)
    if not member.egg and open_member(session, slot):
        pick(session, "MAIL" if "MAIL" in current_menu(session).options else "ITEM")
        if pick(session, "TAKE").screen == ScreenName.YES_NO:
            pick(session, "YES")
    is_taken = not member.egg and was_told(session, MessageKind.TOOK_HELD)
    has_no_room = not member.egg and was_told(session, MessageKind.NO_ROOM)
    closed = close_menus(session)
    if has_no_room:
        return _no_room(session, member.name)
    return closed if is_taken else Result("no_effect", f"{member.name} holds nothing.", cause="item_unused")


def register(session: PokemonSession, name: str) -> Result:
    """Make the Select button use a key item."""
    with backing_out(session):
        _choose_for_item(session, name, "SEL", "cannot be put on Select")
    return close_menus(session)


def _choose_for_item(session: PokemonSession, name: str, action: str, refusal: str) -> None:
    """Open an item's own menu in the bag, and choose an action. Raise BadInput if it is not offered."""
    _require_held_items(session)
    open_from_start(session, "ITEM", ScreenName.BAG)
    item, _ = point_at_item(session, name)
    confirm(session)
    if action not in current_menu(session).options:
        raise BadInput(f"{item.name} {refusal}.")
    pick(session, action)


def _require_held_items(session: PokemonSession) -> None:
    if not any(item.held_effect for item in session.facts.items.values()):
        raise BadInput("In this game no item can be held, or put on Select.")


def _no_room(session: PokemonSession, holder: str | None) -> Result:
    return Result("blocked", f"{holder} keeps its item. {bag_is_full(session.facts)}.", cause="bag_full")
