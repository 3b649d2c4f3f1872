"""Generation I's StoryRules: gathers Kanto's story tables for one release."""

from gen1.bins import BinSearch
from gen1.only_one import FIXED_ENCOUNTERS
from gen1.shops import counters
from gen1.story import cast, gifts, plot, showdowns, travel
from pokemon.facts import GameFacts
from pokemon.story.figures import BINS
from pokemon.story.records import Gift, LockedLift, Ship
from pokemon.story.rules import StoryTables

_SAFARI_GATE = "SAFARI_ZONE_GATE"
_SAFARI_PRIZES = {
    "surf": Gift("HM03", "SAFARI_ZONE_SECRET_HOUSE", (3, 3)),
    "gold_teeth": Gift("GOLD TEETH", "SAFARI_ZONE_WEST", (19, 7)),
}
_SAILS = "The S.S. Anne sails for good when you step off it with HM01, with every item and trainer that is left on it."


def tables_for(facts: GameFacts) -> StoryTables:
    """Return the story tables of this release."""
    safari = (each for each in facts.maps.values() if each.name.startswith("SAFARI_ZONE"))
    return StoryTables(
        events=plot.events(facts),
        ending="The League has been won. CERULEAN_CAVE_1F is open now.",
        league_doors=plot.LEAGUE_DOORS,
        showdowns=showdowns.SHOWDOWNS,
        gifts=gifts.gifts(facts),
        counters=counters(facts),
        looks=cast.looks(facts),
        named=cast.named(facts),
        furniture=cast.FURNITURE,
        center_pc=(13, 3),
        decoy_maps={name for each in FIXED_ENCOUNTERS for name in each.maps},
        scene_maps=travel.SCENE_MAPS,
        scene_actors=("rival", "Oak", "Jessie", "James"),
        leave_when_beaten=("Giovanni", "rival", "Rocket"),
        puzzles={BINS: BinSearch},
        invisible_walls={"FUCHSIA_GYM": 0x1F},
        map_aliases=travel.MAP_ALIASES,
        home="PALLET_TOWN",
        hall_of_fame="HALL_OF_FAME",
        landings=travel.LANDINGS,
        towns=travel.TOWNS,
        fly_events=("fly", "thunder_badge"),
        escape_maps=travel.escape_maps(facts),
        door_key="CARD KEY",
        locked_lifts={"ROCKET_HIDEOUT_ELEVATOR": LockedLift("LIFT KEY", "ROCKET_HIDEOUT_B2F")},
        safari_maps={each.id for each in safari if each.name != _SAFARI_GATE},
        safari_gate=_SAFARI_GATE,
        safari_prizes=_SAFARI_PRIZES,
        ship=Ship("SS_ANNE_1F", "VERMILION_DOCK", "VERMILION_CITY", "cut", _SAILS),
        lullaby_map="PEWTER_POKECENTER",  # its Jigglypuff sings Yellow's Pikachu to sleep
    )
