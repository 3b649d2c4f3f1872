"""Finds the shop counters that sell an item."""

from pokemon.facts import GameFacts
from pokemon.story.records import Counter
from pokemon.story.rules import story_tables


def sold_at(facts: GameFacts, item_name: str) -> list[Counter]:
    """Return the counters that sell an item, which is named in English or as the screen names it."""
    item = facts.item_named.get(item_name)
    return [counter for counter in story_tables(facts).counters if item and (item.key or item.name) in counter.items]


def town_of(facts: GameFacts, map_id: int) -> str:
    """Return the first word of a map's name, which a town shares with its shop and with each floor of that."""
    return facts.maps[map_id].name.partition("_")[0]
