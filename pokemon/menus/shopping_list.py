"""Go to a shop with a list of what to sell and buy."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field

from autopilot.result import Result, Stop
from autopilot.resuming import resuming_from
from common.errors import BadInput
from pokemon.dialogue.speech import read_on
from pokemon.dialogue.talking import address
from pokemon.dialogue.visiting import clear_the_way
from pokemon.facts import GameFacts
from pokemon.labels import find_label
from pokemon.machines import item_meant
from pokemon.menus.choosing import back_to, close_menus, pick
from pokemon.menus.cursor import NotOffered
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.menus.shopping import buy_here, check_money, no_room, open_shop_menu, sell_here
from pokemon.navigation.control import OnBattle
from pokemon.navigation.goals import Goal, sides_of
from pokemon.navigation.intents import current_map_id, map_by_name, travel
from pokemon.navigation.shortcuts import Leave
from pokemon.observation import Place, ScreenName
from pokemon.session import PokemonSession
from pokemon.story.records import Counter
from pokemon.story.rules import story_tables
from pokemon.story.shops import sold_at, town_of
from pokemon.world.view import possible_spots

MAX_REAL_TIME_FRAMES = 2400  # 40 s: after this no further line is begun, since a client waits about a minute

Order = dict[str, int]  # how many of each item, by its name on screen


@dataclass
class _Trip:
    """Tracks a shopping trip: what is left to buy and sell, and what is done.

    It is kept between tool calls, so that nothing is bought twice.
    """

    to_buy: Order
    to_sell: Order
    town: str | None  # one trip stays in one town
    bought: Order = field(default_factory=dict)
    sold: Order = field(default_factory=dict)
    not_bought: Order = field(default_factory=dict)
    not_sold: Order = field(default_factory=dict)
    refusals: list[Result] = field(default_factory=list)
    visited: set[Counter] = field(default_factory=set)

    def details(self) -> dict[str, object]:
        lists = {"sold": self.sold, "bought": self.bought, "not_sold": self.not_sold, "not_bought": self.not_bought}
        return {key: dict(order) for key, order in lists.items() if order}

    def give_up_buying(self, name: str, refusal: Result) -> None:
        self.not_bought[name] = self.to_buy.pop(name)
        self.refusals.append(refusal)

    def note_bought(self, name: str, count: int) -> None:
        self.bought[name] = self.bought.get(name, 0) + count
        self.to_buy[name] -= count
        if not self.to_buy[name]:
            del self.to_buy[name]


def shop(
    session: PokemonSession,
    buy: Mapping[str, int],
    sell: Mapping[str, int],
    where: int | str | None = None,
    on_battle: OnBattle = "stop",
    leave: Leave = "free",
) -> Result:
    """Sell and then buy, in one town: that of `where`, or else the handiest whose shop has any of the list.

    A line that cannot be had in full is left out, and the rest of the list is still done.
    """
    facts = session.facts
    to_buy, to_sell = _order(facts, buy), _order(facts, sell)
    _check(facts, to_buy, to_sell)
    town = None if where is None else _town_with_shop(session, where)
    errand = "shop", tuple(to_buy.items()), tuple(to_sell.items()), town
    trip = _Trip(to_buy, to_sell, town)
    try:
        with resuming_from(session, errand, lambda: trip, outlasts_interruptions=True) as trip:
            _Shopper(session, trip, on_battle, leave).run()
    except Stop as stop:
        return Result(stop.result.outcome, stop.result.reason, trip.details(), cause=stop.result.cause)
    if not trip.refusals:
        return Result(details=trip.details())
    reason = " ".join(dict.fromkeys(refusal.reason or "" for refusal in trip.refusals))
    return Result("blocked", reason, trip.details(), cause=trip.refusals[0].cause)


def _order(facts: GameFacts, wanted: Mapping[str, int]) -> Order:
    """Return the list with each item named as on screen. Raise BadInput for an unknown or repeated item."""
    names = list(dict.fromkeys(item.name for item in facts.items.values()))
    order: Order = {}
    for name, count in wanted.items():
        if (index := find_label(item_meant(name, facts), names, facts)) is None:
            raise BadInput(f"No item is called {name!r}.")
        if names[index] in order:
            raise BadInput(f"{names[index]} is on the list twice.")
        order[names[index]] = count
    return order


def _check(facts: GameFacts, to_buy: Order, to_sell: Order) -> None:
    """Raise BadInput if the list is empty, or has something that no shop would sell or buy."""
    if not to_buy and not to_sell:
        raise BadInput('Give what to buy or sell, such as buy={"potion": 5}.')
    if unsold := [name for name in to_buy if not sold_at(facts, name)]:
        raise BadInput(f"No shop sells {', '.join(unsold)}.")
    if kept := [name for name in to_sell if facts.item_named[name].key_item]:
        raise BadInput(f"{', '.join(kept)} cannot be sold.")


def _town_with_shop(session: PokemonSession, where: int | str) -> str:
    game_map = map_by_name(session, where)
    town = town_of(session.facts, game_map.id)
    if all(town_of(session.facts, counter.map_id) != town for counter in story_tables(session.facts).counters):
        raise BadInput(f"{game_map.name} has no shop. Name a town, or leave out map for the nearest.")
    return town


class _Shopper:
    """Walks from counter to counter in one town until a trip's list is done."""

    def __init__(self, session: PokemonSession, trip: _Trip, on_battle: OnBattle, leave: Leave) -> None:
        self._session, self._trip, self._on_battle, self._leave = session, trip, on_battle, leave
        self._facts, self._began_at = session.facts, session.now

    def run(self) -> None:
        session, trip = self._session, self._trip
        if session.seen.scene != "battle" and (open_shop_menu(session) or session.seen.screen == ScreenName.VENDING):
            close_menus(session)
        clear_the_way(session, self._on_battle)
        while useful := self._useful_counters():
            counter = self._walk_to(useful)
            trip.town = town_of(self._facts, counter.map_id)
            self._use_machine(counter) if counter.machine else self._deal_with_clerk(counter)
            trip.visited.add(counter)
            close_menus(session)
        for name in list(trip.to_buy):
            trip.give_up_buying(name, Result("blocked", self._where_else(name), cause="no_shop"))
        if trip.to_sell:
            trip.not_sold |= trip.to_sell
            trip.refusals.append(Result("blocked", "No clerk here would buy anything.", cause="no_shop"))

    def _useful_counters(self) -> list[Counter]:
        """Return the counters that are worth visiting next.

        Which town sells what is a hint, so with hints off the nearest shop is tried.
        """
        trip, facts = self._trip, self._facts
        left = [
            counter
            for counter in story_tables(facts).counters
            if counter not in trip.visited and trip.town in (None, town_of(facts, counter.map_id))
        ]
        if trip.town is None and not self._session.state.hints:
            return [counter for counter in left if not counter.machine]
        stocked = self._in_best_towns([counter for counter in left if self._wanted_at(counter)])
        if not trip.to_sell:
            return stocked
        towns = {town_of(facts, counter.map_id) for counter in stocked}
        clerks = [counter for counter in left if not counter.machine]
        return (
            [counter for counter in stocked if not counter.machine]
            or [counter for counter in clerks if town_of(facts, counter.map_id) in towns]
            or clerks
        )

    def _in_best_towns(self, stocked: list[Counter]) -> list[Counter]:
        """Keep this town's counters or, if it has none, those of the visited towns that have most of the list."""
        facts, story = self._facts, self._session.story
        wares: defaultdict[str, set[str]] = defaultdict(set)
        for counter in stocked:
            wares[town_of(facts, counter.map_id)].update(self._wanted_at(counter))
        here = current_map_id(self._session)
        been_to = filter(story.has_visited, story_tables(facts).towns)
        visited = {town_of(facts, facts.map_named[town].id) for town in been_to} & wares.keys()
        most = max((len(wares[town]) for town in visited), default=0)
        best = {town_of(facts, here)} & wares.keys() if here is not None else set()
        best = best or {town for town in visited if len(wares[town]) == most} or set(wares)
        return [counter for counter in stocked if town_of(facts, counter.map_id) in best]

    def _wanted_at(self, counter: Counter) -> list[str]:
        return [name for name in self._trip.to_buy if counter in sold_at(self._facts, name)]

    def _walk_to(self, useful: list[Counter]) -> Counter:
        """Travel to the nearest of these counters, and return it."""
        session = self._session
        sides = {spot: each for each in useful for spot in sides_of(self._facts, Place(each.map_id, *each.square))}
        maps = {counter.map_id for counter in useful}
        goal = Goal("a shop", sides.__contains__, map_id=min(maps) if len(maps) == 1 else None, leave=self._leave)
        request = "shop", frozenset(sides), self._leave
        travel(session, request, lambda _: goal, self._on_battle, settles=False, leave=self._leave).or_stop()
        if not (reached := [sides[spot] for spot in possible_spots(session.seen) if spot in sides]):
            raise Stop("interrupted", "The player is not at the counter yet. Repeat the call.", cause="lost")
        return max(reached, key=lambda counter: len(self._wanted_at(counter)))  # of shops that look alike

    def _address(self, counter: Counter) -> ScreenName | None:
        """Speak to a clerk or a machine, and return the screen that follows."""
        result = address(self._session, *counter.square, on_battle=self._on_battle)
        if result.cause != "nothing_there":  # some clerks keep hours
            result.or_stop()
        return read_on(self._session).screen

    def _deal_with_clerk(self, counter: Counter) -> None:
        session, trip = self._session, self._trip
        first = self._address(counter)
        if first not in (ScreenName.SHOP, ScreenName.SHOP_BUY):
            trip.refusals.append(Result("blocked", "The clerk is not selling yet.", cause="no_shop"))
            return
        for name, count in list(trip.to_sell.items()) if first == ScreenName.SHOP else ():
            self._stop_if_late()
            try:
                sell_here(session, name, count)
                trip.sold[name] = count
            except BadInput as error:
                fault = "The bag has none." if isinstance(error, NotOffered) else error
                trip.not_sold[name] = count
                trip.refusals.append(Result("blocked", f"{name} was not sold. {fault}", cause="not_here"))
            del trip.to_sell[name]
            back_to(session, ScreenName.SHOP)
        for name in self._wanted_at(counter):
            self._stop_if_late()
            try:
                result = buy_here(session, name, trip.to_buy[name])
            except NotOffered:  # this is a shop that looks like the one that was meant
                result = Result("blocked", f"This shop has no {name}.", cause="no_shop")
            trip.note_bought(name, trip.to_buy[name]) if result.done else trip.give_up_buying(name, result)
            back_to(session, first)

    def _use_machine(self, counter: Counter) -> None:
        """Buy drinks one at a time. The money on the machine's next menu tells whether one came."""
        session, trip = self._session, self._trip
        money = self._open_machine(counter)
        while wanted := self._wanted_at(counter):
            name, item = wanted[0], self._facts.item_named[wanted[0]]
            if refusal := check_money(name, trip.to_buy[name], item.price, money):
                trip.give_up_buying(name, refusal)
                continue
            self._stop_if_late()
            session.budget.allow(ERRAND_FRAMES)
            pick(session, counter.items.index(item.key or item.name))
            before, money = money, self._open_machine(counter)
            trip.note_bought(name, 1) if money != before else trip.give_up_buying(name, no_room(session, item.pocket))

    def _stop_if_late(self) -> None:
        """Raise a timeout if the call has run too long in real time.

        It is called between purchases. Each one extends the call's budget, so a long list would otherwise never time
        out.
        """
        if self._is_late():
            raise Stop("timeout", "This call has used its time. Repeat it to go on.", cause="out_of_time")

    def _is_late(self) -> bool:
        return self._session.real_time and self._session.now - self._began_at > MAX_REAL_TIME_FRAMES

    def _open_machine(self, counter: Counter) -> int:
        """Open a vending machine's menu, and return the money that it shows."""
        close_menus(self._session)
        if self._address(counter) != ScreenName.VENDING or self._session.seen.money is None:
            raise Stop("interrupted", "The vending machine's menu cannot be read.", cause="unexpected_screen")
        return self._session.seen.money

    def _where_else(self, name: str) -> str:
        """Return the message for an item that this town does not sell."""
        if not self._session.state.hints:
            return f"{name} is not sold here."
        towns = dict.fromkeys(town_of(self._facts, counter.map_id) for counter in sold_at(self._facts, name))
        return f"{name} could not be had here. It is sold in {', '.join(towns)}."
