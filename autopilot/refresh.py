"""Bring party, bag, money and badges up to date, by opening the menus that show them."""

from autopilot.menus import back_to, close_menus, confirm, expect, open_from_start, pick, point_beside_bag, scroll
from autopilot.party import open_party
from autopilot.result import Result
from autopilot.session import Session
from autopilot.speech import read_on
from gen1.observation import Item
from hal.buttons import Button

SUMMARY_FRAMES = 900  # both pages of one member, with the longest lag


def refresh(session: Session, party: bool = True, moves: bool = True, bag: bool = True, card: bool = True) -> Result:
    """`moves` also opens each member's summary, for its species and stats. `card` is money and badges."""
    if session.seen.bag is not None and session.seen.age_s is None:
        return Result()  # this perception is never out of date
    if card:
        point_beside_bag(session, 1)
        confirm(session)
    if bag:
        open_from_start(session, "ITEM", "bag")
        items = read_item_list(session)
        if session.watcher.recall:
            session.watcher.recall.learn_bag(items)
    if party or moves:
        _look_at_party(session, moves)
    return close_menus(session)


def read_item_list(session: Session) -> tuple[Item, ...]:
    """All of the open list, from top to bottom."""
    for _ in scroll(session, Button.UP):
        pass
    items: list[Item] = []
    shown: tuple[Item, ...] = ()
    for seen in scroll(session, Button.DOWN):
        if seen.items != shown:
            items += seen.items[len(shown) - 1 :] if shown else seen.items  # it scrolls by one entry
            shown = seen.items
    return tuple(items)


def _look_at_party(session: Session, moves: bool) -> None:
    party = open_party(session)
    for slot in range(len(party) if moves else 0):
        session.allow(SUMMARY_FRAMES)
        pick(session, slot)
        pick(session, "STATS")
        expect(session, "summary")
        read_on(session)
        back_to(session, "party")
