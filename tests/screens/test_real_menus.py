"""Errands on the real games, from pixels. What they did is checked against the game's memory."""

from types import SimpleNamespace

import pytest

from common.errors import BadInput
from gen1.ram import field, records
from gen1.releases import GAMES
from pokemon.battle.autoplay import finish_battle
from pokemon.dialogue.speech import read_speech
from pokemon.dialogue.visiting import visit
from pokemon.menus.boxes import change_box, move_pokemon
from pokemon.menus.choosing import choose, close_menus
from pokemon.menus.items import toss, use_item
from pokemon.menus.naming import type_name
from pokemon.menus.party import reorder_party, use_field_move
from pokemon.menus.refresh import refresh
from pokemon.menus.save_and_options import save_game, set_options
from pokemon.menus.shopping import buy, sell
from pokemon.menus.storage import move_item
from pokemon.navigation.intents import navigate_to
from pokemon.observation import Item

LAGGING = {"hal": "bench", "rig": "native", "lag_ms": 500}
ROUTE_16, CELADON_POKECENTER = 27, 133


@pytest.fixture
def red(start, rom, save):
    return lambda name, **settings: start(rom=rom("red"), save=save(name), **settings)


@pytest.fixture(params=[game for game in GAMES if game.startswith("red") and GAMES[game].ram.name_bytes == 11])
def any_red(request, start, rom, save, monkeypatch):
    """A European release takes the English names of things. It refuses English saves, but can run rock-tunnel."""
    monkeypatch.setattr("gbrig.backends.check_save", lambda *_: None)
    return lambda name, **settings: start(rom=rom(request.param), save=save(name), **settings)


def poke_balls(player, count):
    return Item(player.session.facts.item_named["POKé BALL"].name, count)


def truth(player):
    """Straight from the records: a call may end while the map is redrawn, when RamReader gives only `transition`."""
    facts = player.session.facts
    wram, at = player.host.game.hal.memory.work_ram(), facts.release.ram
    return SimpleNamespace(
        player=field.read_player(wram, at),
        party=records.read_party(wram, at, facts),
        bag=records.read_bag(wram, at, facts),
        money=records.read_money(wram, at),
        badges=records.read_badges(wram, at, facts),
    )


def assert_remembered_rightly(player):
    seen, held = player.seen, truth(player)
    assert (seen.party, seen.bag, seen.money, seen.badges) == (held.party, held.bag, held.money, held.badges)


def test_a_full_bag_is_reported_and_a_sale_makes_room(red):
    player = red("mart-full-bag", **LAGGING)
    player(refresh)
    refused = player(buy, "poke ball", 2)
    assert (refused["outcome"], "bag is full" in refused["reason"]) == ("blocked", True)
    assert player(sell, "nugget", 1)["outcome"] == "done"
    assert player(buy, "poke ball", 2)["outcome"] == "done"
    assert (truth(player).bag[-1], truth(player).money) == (poke_balls(player, 2), 5550 + 5000 - 400)
    assert_remembered_rightly(player)


def test_the_flute_wakes_snorlax_and_the_way_is_open(red):
    player = red("route-16-snorlax")
    player(navigate_to, 27, 10, ROUTE_16, "stop")
    assert player(use_item, "poke flute")["battle"]["enemy"]["name"] == "SNORLAX"
    assert player(navigate_to, 25, 10, ROUTE_16, "fight")["cause"] == "only_one"
    assert player(finish_battle, False, "snorlax")["outcome"] == "done"
    assert player(navigate_to, 25, 10, ROUTE_16, "fight")["outcome"] == "done"
    assert (truth(player).player.x, truth(player).player.y) == (25, 10)


def test_a_speech_of_several_pages_is_not_cut_short(red):
    heard = red("mart-full-bag")(visit, None, (3, 4))["heard"]
    assert [len(message.split()) for message in heard] == [9, 13]


def test_nothing_is_forgotten_or_tossed_unless_named(any_red):
    player = any_red("rock-tunnel")
    player(refresh)
    before = truth(player)
    assert player(use_item, "hm04", "blastoise")["outcome"] == "interrupted"
    assert "question is waiting" in player(buy, "potion", 1)["reason"]
    stopped = player(close_menus)
    assert (stopped["outcome"], stopped["screen"], len(stopped["heard"])) == ("blocked", "yes_no", 1)
    player(choose, "yes")
    with pytest.raises(BadInput, match="1 to 2"):
        player(toss, "poke ball", 3)
    assert (truth(player).party, truth(player).bag) == (before.party, before.bag)
    assert player(use_item, "hm04", "blastoise", "dig")["outcome"] == "done"
    assert truth(player).party[0].moves[1].name == player.session.facts.move_named["STRENGTH"].name
    player(toss, "poke ball", 2)
    player(reorder_party, "pidgey", 1)
    assert truth(player).party[0].name == "PIDGEY"
    assert_remembered_rightly(player)


def test_field_moves_lead_to_a_pc_where_things_are_stored(any_red):
    player = any_red("rock-tunnel")
    assert player(use_field_move, "cut")["outcome"] == "blocked"
    player(refresh, party=False, moves=False, bag=False)
    assert player(use_field_move, "fly", "celadon")["reason"].endswith("It does not work here.")
    player(use_field_move, "dig")
    pewter = player.session.facts.release.language.label("PEWTER CITY")
    with pytest.raises(BadInput, match=f"has to be named.*{pewter}"):
        player(use_field_move, "fly")
    assert player(use_field_move, "fly", "celadon city")["map"] == "CELADON_CITY"
    player(navigate_to, None, None, CELADON_POKECENTER, "stop")
    player(move_pokemon, "ekans", deposit=True)
    player(move_item, "poke ball", 2, deposit=True)
    player(move_item, "poke ball", 1, deposit=False)
    held = truth(player)
    assert ("EKANS" in [member.name for member in held.party], held.bag[-1]) == (False, poke_balls(player, 1))
    player(move_pokemon, "ekans", deposit=False)
    assert truth(player).party[-1].name == "EKANS"


def test_a_lift_leads_to_a_shop_where_things_are_bought_and_sold(any_red):
    player = any_red("rock-tunnel")
    maps = player.session.facts.map_named
    assert player(set_options, "medium", True, "shift")["outcome"] == "done"
    player(refresh)
    player(use_field_move, "dig")
    player(use_field_move, "fly", "celadon city")
    player(navigate_to, 3, 1, maps["CELADON_MART_ELEVATOR"].id, "stop")
    assert player(visit, None, (3, 0))["screen"] == "lift"
    player(choose, "2F")
    player(navigate_to, 5, 5, maps["CELADON_MART_2F"].id, "stop")
    money = truth(player).money
    assert player(sell, "poke ball", 1)["outcome"] == "done"
    assert player(buy, "super repel", 1)["outcome"] == "done"
    assert truth(player).money == money + 100 - 500
    assert_remembered_rightly(player)


def test_another_playthroughs_save_is_kept_unless_told(rom, save, start):
    battery = save("pewter")
    player = start(rom=rom("red"), save=battery, first_choice="NEW GAME", perception="ram")
    assert player(save_game)["outcome"] == "blocked"
    assert player(save_game, overwrite=True)["outcome"] == "done"


@pytest.mark.parametrize("game, name", [("blue", "Jo Ann"), ("red-jp", "ガリぴー")])
def test_a_new_game_begins_with_a_typed_name(start, rom, game, name):
    player = start(rom=rom(game), first_choice="NEW GAME", until="name_choice")
    with pytest.raises(BadInput, match="no @"):
        player(type_name, "@")
    assert name in " ".join(player(type_name, name)["heard"])
    player(choose, 1)
    assert player(read_speech)["scene"] == "overworld"
    assert len(player(set_options, "fast", False, "set")["settings"]) == 3
    player(refresh)
    assert name in player(choose, "save")["card"]["name"]
    assert (player.seen.money, player.seen.badges, player.seen.bag) == (3000, (), ())


def test_boxes_are_changed_and_a_pokemon_is_found_in_the_one_that_it_was_left_in(red):
    player = red("celadon")
    player(navigate_to, None, None, CELADON_POKECENTER, "stop")
    assert player(move_pokemon, "spearow", deposit=False)["cause"] == "party_full"
    assert player(move_pokemon, "5", deposit=True, box=10)["boxes"]["10"] == ["EKANS L15"]
    assert player(change_box, 1)["boxes"]["1"] == ["SPEAROW L13", "DROWZEE L13", "DIGLETT L18"]
    assert player(move_pokemon, "ekans", deposit=False)["open_box"] == 10
    assert truth(player).party[-1].name == "EKANS"
