"""Answers from the walkthrough: what the story needs next, and where to get a thing. The setting `hints` allows it."""

import re

from common.errors import BadInput
from pokemon.facts import GameFacts
from pokemon.navigation.abilities import Need
from pokemon.observation import Place
from pokemon.state import PokemonState
from pokemon.story.figures import Figure, called, figures, item_names
from pokemon.story.map_names import find_map
from pokemon.story.records import Gift, StoryEvent
from pokemon.story.rules import story_tables
from pokemon.story.shops import sold_at
from pokemon.story.spelling import Words, corrected, words_of
from pokemon.world.sightings import home, is_there, place_name

MAX_PLACES = 8


def story_so_far(state: PokemonState) -> dict[str, list[str]]:
    """List the events known to have happened and, with hints, those that can happen next. Badges are left out."""
    story = state.map_tracker.story
    events = [each for each in story.plot.events.values() if not each.badge]
    due = [each for each in events if all(story.happened(key) is not False for key in each.after)]
    lists = {
        "happened": [each.key for each in events if story.happened(each.key)],
        "not_yet": [each.key for each in due if state.hints and story.happened(each.key) is False],
    }
    return {name: keys for name, keys in lists.items() if keys}


def what_is_next(state: PokemonState) -> str:
    """Say how to bring about the first main event that is not known to have happened."""
    story = state.map_tracker.story
    if not story.plot.events:
        return "There is no walkthrough for this game."
    to_do = [each for each in story.plot.events.values() if each.role == "main" and not story.happened(each.key)]
    if not to_do:
        return story_tables(state.facts).ending
    if state.seen.badges is None and story.happened(to_do[0].key) is None:
        return f"{_advice(state, to_do[0])} refresh_state reads the badges and the bag, which tell more."
    return _advice(state, to_do[0])


def where_is(state: PokemonState, wanted: str) -> str:
    """Say where an item, a Pokémon or a person is found, what a shop sells, or which gifts or trades there are."""
    facts = state.facts
    if listed := _gift_list(state, wanted) or _shop_stock(state, wanted):
        return listed
    everyone = [each for map_id in facts.maps for each in figures(facts, map_id)]
    for mistyped in (False, True):
        if key := _item_key(facts, wanted, mistyped=mistyped):
            return _item_sources(state, key, everyone)
        found = called(wanted, everyone, by_contents=False, mistyped=mistyped)
        if species := _species_key(facts, wanted, mistyped=mistyped and not found):
            return _species_sources(state, species, found)
        if found := found or called(wanted, everyone, by_contents=True, mistyped=mistyped):
            return _places(state, found)
    raise BadInput(f"The walkthrough knows no item, TM's move, Pokémon, shop or person called {wanted!r}.")


def how_to_meet(state: PokemonState, need: Need) -> str | None:
    """Say how to get what a closed way needs. None if hints are off or there is nothing to add."""
    story, facts = state.map_tracker.story, state.facts
    if not state.hints:
        return None
    if need.event:
        event = story.plot.events[need.event]
        advice = _first_step(state, event)
        is_told_already = advice == event.how and not event.passes and facts.maps[need.map_id].name in event.scenes
        return None if is_told_already else advice
    machine = need.move and _item_key(facts, need.move, mistyped=False)
    badges = (facts.field_badges.get(need.move or ""), *need.badges)
    for event in story.plot.events.values():
        if (need.item or machine) in event.items and not story.happened(event.key):
            return _first_step(state, event)
    lacking = (each for each in story.plot.events.values() if each.badge and each.badge in badges)
    badge = next((_first_step(state, each) for each in lacking if story.happened(each.key) is False), None)
    return badge or (f"{machine}, which is in the bag, teaches it." if machine and _is_in_bag(state, machine) else None)


def _first_step(state: PokemonState, event: StoryEvent) -> str:
    """Say how to bring an event about, and which earlier event must come first, if any."""
    story = state.map_tracker.story
    earlier = (each for each in story.plot.events.values() if each.key in story.plot.earlier[event.key])
    first = next((each for each in earlier if story.happened(each.key) is False), None)
    doubted = (story.plot.events[key] for key in event.after if story.happened(key) is None)
    if not first and not event.items and not event.badge:
        first = next((each for each in doubted if each.items), None)
    return f"{_how(state, event)} First: {_advice(state, first)}" if first else _how(state, event)


def _advice(state: PokemonState, event: StoryEvent) -> str:
    """Say how to bring an event about, adding "unless that is done" if it may have happened."""
    if state.map_tracker.story.happened(event.key) is False or event.badge:
        return _how(state, event)
    return f"{_how(state, event).rstrip('.')}, unless that is done."


def _how(state: PokemonState, event: StoryEvent) -> str:
    """Say how to bring the event about, leaving out the fetching of what is in the bag."""
    held = next((key for key in event.passes if _is_in_bag(state, key)), None)
    return event.how_with_pass.format(item=held) if held and event.how_with_pass else event.how


def _is_in_bag(state: PokemonState, key: str) -> bool:
    item = state.facts.item_named.get(key)
    return item is not None and any(each.name == item.name for each in state.seen.bag or ())


def _item_sources(state: PokemonState, key: str, everyone: list[Figure]) -> str:
    """Say where an item can be had: from people, in item balls, in shops, on trees or hidden."""
    story, item = state.map_tracker.story, state.facts.item_named[key]
    in_bag = _is_in_bag(state, key)
    if in_bag and item.key_item:
        return f"The {key} is in the bag."
    holders = [each for each in everyone if key in each.holds]
    balls = [each for each in holders if each.is_item_ball]
    trees = [home(each) for each in holders if each.sprite and each.sprite.fruit]
    maps = state.facts.maps.values()
    hidden = [Place(each.id, x, y) for each in maps for x, y, what in each.hidden_items if what == item.id]
    sources = [*_gifts_of(state, key), *([_places(state, balls)] if balls else []), *_sellers_of(state, key)]
    for how, spots in (("It grows once a day at", trees), ("Hidden, unless taken, at", hidden)):
        sources += [f"{how} {_listed(state.facts, spots)}."] if spots else []
    event = next((each for each in story.plot.events.values() if key in each.items), None)
    if event and not story.happened(event.key) and (item.key_item or not sources):
        sources = [_first_step(state, event)]
    elif event and not sources:
        sources = [f"{event.how} That has been done."]
    found = " ".join(sources) or f"No ball holds {key}, and nobody gives or sells it. It may be hidden."
    return f"There is {key} in the bag. {found}" if in_bag else found


def _species_sources(state: PokemonState, key: str, standing: list[Figure]) -> str:
    """Say where a species can be had. `standing` are the figures on maps that go by its name, such as Zapdos."""

    def lives_wild(facts: GameFacts) -> bool:
        return any(facts.species[one.species].key == key for wild in facts.wild.values() for one in wild)

    others = [each for each in standing if key not in each.holds]
    sources = [*_gifts_of(state, key), *([_places(state, others)] if others else [])]
    if all(map(lives_wild, state.releases.possible_facts)):
        sources.append("It lives in the wild, and hunt says where.")
    return " ".join(sources) or f"No gift or trade of {key} is known. hunt says whether it can be caught."


def _certain_gifts(state: PokemonState) -> list[Gift]:
    """Return the gifts on which all the releases that may be running agree."""
    candidates = [story_tables(facts).gifts for facts in state.releases.possible_facts]
    return [each for each in story_tables(state.facts).gifts if all(each in gifts for gifts in candidates)]


def _gifts_of(state: PokemonState, key: str) -> list[str]:
    return [f"Given at {_giver(state.facts, each)}." for each in _certain_gifts(state) if each.what == key]


def _giver(facts: GameFacts, gift: Gift) -> str:
    giver = next(each for each in figures(facts, facts.map_named[gift.map].id) if each.square == gift.square)
    return f"{place_name(facts, home(giver))} ({giver.name}) {gift.terms}".rstrip()


def _gift_list(state: PokemonState, wanted: str) -> str | None:
    """List the game's gifts, trades or prizes, if `wanted` is one of those words."""
    found = [each for each in _certain_gifts(state) if words_of(each.kind) == words_of(wanted)]
    return "; ".join(f"{each.what}: {each.map} {each.terms}".rstrip() for each in found) + "." if found else None


def _sellers_of(state: PokemonState, key: str) -> list[str]:
    facts = state.facts
    sellers = sold_at(facts, key)
    places = dict.fromkeys(facts.maps[each.map_id].name + " (vending machine)" * each.machine for each in sellers)
    return [f"Sold in {', '.join(places)}."] if places else []


def _shop_stock(state: PokemonState, wanted: str) -> str | None:
    """Say what a shop sells, if `wanted` names one, such as "Pewter mart", or "mart" for the nearest."""
    facts, here = state.facts, state.map_tracker.here
    if "mart" not in words_of(wanted):
        return None
    name = find_map(facts, wanted, here.map_id if here else None).name
    building, counters = re.sub(r"_(B?\d+F|ROOF|ELEVATOR)$", "", name), story_tables(facts).counters
    floors = [each for each in counters if facts.maps[each.map_id].name == name]
    floors = floors or [each for each in counters if facts.maps[each.map_id].name.startswith(building)]
    lines = (f"{facts.maps[each.map_id].name} sells {', '.join(each.items)}." for each in floors)
    return " ".join(dict.fromkeys(lines)) or None


def _item_key(facts: GameFacts, wanted: str, *, mistyped: bool) -> str | None:
    """Return the English name of the item that is called so, or that teaches a move that is."""
    keys = {words_of(name): item.key for item in facts.item_named.values() for name in item_names(facts, item)}
    return _look_up(keys, wanted, mistyped=mistyped)


def _species_key(facts: GameFacts, wanted: str, *, mistyped: bool) -> str | None:
    """Return the English name of the species that is meant. An exact name comes first, for the two Nidoran."""
    exact = (each.key for each in facts.species.values() if wanted.upper() in (each.name, each.key))
    keys = {words_of(name): each.key for each in facts.species.values() for name in (each.name, each.key)}
    return next(exact, None) or _look_up(keys, wanted, mistyped=mistyped)


def _look_up(keys: dict[Words, str], wanted: str, *, mistyped: bool) -> str | None:
    typed = words_of(wanted)
    return keys.get(corrected(typed, frozenset().union(*keys)) if mistyped else typed) if typed else None


def _places(state: PokemonState, found: list[Figure]) -> str:
    left = dict.fromkeys(home(each) for each in found if is_there(state, each) is not False)
    if not left:
        return f"It was in {state.facts.maps[found[0].map_id].name}, and is not there now."
    return f"At {_listed(state.facts, [*left])}."


def _listed(facts: GameFacts, spots: list[Place]) -> str:
    more = f", and {len(spots) - MAX_PLACES} more" if len(spots) > MAX_PLACES else ""
    return "; ".join(place_name(facts, spot) for spot in spots[:MAX_PLACES]) + more
