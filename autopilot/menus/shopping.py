"""Buy and sell in a Poké Mart."""

from collections.abc import Iterator

from autopilot.dialogue.confirmed_presses import likely_map
from autopilot.dialogue.speech import read_on
from autopilot.dialogue.talking import address
from autopilot.menus.choosing import (
    NotOffered,
    back_to,
    backing_out,
    close_menus,
    confirm,
    expect,
    pick,
    require_no_question,
    set_quantity,
)
from autopilot.menus.items import point_at_item
from autopilot.result import Result, Stop
from autopilot.session import Session
from gen1.observation import BAG_KINDS, ScreenName
from hal.errors import BadInput

CLERK_SPRITE = 0x26


def buy(session: Session, name: str, count: int) -> Result:
    with backing_out(session):
        offered: list[str] = []
        for _ in _counters(session):
            pick(session, "BUY")
            try:
                item, _facts = point_at_item(session, name)
                break
            except NotOffered as error:
                offered += error.offered[:-1]  # the last leaves the list
        else:
            raise NotOffered(name, list(dict.fromkeys(offered)))
        money, cost = session.seen.money, (item.price or 0) * count
        if money is not None and cost > money:
            close_menus(session)
            return Result(
                "blocked", f"{count} {item.name} would cost ¥{cost}, and there is only ¥{money}.", cause="no_money"
            )
        paid = _close_deal(session, count) != money
    close_menus(session)
    if paid:
        return Result()
    return Result(
        "blocked",
        f"The bag is full: it holds {BAG_KINDS} kinds of item. Sell, toss or deposit all of one.",
        cause="bag_full",
    )


def sell(session: Session, name: str, count: int) -> Result:
    with backing_out(session):
        next(_counters(session))
        if pick(session, "SELL").screen != ScreenName.SHOP_SELL:
            raise BadInput("The bag is empty.")
        item, facts = point_at_item(session, name)
        if facts.key_item:
            raise BadInput(f"{item.name} cannot be sold.")
        _close_deal(session, count)
    return close_menus(session)


def _close_deal(session: Session, count: int) -> int | None:
    """Buy or sell that many of the item under the cursor, and return the money afterwards."""
    confirm(session)
    set_quantity(session, count)
    confirm(session)
    expect(session, ScreenName.YES_NO)
    return pick(session, "YES").money


def _counters(session: Session) -> Iterator[None]:
    """Open each shop's menu in turn: the one that is open already, or else every clerk's on this map."""
    if read_on(session).screen in (
        ScreenName.SHOP,
        ScreenName.SHOP_BUY,
        ScreenName.SHOP_SELL,
        ScreenName.QUANTITY,
    ) and back_to(session, ScreenName.SHOP):
        yield
        return
    require_no_question(session)
    game_map = likely_map(session)
    opened = False
    for clerk in [thing for thing in game_map.objects if thing.sprite == CLERK_SPRITE] if game_map else ():
        if not (result := address(session, clerk.x, clerk.y)).done:
            raise Stop.because_of(result)
        if read_on(session).screen == ScreenName.SHOP:
            opened = True
            yield
    if not opened:
        raise Stop(
            "blocked", "No shop is open here. Go into a Poké Mart, or use talk_to on whoever sells.", cause="no_shop"
        )
