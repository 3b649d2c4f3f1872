"""Pairs each fact that vision remembers with its true value from RAM, for `--shadow` to compare."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from pokemon.observation import Item, Observation, Pokemon

PREFIX = "remembered."


class Fact(NamedTuple):
    """One remembered value, such as the money or a party member's level, and its true value."""

    name: str
    remembered: object  # None if it is not known
    true: object
    whose: str = ""

    @property
    def verdict(self) -> str:
        """The result: "agreed", "disagreed", or "missing" if the value is not or only partly known."""
        if self.remembered == self.true:
            return "missing" if self.true is None else "agreed"
        return "missing" if self.remembered is None or lacks_only_counts(self.remembered, self.true) else "disagreed"


def lacks_only_counts(items: object, true: object) -> bool:
    """Return whether these are the true items, but for counts that were left out."""
    if not (isinstance(items, tuple) and isinstance(true, tuple) and len(items) == len(true)):
        return False
    pairs = zip(items, true, strict=True)
    return all(isinstance(real, Item) and item in (real, replace(real, count=None)) for item, real in pairs)


def remembered_facts(seen: Observation, truth: Observation) -> Iterator[Fact]:
    """Yield each remembered fact beside the game's own record in `truth`. Facts that `truth` lacks are skipped."""
    for name in ("money", "badges", "bag"):
        if getattr(truth, name) is not None:
            is_partial = name == "badges" and seen.unnamed_badges and set(seen.badges or ()) < set(truth.badges or ())
            yield Fact(name, None if is_partial else getattr(seen, name), getattr(truth, name))
    if seen.battle and truth.battle and truth.battle.kind:
        yield Fact("battle.kind", seen.battle.kind, truth.battle.kind)
    if truth.party is None:
        return
    yield Fact("party.size", None if seen.party is None else len(seen.party), len(truth.party))
    if seen.party and len(seen.party) == len(truth.party):
        for place, (member, real) in enumerate(zip(seen.party, truth.party, strict=True), 1):
            yield from (fact._replace(whose=f"member {place}") for fact in _member_facts(member, real))


def _member_facts(member: Pokemon, real: Pokemon) -> Iterator[Fact]:
    for name in ("name", "species", "level", "hp", "max_hp", "stats", "held_item", "egg"):
        yield Fact(f"party.{name}", getattr(member, name), getattr(real, name))
    # Beside an HP, no status says that it is well.
    yield Fact("party.status", member.status or (None if member.hp is None else "well"), real.status or "well")
    names = [move.name for move in member.moves], [move.name for move in real.moves]
    yield Fact("party.moves", names[0] or None, names[1])
    for move, true in zip(member.moves, real.moves, strict=True) if names[0] == names[1] else ():
        yield Fact("party.pp", None if move.pp is None else {move.name: move.pp}, {true.name: true.pp})
        yield Fact("party.max_pp", move.max_pp and {move.name: move.max_pp}, {true.name: true.max_pp})
