"""Name TMs and HMs by the moves that they teach, since the game lists them only by number."""

import re
from functools import lru_cache

from pokemon.facts import GameFacts
from pokemon.labels import find_label, plain


@lru_cache(maxsize=8)
def machine_moves(facts: GameFacts) -> dict[str, str]:
    """Return the move that each TM and HM teaches, both named as on screen."""
    return {item.name: facts.moves[item.teaches].name for item in facts.items.values() if item.teaches}


def item_meant(wanted: str, facts: GameFacts) -> str:
    """Return the screen's name for a TM or HM that is typed as `TM24`, `tm 24`, `thunderbolt` or the like.

    Any other text is returned unchanged.
    """
    return _spellings(facts).get(re.sub(r"(?<!\d)0(?=\d)", "", plain(wanted)), wanted)


@lru_cache(maxsize=8)
def _spellings(facts: GameFacts) -> dict[str, str]:
    """Map each way to type a TM or HM to its name on screen, leaving out those that name another item."""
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
