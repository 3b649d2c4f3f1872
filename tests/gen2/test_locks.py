"""Doors with keys, passwords and switches, the ship and the train: planned on the packs, and opened on the games."""

import pytest

from autopilot.result import Stop
from pokemon.navigation.goals import on_map
from pokemon.navigation.guards import _is_pending
from pokemon.navigation.locksmith import Locksmith
from pokemon.navigation.navigator import Navigator
from pokemon.world.hints import what_is_next
from tests.gen2.arena import open_arena
from tests.gen2.test_travel import go, put
from tests.navigation.conftest import Kanto as World

SWITCH_ROOM, WAREHOUSE = "GOLDENROD_UNDERGROUND_SWITCH_ROOM_ENTRANCES", "GOLDENROD_UNDERGROUND_WAREHOUSE"


def world_before(folder, event, badges=7, **holdings):
    """Return a world in which the story has got as far as this event."""
    world = World(folder, moves=("SURF",), badges=badges, game="crystal", **holdings)
    keys = list(world.story.plot.events)
    for rank, key in enumerate(keys):
        world.story.learn(key, rank < keys.index(event))
    world.state.navigation.looked_at.update(("moves", "card", "bag"))
    return world


def first_errand(world, name):
    """Return the goal that a journey to this map would head for first."""
    locksmith, navigator = Locksmith(world), Navigator(world.state)
    aim = goal = on_map(world.facts.map_named[name].id, name)
    while locksmith.takes_on(navigator.route(world, world.here, aim)):
        aim = locksmith.detour(goal) or goal
    return aim.name.partition("by way of ")[2]


def test_a_locked_door_names_its_key(tmp_path):
    world = world_before(tmp_path, "basement_key").stand("GOLDENROD_UNDERGROUND", 3, 20)
    with pytest.raises(Stop, match=r"needs the BASEMENT KEY.*false director"):
        world.route(WAREHOUSE)


def test_no_battle_is_foretold_with_a_leader_who_is_beaten_but_keeps_her_badge(tmp_path):
    world = world_before(tmp_path, "whitney", badges=2).stand("GOLDENROD_GYM", 8, 4)
    showdown = world.story.plot.showdown_by_word[world.spot("GOLDENROD_GYM", 8, 3)]
    assert _is_pending(world.state, showdown)
    assert what_is_next(world.state).startswith("Beat Whitney")
    world.hear("You made WHITNEY cry.")
    assert not _is_pending(world.state, showdown)
    assert "talk to her again" in what_is_next(world.state)


def test_a_door_that_looks_open_when_it_is_locked_is_still_unlocked(tmp_path):
    world = world_before(tmp_path, "basement_door", bag=("BASEMENT KEY",)).stand("GOLDENROD_UNDERGROUND", 17, 8)
    assert first_errand(world.hear("NO ENTRY BEYOND THIS POINT"), WAREHOUSE) == "18,6 in GOLDENROD_UNDERGROUND"


@pytest.mark.parametrize(
    ("event", "errand"),
    [
        ("sailor_missed", "30,6 in FAST_SHIP_B1F"),
        ("voyage", "2,25 in FAST_SHIP_CABINS_SE_SSE_CAPTAINS_CABIN"),
        ("manager", "7,2 in FAST_SHIP_CABINS_SW_SSW_NW"),
    ],
)
def test_a_voyage_leaves_out_what_has_been_done(tmp_path, event, errand):
    assert first_errand(world_before(tmp_path, event).stand("FAST_SHIP_1F", 25, 3), "VERMILION_PORT") == errand


@pytest.mark.parametrize(("weekday", "sails"), [("Wednesday", True), ("Monday", False)])
def test_the_ship_keeps_its_days(tmp_path, weekday, sails):
    world = world_before(tmp_path, "manager", bag=("S.S.TICKET",)).stand("VERMILION_PORT", 9, 6, weekday=weekday)
    if sails:
        assert first_errand(world, "OLIVINE_PORT") == "6,11 in VERMILION_PORT"
    else:
        with pytest.raises(Stop, match="only on Wednesday and Sunday"):
            first_errand(world, "OLIVINE_PORT")


def test_the_pass_takes_the_train(tmp_path):
    world = world_before(tmp_path, "expn_card", bag=("PASS",)).stand("SAFFRON_CITY", 9, 30)
    assert first_errand(world, "GOLDENROD_CITY") == "9,9 in SAFFRON_MAGNET_TRAIN_STATION"


@pytest.fixture(scope="module", params=["crystal", "gold"])
def intruder(request, rom, tmp_path_factory):
    with open_arena(rom(request.param), tmp_path_factory.mktemp("state"), perception="vision", model="cgb") as arena:
        arena.party(("FERALIGATR", 100, ["SURF", "STRENGTH", "ICE PUNCH", "BITE"]))
        yield arena


def test_both_passwords_are_fetched_for_the_office_door(intruder):
    put(intruder, "TEAM_ROCKET_BASE_B3F", 27, 13)
    go(intruder, "TEAM_ROCKET_BASE_B3F", 7, 3)


def test_the_switches_open_the_shutters_from_either_side(intruder):
    put(intruder, SWITCH_ROOM, 18, 4)
    go(intruder, WAREHOUSE, 2, 11)
    go(intruder, SWITCH_ROOM, 18, 4)
