"""Maps, people and things by name."""

import pytest

from common.errors import BadInput
from gbrig.games import offered_tools
from pokemon.packs import load_facts
from pokemon.story.figures import called, figures
from pokemon.story.map_names import find_map
from pokemon.story.plot import plot
from pokemon.world.sightings import listing, meant_by

GAMES = ["red", "yellow", "green-jp", "red-de"]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("pewter gym", "PEWTER_GYM"),
        ("pewtergym", "PEWTER_GYM"),
        ("Brock's gym", "PEWTER_GYM"),
        (" 54 ", "PEWTER_GYM"),
        ("Vermillion", "VERMILION_CITY"),
        ("Cerulean Pokémon Centre", "CERULEAN_POKECENTER"),
        ("route 4 center", "MT_MOON_POKECENTER"),
        ("Mount Moon", "MT_MOON_1F"),
        ("mt. moon b2", "MT_MOON_B2F"),
        ("Rt 03", "ROUTE_3"),
        ("Silph Co. fifth floor", "SILPH_CO_5F"),
        ("pokemon tower 7", "POKEMON_TOWER_7F"),
        ("celadon department store roof", "CELADON_MART_ROOF"),
        ("Prof. Oak’s Laboratory", "OAKS_LAB"),
        ("cinnabar mansion", "POKEMON_MANSION_1F"),
        ("S.S. Anne", "SS_ANNE_1F"),
        ("Rocket hideout", "ROCKET_HIDEOUT_B1F"),
        ("cycling road", "ROUTE_17"),
    ],
)
def test_a_map_is_found_however_it_is_spelt(typed, name):
    assert find_map(load_facts("red"), typed).name == name


@pytest.mark.parametrize("game", ["yellow", "practice"])
def test_every_map_answers_to_its_own_name(game):
    facts = load_facts(game)
    assert [each.name for each in facts.maps.values() if find_map(facts, each.name.lower()) is not each] == []


@pytest.mark.parametrize(
    ("typed", "near", "name"),
    [
        ("mart", "PEWTER_GYM", "PEWTER_MART"),
        ("gym", "CERULEAN_CITY", "CERULEAN_GYM"),
        ("5F", "SILPH_CO_2F", "SILPH_CO_5F"),
    ],
)
def test_a_name_that_fits_several_means_the_one_at_hand(typed, near, name):
    facts = load_facts("red")
    assert find_map(facts, typed, facts.map_named[near].id).name == name


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("gym", "could be VIRIDIAN_GYM, PEWTER_GYM"),
        ("route 26", "Did you mean"),
        ("?!", "No map is"),
        (11, "no map 11"),
    ],
)
def test_a_map_is_never_guessed_at(typed, said):
    with pytest.raises(BadInput, match=said):
        find_map(load_facts("red"), typed)


@pytest.mark.parametrize("game", GAMES)
@pytest.mark.parametrize(
    ("name", "who", "square"),
    [
        ("PEWTER_GYM", "the gym leader", (4, 1)),
        ("FUCHSIA_GYM", "koga", (4, 10)),
        ("VERMILION_GYM", "Surge", (5, 1)),
        ("VIRIDIAN_MART", "the clerk", (0, 5)),
        ("CERULEAN_POKECENTER", "Nurse Joy", (3, 1)),
        ("CERULEAN_POKECENTER", "pc", (13, 3)),
        ("ROUTE_12", "SNORLAX", (10, 62)),
        ("ROCKET_HIDEOUT_B4F", "lift key", (10, 2)),
        ("SILPH_CO_10F", "earthquake", (2, 12)),
        ("SS_ANNE_CAPTAINS_ROOM", "captain", (4, 2)),
    ],
)
def test_people_and_things_have_one_name_in_every_release(game, name, who, square):
    facts = load_facts(game)
    found = called(who, figures(facts, facts.map_named[name].id), by_contents=True)
    assert [each.square for each in found] == [square]


@pytest.mark.parametrize("game", GAMES)
def test_all_that_the_plot_speaks_of_is_in_the_pack(game):
    facts, events = load_facts(game), plot(load_facts(game))
    toggled = {(each.id, one.x, one.y) for each in facts.maps.values() for one in each.objects if one.toggled}
    doors = {events.opener(each.id, swap) for each in facts.maps.values() for swap in each.swaps}
    assert {item for event in events.events.values() for item in event.items} <= facts.item_named.keys()
    assert {name for event in events.events.values() for name in event.scenes + event.beyond} <= facts.map_named.keys()
    assert {event for event in events.events.values() if event.door} <= doors
    assert {*events.removed_by, *events.brought_by} - toggled <= {(40, 6, 3), (40, 8, 3)}


def test_only_what_has_been_in_view_is_listed(kanto):
    world = kanto().watch("PEWTER_GYM", 4, 13, (7, 10))
    assert listing(world.state, world.here.map_id) == ["gym guide 7,10"]
    world.watch("PEWTER_GYM", 4, 4, (4, 1), (3, 6))
    assert listing(world.state, world.here.map_id) == ["Brock 4,1", "trainer 3,6", "gym guide 7,10"]


def test_a_ball_is_listed_until_it_is_seen_to_have_gone(kanto):
    world = kanto().watch("ROUTE_2", 13, 52, (13, 54))
    assert "item ball 13,54" in listing(world.state, world.here.map_id)
    assert listing(world.watch("ROUTE_2", 13, 53).state, world.here.map_id) == []


def meant(world, who):
    found = meant_by(world.state, who, world.here.map_id, only_there=False)
    return {world.facts.maps[each.map_id].name for each in found}


def test_somebody_far_off_is_found_with_hints_or_once_seen(kanto):
    assert meant(kanto().stand("PALLET_TOWN", 8, 7), "daisy") == {"BLUES_HOUSE"}
    assert meant(kanto().stand("PALLET_TOWN", 8, 7), "Lorelai") == {"LORELEIS_ROOM"}
    world = kanto(hints=False).stand("PALLET_TOWN", 8, 7)
    with pytest.raises(BadInput, match="called 'Misty' has been seen"):
        meant(world, "Misty")
    assert meant(world.watch("CERULEAN_GYM", 4, 4, (4, 2)).stand("PALLET_TOWN", 8, 7), "Misty") == {"CERULEAN_GYM"}


def test_without_hints_a_ball_does_not_tell_what_it_holds(kanto):
    world = kanto(hints=False).watch("SILPH_CO_5F", 20, 16, (21, 16))
    assert meant(world, "item ball") == {"SILPH_CO_5F"}
    with pytest.raises(BadInput, match="item ball 21,16"):
        meant(world, "card key")


@pytest.mark.anyio
async def test_the_tools_take_names_on_the_practice_cartridge(play):
    async with play(perception="ram") as agent:
        await agent.press_through_title()
        assert (await agent("talk_to", who="gran"))["screen"] == "yes_no"
        await agent("choose", option="YES")
        state = await agent("talk_to", who="the keeper", map="lamp room", on_battle="run")
        assert (state["outcome"], state["map"], state["here"]) == ("done", "LAMP_ROOM", ["keeper 2,2"])
        await agent("close_menus")
        assert (await agent("get_wide_map", map_id="Cottage"))["here"] == ["Gran 5,3"]
        assert "Did you mean COTTAGE" in await agent.refusal("navigate_to", target_map_id="cottage 9")
        assert "Give who" in await agent.refusal("talk_to")


@pytest.mark.anyio
async def test_a_journey_mentions_a_ball_or_picks_it_up(play):
    async with play(perception="ram") as agent:
        await agent.press_through_title()
        await agent("talk_to", who="gran")
        await agent("choose", option="YES")
        await agent("navigate_to", target_map_id="lighthouse", on_battle="run")
        by_the_ball = {"target_map_id": "clover path", "target_x": 5, "target_y": 9, "on_battle": "run"}
        assert "item ball 2,10" in (await agent("navigate_to", **by_the_ball))["here"]
        before = (await agent("get_game_state"))["bag"]
        assert (await agent("navigate_to", target_x=5, target_y=10, shortcuts="none"))["outcome"] == "done"
        state = await agent("navigate_to", target_map_id="tallow cove", on_battle="run")
        assert state["passed"] == ["CLOVER_PATH 2,10"]
        await agent("navigate_to", **by_the_ball)
        state = await agent("navigate_to", target_map_id="tallow cove", on_battle="run", pick_up=True)
        assert (state["outcome"], state.get("passed")) == ("done", None)
        assert (await agent("get_game_state"))["bag"] != before


@pytest.mark.parametrize(("settings", "offered"), [({}, True), ({"hints": False}, False), ({"seen_only": True}, False)])
def test_the_walkthrough_is_offered_only_with_hints(lock_step, settings, offered):
    assert ("get_hint" in offered_tools(lock_step(**settings))) == offered
