"""No call that the server steers loses what a cartridge gives only once."""

from dataclasses import replace

import pytest

from common.errors import BadInput
from gbrig.api import open_rig
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.catching import harmless_moves
from pokemon.battle.field import fixed_encounter
from pokemon.battle.medicine import Kit
from pokemon.battle.only_one import is_finite_item, is_irreplaceable
from pokemon.battle.policy import BattlePolicy
from pokemon.battle.training import hunt, train
from pokemon.battle.turn import take_turn
from pokemon.observation import Item, Move, Pokemon
from pokemon.packs import load_facts
from tests.battle.test_arithmetic import RED, fighter
from tests.flows.conftest import console  # noqa: F401
from tests.flows.text_battle import TextBattle
from tests.flows.text_game import Member


@pytest.fixture
def meeting(console):  # noqa: F811
    def meet(name, level, **state):
        class Meeting(TextBattle):
            def field(self):
                return super().field().put(1, 0, name, f"   Ⅼ{level}", step=1)

        return console(Meeting(party=[Member("PAL", hp=30, moves=["TACKLE"])], blows_to_win=2, **state))

    return meet


@pytest.mark.parametrize("enemy", [("SNORLAX", 30), ("MOLTRES", 50), ("MEWTWO", 70), ("ELECTRODE", 43)])
def test_steered_calls_stop_each_time(meeting, enemy):
    rig = meeting(*enemy)
    calls = [(finish_battle, False), (finish_battle, True), (finish_battle, False, "PIDGEY"), (train, 99)]
    assert {rig(*call).cause for call in [*calls, (hunt, ["ZUBAT"])] * 2} == {"only_one"}
    assert rig.game.happened == []


@pytest.mark.parametrize(("flee", "happened"), [(False, ["TACKLE", "TACKLE"]), (True, ["ran"])])
def test_naming_it_gives_it_up(meeting, flee, happened):
    rig = meeting("SNORLAX", 30)
    rig.state.adviser.policy_file.change(None, None, warn=False)
    assert rig(finish_battle, flee, "snorlax").done
    assert rig.game.happened == happened


def test_a_voltorb_from_the_grass_is_an_ordinary_one(meeting):
    assert meeting("VOLTORB", 23)(finish_battle, True).done


def test_what_cannot_be_read_is_taken_for_the_one_that_waits_there():
    assert fixed_encounter(RED, None, None, "VICTORY_ROAD_2F")
    assert fixed_encounter(RED, RED.species_named["ZAPDOS"], None, None)
    assert not fixed_encounter(RED, None, 30, "POKEMON_TOWER_6F")


def test_the_master_ball_takes_its_whole_name(meeting):
    rig = meeting("PIDGEY", 3, bag={"MASTER BALL": 1})
    with pytest.raises(BadInput, match="MASTER BALL"):
        rig(take_turn, "item", "master")
    assert rig.game.bag == {"MASTER BALL": 1}


def test_a_policy_spends_what_no_shop_sells_only_by_name():
    bag, fallen = [Item("MAX REVIVE", 1)], [Pokemon("PAL", level=9, hp=0, max_hp=30)]
    assert Kit(RED, bag, BattlePolicy(items=("medicine",))).after_battle(fallen) is None
    assert Kit(RED, bag, BattlePolicy(items=("MAX REVIVE",))).after_battle(fallen).item == "MAX REVIVE"


def test_it_is_weakened_only_by_moves_that_cannot_fell_it():
    moves = [Move(name, 5) for name in ("TACKLE", "EMBER", "POISON STING", "CONFUSION", "EXPLOSION", "SING")]
    ours = replace(fighter("CLEFABLE", 50, "player"), badges=("RAINBOW",))
    snorlax = fighter("SNORLAX", 30, hp_fraction=1.0)
    assert [move.name for move in harmless_moves(RED, moves, ours, snorlax)] == ["TACKLE", "SING"]
    assert harmless_moves(RED, moves, replace(ours, badges=()), snorlax) == ()  # a traded one might disobey


def test_the_lists_follow_the_release():
    yellow, german = load_facts("yellow"), load_facts("red-de")
    assert [is_irreplaceable(game, game.species_named["RAICHU"]) for game in (RED, yellow)] == [False, True]
    names = [german.item_named[key].name for key in ("MASTER BALL", "TM26", "TM01", "HM01", "POTION")]
    assert [is_finite_item(german, name) for name in names] == [True, True, False, False, False]


@pytest.mark.parametrize(
    ("battery", "tool", "arguments", "name"),
    [
        ("victory-road", "talk_to", {"who": "Moltres", "map": "VICTORY_ROAD_2F"}, "MOLTRES"),
        ("route-16-snorlax", "navigate_to", {"target_map_id": "CELADON_CITY"}, "SNORLAX"),
    ],
)
def test_on_red_it_is_still_there_after_every_steered_call(rom, save, tmp_path, battery, tool, arguments, name):
    with open_rig(rom=rom("red"), save=save(battery), speed=0, seed=1, state_dir=tmp_path / "state") as rig:
        rig.call("continue_game")
        if name == "SNORLAX":
            rig.call("navigate_to", target_x=27, target_y=10)
            rig.call("use_item", item="poke flute")
        for _ in range(15):
            reply = rig.call(tool, on_battle="run", **arguments)
            if reply.get("battle", {}).get("enemy", {}).get("name") == name:
                break
        calls = [(tool, arguments | {"on_battle": how}) for how in ("fight", "run")]
        calls += [("battle", {"action": how}) for how in ("auto", "flee")]
        calls += [("train", {"level": 99}), ("hunt", {"species": ["ZUBAT"]})]
        for each, given in calls * 2:
            reply = rig.call(each, **given)
            assert (reply.get("cause"), reply["battle"]["enemy"]["hp_fraction"]) == ("only_one", 1), (each, reply)
        assert rig.call("battle", action="flee", name=name)["scene"] == "overworld"


def test_on_red_a_hunt_for_it_throws_balls_and_says_which_are_left(open_arena):
    arena = open_arena()
    arena.write("badges", [0xFF])
    arena.party((9, 60, ["SURF"]), (9, 59, ["SURF", "TACKLE"]))
    arena.bag(GREAT_BALL=2, POKE_BALL=4, MASTER_BALL=1)
    arena.wild(146, 50)
    assert "wasted" in arena.act(hunt, ["MOLTRES"], "land", "GREAT BALL")["reason"]
    arena.turn("switch", "2")
    reply = arena.act(hunt, ["MOLTRES"], "land", "GREAT BALL")
    assert (reply["cause"], reply["events"][-1]) == ("no_balls", "used 2 GREAT BALL, 0 left")
    assert "4 POKé BALL, 1 MASTER BALL" in reply["reason"]
    assert 0 < arena.read("enemy_hp", 2) < arena.read("enemy_max_hp", 2)
    arena.write("enemy_status", [0x08])  # poisoned
    arena.turn("item", "POKé BALL")
    assert arena.act(hunt, ["MOLTRES"], "land", "any")["cause"] == "only_one"
