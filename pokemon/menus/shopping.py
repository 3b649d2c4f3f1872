"""Buy and sell in a Poké Mart."""

from collections.abc import Iterator

from autopilot.result import Result, Stop
from common.errors import BadInput
from pokemon.dialogue.confirmed_presses import likely_map
from pokemon.dialogue.speech import read_on
from pokemon.dialogue.talking import address
from pokemon.menus.choosing import back_to, backing_out, close_menus, confirm, expect, pick, require_no_question
from pokemon.menus.cursor import NotOffered
from pokemon.menus.items import point_at_item
from pokemon.menus.pockets import bag_is_full
from pokemon.menus.quantity import set_quantity
from pokemon.observation import Pocket, ScreenName
from pokemon.session import PokemonSession
from pokemon.story.rules import story_tables

_SHOP_SCREENS = (ScreenName.SHOP, ScreenName.SHOP_BUY, ScreenName.SHOP_SELL)


def buy(session: PokemonSession, name: str, count: int) -> Result:
    """Buy from the shop that is open, or from whichever clerk on this map has the item."""
    with backing_out(session):
        offered: list[str] = []
        for _ in _counters(session):
            try:
                result = buy_here(session, name, count)
                break
            except NotOffered as error:
                offered += error.offered[:-1]  # the last entry is CANCEL
        else:
            raise NotOffered(name, list(dict.fromkeys(offered)))
    close_menus(session)
    return result


def sell(session: PokemonSession, name: str, count: int) -> Result:
    """Sell to the shop that is open, or to the first clerk on this map."""
    with backing_out(session):
        next(_counters(session))
        sell_here(session, name, count)
    return close_menus(session)


def buy_here(session: PokemonSession, name: str, count: int) -> Result:
    """Buy from the shop whose menu is open, and leave its list open."""
    if session.seen.screen != ScreenName.SHOP_BUY:  # a pharmacist has no menu, and only sells
        pick(session, "BUY")
    item, facts = point_at_item(session, name)
    money = session.seen.money
    if refusal := check_money(item.name, count, item.price or 0, money):
        return refusal
    return Result() if _close_deal(session, count) != money else no_room(session, facts.pocket)


def no_room(session: PokemonSession, pocket: Pocket | None) -> Result:
    """Return the refusal of a purchase that does not fit in the bag."""
    return Result(
        "blocked", f"{bag_is_full(session.facts, pocket)}. Sell, toss or deposit all of one.", cause="bag_full"
    )


def sell_here(session: PokemonSession, name: str, count: int) -> None:
    """Sell to the shop whose menu is open, and leave its list open."""
    if session.seen.screen == ScreenName.SHOP_BUY:
        raise BadInput("This shop buys nothing.")
    if pick(session, "SELL").screen != ScreenName.SHOP_SELL:
        raise BadInput("The bag is empty.")
    item, facts = point_at_item(session, name)
    if facts.key_item:
        raise BadInput(f"{item.name} cannot be sold.")
    _close_deal(session, count)


def check_money(name: str, count: int, price: int, money: int | None) -> Result | None:
    """Return a `no_money` refusal if `count` at this price cost more than the player has, or else None."""
    if money is None or price * count <= money:
        return None
    return Result(
        "blocked", f"{count} {name} would cost ¥{price * count}, and there is only ¥{money}.", cause="no_money"
    )


def open_shop_menu(session: PokemonSession) -> bool:
    """Go back to BUY and SELL if a shop is open, and return whether one is."""
    seen = read_on(session)
    asks_how_many = seen.quantity is not None and seen.quantity.price is not None
    return (seen.screen in _SHOP_SCREENS or asks_how_many) and back_to(session, ScreenName.SHOP)


def _close_deal(session: PokemonSession, count: int) -> int | None:
    """Buy or sell that many of the item under the cursor, and return the money afterwards."""
    confirm(session)
    set_quantity(session, count)
    confirm(session)
    expect(session, ScreenName.YES_NO)
    return pick(session, "YES").money


def _counters(session: PokemonSession) -> Iterator[None]:
    """Open each shop's menu in turn: the one that is open already, or else every clerk's on this map."""
    if open_shop_menu(session):
        yield
        return
    require_no_question(session)
    game_map, sprite = likely_map(session), session.facts.release.sprites.clerk
    opened = False
    clerks = [(thing.x, thing.y) for thing in game_map.objects if thing.sprite == sprite] if game_map else []
    counters = (each for each in story_tables(session.facts).counters if game_map and each.map_id == game_map.id)
    for square in dict.fromkeys([*clerks, *(each.square for each in counters if not each.machine)]):
        address(session, *square).or_stop()
        if read_on(session).screen in (ScreenName.SHOP, ScreenName.SHOP_BUY):
            opened = True
            yield
    if not opened:
        raise Stop("blocked", "No shop is open here. The tool shop walks to one.", cause="no_shop")
