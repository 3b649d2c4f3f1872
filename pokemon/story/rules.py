"""Defines the interface through which shared code gets a generation's story events and places."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Protocol

from hal.buttons import Button
from pokemon.dialogue.puzzle import Puzzle
from pokemon.facts import GameFacts, Square
from pokemon.story.locks import Lock
from pokemon.story.records import Counter, Gift, LockedLift, Ship, Showdown, StoryEvent

Names = Mapping[str, Mapping[Square, str]]  # by map and square: the name shown, then an alias after each slash


@dataclass(frozen=True)
class StoryTables:
    """Holds one game's walkthrough data that its ROM's tables do not give, such as story events, gifts and shops.

    Maps and items go by their English names. Shared code looks for the events "starter", "pokedex" and "bicycle" by
    those keys.
    """

    events: tuple[StoryEvent, ...]  # in an order in which they can be played
    ending: str  # the hint once all the main events have happened
    showdowns: tuple[Showdown, ...]
    gifts: tuple[Gift, ...]
    counters: tuple[Counter, ...]
    looks: Mapping[int, str]  # what each sprite looks like, written as in `Names`
    named: Names  # sprites and signs that are more than they look
    furniture: Names  # what answers A and is neither a sprite nor a sign
    center_pc: Square
    scene_maps: Collection[str]  # where any step may start a cut scene
    scene_actors: Collection[str]  # people who walk on for a cut scene
    leave_when_beaten: Collection[str]  # people who come forward to fight by themselves, and are then gone
    puzzles: Mapping[str, Callable[[], Puzzle]]  # by the name of the figure that `talk_to` is given
    map_aliases: Mapping[str, tuple[str, ...]]
    home: str
    hall_of_fame: str
    landings: Mapping[str, Square]  # where Fly, Dig, the Escape Rope and a blackout set the player down
    towns: Mapping[str, str]  # those that Fly reaches, each with an event that proves a visit
    fly_events: tuple[str, ...]  # without all of these the player cannot fly
    escape_maps: Collection[int]  # where Dig and the Escape Rope work
    # What only some games have
    credits_button: Button | None = None  # what ends credits whose last picture never stands still
    last_battle_map: str | None = None  # where a battle is followed by the credits a second time
    locks: tuple[Lock, ...] = ()
    league_doors: Mapping[str, str] = field(default_factory=dict)  # by map: when a door that a defeat shuts opens
    decoy_maps: Collection[str] = ()  # where an item ball that holds nothing is a Pokémon
    invisible_walls: Mapping[str, int] = field(default_factory=dict)  # by map: the wall tile that looks like floor
    door_key: str | None = None  # the item that opens doors of the kind "card_key"
    locked_lifts: Mapping[str, LockedLift] = field(default_factory=dict)
    safari_maps: Collection[int] = ()  # where steps are counted
    safari_gate: str | None = None
    safari_prizes: Mapping[str, Gift] = field(default_factory=dict)  # what the story needs there, by event
    ship: Ship | None = None
    lullaby_map: str | None = None  # the Pokémon Center in which the player's follower can be sung to sleep


class StoryRules(Protocol):
    """The interface by which a generation supplies the walkthrough data (StoryTables) for each of its games."""

    def tables_for(self, facts: GameFacts) -> StoryTables: ...


@lru_cache(maxsize=16)
def story_tables(facts: GameFacts) -> StoryTables:
    """Return this game's story tables, from its generation."""
    return facts.generation.story.tables_for(facts)
