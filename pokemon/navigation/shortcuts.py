"""Offers Fly, Dig and the Escape Rope as moves that a route may make."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from pokemon.facts import GameFacts
from pokemon.navigation.abilities import Abilities, Need
from pokemon.observation import Place
from pokemon.story.rules import story_tables
from pokemon.world.chart import MapMove, arrival, chart
from pokemon.world.map_tracker import MapTracker
from pokemon.world.story_watch import StoryWatch

Leave = Literal["none", "free", "items"]  # what the agent allows: walking only, what costs nothing, or a rope too

FLY_FRAMES, ESCAPE_FRAMES = 900, 700  # with their menus
ROPE = "ESCAPE ROPE"
FLYING, DIGGING, ROPING = Need("", 0, move="FLY"), Need("", 0, move="DIG"), Need("", 0, item=ROPE)


@dataclass(frozen=True)
class Shortcuts:
    """The shortcuts that a route may take: the towns to fly to, and how and to where a dungeon can be escaped."""

    towns: tuple[Place, ...] = ()  # to which Fly may lead. Its list tells which of the unknown ones it does
    escape: Literal["dig", "rope"] | None = None
    landing: Place | None = None  # of the escape
    only_region: str | None = None  # if Fly lists the towns of this one, wherever the player is

    def flights(self, facts: GameFacts, start: Place) -> Iterator[tuple[MapMove, ...]]:
        towns = (town for town in self._listed(facts, start) if town != start)
        return ((MapMove("fly", "down", start, town, town, FLY_FRAMES),) for town in towns)

    def _listed(self, facts: GameFacts, start: Place) -> Iterator[Place]:
        region = self.only_region or facts.maps[start.map_id].region
        return (town for town in self.towns if facts.maps[town.map_id].region == region)

    def escapes(self, facts: GameFacts, start: Place) -> Iterator[tuple[MapMove, ...]]:
        """Yield the move sequences that leave a dungeon by Dig or Escape Rope.

        If it is unknown where that leads, yield one for each town, in which the escape is followed by Fly.
        """
        end = self.landing or _landing(facts, story_tables(facts).home)
        escape = MapMove(self.escape or "dig", "down", start, end, end, ESCAPE_FRAMES)
        if self.landing:
            yield (escape,)
        else:
            towns = self._listed(facts, start)
            yield from ((escape, MapMove("fly", "down", end, town, town, FLY_FRAMES)) for town in towns)

    def offers(self, move: MapMove) -> bool:
        """Return whether this move by Fly, Dig or rope is among these shortcuts."""
        return move.end in self.towns if move.kind == "fly" else move.kind == self.escape


def shortcuts_for(
    facts: GameFacts, map_tracker: MapTracker, abilities: Abilities, leave: Leave, failed: Collection[str], start: Place
) -> Shortcuts:
    """Return the shortcuts that `leave` allows, that the player is known to have, and that have not failed."""

    def may_fly_to(town: str) -> bool:
        """Return whether to plan a flight to this town. From a dungeon, it must be known to have been visited."""
        if (visited := story.has_visited(town)) is not None:
            return visited
        return bool(story.happened(tables.towns[town])) or start.map_id not in tables.escape_maps

    tables, story = story_tables(facts), map_tracker.story
    if leave == "none" or tables.home not in facts.map_named:
        return Shortcuts()
    flies = abilities.has(FLYING) and "fly" not in failed
    towns = tuple(_landing(facts, town) for town in tables.towns if flies and may_fly_to(town))
    digs = abilities.has(DIGGING) and "dig" not in failed
    ropes = leave == "items" and abilities.has(ROPING) and "rope" not in failed
    # A cave that is entered later leads back to its own mouth, which is no shortcut.
    may_escape = not facts.release.travel.escapes_to_entrance or start.map_id in tables.escape_maps
    escape: Literal["dig", "rope"] | None = "dig" if digs else "rope" if ropes else None
    hub = facts.release.travel.fly_hub
    only_region = facts.map_named[tables.home].region if hub and not may_fly_to(hub) else None
    return Shortcuts(towns, escape if may_escape else None, _escape_landing(facts, map_tracker), only_region)


def _escape_landing(facts: GameFacts, map_tracker: MapTracker) -> Place | None:
    """Return where Dig or a rope would lead, or None if that is unknown."""
    if not facts.release.travel.escapes_to_entrance:
        rested_in = map_tracker.story.record.rested_in
        return _landing(facts, rested_in) if rested_in and rested_in in story_tables(facts).landings else None
    if not (door := map_tracker.last_outdoors):
        return None
    outside = chart(facts, door.map_id)
    return arrival(facts, door.map_id, outside.map.warps.index(outside.warps[door.square]))


def only_visited(facts: GameFacts, story: StoryWatch, shortcuts: Shortcuts) -> Shortcuts:
    """Return the shortcuts without flights to towns that are not known to have been visited."""
    names = {town: facts.maps[town.map_id].name for town in shortcuts.towns}
    proofs = story_tables(facts).towns
    visited = (town for town, name in names.items() if story.has_visited(name) or story.happened(proofs[name]))
    return replace(shortcuts, towns=tuple(visited))


def worth_looking_up(facts: GameFacts, map_tracker: MapTracker, leave: Leave, start: Place) -> list[Need]:
    """Return the requirements of Fly, Dig and Escape Rope that are worth checking in the menus.

    They are those that the player may have and could use from `start`.
    """
    tables = story_tables(facts)
    if leave == "none" or tables.home not in facts.map_named:
        return []
    needs = [FLYING] if all(map_tracker.story.happened(key) is not False for key in tables.fly_events) else []
    if start.map_id in tables.escape_maps and _escape_landing(facts, map_tracker):
        needs += [DIGGING, ROPING] if leave == "items" else [DIGGING]
    return needs


def _landing(facts: GameFacts, name: str) -> Place:
    return Place(facts.map_named[name].id, *story_tables(facts).landings[name])
