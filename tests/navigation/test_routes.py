"""Routes over Red's shipped facts, planned and not walked."""

from collections import Counter
from itertools import pairwise

import pytest

from autopilot.result import Stop
from pokemon.observation import Npc, Place
from pokemon.packs import load_facts
from pokemon.world.chart import chart


def kinds(route):
    assert all(first.end == second.start for first, second in pairwise(route))
    return Counter(move.kind for move in route)


def refusal(world, *goal):
    with pytest.raises(Stop) as stop:
        world.route(*goal)
    return stop.value.result


@pytest.mark.parametrize(
    ("start", "goal", "needed"),
    [
        (("VERMILION_CITY", 15, 17), ("VERMILION_GYM",), {"cut": 1, "door": 1}),
        (("ROCKET_HIDEOUT_ELEVATOR", 1, 2), ("ROCKET_HIDEOUT_B1F",), {"lift": 1}),
        (("ROUTE_21", 16, 57), ("PALLET_TOWN",), {"surf": 1}),
        (("SAFFRON_GYM", 8, 17), ("SAFFRON_GYM", 9, 9), {"door": 5}),
        (("POKEMON_MANSION_1F", 5, 26), ("POKEMON_MANSION_B1F",), {"statue": 1, "slide": 1}),
    ],
)
def test_a_route_uses_what_the_place_demands(kanto, start, goal, needed):
    found = kinds(kanto(bag=["LIFT KEY"]).stand(*start).route(*goal))
    assert {kind: found[kind] for kind in needed} == needed


def test_spinners_are_ridden_and_never_stood_on(kanto):
    world = kanto().stand("ROCKET_HIDEOUT_B3F", 14, 13)
    route, spinners = world.route("ROCKET_HIDEOUT_B4F"), chart(world.facts, world.here.map_id).slides
    assert kinds(route)["slide"]
    assert not [move for move in route if move.start.square in spinners]


def test_boulders_are_pushed_onto_their_switches_and_down_the_hole(kanto):
    world = kanto().stand("VICTORY_ROAD_1F", 8, 16)
    pushes = [move for move in world.route("INDIGO_PLATEAU") if move.kind == "push"]
    landed = {move.over.toward(move.direction) for move in pushes}
    wanted = [("1F", 17, 13), ("2F", 1, 16), ("3F", 3, 5), ("3F", 23, 15), ("2F", 9, 16)]
    assert {world.spot(f"VICTORY_ROAD_{floor}", x, y) for floor, x, y in wanted} <= landed


@pytest.mark.parametrize("direction", ["down", "left", "right"])
def test_a_ledge_is_jumped_one_way_only(direction):
    facts = load_facts("red")
    there = chart(facts, facts.map_named["ROUTE_4"].id)
    spots = (Place(there.map.id, x, y) for x in range(there.map.width) for y in range(there.map.height))
    spots = (spot for spot in spots if spot.y < there.map.height - 2)
    jumps = [move for spot in spots for move in there.moves(spot) if (move.kind, move.direction) == ("jump", direction)]
    assert jumps
    for jump in jumps:
        assert jump.end == jump.start.toward(direction, 2)
        assert not {back.end for back in there.moves(jump.end)} & {jump.start, jump.start.toward(direction)}


def test_a_caves_height_edge_parts_two_squares_of_ground():
    facts = load_facts("red")
    there = chart(facts, facts.map_named["MT_MOON_B2F"].id)
    edges = [
        spot
        for spot in (Place(there.map.id, x, y) for x in range(there.map.width) for y in range(there.map.height - 1))
        if {there.tile(*spot.square), there.tile(*spot.toward("down").square)} == {0x20, 0x05}
    ]
    assert edges and {0x20, 0x05} <= there.ground
    assert not [move for spot in edges for move in there.moves(spot) if move.direction == "down"]


def test_a_door_on_the_straight_line_is_walked_around(kanto):
    route = kanto().stand("MT_MOON_1F", 4, 5).route("MT_MOON_1F", 6, 5)
    assert kinds(route) == {"step": 4}


def test_somebody_in_the_street_is_walked_around(kanto):
    route = kanto().stand("PALLET_TOWN", 8, 7, npcs=(Npc(1, 0),)).route("PALLET_TOWN", 10, 7)
    assert kinds(route) == {"step": 4}


def test_an_item_ball_that_bars_the_stairs_is_picked_up(kanto):
    world = kanto().stand("POKEMON_TOWER_6F", 9, 7, npcs=(Npc(-3, 1, "ball"),))
    assert [move.over.square for move in world.route("POKEMON_TOWER_7F") if move.kind == "take"] == [(6, 8)]


@pytest.mark.parametrize(
    ("holdings", "start", "goal", "cause"),
    [
        ({"moves": ()}, ("VERMILION_CITY", 15, 17), "VERMILION_GYM", "a tree at 15,18 needs Cut, which nobody knows"),
        ({"badges": 0}, ("PEWTER_CITY", 13, 26), "ROUTE_3", "needs the BOULDER badge"),
        ({"badges": 4}, ("CINNABAR_ISLAND", 11, 12), "PALLET_TOWN", "needs Surf, which needs the SOUL badge"),
        ({"moves": ()}, ("CINNABAR_ISLAND", 11, 12), "CINNABAR_GYM", "the SECRET KEY, which is not in the bag"),
        ({}, ("LORELEIS_ROOM", 4, 5), "INDIGO_PLATEAU_LOBBY", "is shut for good"),
    ],
)
def test_what_is_in_the_way_is_named(kanto, holdings, start, goal, cause):
    result = refusal(kanto(**holdings).stand(*start), goal)
    assert result.outcome == "blocked"
    assert cause in result.reason


def test_a_wall_is_no_goal(kanto):
    assert "Nobody can stand" in refusal(kanto().stand("PALLET_TOWN", 8, 7), "PALLET_TOWN", 5, 3).reason


def test_snorlax_is_offered_once_before_the_long_way_round(kanto):
    world = kanto(badges=2).stand("ROUTE_12", 9, 62, npcs=(Npc(1, 0),))
    result = refusal(world, "LAVENDER_TOWN")
    assert result.outcome == "interrupted"
    assert "SNORLAX at 10,62" in result.reason
    assert world.spot("ROUTE_12", 10, 62) not in [move.over for move in world.route("LAVENDER_TOWN")]


def test_the_rules_that_scouts_contradicted(kanto):
    world = kanto()
    gym, tunnel = (chart(world.facts, world.facts.map_named[name].id) for name in ("CERULEAN_GYM", "MT_MOON_B1F"))
    assert gym.is_water((3, 11))  # a statue's foot that touches the pool
    assert gym.tile(3, 11) == gym.tile(6, 11) and not gym.is_water((6, 11))
    assert tunnel.may_fire((27, 3), "right")
    assert world.stand("INDIGO_PLATEAU_LOBBY", 8, 1).route("LORELEIS_ROOM")[-1].end.square == (4, 5)


def test_seafoams_current_takes_one_who_falls_in_and_a_whole_dam_outlasts_going_outdoors(kanto):
    world = kanto()
    assert world.stand("SEAFOAM_ISLANDS_B3F", 19, 8).route("SEAFOAM_ISLANDS_B3F", 19, 7)[-1].kind == "step"
    fall = world.stand("SEAFOAM_ISLANDS_B2F", 22, 7).route("SEAFOAM_ISLANDS_B2F", 22, 6)[-1]
    assert fall.end == world.spot("SEAFOAM_ISLANDS_B4F", 20, 15)
    world.stand("SEAFOAM_ISLANDS_B3F", 19, 8, npcs=(Npc(-1, -2, "boulder"), Npc(0, -2, "boulder")))
    world.stand("ROUTE_20", 48, 6).stand("SEAFOAM_ISLANDS_B2F", 22, 7)
    assert world.route("SEAFOAM_ISLANDS_B2F", 22, 6)[-1].end == world.spot("SEAFOAM_ISLANDS_B3F", 19, 7)


def test_with_only_what_was_seen_a_route_knows_no_unseen_wall(kanto):
    def detour(world):
        world.stand("PEWTER_CITY", 13, 26).route("PEWTER_CITY", 14, 8)
        return len(world.state.map_tracker.planned)

    assert detour(kanto(seen_only=True)) < detour(kanto())


def test_with_only_what_was_seen_an_unseen_door_is_searched_for(kanto):
    world = kanto(seen_only=True).stand("PEWTER_CITY", 13, 26)
    assert refusal(world, "PEWTER_GYM").outcome == "interrupted"
    assert world.route("PEWTER_GYM")[-1].over == world.spot("PEWTER_CITY", 13, 25)  # merely the nearest door
