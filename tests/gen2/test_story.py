"""Generation II's story tables agree with the shipped packs, and its events are learnt from what is seen and heard."""

import re

import pytest

from pokemon.observation import Place
from pokemon.packs import load_facts
from pokemon.story.figures import called, figures, may_start_scene
from pokemon.story.map_names import find_map
from pokemon.story.plot import plot
from pokemon.story.rules import story_tables


@pytest.fixture(params=["gold", "silver", "crystal"])
def facts(request):
    return load_facts(request.param)


def test_events_name_only_what_the_game_has(facts):
    known = set()
    for event in story_tables(facts).events:
        assert set(event.after) <= known, event.key
        known.add(event.key)
        named = re.findall(r"\b[A-Z]+(?:_[A-Z0-9]+)+\b", event.how)
        assert {*event.scenes, *event.beyond, *named} <= facts.map_named.keys(), event.key
        assert {*event.items, *event.passes} <= load_facts("crystal").item_named.keys(), event.key
        for spot in plot(facts).squares(event.leaves, event.comes, *event.removes, *event.brings):
            assert spot.square in {(each.x, each.y) for each in facts.maps[spot.map_id].objects if each.toggled}, event
        for spot in plot(facts).squares(event.door):
            assert spot.square in {(each.block_x, each.block_y) for each in facts.maps[spot.map_id].swaps}, event.key
    assert {each.badge for each in story_tables(facts).events} == {None, *facts.badges}


def test_every_gift_has_a_giver(facts):
    for gift in story_tables(facts).gifts:
        assert gift.what in facts.item_named or gift.what in facts.species_named, gift
        assert gift.square in {each.square for each in figures(facts, facts.map_named[gift.map].id)}, gift


def test_sprites_that_share_a_flag_go_together(facts):
    def remover(map_name, x, y):
        return plot(facts).removed_by[Place(facts.map_named[map_name].id, x, y)].key

    assert remover("ROUTE_30", 5, 24) == "mystery_egg"
    assert remover("SLOWPOKE_WELL_B1F", 5, 2) == remover("ROUTE_32", 7, 70) == "slowpoke_well"


@pytest.mark.parametrize(
    ("name", "map_name", "square"),
    [("Elm", "ELMS_LAB", (5, 2)), ("gym leader", "AZALEA_GYM", (5, 7)), ("sudowoodo", "ROUTE_36", (35, 9)),
     ("PC", "VIOLET_POKECENTER_1F", (9, 1)), ("cut", "ILEX_FOREST", (5, 28))],
)  # fmt: skip
def test_people_are_found_by_name(facts, name, map_name, square):
    found = called(name, figures(facts, facts.map_named[map_name].id), by_contents=True)
    assert [each.square for each in found] == [square]


@pytest.mark.parametrize(
    ("name", "meant"),
    [("Violet pokemon center", "VIOLET_POKECENTER_1F"), ("Mr. Pokemon's house", "MR_POKEMONS_HOUSE"),
     ("sprout tower", "SPROUT_TOWER_1F"), ("home", "PLAYERS_HOUSE_1F"), ("Whitney's gym", "GOLDENROD_GYM"),
     ("goldenrod dept store 5", "GOLDENROD_DEPT_STORE_5F"), ("slowpoke well", "SLOWPOKE_WELL_B1F"),
     ("New Bark", "NEW_BARK_TOWN"), ("Elm's lab", "ELMS_LAB"), ("ecruteak", "ECRUTEAK_CITY"),
     ("Route 32 center", "ROUTE_32_POKECENTER_1F"), ("goldenrod", "GOLDENROD_CITY"), ("day care", "DAY_CARE")],
)  # fmt: skip
def test_maps_are_found_by_name(facts, name, meant):
    assert find_map(facts, name).name == meant


def test_a_trigger_may_start_a_scene(facts):
    town = facts.map_named["NEW_BARK_TOWN"].id
    assert may_start_scene(facts, town, (1, 9))
    assert not may_start_scene(facts, town, (15, 13))
