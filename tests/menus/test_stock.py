import pytest

from gen1.releases import GAMES
from gen1.shops import counters
from pokemon.packs import load_facts
from pokemon.story.figures import figures
from pokemon.story.shops import sold_at

RELEASES = sorted(game for game in GAMES if game != "practice")
MART_SCRIPT, END = 0xFE, 0xFF


@pytest.mark.parametrize("game", RELEASES)
def test_each_clerks_stock_is_a_list_in_the_rom(game, rom):
    image, facts = rom(game).read_bytes(), load_facts(game)
    for counter in counters(facts):
        listed = bytes([MART_SCRIPT, len(counter.items), *(facts.item_named[name].id for name in counter.items), END])
        assert counter.machine or listed in image, counter


@pytest.mark.parametrize("game", ["red", "yellow", "red-jp"])
def test_a_clerk_or_a_machine_stands_at_each_counter(game):
    facts = load_facts(game)
    for counter in counters(facts):
        there = [figure.name for figure in figures(facts, counter.map_id) if figure.square == counter.square]
        assert there == ["vending machine" if counter.machine else "clerk"]


def test_an_item_is_found_by_its_name_on_screen():
    facts = load_facts("red-jp")
    towns = {facts.maps[counter.map_id].name for counter in sold_at(facts, facts.item_named["POTION"].name)}
    assert towns == {"PEWTER_MART", "CERULEAN_MART"}
    assert counters(load_facts("practice")) == ()
