"""Fly, Dig and the Escape Rope, as moves that a route may make."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pokemon.facts import GameFacts
from pokemon.navigation.abilities import Abilities, Need
from pokemon.observation import Place
from pokemon.story.rules import story_tables
from pokemon.world.chart import MapMove
from pokemon.world.story_watch import StoryWatch

Leave = Literal["none", "free", "items"]  # what the agent allows: walking only, what costs nothing, or a rope too

FLY_FRAMES, ESCAPE_FRAMES = 900, 700  # with their menus
ROPE = "ESCAPE ROPE"
FLYING, DIGGING, ROPING = Need("", 0, move="FLY"), Need("", 0, move="DIG"), Need("", 0, item=ROPE)


@dataclass(frozen=True)
class Shortcuts:
    towns: tuple[Place, ...] = ()  # to which Fly may lead. Its list tells which of the unknown ones it does
    escape: Literal["dig", "rope"] | None = None
    rested_at: Place | None = None

    def flights(self, start: Place) -> Iterator[tuple[MapMove, ...]]:
        return ((MapMove("fly", "down", start, town, town, FLY_FRAMES),) for town in self.towns if town != start)

    def escapes(self, facts: GameFacts, start: Place) -> Iterator[tuple[MapMove, ...]]:
        """Wherever it leads is outdoors, so one who can fly on need not know where that is."""
        end = self.rested_at or _landing(facts, story_tables(facts).home)
        escape = MapMove(self.escape or "dig", "down", start, end, end, ESCAPE_FRAMES)
        if self.rested_at:
            yield (escape,)
        else:
            yield from ((escape, MapMove("fly", "down", end, town, town, FLY_FRAMES)) for town in self.towns)

    def offers(self, move: MapMove) -> bool:
        return move.end in self.towns if move.kind == "fly" else move.kind == self.escape


def shortcuts_for(
    facts: GameFacts, story: StoryWatch, abilities: Abilities, leave: Leave, failed: Collection[str], start: Place
) -> Shortcuts:
    """Only those that the player is known to have."""

    def may_fly_to(town: str) -> bool:
        """Fly's list shows only outdoors, and a dungeon is not left in the mere hope of a town's being on it."""
        if (visited := story.has_visited(town)) is not None:
            return visited
        return (
            bool(story.happened(story_tables(facts).towns[town])) or start.map_id not in story_tables(facts).escape_maps
        )

    if leave == "none" or story_tables(facts).home not in facts.map_named:
        return Shortcuts()
    flies = abilities.has(FLYING) and "fly" not in failed
    towns = tuple(_landing(facts, town) for town in story_tables(facts).towns if flies and may_fly_to(town))
    digs = abilities.has(DIGGING) and "dig" not in failed
    ropes = leave == "items" and abilities.has(ROPING) and "rope" not in failed
    rested_in = story.record.rested_in
    rested_at = _landing(facts, rested_in) if rested_in and rested_in in story_tables(facts).landings else None
    return Shortcuts(towns, "dig" if digs else "rope" if ropes else None, rested_at)


def without_hopes(facts: GameFacts, story: StoryWatch, shortcuts: Shortcuts) -> Shortcuts:
    """Leave out the flights to towns that are not known to have been visited."""
    names = {town: facts.maps[town.map_id].name for town in shortcuts.towns}
    visited = (
        town
        for town, name in names.items()
        if story.has_visited(name) or story.happened(story_tables(facts).towns[name])
    )
    return replace(shortcuts, towns=tuple(visited))


def worth_looking_up(facts: GameFacts, story: StoryWatch, leave: Leave, start: Place) -> list[Need]:
    """What might shorten a long route from here, should the player turn out to have it."""
    if leave == "none" or story_tables(facts).home not in facts.map_named:
        return []
    needs = [FLYING] if all(story.happened(key) is not False for key in story_tables(facts).fly_events) else []
    if start.map_id in story_tables(facts).escape_maps and story.record.rested_in:
        needs += [DIGGING, ROPING] if leave == "items" else [DIGGING]
    return needs


def _landing(facts: GameFacts, name: str) -> Place:
    return Place(facts.map_named[name].id, *story_tables(facts).landings[name])
