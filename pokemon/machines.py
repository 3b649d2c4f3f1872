"""TMs and HMs, which the game lists only by number."""

import re
from functools import lru_cache

from pokemon.facts import GameFacts
from pokemon.labels import find_label, plain


@lru_cache(maxsize=8)
def machine_moves(facts: GameFacts) -> dict[str, str]:
    """The move that each machine teaches, both as the screen names them."""
    return {item.name: facts.moves[item.teaches].name for item in facts.items.values() if item.teaches}


def item_meant(wanted: str, facts: GameFacts) -> str:
    """The machine that `TM24`, `tm 24`, `thunderbolt` or `TM24 THUNDERBOLT` means. Anything else is left as it is."""
    return _spellings(facts).get(re.sub(r"(?<!\d)0(?=\d)", "", plain(wanted)), wanted)


@lru_cache(maxsize=8)
def _spellings(facts: GameFacts) -> dict[str, str]:
    spellings = {}
    for item in facts.items.values():
        if not item.teaches:
            continue
        move = facts.moves[item.teaches]
        for label in map(plain, (item.name, item.key or item.name)):
            kind = label.rstrip("0123456789")
            numbered = kind + label.removeprefix(kind).lstrip("0")
            spellings[numbered] = item.name
            for taught in map(plain, (move.name, move.key or move.name)):
                spellings |= dict.fromkeys((taught, kind + taught, taught + kind, numbered + taught), item.name)
    others = [item.name for item in facts.items.values() if not item.teaches]
    return {word: name for word, name in spellings.items() if find_label(word, others, facts) is None}
