"""The game's quirks of arithmetic, when medicine is worth giving, and when a party is too worn to go on."""

from dataclasses import replace

import pytest

from autopilot.result import Result
from gen1.battle.damage import hit_chance
from gen1.battle.field import Gen1Field
from gen1.battle.stats import Changes
from pokemon.battle.advice import advise
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.encounters import where_to_look
from pokemon.battle.medicine import Treatment
from pokemon.battle.party import is_low_on_hp, is_worn
from pokemon.battle.readiness import stop_if_low_on_hp, stop_if_worn
from pokemon.battle.strategy import Strategy
from pokemon.memory.bag_watch import Spending
from pokemon.menus.refresh import refresh
from pokemon.observation import Battle, Item, Move, Observation, Pokemon, Stats
from pokemon.packs import load_facts
from pokemon.transcript import Transcript
from tests.autopilot.test_events import BATTLE, SPEECH, news_of
from tests.battle.test_arithmetic import RED, fighter
from tests.battle.test_strategy import BLASTOISE, MEDICINE, battle, member
from tests.flows.conftest import console  # noqa: F401
from tests.flows.text_battle import TextBattle
from tests.flows.text_game import Member, TextGame
from tests.screens.conftest import canvas  # noqa: F401
from tests.screens.test_recall import MAP, Viewer
from vision.observation import Menu

EVEN = Pokemon("ONIX", "ONIX", 30, 50, 100, stats=Stats(64, 64, 64, 64))
DANCE = ["ONIX used SWORDS DANCE!", "ONIX's ATTACK greatly rose!"]
BURNT, NUMB = {"status": "BRN"}, {"status": "PAR"}


def bag_on(item):
    return Observation("battle", "bag", menu=Menu((item,), item, 0))


def attack_and_speed(*steps, facts=RED):
    """Each step is a message, a screen, or changes to our panel."""
    field = Gen1Field(facts)
    for step in ({}, *steps):
        if isinstance(step, dict):
            panels = Battle(Pokemon("ABRA", level=9, hp_fraction=1.0), replace(EVEN, **step))
            step = Observation("battle", battle=panels)
        (field.hear if isinstance(step, str) else field.see)(step)
    ours = field.player(Observation("battle", badges=("BOULDER",)))
    return ours.current("attack").low, ours.current("speed").low


@pytest.mark.parametrize(
    ("steps", "stats"),
    [
        (DANCE, (144, 64)),
        ([*DANCE, NUMB, bag_on("PARLYZ HEAL"), {}], (64, 64)),
        ([*DANCE, NUMB, bag_on("PARLYZ HEAL"), {}, *DANCE], (216, 64)),
        ([*DANCE, NUMB, bag_on("FULL RESTORE"), {"hp": 100}], (144, 16)),
        ([BURNT, "Enemy ABRA's DEFENSE rose!"], (18, 64)),
        ([NUMB, "ONIX's DEFENSE fell!"], (81, 4)),
        ([NUMB, "ONIX's SPEED greatly rose!"], (81, 128)),
        ([*DANCE, NUMB, "ONIX used HAZE!"], (64, 64)),
        ([NUMB, "ONIX's SPEED greatly rose!", NUMB | {"max_hp": 103}], (72, 32)),
    ],
)
def test_stats_change_as_the_game_changes_them(steps, stats):
    assert attack_and_speed(*steps) == stats


def test_in_german_the_move_tells_how_many_stages():
    german = load_facts("red-de")
    dance, rose = f"ONIX ben. {german.move_named['SWORDS DANCE'].name}!", "ONIXs ANGR nimmt zu!"
    assert attack_and_speed(dance, rose, facts=german)[0] == 144
    assert attack_and_speed(dance, rose, rose, facts=german)[0] == 180


def test_swift_can_miss_in_japan():
    blinded, enemy = fighter("PIDGEY", 9, changes=Changes(accuracy=-2)), fighter("ABRA", 9)
    chances = [hit_chance(game, game.move_named["SWIFT"], blinded, enemy) for game in (RED, load_facts("green-jp"))]
    assert chances == [1, 127 / 256]


def test_a_range_allows_for_vitamins():
    assert fighter("PIDGEY", 10, "player").plain("attack").high >= (2 * (45 + 15) + 40) * 10 // 100 + 5


def test_no_range_is_given_in_a_battle_whose_start_was_not_seen():
    _, seen = battle([BLASTOISE], "ONIX", 20)
    field = Gen1Field(RED, may_be_mid_battle=True)
    field.see(seen)
    assert advise(field, seen)["moves"]["SURF"] == "x4 15PP"
    field.see(Observation("overworld"))
    field.see(seen)
    assert "KO" in advise(field, seen)["moves"]["SURF"]


def choice(ours, enemy, level, heals=0, **bag):
    field, seen = battle([ours], enemy, level, **bag)
    field.theirs.heals_since_move = heals
    return Strategy(field, seen, MEDICINE).instead_of_attacking()


def test_it_heals_only_where_that_buys_a_turn_and_can_win():
    nidoking = member("NIDOKING", 43, 17, 135, "THRASH", "ICE BEAM")
    assert choice(nidoking, "KADABRA", 45, HYPER_POTION=4) is None  # each blow takes most of it back
    assert choice(nidoking, "RATICATE", 36, HYPER_POTION=4) == Treatment("HYPER POTION", 0)
    assert choice(nidoking, "RATICATE", 36, heals=2, HYPER_POTION=4) is None
    feeble = member("NIDOKING", 43, 8, 135, "POISON STING")
    assert choice(feeble, "ONIX", 36, HYPER_POTION=1) is None


def test_a_healthy_member_in_danger_is_not_called_low_on_hp(console):  # noqa: F811
    class Mismatch(TextBattle):
        def field(self):
            return super().field().put(1, 0, "RATICATE", "   Ⅼ40", step=1)

    rig = console(Mismatch(party=[Member("PAL", hp=30, moves=["TACKLE"])], blows_to_win=1))
    assert [rig(finish_battle, False).cause for _ in range(2)] == ["outmatched", None]


def test_only_those_who_fight_count_as_the_partys_strength():
    carried = [member("PIDGEY", 20, 60, 60, "GUST")] * 5
    hurt, dry = replace(BLASTOISE, hp=50), replace(BLASTOISE, moves=(Move("SURF", 1, 15),))
    leads = (BLASTOISE, hurt, dry, replace(BLASTOISE, status="PSN"))
    assert [is_worn(RED, [lead, *carried]) for lead in leads] == [False, True, True, True]
    assert [is_low_on_hp([lead, *carried]) for lead in leads] == [False, True, False, False]


@pytest.mark.parametrize(("check", "cause"), [((stop_if_worn, "Koga"), "worn_party"), ((stop_if_low_on_hp,), "low_hp")])
def test_a_worn_party_is_reported_once_with_its_hp_and_pp(console, check, cause):  # noqa: F811
    def go_on(session):
        check[0](session, *check[1:])
        return Result()

    rig = console(TextGame(party=[Member("PAL", hp=4, moves=["TACKLE"], pp={"TACKLE": 3})]))
    rig(refresh, bag=False, card=False)
    stop = rig(go_on)
    assert (stop.cause, rig(go_on).done) == (cause, True)
    assert "PAL 4/30 HP (PP: TACKLE 3)" in stop.reason


def test_where_a_species_lives_is_told_only_as_far_as_the_releases_agree():
    blue, bellsprout, pikachu = load_facts("blue"), {69}, {25}
    assert "ROUTE_" in where_to_look([blue], bellsprout)
    assert "depends on the release" in where_to_look([RED, blue], bellsprout)
    assert "POWER_PLANT" in where_to_look([RED, blue], pikachu)


def test_a_trainers_item_and_the_practice_cartridges_badge_are_events():
    assert news_of(BATTLE, "JO used X SPEED on PIDGEY!", "ANN used X SPEED!").events == (
        "enemy used X SPEED on PIDGEY",
    )
    assert news_of(SPEECH, "Have 500 coins and the LAMP BADGE.", game="practice").events == ("won the LAMP badge",)


def test_the_safari_menu_is_no_message():
    transcript = Transcript()
    pages = [("BALL×  BAIT", "TH"), ("Gone!", ""), ("", "")]
    heard = [transcript.feed(Observation("battle", dialogue_lines=page), 30 * at) for at, page in enumerate(pages)]
    assert heard == [[], [], ["Gone!"]]


def test_an_item_that_says_nothing_leaves_the_bag(canvas):  # noqa: F811
    viewer = Viewer(canvas)
    viewer.recall.learn_bag((Item("ESCAPE ROPE", 2), Item("POTION", 1)))
    viewer.sees_bag(("ESCAPE ROPE", "× 2"), ("POTION", "× 1"), "CANCEL")
    seen = viewer.sees(Observation("menu", "item_action", menu=Menu(("USE", "TOSS"), "USE", 0)), MAP)
    assert seen.bag == (Item("ESCAPE ROPE", 1), Item("POTION", 1))
    assert viewer.recall.take_spendings() == [Spending("ESCAPE ROPE", 1, 1)]
