"""The record in which one stretch of Generation II's story is written."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from pokemon.dialogue.puzzle import Puzzle
from pokemon.story.records import Showdown, StoryEvent
from pokemon.story.rules import Names


@dataclass(frozen=True)
class Chapter:
    """One stretch of the story. Its fields are those of StoryTables, which joins all the chapters."""

    events: tuple[StoryEvent, ...] = ()
    showdowns: tuple[Showdown, ...] = ()
    named: Names = field(default_factory=dict)
    furniture: Names = field(default_factory=dict)
    puzzles: Mapping[str, Callable[[], Puzzle]] = field(default_factory=dict)
    league_doors: Mapping[str, str] = field(default_factory=dict)
    scene_maps: tuple[str, ...] = ()
