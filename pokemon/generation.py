"""The interface of a Pokémon generation, and the look-up of those that are installed.

A generation is found by an entry point in the group `gbrig.generations`, so this folder imports none of them.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import TYPE_CHECKING

from pokemon.language.messages import MessageKind
from pokemon.language.model import Language, Match
from pokemon.release import Release

if TYPE_CHECKING:  # their methods take the facts, which refer back to this module
    from pokemon.battle.rules import BattleRules
    from pokemon.clock import GameClock
    from pokemon.facts import GameFacts
    from pokemon.progress.rules import SaveRules
    from pokemon.ram.reader import RamReader
    from pokemon.story.rules import StoryRules
    from pokemon.vision.rules import RomRules, ScreenRules


@dataclass(frozen=True, eq=False)
class Generation:
    """Bundles what is specific to one Pokémon generation: its releases, languages, game packs and rules.

    The rules cover ROMs, screens, RAM, battles, the story and saves.
    """

    releases: Mapping[str, Release]  # by the game's name
    default_release: Release  # for a pack that a user has made under another name
    languages: tuple[Language, ...]
    packs: Path  # the folder of its shipped packs
    roms: "RomRules"
    screens: "ScreenRules"
    ram_reader: "Callable[[GameFacts, bool], RamReader]"  # see `pokemon.ram.reader.ram_reader`
    battle: "BattleRules"
    story: "StoryRules"
    saves: "SaveRules"
    new_clock: "Callable[[], GameClock] | None" = None  # where the cartridges have a clock


@cache
def generations() -> tuple[Generation, ...]:
    """Return the installed generations, the earliest first."""
    points = metadata.distribution("gbrig").entry_points.select(group="gbrig.generations")
    return tuple(point.load() for point in sorted(points, key=lambda point: point.name))


@cache
def generation_of(game: str) -> Generation:
    """Return the generation that has a release of this name, or else the first."""
    return next((each for each in generations() if game in each.releases), generations()[0])


def rules_for_rom(rom: bytes) -> "RomRules":
    """Return the readers of the generation that knows a dump's header, or else the first's, which refuse it by name."""
    return next((each for each in generations() if each.roms.recognises_rom(rom)), generations()[0]).roms


def identify(rom: bytes) -> str:
    """Return the name of a dump's game pack. Raise BadInput, naming the game, if no generation supports it."""
    return rules_for_rom(rom).identify(rom)


def release_of(game: str) -> Release:
    """Return the Release (language, sprite numbers and scripted events) for a game's name.

    A game's revisions differ only in their ROM addresses.
    """
    generation = generation_of(game)
    return generation.releases.get(game, generation.default_release)


def match_in_any(kind: MessageKind, message: str) -> Match | None:
    """Match a message in every language, for a caller that does not know the game's."""
    matches = (language.match(kind, message) for each in generations() for language in each.languages)
    return next(filter(None, matches), None)
