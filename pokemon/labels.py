"""Match what someone typed against a menu's labels, in English or in the game's language."""

import unicodedata
from collections.abc import Sequence
from functools import lru_cache

from autopilot.labels import plain as plain
from pokemon.facts import GameFacts
from pokemon.symbols import HALF_VOICED, VOICED

# The keyboard has one key for both scripts' ri and he, and keys of their own for the voicing marks.
_AS_KEYS = str.maketrans("リヘ\u3099\u309a", "りへ" + VOICED + HALF_VOICED)


def as_keys(name: str) -> str:
    """Return the keys that type a name on the game's keyboard."""
    return unicodedata.normalize("NFKD", name).translate(_AS_KEYS)


@lru_cache(maxsize=8)
def _translations(facts: GameFacts) -> dict[str, tuple[str, ...]]:
    """Map each English name of a move, item, species or menu entry to its spellings in this game."""
    named = {plain(key): (entry.name,) for key, entry in (facts.move_named | facts.item_named).items()}
    named |= {plain(species.key): (species.name,) for species in facts.species.values() if species.key}
    return named | {plain(english): own for english, own in facts.release.language.labels.items()}


def find_label(wanted: str, options: Sequence[str], facts: GameFacts, *, abbreviated: bool = False) -> int | None:
    """Return the index of the first option with that label or English name, or None.

    With `abbreviated`, the first words of a label also match, if they fit only one option.
    """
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


def is_cancel(label: str, facts: GameFacts) -> bool:
    """Return whether a label is CANCEL in the game's language."""
    return find_label("CANCEL", [label], facts) is not None


def card_entry(options: Sequence[str], facts: GameFacts) -> int | None:
    """Return the place in the start menu of the trainer card, which is labelled with the player's name."""
    above = (find_label(label, options, facts) for label in ("POKéGEAR", "ITEM"))
    return next((place + 1 for place in above if place is not None), None)


def _first_words(label: str) -> set[str]:
    """Return each abbreviation of a label: its first word, its first two, and so on, short of the whole."""
    words = label.replace("×", " ").split()
    return {plain("".join(words[:count])) for count in range(1, len(words))}
