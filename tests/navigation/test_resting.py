"""Which Pokémon Center a journey heals at, planned over Red's shipped facts."""

from dataclasses import replace

import pytest

from autopilot.result import Stop
from pokemon.navigation.goals import on_map
from pokemon.navigation.guards import up_to_next_guard
from pokemon.navigation.navigator import Navigator
from pokemon.navigation.resting import plan_rest
from pokemon.observation import Move, Pokemon

MOVES = ("CUT", "SURF", "STRENGTH", "DIG")


def rest(world, goal, wear="tired"):
    maps = world.facts.maps
    aim = replace(on_map(world.facts.map_named[goal].id, goal), leave="free")
    plan = plan_rest(world.state, Navigator(world.state), world.here, aim, "free", wear)
    return plan and (maps[plan.center].name, "now" if plan.from_map is None else "on the way")


@pytest.mark.parametrize(
    ("rested", "start", "goal", "expected"),
    [
        ("VIRIDIAN_CITY", ("VICTORY_ROAD_2F", 27, 8), "INDIGO_PLATEAU_LOBBY", ("INDIGO_PLATEAU_LOBBY", "on the way")),
        ("CERULEAN_CITY", ("ROCK_TUNNEL_B1F", 21, 21), "LAVENDER_TOWN", ("LAVENDER_POKECENTER", "on the way")),
        ("CERULEAN_CITY", ("ROCK_TUNNEL_1F", 20, 8), "LAVENDER_TOWN", ("ROCK_TUNNEL_POKECENTER", "now")),
        ("PEWTER_CITY", ("MT_MOON_B2F", 12, 9), "ROUTE_25", ("CERULEAN_POKECENTER", "on the way")),
        ("CERULEAN_CITY", ("ROUTE_24", 10, 20), "BILLS_HOUSE", ("CERULEAN_POKECENTER", "now")),
    ],
)
def test_the_way_back_is_weighed_against_the_way_on(kanto, rested, start, goal, expected):
    world = kanto(moves=MOVES, badges=8 if "VICTORY" in start[0] else 3).stand(*start)
    world.story.record.rested(rested)
    assert rest(world, goal) == expected


def test_a_worn_party_turns_back_from_further_in_but_not_at_the_exit(kanto):
    world = kanto(moves=MOVES).stand("ROCK_TUNNEL_B1F", 21, 21)
    assert rest(world, "LAVENDER_TOWN", "worn") == ("ROCK_TUNNEL_POKECENTER", "now")
    world.stand("VICTORY_ROAD_2F", 27, 8).story.record.rested("VIRIDIAN_CITY")
    assert rest(world, "INDIGO_PLATEAU_LOBBY", "worn") == ("INDIGO_PLATEAU_LOBBY", "on the way")
    world.stand("VICTORY_ROAD_3F", 2, 14)
    assert rest(world, "INDIGO_PLATEAU_LOBBY", "worn") == ("INDIGO_PLATEAU_LOBBY", "on the way")


def test_a_spent_party_turns_back_only_if_a_trainer_is_left_on_the_way_on(kanto):
    world = kanto(moves=MOVES).stand("ROCK_TUNNEL_1F", 37, 18)
    world.story.record.rested("ROUTE_10")
    assert rest(world, "LAVENDER_TOWN") == ("LAVENDER_POKECENTER", "on the way")
    assert rest(world, "LAVENDER_TOWN", "spent") == ("ROCK_TUNNEL_POKECENTER", "now")
    world.stand("VICTORY_ROAD_2F", 27, 8).story.record.rested("VIRIDIAN_CITY")
    assert rest(world, "INDIGO_PLATEAU_LOBBY", "spent") == ("INDIGO_PLATEAU_LOBBY", "on the way")


def test_no_trip_to_heal_counts_on_flying_back_to_a_town_that_may_not_have_been_visited(kanto):
    world = kanto(moves=(*MOVES, "FLY")).stand("VICTORY_ROAD_3F", 2, 14)
    world.story.record.rested("VIRIDIAN_CITY")
    assert rest(world, "INDIGO_PLATEAU_LOBBY") == ("INDIGO_PLATEAU_LOBBY", "on the way")
    world.story.note_visit("INDIGO_PLATEAU", True)
    assert rest(world, "INDIGO_PLATEAU_LOBBY") == ("VIRIDIAN_POKECENTER", "on the way")


def test_no_trip_to_heal_makes_the_ship_sail(kanto):
    world = kanto(moves=(), badges=2, bag=("S.S.TICKET",)).stand("SS_ANNE_1F", 26, 3)
    world.story.learn("cut", False)
    assert rest(world, "SS_ANNE_CAPTAINS_ROOM", "worn") == ("VERMILION_POKECENTER", "now")
    world.story.learn("cut", True)
    assert rest(world, "SS_ANNE_CAPTAINS_ROOM", "worn") is None


def party(*members):
    return tuple(
        Pokemon("PAL", level=level, hp=hp, max_hp=100, moves=(Move("TACKLE", pp, 35),)) for level, hp, pp in members
    )


def test_a_worn_party_stops_before_the_rival_until_his_square_has_been_walked_over(kanto):
    world = kanto(moves=(), badges=1)
    world.holdings["party"] = party((20, 40, 35))
    goal = on_map(world.facts.map_named["ROUTE_24"].id, "ROUTE_24")

    def way_from(y):
        world.stand("CERULEAN_CITY", 20, y)
        return up_to_next_guard(world, Navigator(world.state).route(world, world.here, goal), goal)

    assert way_from(12)[-1].move.end == world.spot("CERULEAN_CITY", 20, 7)
    with pytest.raises(Stop, match=r"rival.*40/100 HP"):
        way_from(7)
    world.stand("CERULEAN_CITY", 20, 6).stand("CERULEAN_CITY", 20, 7)
    assert goal.holds(way_from(12)[-1].move.end)
