"""Match what someone typed against a menu's labels, in English or in the game's language."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from pokemon.facts import GameFacts
from pokemon.symbols import HALF_VOICED, VOICED

_FOLDED = str.maketrans("リヘベペ", "りへべぺ")
_ACCENTS = re.compile("[\u0300-\u036f]")
# The keyboard has one key for both scripts' ri and he, and keys of their own for the voicing marks.
_AS_KEYS = str.maketrans("リヘ\u3099\u309a", "りへ" + VOICED + HALF_VOICED)


def as_keys(name: str) -> str:
    """The keys that type a name on the game's keyboard."""
    return unicodedata.normalize("NFKD", name).translate(_AS_KEYS)


@lru_cache(maxsize=2048)
def plain(label: str) -> str:
    """Without case, accents, spacing and punctuation, so that POKé BALL is also poke_ball."""
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", label))
    folded = unicodedata.normalize("NFC", bare).casefold().translate(_FOLDED)
    return "".join(letter for letter in folded if letter.isalnum() or letter in "♂♀") or folded


@lru_cache(maxsize=8)
def _translations(facts: GameFacts) -> dict[str, tuple[str, ...]]:
    named = {plain(key): (entry.name,) for key, entry in (facts.move_named | facts.item_named).items()}
    named |= {plain(species.key): (species.name,) for species in facts.species.values() if species.key}
    return named | {plain(english): own for english, own in facts.release.language.labels.items()}


def find_label(wanted: str, options: Sequence[str], facts: GameFacts, *, abbreviated: bool = False) -> int | None:
    """The first option with that label or English name. If `abbreviated`, or else the only one that starts so."""
    meant = {plain(label) for label in (wanted, *_translations(facts).get(plain(wanted), ()))}
    exact = next((index for index, option in enumerate(options) if plain(option) in meant), None)
    if exact is not None or not abbreviated:
        return exact
    labels = facts.release.language.labels
    whole = {plain(own) for english in labels if plain(wanted) in _first_words(english) for own in labels[english]}
    starting = [
        index for index, option in enumerate(options) if plain(wanted) in _first_words(option) or plain(option) in whole
    ]
    return starting[0] if len(starting) == 1 else None


def _first_words(label: str) -> set[str]:
    words = label.replace("×", " ").split()
    return {plain("".join(words[:count])) for count in range(1, len(words))}
