"""What is remembered of the party, pack and money follows Generation II's messages, or is forgotten."""

import pytest

from gen2.menus import RULES, TAKES_ITEMS
from gen2.shops import counters
from pokemon.memory.bag_watch import BagWatch
from pokemon.memory.holdings import Holdings
from pokemon.memory.implications import apply_message
from pokemon.memory.message_context import MessageContext
from pokemon.observation import Item, Menu, Move, Observation, Pokemon, ScreenName
from pokemon.packs import load_facts
from pokemon.transcript import Transcript

FACTS = load_facts("crystal")
JOHTO = FACTS.badges[:8]


def item(name, count=None):
    return Item(name, count, pocket=FACTS.item_named[name].pocket)


@pytest.fixture
def held():
    held = Holdings(FACTS)
    moves = Move("FLY", 9, 15), Move("THRASH", 20, 20), Move("PECK", 35, 35)
    held.set_party((Pokemon("BIRD", "FEAROW", 30, 50, 80, moves=moves, held_item="BERRY"),))
    held.set_bag((item("POTION", 2), item("POKé BALL", 5), item("BICYCLE"), item("TM31", 1), item("HM01")))
    held.set_money(1000)
    return held


def hear(held, *messages, in_battle=False, place="ROUTE_29", **more):
    for message in messages:
        apply_message(message, MessageContext(held, FACTS, in_battle, 0 if in_battle else None, 0, place, **more))


def contents(held):
    return [(each.name, each.count) for each in held.bag]


def test_an_item_counts_once_it_is_in_its_pocket_and_machines_keep_their_order(held):
    hear(held, "Kim received NUGGET.", "The ITEM POCKET is full…")
    hear(held, "Kim found TM45!", "Kim put the TM45 in the TM POCKET.", "Kim put the REPEL in the ITEM POCKET.")
    assert [each.name for each in held.bag] == ["POTION", "REPEL", "POKé BALL", "BICYCLE", "TM31", "TM45", "HM01"]


def test_a_full_pocket_does_not_fill_the_others(held):
    names = [each.name for each in FACTS.items.values() if each.pocket == "items" and each.price][:20]
    held.set_bag(tuple(item(name, 1) for name in names))
    hear(held, "Kim put the LURE BALL in the BALL POCKET.")
    assert contents(held)[20:] == [("LURE BALL", 1)]


def test_swapping_a_held_item_moves_both(held):
    hear(held, "Took BIRD's BERRY and made it hold POTION.")
    assert (held.party[0].held_item, contents(held)[:2]) == ("POTION", [("POTION", 1), ("BERRY", 1)])


@pytest.mark.parametrize(
    ("message", "left"),
    [
        ("BIRD recovered using a BERRY!", None),
        ("Enemy ABRA stole BERRY from its foe!", None),
        ("Enemy BIRD recovered using a BERRY!", "BERRY"),
        ("BIRD recovered with LEFTOVERS.", "BERRY"),
    ],
)
def test_a_held_item_is_gone_when_eaten_or_stolen(held, message, left):
    hear(held, message, in_battle=True)
    assert held.party[0].held_item == left


def test_pp_that_cannot_be_counted_is_forgotten(held):
    hear(held, "BIRD used THRASH!", "BIRD flew up high!", "BIRD used PECK!", in_battle=True)
    assert [move.pp for move in held.party[0].moves] == [None, None, 34]


def test_a_catch_has_the_pp_that_its_battle_left(held):
    hear(held, "Gotcha! BELLSPROUT was caught!", in_battle=True, enemy=Pokemon("BELLSPROUT", level=5))
    assert held.newcomer.moves == (Move("VINE WHIP", None, 10, "GRASS"),)


def test_a_quarter_of_the_winnings_goes_to_mom(held):
    hear(held, "Kim got ¥400 for winning! Sent some to MOM!", in_battle=True)
    assert held.money == 1300


def test_a_badge_counts_when_it_is_handed_over_and_not_when_it_is_named(held):
    held.set_badges(JOHTO[:7])
    hear(held, "You don't deserve the RISINGBADGE.", in_battle=True)
    held.award_badge(FACTS.badges)
    assert held.badges == JOHTO[:7]
    hear(held, "Kim received RISINGBADGE.")
    assert held.badges == JOHTO


@pytest.mark.parametrize(("count", "named", "unnamed"), [(None, 0, None), (8, 8, None), (11, 8, 3), (16, 16, None)])
def test_kantos_badges_are_counted_where_they_cannot_be_named(held, count, named, unnamed):
    held.badge_count = count
    held.see_badges(JOHTO)
    assert (len(held.badges or ()), held.unnamed_badges) == (named, unnamed)


def test_a_speech_where_scripts_heal_in_silence_leaves_lost_hp_unknown(held):
    hear(held, "BIRD recovered 20HP!", place="SLOWPOKE_WELL_B1F", in_own_menus=True)
    assert held.party[0].hp == 50
    hear(held, "Let's get out of here.", place="SLOWPOKE_WELL_B1F")
    assert (held.party[0].hp, [move.pp for move in held.party[0].moves]) == (None, [None, 20, 35])


def test_an_egg_joins_the_party_and_its_hatching_leaves_that_unknown(held):
    hear(held, "Kim received EGG.")
    held.admit_newcomer(None)
    assert held.party[1] == Pokemon("EGG", egg=True)
    hear(held, "TOGEPI came out of its EGG!")
    assert held.party is None


def test_the_view_of_one_pocket_leaves_the_others_alone(held):
    menu = Menu(("GREAT BALL", "CANCEL"), "GREAT BALL", 0, scrolls=True)
    view = Observation("menu", ScreenName.BAG, menu=menu, items=(item("GREAT BALL", 3),), pocket="balls")
    BagWatch(FACTS).feed(view, held)
    assert [each.name for each in held.bag] == ["POTION", "GREAT BALL", "BICYCLE", "TM31", "HM01"]


def test_a_broken_word_is_joined_and_a_compound_keeps_its_hyphen():
    def heard(*lines):
        transcript = Transcript()
        transcript.feed(Observation("dialogue", game="crystal", dialogue_lines=lines), 0)
        return transcript.feed(Observation("overworld"), 1)

    assert heard("Here is some-", "thing.") + heard("A water-", "type.") == ["Here is something.", "A water-type."]


def test_the_tables_name_only_real_maps_and_items():
    assert {*RULES.untold, *TAKES_ITEMS} <= FACTS.map_named.keys()
    assert {name for names in TAKES_ITEMS.values() for name in names} <= FACTS.item_named.keys()


@pytest.mark.parametrize("game", ["crystal", "gold", "silver"])
def test_each_clerk_stands_at_the_counter_and_has_a_list_that_is_in_the_rom(game, rom):
    facts, data = load_facts(game), rom(game).read_bytes()
    for counter in (each for each in counters(facts) if not each.machine):
        assert counter.square in [(each.x, each.y) for each in facts.maps[counter.map_id].objects]
        assert bytes([len(counter.items), *(facts.item_named[name].id for name in counter.items), 0xFF]) in data
