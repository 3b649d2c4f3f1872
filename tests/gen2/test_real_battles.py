"""The flow of a battle on the real game, from pixels."""

import pytest

from pokemon.battle.pilot import Pilot
from tests.gen2.arena import CONTEST, HP, SHINY, TRAP, open_arena

FALKNER, LANCE = 1, 16  # trainer classes
QUILAVA = "QUILAVA", 20, ["TACKLE", "EMBER", "LEER"]
EGG = "TOGEPI", 5, None, {"egg": True}


@pytest.fixture(params=["crystal", "gold"])
def arena(request, rom, tmp_path):
    with open_arena(rom(request.param), tmp_path, perception="vision") as opened:
        yield opened


def meet_sturdy_trainer(arena, move):
    """Begin a battle with a fast and sturdy Pokémon that, from the second turn on, knows only this move."""
    arena.trainer(FALKNER)
    arena.turn("look")
    arena.write("enemy_battler", [0, 200, 0, 200, 0, 9, 0, 99, 0, 200, 0, 9, 0, 99], HP)
    arena.enemy_knows(move)


def test_a_win_brings_a_level_a_new_move_and_an_evolution(arena):
    arena.party(EGG, ("TOTODILE", 19, ["SCRATCH", "LEER", "RAGE", "WATER GUN"], {"grows": True}), ("PIDGEY", 3))
    arena.call("set_battle_policy", learn="auto")
    arena.trainer(FALKNER)
    reply = arena.turn("auto")
    assert (reply["outcome"], reply["scene"]) == ("done", "overworld")
    told = " ".join(reply["events"])
    assert all(words in told for words in ("level 20", "BITE", "evolved into CROCONAW", "beat LEADER FALKNER")), told


def test_a_loss_is_warned_of_and_ends_in_a_blackout(arena):
    arena.party(("PIDGEY", 3), EGG, QUILAVA)
    arena.trainer(LANCE)
    assert arena.turn("auto")["cause"] in ("low_hp", "outmatched")
    assert arena.fight()["cause"] == "blacked_out"


@pytest.mark.parametrize(("reserve_hp", "cause"), [(50, None), (0, "low_hp")])
def test_a_risky_escape_is_warned_of_only_if_nobody_fit_could_go_on_running(arena, reserve_hp, cause):
    arena.party(("SLOWPOKE", 4, ["TACKLE"], {"hp": 1}), ("QUILAVA", 20, ["TACKLE"], {"hp": reserve_hp}))
    arena.call("refresh_state", what="moves")
    arena.wild("GASTLY", 9)
    arena.turn("look")
    arena.enemy_knows("LICK")
    assert arena.turn("flee").get("cause") == cause


def test_perish_song_is_escaped_in_its_last_turn(arena):
    arena.party(QUILAVA, ("PIDGEOTTO", 22))
    meet_sturdy_trainer(arena, "PERISH SONG")
    reply = arena.turn("auto")
    assert any("PERISH count is 1" in message for message in reply["heard"])
    assert "QUILAVA fainted" not in reply["events"]


def test_mean_look_refuses_a_switch(arena):
    arena.party(QUILAVA, ("PIDGEOTTO", 22))
    meet_sturdy_trainer(arena, "MEAN LOOK")
    arena.turn("move", "LEER")
    arena.turn("move", "LEER")
    assert arena.turn("switch", "PIDGEOTTO")["cause"] == "trapped"
    assert arena.fight()["outcome"] == "done"


def test_a_trap_is_fought_after_one_try_to_run(arena):
    arena.party(QUILAVA)
    arena.wild("RATTATA", 5, TRAP)
    heard = arena.turn("flee")["heard"]
    assert heard.count("Can't escape!") == 1
    assert "Enemy RATTATA fainted!" in heard


def test_a_shiny_is_left_to_the_agent_and_caught_when_asked(arena):
    arena.party(("SCYTHER", 10, ["FALSE SWIPE", "SLASH"]))
    arena.pack({"GREAT BALL": 20})
    arena.wild("RATTATA", 5, SHINY)
    for action in ("flee", "auto"):
        reply = arena.turn(action)
        assert reply["cause"] == "only_one"
        assert "shiny" in reply["reason"]
    assert arena.call("hunt", species=["RATTATA"], ball="any")["caught"] == "RATTATA"
    arena.wild("RATTATA", 5)
    assert arena.turn("auto")["outcome"] == "done"


@pytest.mark.parametrize("ram_scope", ["full", "screen"])
def test_a_shiny_is_not_fled_from_when_memory_is_read(rom, tmp_path, ram_scope):
    with open_arena(rom("gold"), tmp_path, perception="ram", ram_scope=ram_scope) as arena:
        arena.party(QUILAVA)
        arena.wild("RATTATA", 5, SHINY)
        assert arena.turn("flee").get("cause") == "only_one"


def test_a_roamer_is_left_to_the_agent(arena):
    arena.party(("GOLEM", 70, ["EARTHQUAKE"]))
    arena.wild("RAIKOU", 40)
    assert arena.turn("auto")["cause"] == "only_one"
    assert arena.turn("flee", "RAIKOU")["scene"] == "overworld"


def test_a_full_box_stops_the_catch(arena):
    arena.party(*[QUILAVA] * 6)
    arena.pack({"POKé BALL": 20})
    arena.memory[1, 0xAD10 if arena.facts.game == "crystal" else 0xAD6C] = 20  # the box's count, in the battery's RAM
    arena.wild("RATTATA", 2)
    assert arena.call("hunt", species=["RATTATA"], ball="any")["cause"] == "box_full"


def test_the_contest_lends_balls_and_asks_which_catch_to_keep(arena):
    arena.party(("SCYTHER", 15, ["FALSE SWIPE"]))
    arena.write("park_balls", [20])
    arena.wild("CATERPIE", 7, CONTEST)
    assert list(arena.turn("look")["advice"]["catch"]) == ["PARK BALL"]
    assert arena.call("hunt", species=["CATERPIE"], ball="any")["caught"] == "CATERPIE"
    arena.wild("WEEDLE", 7, CONTEST)
    assert arena.call("hunt", species=["WEEDLE"], ball="any")["cause"] == "question"
    assert "Caught WEEDLE!" in arena.call("choose", option="YES")["heard"]


def test_the_dudes_lesson_is_read_to_its_end(arena):
    arena.party(QUILAVA)
    arena.call("refresh_state")
    arena.lesson()
    reply = arena.call("do_action", action="text")
    assert (reply["scene"], reply.get("events")) == ("overworld", None)
    assert len(arena.rig.observe().party) == 1


def test_menus_that_lead_nowhere_stop_the_battle(arena, monkeypatch):
    arena.party(QUILAVA)
    arena.wild("RATTATA", 5)
    monkeypatch.setattr(Pilot, "_choose_move", lambda *_: None)  # so that it opens the list and closes it again
    assert arena.turn("auto")["cause"] == "no_response"
