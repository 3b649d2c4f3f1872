"""Translates the English item and move names in a scripted player's list of steps to one game's own language."""

from pokemon.facts import GameFacts
from pokemon.packs import games, load_facts


class Glossary:
    """Translates English item and move names to those on one game's screens. An unknown name stays as it is."""

    def __init__(self, game: str | None = None) -> None:
        self._facts: GameFacts | None = load_facts(game) if game and game in games() else None

    def item(self, name: str) -> str:
        known = self._facts and self._facts.item_named.get(name)
        return known.name if known else name

    def move(self, name: str) -> str:
        known = self._facts and self._facts.move_named.get(name)
        return known.name if known else name

    def move_taught_by(self, machine: str) -> str | None:
        known = self._facts and self._facts.item_named.get(machine)
        return self._facts.moves[known.teaches].name if self._facts and known and known.teaches else None

    def price(self, item: str) -> int:
        known = self._facts and self._facts.item_named.get(item)
        return known.price if known else 0
