"""Choices by expected outcome, on the shipped facts."""

from dataclasses import replace

import pytest

from gen1.battle.catching import BALLS, catch_chance
from gen1.battle.field import Gen1Field
from gen1.battle.stats import Changes
from pokemon.battle.advice import advise
from pokemon.battle.catching import softening_move
from pokemon.battle.duel import Duel
from pokemon.battle.medicine import Kit, Treatment
from pokemon.battle.movesets import least_useful
from pokemon.battle.party import moves_at_level
from pokemon.battle.policy import BattlePolicy
from pokemon.battle.strategy import Strategy, Switch
from pokemon.observation import Battle, Item, Move, Observation, Pokemon
from tests.battle.test_arithmetic import RED, fighter

MEDICINE = BattlePolicy(items=("medicine",))


def member(name, level, hp, max_hp, *moves, **more):
    known = tuple(Move(move, RED.move_named[move].pp, RED.move_named[move].pp) for move in moves)
    return Pokemon(name, name, level, hp, max_hp, moves=known, **more)


def battle(party, enemy, level, left=1.0, kind="trainer", heard=(), **bag):
    items = tuple(Item(name.replace("_", " "), count) for name, count in bag.items())
    ours = next(one for one in party if one.hp)
    panels = Battle(Pokemon(enemy, level=level, hp_fraction=left), ours, kind)
    seen = Observation("battle", "battle_menu", battle=panels, party=tuple(party), bag=items, badges=())
    field = Gen1Field(RED)
    field.see(seen)
    for message in heard:
        field.hear(message)
    return field, seen


def best(*arguments, **keywords):
    return advise(*battle(*arguments, **keywords))["best"]


BLASTOISE = member("BLASTOISE", 58, 186, 186, "SURF", "BITE", "STRENGTH", "ICE BEAM")
SQUIRTLE = member("SQUIRTLE", 14, 40, 40, "TACKLE", "TAIL WHIP", "BUBBLE")


def test_strong_pp_are_kept_for_where_they_count():
    assert [best([BLASTOISE], *enemy) for enemy in (("DEWGONG", 54), ("RATTATA", 20), ("GENGAR", 56))] == [
        "STRENGTH",
        "BITE",
        "SURF",
    ]


def test_dig_costs_no_extra_blow_and_a_charged_move_does():
    def hp_lost(move):
        ours, enemy = fighter("DUGTRIO", 40, "player", hp=99, max_hp=99), fighter("RATICATE", 30, hp=20, max_hp=80)
        return Duel(RED, [Move(move)], ours, enemy).best.hp_lost

    assert hp_lost("DIG") < 1 < hp_lost("SKULL BASH")


def test_at_deaths_door_the_move_that_goes_first_is_chosen():
    slow = member("RATICATE", 30, 80, 80, "QUICK ATTACK", "HYPER FANG")
    assert best([replace(slow, hp=2)], "JOLTEON", 35, left=0.02) == "QUICK ATTACK"
    assert best([slow], "GEODUDE", 20) == "HYPER FANG"


def test_lost_accuracy_makes_swift_the_better_move_and_no_good_pp_is_thrown_at_one_underground():
    ours = member("RATICATE", 30, 80, 80, "SWIFT", "STRENGTH")
    assert best([ours], "MACHOKE", 30) == "STRENGTH"
    assert best([ours], "MACHOKE", 30, heard=["RATICATE's ACCURACY fell!"] * 2) == "SWIFT"
    assert best([BLASTOISE], "SANDSLASH", 50, heard=["Enemy SANDSLASH dug a hole!"]) == "BITE"


def test_a_stat_move_is_for_a_hard_fight_and_is_not_kept_up():
    young = member("SQUIRTLE", 5, 20, 20, "TACKLE", "TAIL WHIP")
    assert best([young], "BULBASAUR", 5) == "TAIL WHIP"
    assert best([young], "BULBASAUR", 5, heard=["SQUIRTLE used TAIL WHIP!"] * 3) == "TACKLE"
    assert best([young], "KAKUNA", 9) == "TACKLE"


def test_a_move_that_is_disabled_or_has_shown_no_pp_is_never_best():
    assert best([SQUIRTLE], "ONIX", 14) == "BUBBLE"
    assert best([SQUIRTLE], "ONIX", 14, heard=["SQUIRTLE's BUBBLE was disabled!"]) != "BUBBLE"
    field, seen = battle([SQUIRTLE], "ONIX", 14)
    field.see_move(Move("BUBBLE", 0))
    field.see(seen)
    advice = advise(field, seen)
    assert (advice["moves"]["BUBBLE"], advice["best"] == "BUBBLE") == ("no PP", False)


def test_an_enemy_is_expected_to_know_the_moves_of_its_level_and_those_it_has_used():
    assert [move.name for move in moves_at_level(RED, RED.species_named["PIDGEY"], 28)] == [
        "SAND-ATTACK",
        "QUICK ATTACK",
        "WHIRLWIND",
        "WING ATTACK",
    ]
    assert "faint_risk" not in advise(*battle([SQUIRTLE], "PIDGEY", 20))
    assert "faint_risk" in advise(*battle([SQUIRTLE], "PIDGEY", 20, heard=["Enemy PIDGEY used THUNDER!"]))


def test_poison_counts_towards_a_faint():
    nearly_out = replace(SQUIRTLE, hp=2)
    assert "faint_risk" not in advise(*battle([nearly_out], "KAKUNA", 12))
    assert advise(*battle([replace(nearly_out, status="PSN")], "KAKUNA", 12))["faint_risk"] == "100%"


def choice(policy, *arguments, **keywords):
    return Strategy(*battle(*arguments, **keywords), policy).instead_of_attacking()


def test_it_heals_when_a_faint_is_likely_with_the_least_that_is_enough():
    hurt, bag = [replace(BLASTOISE, hp=20)], {"FULL_RESTORE": 9, "POTION": 9, "HYPER_POTION": 9}
    assert choice(MEDICINE, hurt, "LAPRAS", 56, **bag) == Treatment("HYPER POTION", 0)
    assert choice(MEDICINE, [replace(hurt[0], status="PAR")], "LAPRAS", 56, **bag).item == "FULL RESTORE"
    assert choice(BattlePolicy(), hurt, "LAPRAS", 56, **bag) is None
    assert choice(MEDICINE, hurt, "ONIX", 53, **bag) is None  # it strikes first, and one blow is enough
    assert choice(MEDICINE, hurt, "LAPRAS", 56, POTION=9) is None  # the next blow would undo it


def test_it_wakes_revives_and_switches_only_as_allowed():
    weak, asleep, fallen = (
        member("PIDGEY", 6, 20, 20, "GUST"),
        replace(BLASTOISE, status="SLP"),
        replace(BLASTOISE, hp=0),
    )
    assert choice(MEDICINE, [asleep], "JYNX", 56, AWAKENING=1, POKé_FLUTE=None) == Treatment("POKé FLUTE")
    assert choice(MEDICINE.model_copy(update={"cure": False}), [asleep], "JYNX", 56, AWAKENING=1) is None
    assert choice(MEDICINE, [fallen, weak], "JYNX", 56, REVIVE=1) == Treatment("REVIVE", 0)
    assert choice(MEDICINE.model_copy(update={"revive": False}), [fallen, weak], "JYNX", 56, REVIVE=1) is None
    assert choice(BattlePolicy(switch="better"), [weak, BLASTOISE], "ONIX", 14) == Switch(1)
    assert choice(BattlePolicy(), [weak, BLASTOISE], "ONIX", 14) is None


def test_an_x_item_is_used_only_by_name_and_where_it_pays():
    party, named = [member("BLASTOISE", 58, 186, 186, "SURF")], BattlePolicy(items=("X SPECIAL",))
    assert choice(named, party, "EXEGGUTOR", 61, X_SPECIAL=1) == Treatment("X SPECIAL")
    assert (
        choice(named, party, "ONIX", 53, X_SPECIAL=1) is choice(MEDICINE, party, "EXEGGUTOR", 61, X_SPECIAL=1) is None
    )


@pytest.mark.parametrize(
    ("bench", "falls"), [([], True), ([member("PIDGEY", 6, 20, 20, "GUST")], True), ([BLASTOISE], False)]
)
def test_the_warning_is_for_the_last_member_who_is_of_use(bench, falls):
    strategy = Strategy(*battle([replace(BLASTOISE, hp=9), *bench], "LAPRAS", 56), BattlePolicy())
    assert strategy.is_about_to_fall == falls


def test_one_who_could_only_finish_this_enemy_off_is_not_of_use():
    party = [replace(BLASTOISE, hp=2, status="SLP"), member("RATTATA", 17, 42, 42, "QUICK ATTACK")]
    assert Strategy(*battle(party, "FEAROW", 33, left=0.02), BattlePolicy()).is_about_to_fall


def test_after_a_battle_those_who_fight_are_treated_and_the_drinks_are_kept():
    bag = [Item(name, 1) for name in ("LEMONADE", "POTION", "ANTIDOTE", "POKé FLUTE", "ETHER")]
    kit, carried = Kit(RED, bag, MEDICINE), member("PIDGEY", 6, 1, 20, "GUST")
    assert kit.after_battle([BLASTOISE, carried]) is kit.after_battle([replace(BLASTOISE, status="SLP")]) is None
    assert kit.after_battle([replace(BLASTOISE, hp=90)]) == Treatment("POTION", 0)
    assert kit.after_battle([BLASTOISE, replace(BLASTOISE, status="PSN")]) == Treatment("ANTIDOTE", 1)
    dry = replace(BLASTOISE, moves=(Move("BITE", 1, 25), Move("SURF", 0, 15)))
    assert kit.after_battle([dry]) is None  # no shop sells Ether
    assert Kit(RED, bag, BattlePolicy(items=("ETHER",))).after_battle([dry]) == Treatment("ETHER", 0, "SURF")


@pytest.mark.parametrize(
    ("ball", "seen", "odds"),
    [  # a catch rate of 45, and 120 HP
        ("POKé BALL", {"hp": 120}, 46 / 256 * 86 / 256),
        ("POKé BALL", {"hp": 30}, 46 / 256),
        ("GREAT BALL", {"hp": 120}, 46 / 201 * 128 / 256),
        ("ULTRA BALL", {"hp": 30, "status": "SLP"}, (25 + 46) / 151),
        ("MASTER BALL", {"hp": 120}, 1),
    ],
)
def test_the_odds_of_a_catch(ball, seen, odds):
    assert catch_chance(BALLS[ball], fighter("ONIX", 50, max_hp=120, **seen)) == pytest.approx(odds)


def test_advice_has_the_odds_for_each_ball_against_a_wild_one():
    assert advise(*battle([SQUIRTLE], "PIDGEY", 5, 0.2, "wild", GREAT_BALL=1, POTION=1))["catch"] == {
        "GREAT BALL": "100%"
    }
    assert "catch" not in advise(*battle([SQUIRTLE], "PIDGEY", 5, GREAT_BALL=1))


def test_the_quarry_is_weakened_only_by_a_blow_that_it_will_survive():
    def move(level, *names):
        ours, quarry = fighter("IVYSAUR", level, "player"), fighter("PIKACHU", 12, changes=Changes(), hp_fraction=1.0)
        found = softening_move(RED, list(map(Move, names)), ours, quarry, BALLS["POKé BALL"])
        return found and found.name

    assert move(12, "TACKLE", "SLEEP POWDER") == "TACKLE"
    assert move(50, "TACKLE", "SLEEP POWDER") == "SLEEP POWDER"
    assert move(50, "TACKLE") is None


@pytest.mark.parametrize(
    ("moves", "keep", "gone"),
    [
        ("TACKLE,TAIL WHIP,BUBBLE,WATER GUN,BITE", (), "TAIL WHIP"),
        ("TACKLE,BITE,BUBBLE,WATER GUN,WITHDRAW", (), "WITHDRAW"),
        ("SURF,BITE,ICE BEAM,TACKLE,WITHDRAW", ("WITHDRAW",), "TACKLE"),
        ("SURF,FLASH,CUT,STRENGTH,ICE BEAM", (), "ICE BEAM"),
    ],
)
def test_the_least_useful_move(moves, keep, gone):
    known = [RED.move_named[name] for name in moves.split(",")]
    assert least_useful(RED, RED.species_named["WARTORTLE"], known, keep).name == gone
