"""Generation II's StoryRules. The tables name the games' fixed places, and hold no events, gifts or shops."""

from pokemon.facts import GameFacts
from pokemon.story.records import Ship
from pokemon.story.rules import StoryTables


def tables_for(facts: GameFacts) -> StoryTables:
    """Return the story tables of this release."""
    return StoryTables(
        events=(),
        ending="gbrig has no hints for Gold, Silver and Crystal.",
        league_doors={},
        showdowns=(),
        gifts=(),
        counters=(),
        looks={facts.release.sprites.nurse: "nurse", facts.release.sprites.clerk: "clerk"},
        named={},
        furniture={},
        center_pc=(9, 1),
        decoy_maps=(),
        scene_maps=(),
        scene_actors=(),
        leave_when_beaten=(),
        puzzles={},
        invisible_walls={},
        map_aliases={},
        home="NEW_BARK_TOWN",
        hall_of_fame="HALL_OF_FAME",
        landings={},
        towns={},
        fly_events=(),
        escape_maps={each.id for each in facts.maps.values() if each.environment in ("cave", "dungeon")},
        door_key="CARD KEY",
        locked_lifts={},
        safari_maps=(),
        safari_gate="",
        safari_prizes={},
        ship=Ship("", "", "", "", ""),  # none sails for good
        lullaby_map="",
    )
