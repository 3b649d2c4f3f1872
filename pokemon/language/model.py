"""What a language module provides."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import Literal, NamedTuple

from pokemon.language.messages import MessageKind


@dataclass(frozen=True, slots=True)
class Words:
    """The words by which battle messages about sides, stat changes and Disable are recognised."""

    enemy: str  # before the other side's name
    rose: str
    fell: str
    greatly: tuple[str, ...]
    disabled: str  # after a move's name
    enabled: str
    # None for one that does not bear on damage
    stats: dict[str, Literal["attack", "defense", "speed", "special", "special_defense"] | None]


class Match(NamedTuple):
    """The `who` and `what` groups of a recognised message. A group that the pattern lacks is empty."""

    who: str
    what: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Language:
    """One language of the games: its menu labels, and the patterns that recognise its messages."""

    code: str  # as in a pack's facts
    name: str
    species_name_bytes: int
    labels: Mapping[str, tuple[str, ...]]  # by their English ones, so that any release can be played in English
    battle_words: Words
    patterns: Mapping[MessageKind, tuple[str, ...]]  # a word or two each, never a whole speech
    word_break: str | None = None  # matches the hyphen and space where a word was broken at the end of a line
    more_menu_words: tuple[str, ...] = ()  # in menus, besides the labels
    respellings: Mapping[str, str] = field(default_factory=dict)  # a gift as a speech names it, to as the bag does

    def match(self, kind: MessageKind, message: str) -> Match | None:
        """Return the parts of a message if it is of this kind, or else None."""
        for pattern in self._patterns.get(kind, ()):
            if found := pattern.search(message):
                who, what = (found.groupdict("").get(group, "") for group in ("who", "what"))
                return Match(who, self.respellings.get(what, what))
        return None

    def says(self, kind: MessageKind, message: str) -> bool:
        return self.match(kind, message) is not None

    def label(self, english: str) -> str:
        """Return this language's usual spelling of an English menu label."""
        return self.labels.get(english, (english,))[0]

    @cached_property
    def menu_words(self) -> frozenset[str]:
        """Return every word known to appear in this language's menus."""
        return frozenset(chain(*self.labels.values(), self.more_menu_words))

    @cached_property
    def _patterns(self) -> dict[MessageKind, list[re.Pattern[str]]]:
        return {kind: [re.compile(pattern) for pattern in patterns] for kind, patterns in self.patterns.items()}
