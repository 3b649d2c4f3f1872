"""Follow the bag through item lists: what they show of it, and what is used, bought, sold or stored there."""

from collections import deque
from dataclasses import dataclass, replace

from pokemon.facts import GameFacts
from pokemon.memory.holdings import Holdings
from pokemon.observation import Item, Observation, Pocket

_LISTS = ("bag", "shop_sell", "shop_buy", "pc_items")
_BETWEEN_LISTS = ("start_menu", "shop", "item_pc")
_WITHDRAW, _DEPOSIT = 0, 1  # places in the PC's item menu
_MIN_ITEMS_IF_SCROLLED = 2  # the cursor stops on the third row
_USE = 0  # its place in an item's menu
MAX_UNREPORTED = 100


@dataclass(frozen=True, slots=True)
class Spending:
    """Records that some of an item left the bag by being used or tossed, and how many are left."""

    name: str
    count: int
    left: int | None
    tossed: bool = False


class BagWatch:
    """Keeps the remembered bag up to date from the item lists on screen, and records what is used or tossed."""

    def __init__(self, facts: GameFacts) -> None:
        self._facts = facts
        self.spendings: deque[Spending] = deque(maxlen=MAX_UNREPORTED)
        self._action: int | None = None  # where the cursor last stood in the item's own menu
        self._list: Observation | None = None  # the last one that had the cursor
        self._item: Item | None = None  # what the cursor was on
        self._answered = False  # something was said since
        self._pc_action: int | None = None
        # An item that is given to hold is left to the game's message. The list may be opened from either end.
        self._is_for_holding = self._is_giving = False

    def feed(self, seen: Observation, held: Holdings) -> None:
        """Take in a steady observation, and update the bag in `held`."""
        if seen.menu and seen.screen in ("party_action", "battle_menu", *_BETWEEN_LISTS):
            self._is_for_holding = seen.screen == "party_action"
        if seen.menu and seen.screen in _LISTS:
            if len(seen.items) < len(seen.menu.options) - 1:  # a count could not be read
                return
            cursor = seen.menu.cursor or 0
            if seen.screen in ("bag", "shop_sell"):
                seen = replace(seen, items=tuple(self._with_known_count(item, held) for item in seen.items))
            self._back_at_list(seen, held)
            self._list, self._answered, self._action = seen, False, None
            self._is_giving = False
            self._item = seen.items[cursor] if cursor < len(seen.items) and not self._is_for_holding else None
        elif seen.menu and seen.screen in _BETWEEN_LISTS:
            if self._may_have_been_used():  # a B meant for a jingle can close the list before it has been seen again
                held.bag = None
            self._item, self._pc_action = None, seen.menu.cursor if seen.screen == "item_pc" else None
        elif seen.scene == "overworld" or seen.screen in ("battle_menu", "use_next", "switch_offer"):
            self._answered |= self._action == _USE  # an Escape Rope says nothing
            self.note_list_closed(held)
        elif seen.menu and seen.screen == "item_action":
            self._action = seen.menu.cursor
            self._is_giving = seen.menu.selected == "GIVE"
            self._answered |= bool(seen.dialogue)
        elif self._is_giving and seen.screen == "party":
            self._item = None
        elif seen.dialogue or seen.screen == "party":
            self._answered = True

    def _with_known_count(self, shown: Item, held: Holdings) -> Item:
        """Fill in an unreadable count from memory. Memory also settles 100 to 109, which the game draws like 0 to 9."""
        known = [one.count for one in held.bag or () if one.name == shown.name]
        if len(known) != 1 or not known[0]:
            return shown
        if shown.count is None:
            was_chosen = self._answered and self._item and self._item.name == shown.name
            return shown if was_chosen else replace(shown, count=known[0])
        return replace(shown, count=shown.count + 100) if known[0] - shown.count in (100, 101) else shown

    def _is_counted(self, item: Item) -> bool:
        """Whether the bag shows a count for this item. It shows none for a key item."""
        known = self._facts.item_named.get(item.name)
        return item.count is not None or bool(known and not known.key_item)

    def _may_have_been_used(self) -> bool:
        """Whether an item that can be used up was chosen from the bag, and the game reacted."""
        is_from_bag = self._answered and self._list and self._list.screen == "bag"
        return bool(is_from_bag and self._item and self._is_counted(self._item))

    def note_list_closed(self, held: Holdings) -> None:
        """Count the chosen item as used, because the bag's list has closed.

        An item that has no effect returns to the list instead. A faint also shows that it closed and the turn went on.
        """
        if self._item and self._may_have_been_used():
            self._spend(self._item, 1, held)
        self._item = self._action = None

    def _spend(self, item: Item, count: int, held: Holdings) -> None:
        """Take items out of the remembered bag, and record them as used or tossed."""
        stacks = [one.count or 0 for one in held.bag or () if one.name == item.name]
        if count > 0:
            had = sum(stacks) if len(stacks) > 1 and all(stacks) else item.count
            self.spendings.append(Spending(item.name, count, had and had - count, self._action not in (None, _USE)))
        self._take(item, count, held)

    def _take(self, item: Item, count: int, held: Holdings) -> None:
        held.add_item(item.name, -count, counted=self._is_counted(item))

    def _back_at_list(self, seen: Observation, held: Holdings) -> None:
        """Update the bag from an item list, by what was bought, used, sold or moved since the list last showed."""
        pc_action = self._pc_action if seen.screen == "pc_items" else None
        is_bag = seen.screen in ("bag", "shop_sell") or pc_action == _DEPOSIT
        if self._item and self._list and self._answered and self._list.screen == seen.screen:
            if seen.screen == "shop_buy" and self._item.price and self._list.money and seen.money is not None:
                held.add_item(self._item.name, (self._list.money - seen.money) // self._item.price)
            elif any(one.count is None and self._is_counted(one) for one in _entries_of(self._item, seen)):
                if not is_bag or len(_entries_of(self._item, seen)) == 1:  # how many were taken cannot be told
                    held.bag = None
            elif seen.screen == "bag":
                self._spend(self._item, _taken(self._item, seen), held)
            elif is_bag:
                self._take(self._item, _taken(self._item, seen), held)
            elif pc_action == _WITHDRAW:
                held.add_item(self._item.name, _taken(self._item, seen), counted=self._item.count is not None)
        if is_bag and seen.menu and seen.pocket != "empty":
            _merge_view(held, seen.pocket, seen.items, at_end=len(seen.items) < len(seen.menu.options))


def _entries_of(item: Item, seen: Observation) -> list[Item]:
    """Return the item as it was when chosen, followed by its entries in the list now on screen."""
    return [item, *(shown for shown in seen.items if shown.name == item.name)]


def _taken(item: Item, seen: Observation) -> int:
    """Return how many fewer of the item the list now shows. An entry that has gone counts as all taken."""
    left = next((shown.count or 1 for shown in seen.items if shown.name == item.name), 0)
    return (item.count or 1) - left


def _merge_view(held: Holdings, pocket: Pocket | None, view: tuple[Item, ...], at_end: bool) -> None:
    """Put the visible rows of a pocket's list into the remembered bag. `at_end` says that they include its last row."""
    known, is_whole = held.pocket(pocket), at_end and len(view) < _MIN_ITEMS_IF_SCROLLED
    if is_whole and pocket is None:
        held.set_bag(view)
    elif held.bag is not None:
        names = [item.name for item in known]
        places = [names.index(item.name) for item in view if item.name in names]
        if len(set(names)) == len(names) and places == sorted(places):
            before = () if is_whole else known[: min(places, default=len(known))]
            after = () if at_end else known[max(places, default=len(known)) + 1 :]
            held.fill_pocket(pocket, before + view + after)
