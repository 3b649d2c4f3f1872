"""Compares what a screen says of the game's fixed tables with a pack, to notice a ROM hack.

Only what the cartridge itself fixes is compared. Stats, counts and moves known can be anything in an edited save.
"""

from collections.abc import Iterator, Sequence

from pokemon.facts import GameFacts
from pokemon.observation import Move, Observation, ScreenName

_MAX_PP_UPS, _MAX_PP_PER_UP = 3, 7


def contradictions(seen: Observation, releases: Sequence[GameFacts]) -> frozenset[str]:
    """Name each price, PP or type on screen that disagrees with every one of these releases that has the entry."""
    verdicts = [verdict for facts in releases for verdict in _compare(seen, facts)]
    return frozenset(name for name, _ in verdicts) - {name for name, agrees in verdicts if agrees}


def has_fixed_facts(seen: Observation) -> bool:
    """Return whether this screen is one that `contradictions` can judge."""
    return seen.screen in (ScreenName.SHOP_BUY, ScreenName.MOVES, ScreenName.SUMMARY, ScreenName.SUMMARY_MOVES)


def _compare(seen: Observation, facts: GameFacts) -> Iterator[tuple[str, bool]]:
    """Yield a name for each fixed fact on screen, and whether it agrees with `facts`."""
    for item in seen.items if seen.screen == ScreenName.SHOP_BUY else ():
        if item.price and (sold := facts.item_named.get(item.name)):
            yield f"the price of {item.name}", item.price == sold.price
    for pokemon in seen.pokemon:
        if pokemon.types and (species := facts.species_named.get(pokemon.species or "")):
            yield f"the type of {species.name}", set(pokemon.types) == set(species.types)
        for move in pokemon.moves:
            yield from _compare_pp(move, [move], facts)
    # In a battle the PP box follows the cursor late, and a frozen picture can hold it on the move before.
    listed = seen.battle.player.moves if seen.battle and seen.battle.player else ()
    for move in listed:
        yield from _compare_pp(move, listed, facts)


def _compare_pp(move: Move, described: Sequence[Move], facts: GameFacts) -> Iterator[tuple[str, bool]]:
    """Yield whether the maximum PP shown is possible, with PP Ups, for any of the `described` moves."""
    if move.max_pp and all(one.name in facts.move_named for one in described):
        bases = [facts.move_named[one.name].pp for one in described]
        possible = {pp + ups * min(pp // 5, _MAX_PP_PER_UP) for pp in bases for ups in range(_MAX_PP_UPS + 1)}
        yield f"the PP of {move.name}", move.max_pp in possible
