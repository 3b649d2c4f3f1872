"""Generation II's StoryRules: joins the chapters of the story into one release's tables."""

from collections.abc import Iterable

from gen2.shops import counters
from gen2.story import cast, gifts, johto, kanto, league, locks, travel
from hal.buttons import Button
from pokemon.facts import GameFacts, Square
from pokemon.story.records import Ship
from pokemon.story.rules import Names, StoryTables


def tables_for(facts: GameFacts) -> StoryTables:
    """Return the story tables of this release."""
    chapters = [part.chapter(facts) for part in (johto, league, kanto)]
    return StoryTables(
        events=tuple(event for each in chapters for event in each.events),
        ending="All sixteen badges are won, and Red is beaten.",
        showdowns=tuple(showdown for each in chapters for showdown in each.showdowns),
        gifts=gifts.gifts(facts),
        counters=counters(facts),
        looks=cast.LOOKS,
        named=_joined(each.named for each in chapters),
        furniture=_joined(each.furniture for each in chapters),
        center_pc=(9, 1),
        scene_maps={name for each in chapters for name in each.scene_maps},
        scene_actors=("rival",),
        leave_when_beaten=("rival", "Rocket"),
        puzzles={name: puzzle for each in chapters for name, puzzle in each.puzzles.items()},
        map_aliases=travel.MAP_ALIASES,
        home="NEW_BARK_TOWN",
        hall_of_fame="HALL_OF_FAME",
        landings=travel.LANDINGS,
        towns=travel.TOWNS,
        fly_events=("fly", "storm_badge"),
        escape_maps={each.id for each in facts.maps.values() if each.environment in ("cave", "dungeon")},
        ship=Ship("", "", "", "", ""),
        credits_button=Button.A,
        last_battle_map="SILVER_CAVE_ROOM_3",
        locks=locks.locks(facts),
        invisible_walls={"ECRUTEAK_GYM": 0x60},
        league_doors={name: door for each in chapters for name, door in each.league_doors.items()},
    )


def _joined(tables: Iterable[Names]) -> Names:
    joined: dict[str, dict[Square, str]] = {}
    for table in tables:
        for map_name, names in table.items():
            joined.setdefault(map_name, {}).update(names)
    return joined
