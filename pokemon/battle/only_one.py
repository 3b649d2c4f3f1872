"""Tells which items and Pokémon cannot be had again, by the generation's lists."""

from pokemon.facts import GameFacts, Species


def is_finite_item(facts: GameFacts, name: str) -> bool:
    """Whether an item that can be used up can never be bought. `name` is in English or as on screen."""
    item, rules = facts.item_named.get(name), facts.generation.battle
    if not item or item.key_item:
        return False
    return item.key in rules.FINITE_ITEMS or (item.key.startswith("TM") and item.key not in rules.TMS_ON_SALE)


def is_irreplaceable(facts: GameFacts, species: Species) -> bool:
    """Whether a Pokémon that is released or traded away cannot be caught again in this release."""
    rules = facts.generation.battle
    if len(facts.species) < rules.POKEDEX_SIZE:  # the practice cartridge numbers its own creatures from 1
        return False
    family = next((family for family in rules.GIFT_FAMILIES if species.dex in family), ())
    wild = (facts.species[one.species].dex for encounters in facts.wild.values() for one in encounters)
    return bool(family) and not any(dex in family for dex in wild)
