import pytest

from common.errors import BadInput
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.turn import learn_move, take_turn
from tests.flows.text_battle import TextBattle
from tests.flows.text_game import Member

MOVES = ["TACKLE", "GROWL", "BITE", "EMBER"]


@pytest.fixture(params=[0, 30], ids=["no lag", "500 ms of lag"])
def battle(console, request):
    def begin(hp=30, pp=(), others=(), **state):
        party = [Member("PAL", hp=hp, moves=list(MOVES), pp=dict(pp)), *others]
        return console(TextBattle(party=party, **state), lag_frames=request.param)

    return begin


def test_a_move_spends_one_turn_and_stops_at_the_next_decision(battle):
    rig = battle()
    assert rig(take_turn, "move", "ember").done
    assert (rig.game.happened, rig.seen.screen, rig.seen.battle.player.hp) == (["EMBER"], "battle_menu", 29)


@pytest.mark.parametrize(("state", "cause"), [({"pp": {"BITE": 0}}, "no_pp"), ({"disabled": "BITE"}, "disabled")])
def test_a_move_that_cannot_be_used_costs_no_turn(battle, state, cause):
    rig = battle(**state)
    assert rig(take_turn, "move", "bite").cause == cause
    with pytest.raises(BadInput, match="TACKLE, GROWL"):
        rig(take_turn, "move", "surf")
    assert (rig.game.happened, rig.seen.screen) == ([], "battle_menu")


def test_a_sleepers_turn_says_why_there_was_no_choice(battle):
    rig = battle(asleep=True)
    assert (rig(take_turn, "move", "bite").cause, rig.game.happened) == ("asleep", ["slept"])


def test_an_item_is_used_on_its_target_and_kept_if_it_does_nothing(battle):
    rig = battle(others=[Member("CHUM", hp=4)], bag={"REPEL": 1, "POTION": 2})
    assert rig(take_turn, "item", "potion").cause == "item_unused"
    assert rig(take_turn, "item", "potion", "chum").done
    assert (rig.game.happened, rig.game.party[1].hp, rig.game.bag["POTION"]) == (["POTION"], 30, 1)


def test_a_switch_brings_in_the_twin_who_is_fit_and_never_one_who_has_fainted(battle):
    rig = battle(others=[Member("BUD", hp=0), Member("PAL", hp=0), Member("PAL", hp=20)])
    with pytest.raises(BadInput, match="fainted"):
        rig(take_turn, "switch", "bud")
    assert rig(take_turn, "switch", "pal").done
    assert rig.game.happened == ["sent 4"]


def test_one_who_is_out_is_not_said_to_have_fainted_because_its_twin_has(battle):
    rig = battle(others=[Member("PAL", hp=0)])
    assert (rig(take_turn, "switch", "pal").cause, rig.game.happened) == ("already_out", [])


@pytest.mark.parametrize(("answer", "happened"), [(("switch", "chum"), "sent 2"), (("run",), "ran")])
def test_a_faint_asks_for_another(battle, answer, happened):
    rig = battle(hp=1, others=[Member("CHUM")])
    assert rig(take_turn, "move", "tackle").cause == "send_out"
    assert rig(take_turn, "move", "tackle").outcome == "blocked"
    assert rig(take_turn, *answer).done
    assert rig.game.happened == ["TACKLE", happened]


def test_the_last_faint_is_a_blackout(battle):
    assert battle(hp=1)(take_turn, "move", "tackle").cause == "blacked_out"


@pytest.mark.parametrize(("forget", "second"), [("growl", "SLASH"), ("none", "GROWL")])
def test_a_new_move_waits_for_its_answer(battle, forget, second):
    rig = battle(blows_to_win=1, offered_move="SLASH")
    assert rig(take_turn, "move", "bite").cause == "new_move"
    assert rig(learn_move, forget).done
    assert (rig.game.party[0].moves, rig.seen.scene) == (["TACKLE", second, "BITE", "EMBER"], "overworld")


def test_a_turn_that_runs_out_of_time_is_not_taken_twice(battle):
    for budget_frames in range(40, 260, 40):
        rig = battle()
        if rig(take_turn, "move", "growl", budget_frames=budget_frames).outcome == "timeout":
            assert rig(take_turn, "move", "growl").done
        assert rig.game.happened == ["GROWL"]


def test_auto_wins_with_moves_that_hurt_and_can_be_used(battle):
    rig = battle(blows_to_win=3, pp={"BITE": 0}, disabled="EMBER")
    assert rig(finish_battle, False).done
    assert (rig.game.happened, rig.seen.scene) == (["TACKLE"] * 3, "overworld")
