"""Use, teach and toss what is in the bag."""

from autopilot.dialogue.speech import read_on, read_speech
from autopilot.menus.choosing import (
    ERRAND_FRAMES,
    NotOffered,
    backing_out,
    close_menus,
    confirm,
    current_menu,
    expect,
    open_from_start,
    pick,
    point_at,
    set_quantity,
)
from autopilot.menus.party import slot_of
from autopilot.menus.refresh import refresh
from autopilot.result import Result
from autopilot.session import Session
from gen1.facts import ItemFacts
from gen1.observation import Item, Observation, ScreenName
from hal.errors import BadInput

_ONLY_SHOW_SOMETHING = ("COIN CASE", "TOWN MAP", "POKéDEX")


def point_at_item(session: Session, name: str) -> tuple[Item, ItemFacts]:
    """In the list that is open."""
    point_at(session, name)
    cursor, items = current_menu(session).cursor or 0, session.seen.items
    if cursor >= len(items) or items[cursor].name not in session.facts.item_named:
        raise BadInput(f"{name!r} is not an item.")
    session.allow(ERRAND_FRAMES)
    return items[cursor], session.facts.item_named[items[cursor].name]


def is_unspent(seen: Observation, item: Item) -> bool:
    """Whether the list is back as it was. Using up the last of an item also moves the cursor."""
    return bool(seen.menu and seen.menu.selected == item.name and item in seen.items)


def use_item(session: Session, name: str, target: str | None = None, move: str | None = None) -> Result:
    """`target` is the Pokémon that it is for. `move` is the one to restore, or to forget for a new one."""
    with backing_out(session):
        open_from_start(session, "ITEM", ScreenName.BAG)
        item, facts = point_at_item(session, name)
        if confirm(session).screen == ScreenName.ITEM_ACTION:
            pick(session, "USE")
        if facts.teaches and session.seen.screen == ScreenName.YES_NO:
            pick(session, "YES")
        if session.seen.screen == ScreenName.PARTY and (unfinished := _use_on_member(session, item, target, move)):
            return unfinished
    if session.seen.screen == ScreenName.TOWN_MAP:
        read_on(session)
    if session.seen.screen != ScreenName.BAG:
        return read_speech(session)
    shows_no_change = facts.key in _ONLY_SHOW_SOMETHING or (facts.key_item and facts.teaches)
    refused = is_unspent(session.seen, item) and not shows_no_change
    if session.seen.party and any(member.hp is None for member in session.seen.party):
        refresh(session, moves=False, bag=False, card=False)  # an evolution has changed its HP
    close_menus(session)
    return (
        Result("no_effect", f"{item.name} had no effect here, and was not used up.", cause="item_unused")
        if refused
        else Result()
    )


def _use_on_member(session: Session, item: Item, target: str | None, move: str | None) -> Result | None:
    party = session.seen.party or ()
    if target is None:
        suited = [member.name or "" for member in party if member.able is not False]
        raise BadInput(f"Name the target of {item.name}. It can be: {', '.join(suited) or 'nobody in the party'}.")
    member = party[slot := slot_of(session, party, target)]
    if member.able is False or pick(session, slot).screen == ScreenName.PARTY:
        close_menus(session)
        why = "is not able to use" if member.able is False else "already knows the move of"
        return Result("no_effect", f"{member.name} {why} {item.name}.", cause="cannot_learn")
    if session.seen.screen == ScreenName.YES_NO:
        if move is None:
            advice = "To forget one, choose YES and then the move. To keep them all, choose NO and then YES."
            return Result("interrupted", f"{member.name} already knows four moves. {advice}", cause="new_move")
        pick(session, "YES")
    return _name_move(session, move) if session.seen.screen == ScreenName.FORGET_MOVE else None


def _name_move(session: Session, move: str | None) -> Result | None:
    if move is None:
        raise BadInput(f"Name the move too: {', '.join(current_menu(session).options)}.")
    try:
        if pick(session, move).screen == ScreenName.FORGET_MOVE:
            return Result("interrupted", f"The game refused {move}. Choose another move.", cause="move_refused")
    except NotOffered as error:
        return Result(
            "interrupted", f"{error} Choose one of them.", cause="new_move"
        )  # backing out could lose the new move for good
    return None


def toss(session: Session, name: str, count: int) -> Result:
    with backing_out(session):
        open_from_start(session, "ITEM", ScreenName.BAG)
        item, facts = point_at_item(session, name)
        if facts.key_item:
            raise BadInput(f"{item.name} is too important to toss.")
        confirm(session)
        if pick(session, "TOSS").quantity:
            set_quantity(session, count)
            confirm(session)
        elif count > 1:
            raise BadInput("This game tosses one at a time.")
    expect(session, ScreenName.YES_NO)
    pick(session, "YES")
    return close_menus(session)
