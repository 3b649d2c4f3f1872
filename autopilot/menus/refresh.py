"""Bring party, bag, money and badges up to date, by opening the menus that show them."""

from autopilot.menus.choosing import (
    back_to,
    close_menus,
    confirm,
    expect,
    open_from_start,
    pick,
    point_beside_bag,
    scroll,
)
from autopilot.menus.party import open_party
from autopilot.result import Result
from autopilot.resuming import resuming
from autopilot.session import Session
from gen1.observation import Item, ScreenName
from hal.buttons import Button


def refresh(session: Session, party: bool = True, moves: bool = True, bag: bool = True, card: bool = True) -> Result:
    """`moves` also opens each member's summary, for its species and stats. `card` is money and badges."""
    if session.seen.bag is not None and session.seen.age_s is None:
        return Result()  # this perception is never out of date
    with resuming(session, "refresh", party, moves, bag, card) as done:
        if card and "card" not in done:
            point_beside_bag(session, 1)
            confirm(session)
            done.add("card")
        if bag and "bag" not in done:
            _look_in_bag(session)
            done.add("bag")
        if party or moves:
            # A name may be a nickname, so only the summary tells the species.
            wanted = {slot for slot, member in enumerate(open_party(session)) if moves or not member.species}
            for slot in sorted(wanted - done):
                _look_at_summary(session, slot)
                done.add(slot)
        return close_menus(session)


def _look_in_bag(session: Session) -> None:
    open_from_start(session, "ITEM", ScreenName.BAG)
    learn_open_bag(session)


def learn_open_bag(session: Session) -> None:
    items = _read_list(session)
    if session.watcher.recall:
        session.watcher.recall.learn_bag(items)


def _read_list(session: Session) -> tuple[Item, ...]:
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


def _look_at_summary(session: Session, slot: int) -> None:
    pick(session, slot)
    pick(session, "STATS")
    expect(session, ScreenName.SUMMARY)
    back_to(session, ScreenName.PARTY)
