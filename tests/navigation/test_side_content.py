"""Gifts, trades, shops and lifts, from the shipped facts with no game behind them."""

import pytest

from pokemon.navigation.collecting import Collector
from pokemon.navigation.navigator import Navigator
from pokemon.packs import load_facts
from pokemon.story.figures import figures
from pokemon.story.plot import plot
from pokemon.story.rules import story_tables
from pokemon.world import hints
from pokemon.world.sightings import meant_by
from tests.navigation.test_routes import kinds, refusal

GAMES = ["red", "yellow", "green-jp", "blue-de"]


@pytest.mark.parametrize("game", GAMES)
def test_each_gift_and_showdown_has_its_person_and_each_machine_its_source(game):
    facts = load_facts(game)
    everyone = {(each.map_id, *each.square): each for map_id in facts.maps for each in figures(facts, map_id)}
    known = facts.item_named.keys() | {each.key for each in facts.species.values()}
    for gift in story_tables(facts).gifts:
        assert gift.what in known & set(everyone[facts.map_named[gift.map].id, *gift.square].holds)
    assert all(
        each.opponent.removeprefix("the ").startswith(everyone[at].name)
        for at, each in plot(facts).showdown_by_word.items()
    )


def test_every_machine_has_a_source(kanto):
    world = kanto().stand("PEWTER_CITY", 13, 26)
    machines = [item.key for item in world.facts.items.values() if item.teaches]
    assert len(machines) == 55
    assert not [key for key in machines if "hidden" in hints.where_is(world.state, key)]


@pytest.mark.parametrize(
    ("game", "about", "said"),
    [
        ("red", "ice beam", "CELADON_MART_ROOF 5,5 (little girl) for a FRESH WATER"),
        ("red", "HM03 Surf", "SAFARI_ZONE_SECRET_HOUSE"),
        ("red", "fire stone", "Sold in CELADON_MART_4F."),
        ("red", "Pewter mart", "PEWTER_MART sells POKé BALL, POTION"),
        ("red", "Celadon department store", "CELADON_MART_4F sells POKé DOLL"),
        ("red", "mr mime", "for your ABRA"),
        ("yellow", "mr mime", "for your CLEFAIRY"),
        ("yellow", "trades", "MACHOKE: UNDERGROUND_PATH_ROUTE_5 in trade for your CUBONE"),
        ("green-jp", "NIDORAN♂", "for your NIDORAN♀"),
        ("blue-de", "Dratini", "for 4600 coins"),
        ("red", "gifts", "LAPRAS: SILPH_CO_7F"),
    ],
)
def test_hints_cover_shops_gifts_and_trades(kanto, game, about, said):
    assert said in hints.where_is(kanto(game=game, badges=1).stand("PEWTER_CITY", 13, 26).state, about)


def test_a_hint_does_not_send_for_what_is_in_the_bag(kanto):
    world = kanto(badges=4, moves=(), bag=("LEMONADE", "BICYCLE", "HM01")).stand("CELADON_CITY", 41, 10)
    world.story.learn("drink", False)
    assert hints.what_is_next(world.state) == "Carry the LEMONADE through a gate to SAFFRON_CITY."
    assert hints.where_is(world.state, "bicycle") == "The BICYCLE is in the bag."
    assert "HM01, which is in the bag, teaches it" in refusal(world, "CELADON_GYM").reason


@pytest.mark.parametrize(
    ("who", "where"),
    [
        ("HM03", "SAFARI_ZONE_SECRET_HOUSE"),
        ("hm 4", "WARDENS_HOUSE"),
        ("Flash", "ROUTE_2_GATE"),
        ("good rod", "FUCHSIA_GOOD_ROD_HOUSE"),
        ("Farfetch'd", "VERMILION_TRADE_HOUSE"),
    ],
)
def test_a_giver_is_found_by_the_gift(kanto, who, where):
    world = kanto().stand("SAFARI_ZONE_WEST", 20, 7)
    [giver] = meant_by(world.state, who, world.here.map_id, only_there=False)
    assert world.facts.maps[giver.map_id].name == where


@pytest.mark.parametrize(
    ("game", "name", "at", "ball", "fetched"),
    [
        ("yellow", "CERULEAN_CITY", (26, 27), (28, 26), False),  # somebody's Electrode
        ("red", "POWER_PLANT", (9, 22), (9, 20), False),  # a Voltorb
        ("red", "POWER_PLANT", (7, 26), (7, 25), True),
    ],
)
def test_only_a_ball_that_holds_an_item_is_picked_up(kanto, game, name, at, ball, fetched):
    world = kanto(game=game).watch(name, *at, ball)
    assert bool(Collector(world).detour(Navigator(world.state), world.here)) == fetched


def test_a_locked_lift_is_not_walked_into_and_can_be_walked_out_of(kanto):
    world = kanto(badges=3).stand("ROCKET_HIDEOUT_B2F", 24, 17)
    assert "needs the LIFT KEY" in refusal(world, "ROCKET_HIDEOUT_B4F", 25, 15).reason
    route = world.stand("ROCKET_HIDEOUT_ELEVATOR", 1, 2).route("ROCKET_HIDEOUT_B3F")
    assert not kinds(route)["lift"]
    assert world.facts.map_named["ROCKET_HIDEOUT_B2F"].id in {move.end.map_id for move in route}


def test_with_no_sign_of_the_flute_a_route_does_not_count_on_snorlax_having_gone(kanto):
    route = (world := kanto(moves=("CUT",), badges=3).stand("VERMILION_CITY", 11, 4)).route("LAVENDER_TOWN")
    assert world.spot("ROUTE_12", 10, 62) not in [move.over for move in route]


def test_a_snorlax_that_has_not_been_seen_blocks_no_route(kanto):
    world = kanto(badges=2, bag=("BICYCLE",)).watch("ROUTE_16", 28, 10, (26, 10))
    assert refusal(world, "FUCHSIA_CITY").cause == "obstacle"
    assert world.spot("ROUTE_12", 10, 62) in [move.over for move in world.route("FUCHSIA_CITY")]
