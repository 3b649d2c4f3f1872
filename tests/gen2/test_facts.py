"""The facts read from Gold, Silver and Crystal agree with what the games are known to hold."""

from collections import Counter

import pytest

from common.errors import BadInput
from gen2.rom.johto import read_facts
from pokemon.facts import OUTSIDE
from pokemon.observation import Place
from pokemon.world.chart import chart


@pytest.fixture(scope="module", params=["gold", "silver", "crystal"])
def facts(request, rom):
    return read_facts(rom(request.param).read_bytes())


def test_species_moves_and_items(facts):
    umbreon, crunch, surf = facts.species_named["UMBREON"], facts.move_named["CRUNCH"], facts.move_named["SURF"]
    assert (umbreon.dex, umbreon.types, umbreon.special, umbreon.special_defense) == (197, ("DARK",), 60, 130)
    assert (crunch.type, crunch.power, crunch.pp) == ("DARK", 80, 15)
    assert facts.item_named["HM03"].teaches == surf.id
    assert surf.id in facts.species_named["TOTODILE"].machine_moves
    assert [facts.item_named[name].pocket for name in ("POKé BALL", "BICYCLE")] == ["balls", "key_items"]
    assert len(facts.species_named["TYROGUE"].evolves_to) == 3
    assert facts.species_named["FARFETCH'D"].dex == 83
    assert len(facts.type_chart) == 110


def test_every_warp_and_edge_leads_to_a_map(facts):
    for game_map in facts.maps.values():
        assert {link.map_id for link in game_map.connections} <= facts.maps.keys()
        assert {warp.to_map for warp in game_map.warps} <= {OUTSIDE, *facts.maps}


def test_the_home_town(facts):
    town, house = facts.map_named["NEW_BARK_TOWN"], facts.map_named["PLAYERS_HOUSE_1F"]
    assert (town.id, town.width, town.height) == (24 * 256 + 4, 20, 18)
    [move] = chart(facts, town.id).moves_toward(Place(town.id, 13, 6), "up")
    assert (move.kind, move.end.map_id) == ("door", house.id)
    assert facts.map_named["GOLDENROD_POKECENTER_1F"].nurse == (3, 1)


def test_the_shares_of_each_way_and_time_make_a_whole(facts):
    route = facts.wild[facts.map_named["ROUTE_32"].id]
    for time in ("morning", "day", "night"):
        shares = Counter()
        for each in route:
            shares[each.where] += each.share * (each.time in (None, time))
        assert list(shares.values()) == [256] * 5


def test_a_damaged_dump_is_refused(rom):
    dump = bytearray(rom("crystal").read_bytes())
    dump[0x50000] ^= 1
    with pytest.raises(BadInput, match="checksum"):
        read_facts(bytes(dump))
