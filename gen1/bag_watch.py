"""Follow the bag through item lists: what they show of it, and what is used, bought, sold or stored there."""

from gen1.holdings import Holdings
from gen1.observation import Item, Observation

_LISTS = ("bag", "shop_sell", "shop_buy", "pc_items")
_BETWEEN_LISTS = ("start_menu", "shop", "item_pc")
_WITHDRAW, _DEPOSIT = 0, 1  # places in the PC's item menu
_LEAST_ITEMS_IF_SCROLLED = 2  # the cursor stops on the third row


class BagWatch:
    def __init__(self) -> None:
        self._list: Observation | None = None  # the last one that had the cursor
        self._item: Item | None = None  # what the cursor was on
        self._answered = False  # something was said since
        self._pc_errand: int | None = None

    def feed(self, seen: Observation, held: Holdings) -> None:
        if seen.menu and seen.screen in _LISTS:
            if len(seen.items) < len(seen.menu.options) - 1:  # a count could not be read
                return
            self._back_at_list(seen, held)
            cursor = seen.menu.cursor or 0
            self._list, self._answered = seen, False
            self._item = seen.items[cursor] if cursor < len(seen.items) else None
        elif seen.menu and seen.screen in _BETWEEN_LISTS:
            if self._may_have_been_used():  # a B meant for a jingle can close the list before it has been seen again
                held.bag = None
            self._item, self._pc_errand = None, seen.menu.cursor if seen.screen == "item_pc" else None
        elif seen.scene == "overworld" or seen.screen == "battle_menu":
            self._left_list(held)
        elif seen.dialogue or seen.screen == "party":
            self._answered = True

    def note_faint(self, held: Holdings) -> None:
        """The turn has gone on, so its item is spent, though questions may come before the battle's menu is back."""
        self._left_list(held)

    def _may_have_been_used(self) -> bool:
        return bool(self._item and self._item.count and self._answered and self._list and self._list.screen == "bag")

    def _left_list(self, held: Holdings) -> None:
        """An item that fails goes back to the bag. One that leads anywhere else was used."""
        if self._item and self._may_have_been_used():
            held.add_item(self._item.name, -1)
        self._item = None

    def _back_at_list(self, seen: Observation, held: Holdings) -> None:
        errand = self._pc_errand if seen.screen == "pc_items" else None
        is_bag = seen.screen in ("bag", "shop_sell") or errand == _DEPOSIT
        if self._item and self._list and self._answered and self._list.screen == seen.screen:
            if seen.screen == "shop_buy" and self._item.price and self._list.money and seen.money is not None:
                held.add_item(self._item.name, (self._list.money - seen.money) // self._item.price)
            elif is_bag:
                held.add_item(self._item.name, -_taken(self._item, seen))
            elif errand == _WITHDRAW:
                held.add_item(self._item.name, _taken(self._item, seen), counted=self._item.count is not None)
        if is_bag and seen.menu:
            _merge_view(held, seen.items, at_end=len(seen.items) < len(seen.menu.options))


def _taken(item: Item, seen: Observation) -> int:
    """How many fewer the list now has. When the last is taken the entry goes, and the list jumps to its top."""
    left = next((shown.count or 1 for shown in seen.items if shown.name == item.name), 0)
    return (item.count or 1) - left


def _merge_view(held: Holdings, view: tuple[Item, ...], at_end: bool) -> None:
    bag = held.bag
    if at_end and len(view) < _LEAST_ITEMS_IF_SCROLLED:
        held.set_bag(view)
    elif bag is not None:
        names = [item.name for item in bag]
        places = [names.index(item.name) for item in view if item.name in names]
        if len(set(names)) == len(names) and places == sorted(places):
            after = () if at_end else bag[max(places, default=len(bag)) + 1 :]
            held.bag = bag[: min(places, default=len(bag))] + view + after
