import pytest

from common.errors import BadInput
from pokemon.machines import item_meant
from pokemon.menus.items import use_item
from pokemon.packs import load_facts
from tests.flows.text_game import Member

FOUR = ["TACKLE", "GROWL", "BITE", "EMBER"]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("thunderbolt", "TM24"),
        ("TM Thunderbolt", "TM24"),
        ("tm24 thunderbolt", "TM24"),
        ("tm 1", "TM01"),
        ("TM01", "TM01"),
        ("TM10", "TM10"),
        ("hm3", "HM03"),
        ("Surf", "HM03"),
        ("double edge", "TM10"),
        ("tackle", "tackle"),
        ("potion", "potion"),
        ("TM25 thunderbolt", "TM25 thunderbolt"),
    ],
)
def test_a_machine_goes_by_its_number_or_its_move(typed, meant):
    assert item_meant(typed, load_facts("red")) == meant


def test_a_japanese_machine_goes_by_its_english_names_too():
    facts = load_facts("red-jp")
    typed = ("thunderbolt", "TM24", facts.move_named["THUNDERBOLT"].name)
    assert {item_meant(name, facts) for name in typed} == {facts.item_named["TM24"].name}


def test_a_party_of_one_needs_no_target_and_a_larger_one_does(console):
    rig = console(party=[Member("PAL", hp=5)], bag={"POTION": 3})
    assert rig(use_item, "potion").done
    assert rig(use_item, "potion").cause == "item_unused"
    assert (rig.game.party[0].hp, rig.game.bag) == (30, {"POTION": 2})
    rig.game.party.append(Member("CHUM"))
    with pytest.raises(BadInput, match="PAL, CHUM"):
        rig(use_item, "potion")


def test_over_four_moves_the_reason_names_move_and_the_repeated_call_answers(console):
    rig = console(party=[Member("PAL", moves=list(FOUR))], bag={"POTION": 1, "TM24": 1})
    asked = rig(use_item, "thunderbolt")
    assert (asked.cause, "`move`" in asked.reason) == ("new_move", True)
    assert "GROWL" in rig(use_item, "TM24", move="howl").reason
    assert rig.game.party[0].moves == FOUR
    assert rig(use_item, "thunderbolt", move="growl").done
    assert (rig.game.party[0].moves, rig.game.bag) == (["TACKLE", "THUNDERBOLT", "BITE", "EMBER"], {"POTION": 1})


def test_a_call_for_another_member_or_item_does_not_answer_that_question(console):
    for call in (("TM24", "chum", "growl"), ("TM01", "pal", "growl")):
        rig = console(party=[Member("PAL", moves=list(FOUR)), Member("CHUM")], bag={"TM24": 1, "TM01": 1})
        rig(use_item, "TM24", "pal")
        assert rig(use_item, *call).cause == "question"
        assert rig.game.party[0].moves == FOUR


def test_one_that_cannot_learn_it_keeps_the_machine(console):
    rig = console(party=[Member("PAL", able=False)], bag={"TM24": 1})
    assert rig(use_item, "thunderbolt").cause == "cannot_learn"
    assert (rig.game.bag, rig.seen.scene) == ({"TM24": 1}, "overworld")
