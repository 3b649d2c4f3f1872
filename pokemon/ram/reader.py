"""Defines the interface through which shared code reads a generation's work RAM."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace

from pokemon.facts import GameFacts, GameMap, MapObject, Square
from pokemon.observation import Item, Observation, Pokemon
from vision.observation import Player


class RamReader(ABC):
    """Reads one release from `wram`, the 8 KB from address 0xC000. A fact is None while RAM does not hold it whole."""

    tile_map: slice  # where `wram` holds the screen's tile codes

    @abstractmethod
    def read(self, wram: bytes) -> Observation:
        """Return what the screen shows and, if the reader is privileged, the game's records."""

    @abstractmethod
    def needed(self) -> Iterator[tuple[int, int]]:
        """Yield the start and length of each part of `wram` that `read` uses."""

    @abstractmethod
    def loaded_map(self, wram: bytes) -> GameMap | None:
        """Return the player's map, or None before play and during a warp."""

    @abstractmethod
    def map_id(self, wram: bytes) -> int:
        """Return the map that the player is on or is entering. Before play it means nothing."""

    @abstractmethod
    def square(self, wram: bytes) -> Square:
        """Return the player's square, which means something only while a map is loaded."""

    @abstractmethod
    def player(self, wram: bytes) -> Player: ...

    @abstractmethod
    def enemy(self, wram: bytes) -> Pokemon | None:
        """Return the enemy's record, which means something only in a battle."""

    @abstractmethod
    def lead_experience(self, wram: bytes) -> int: ...

    @abstractmethod
    def in_battle(self, wram: bytes) -> bool | None: ...

    @abstractmethod
    def party(self, wram: bytes) -> tuple[Pokemon, ...] | None: ...

    @abstractmethod
    def bag(self, wram: bytes) -> tuple[Item, ...] | None: ...

    @abstractmethod
    def money(self, wram: bytes) -> int | None: ...

    @abstractmethod
    def badges(self, wram: bytes) -> tuple[str, ...] | None: ...

    @abstractmethod
    def hall_of_fame_teams(self, wram: bytes) -> int:
        """Return how many times the League has been won."""

    def is_hidden(self, wram: bytes, sprite: MapObject) -> bool | None:
        """Return whether the story has taken a sprite off its map, or None if this reader cannot tell."""
        return None

    def with_records(self, seen: Observation, wram: bytes) -> Observation:
        """Add the party, bag, money and badges, which RAM holds whether or not they are on screen."""
        party = self.party(wram)
        if party and seen.party and len(party) == len(seen.party):
            party = tuple(replace(member, able=shown.able) for member, shown in zip(party, seen.party, strict=True))
        return replace(seen, party=party, bag=self.bag(wram), money=self.money(wram), badges=self.badges(wram))


def with_enemy_record(panel: Pokemon | None, record: Pokemon | None) -> Pokemon | None:
    """Add the species, level, HP and colouring from the enemy in RAM to its panel, if both are of the same Pokémon."""
    if not panel or not record or record.name != panel.name:
        return panel
    level = panel.level or record.level  # Generation I swaps the records' levels while it reckons the enemy's damage
    return replace(panel, species=record.species, level=level, hp=record.hp, max_hp=record.max_hp, shiny=record.shiny)


def with_own_record(panel: Pokemon, record: Pokemon, disabled_slot: int) -> Pokemon:
    """Add the species, level and moves from the player's Pokémon in RAM to its panel."""
    moves = tuple(replace(move, disabled=slot == disabled_slot) for slot, move in enumerate(record.moves))
    return replace(panel, species=record.species, level=panel.level or record.level, moves=moves)


def ram_reader(facts: GameFacts, privileged: bool = True) -> RamReader:
    """Return this game's RAM reader. If not `privileged`, its `read` gives only what the screen could show."""
    return facts.generation.ram_reader(facts, privileged)
