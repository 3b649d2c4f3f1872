"""Generation II's battle rules, on the shipped pack."""

from dataclasses import replace

import pytest

from gen2.battle.catching import BALLS, catch_chance
from gen2.battle.field import Gen2Field
from pokemon.battle.advice import advise
from pokemon.battle.catching import harmless_moves, softening_move
from pokemon.battle.encounters import homes_of
from pokemon.battle.field import fixed_encounter
from pokemon.battle.movesets import least_useful
from pokemon.battle.only_one import is_finite_item
from pokemon.battle.policy import BattlePolicy
from pokemon.battle.strategy import Strategy, Switch
from pokemon.observation import Battle, Item, Move, Observation, Pokemon, Stats
from pokemon.packs import load_facts

CRYSTAL = load_facts("crystal")
RULES = CRYSTAL.generation.battle


def member(species, *moves, hp=100, **more):
    stats = Stats(80, 80, 120, 80, 80)
    return Pokemon(species, species, 35, hp, 100, moves=tuple(Move(name, 10) for name in moves), stats=stats, **more)


def battle(party, enemy, level=35, *heard, kind="trainer", fraction=1.0, bag=()):
    sides = Battle(Pokemon(enemy, enemy, level, hp_fraction=fraction), party[0], kind)
    seen = Observation("battle", "battle_menu", battle=sides, party=tuple(party), badges=(), bag=bag)
    field = Gen2Field(CRYSTAL)
    field.see(seen)
    for message in heard:
        field.hear(message)
    return field, seen


def dealt(move, field, seen):
    return RULES.damage(CRYSTAL, CRYSTAL.move_named[move], field.player(seen), field.enemy(seen)).usual.high


FERALIGATR = member("FERALIGATR", "SURF", "SLASH", "BITE", "LEER")


@pytest.mark.parametrize(
    ("after", "is_barred"),
    [([], True), (["Enemy GASTLY used LICK!"], False), (["Enemy GASTLY used LICK!", "A critical hit!"], False)],
)
def test_running_is_given_up_only_after_a_refusal_that_costs_no_turn(after, is_barred):
    field, menu = battle([FERALIGATR], "GASTLY", 35, "Can't escape!", *after, kind="wild")
    for _ in range(3):
        field.see(menu)
    assert field.bars_escape == is_barred


@pytest.mark.parametrize(
    ("enemy", "move", "remark"),
    [("ALAKAZAM", "BITE", "x2"), ("STEELIX", "SLASH", "x0.5"), ("GENGAR", "SLASH", "x0"), ("UMBREON", "BITE", "x0.5")],
)
def test_advice_goes_by_the_new_chart(enemy, move, remark):
    assert remark in advise(*battle([FERALIGATR], enemy))["moves"][move].split()


@pytest.mark.parametrize(
    ("heard", "ratio"),
    [
        (["A downpour started!"], 1.5),
        (["The sunlight got bright!"], 0.5),
        (["A downpour started!", "The rain stopped."], 1),
        (["Enemy SNORLAX's SPCL.DEF went way up!"], 0.5),
        (["Enemy SNORLAX's DEFENSE went way up!"], 1),
        (["Enemy SNORLAX's SPCL.DEF rose!", "RED sent out SNORLAX!"], 0.5),
        (["Enemy SNORLAX's SPCL.DEF rose!", "Enemy POKéMON's LIGHT SCREEN fell!"], 1),
        (["Enemy SNORLAX's SPCL.DEF went way up!", "RED sent out SNORLAX!"], 1),
        (["Enemy SNORLAX's SPCL.DEF went way up!", "Enemy SNORLAX used BATON PASS!", "RED sent out SNORLAX!"], 0.5),
    ],
)
def test_messages_change_the_damage(heard, ratio):
    after, before = (dealt("SURF", *battle([FERALIGATR], "SNORLAX", 35, *told)) for told in (heard, ()))
    assert after / before == pytest.approx(ratio, abs=0.06)


def test_a_leader_is_feared_for_the_moves_that_she_has_taught():
    weak = replace(member("PIDGEOT", "GUST"), hp=30)
    rollouts = ["Enemy MILTANK used ROLLOUT!"] * 3
    assert "faint_risk" not in advise(*battle([weak], "MILTANK", 20))
    assert advise(*battle([weak], "MILTANK", 20, *rollouts))["faint_risk"] == "89%"
    assert "faint_risk" not in advise(*battle([weak], "MILTANK", 20, *rollouts, "Enemy MILTANK's attack missed!"))
    duel = Strategy(*battle([weak], "MILTANK", 20), BattlePolicy()).duel
    assert {blow.move.name for blow, _ in duel.threat.choices} == {"ROLLOUT", "ATTRACT", "STOMP", "MILK DRINK"}


def test_destiny_bond_is_waited_out():
    bond = "Enemy HAUNTER used DESTINY BOND!", "Enemy HAUNTER's trying to take its opponent with it!"
    assert advise(*battle([FERALIGATR], "HAUNTER", 20, *bond))["best"] == "LEER"
    assert advise(*battle([FERALIGATR], "HAUNTER", 20, *bond, "Enemy HAUNTER used LICK!"))["best"] != "LEER"


def test_counter_and_mirror_coat_are_a_risk():
    assert "faint_risk" in advise(*battle([replace(FERALIGATR, hp=20)], "WOBBUFFET", kind="wild"))


def test_perish_song_is_left_unless_trapped():
    party, count = [FERALIGATR, member("PIDGEOT", "GUST")], "FERALIGATR's PERISH count is 1!"
    for heard, choice in (([], None), ([count], Switch(1)), ([count, "FERALIGATR can't escape now!"], None)):
        assert Strategy(*battle(party, "MISDREAVUS", 20, *heard), BattlePolicy()).instead_of_attacking() == choice


def test_a_curse_is_left_behind_before_a_potion_is_spent_on_it():
    party = [replace(FERALIGATR, hp=20), member("GOLEM", "EARTHQUAKE")]
    fight = battle(party, "MAGNETON", 40, "Enemy HAUNTER put a CURSE on FERALIGATR!", bag=(Item("MAX POTION", 9),))
    assert Strategy(*fight, BattlePolicy(items=("medicine",), switch="better")).instead_of_attacking() == Switch(1)
    assert Strategy(*fight, BattlePolicy(items=("medicine",))).instead_of_attacking().item == "MAX POTION"


def test_an_egg_is_neither_sent_out_nor_revived():
    field, seen = battle([FERALIGATR, Pokemon("EGG", egg=True)], "ONIX", bag=(Item("REVIVE", 1),))
    strategy = Strategy(field, seen, BattlePolicy(items=("medicine",)))
    assert (strategy.bench, strategy.instead_of_attacking()) == ([], None)


def test_false_swipe_weakens_but_is_not_fought_with():
    field, seen = battle([member("SCYTHER", "FALSE SWIPE", "EMBER", "ROAR")], "ABRA", 8, kind="wild")
    ours, enemy = replace(field.player(seen), badges=("RISING",)), field.enemy(seen)
    assert [move.name for move in harmless_moves(CRYSTAL, field.our_moves, ours, enemy)] == ["FALSE SWIPE"]
    assert softening_move(CRYSTAL, field.our_moves, ours, enemy, BALLS["POKé BALL"]).name == "FALSE SWIPE"
    assert advise(field, seen)["best"] == "EMBER"


def test_the_level_ball_goes_by_our_level_and_not_by_hp():
    field, seen = battle([FERALIGATR], "ONIX", 17, kind="wild")
    assert catch_chance(BALLS["LEVEL BALL"], field.enemy(seen), field.player(seen)) == (2 * 45 + 1) / 256


@pytest.mark.parametrize(("enemy", "level"), [("SUDOWOODO", 20), ("ENTEI", 40), ("LUGIA", 70), ("ELECTRODE", 23)])
def test_once_only_pokemon_are_known(enemy, level):
    assert "only_one" in advise(*battle([FERALIGATR], enemy, level, kind="wild"))
    assert "only_one" not in advise(*battle([FERALIGATR], enemy, level))


def test_return_is_worth_more_than_its_listed_power():
    moves = [CRYSTAL.move_named[name] for name in ("SURF", "SCRATCH", "ICE PUNCH", "BITE", "RETURN")]
    assert least_useful(CRYSTAL, CRYSTAL.species_named["FERALIGATR"], moves).name == "SCRATCH"


def test_a_home_names_its_time_of_day():
    assert all("night" in home for home in homes_of([CRYSTAL], {CRYSTAL.species_named["HOOTHOOT"].dex}))


def test_the_lists_name_real_items_and_maps():
    names = {*RULES.MEDICINES, *RULES.BALLS, *RULES.TRAINER_ITEMS, *RULES.FINITE_ITEMS, *RULES.TMS_ON_SALE}
    assert names <= CRYSTAL.item_named.keys()
    assert {name for one in RULES.FIXED_ENCOUNTERS for name in one.maps} <= CRYSTAL.map_named.keys()
    assert [is_finite_item(CRYSTAL, name) for name in ("TM26", "TM33")] == [True, False]


@pytest.mark.parametrize(("place", "roams"), [("TIN_TOWER_1F", False), ("ROUTE_37", True)])
def test_suicune_roams_outside_its_tower(place, roams):
    assert fixed_encounter(CRYSTAL, CRYSTAL.species_named["SUICUNE"], 40, place).roams == roams
