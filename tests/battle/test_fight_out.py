import pytest

from autopilot.result import Stop
from hal.buttons import Button
from pokemon.battle.autoplay import finish_battle
from pokemon.navigation.intents import navigate_to

BULBASAUR, SQUIRTLE, WARTORTLE, CATERPIE, PIDGEY, RATTATA, EKANS, PIKACHU = 1, 7, 8, 10, 16, 19, 23, 25
GASTLY, MAGIKARP, MAROWAK = 92, 129, 105
YOUNGSTER, BROCK = 1, 34
FOUR_MOVES = ["TACKLE", "TAIL WHIP", "BUBBLE", "GROWL"]
MEMBER_BYTES, MOVES_AT, LEVEL_AT, PP_AT = 44, 8, 33, 29


def assert_won(arena, report):
    assert (report["outcome"], report["scene"], arena.read("enemy_hp", 2)) == ("done", "overworld", 0), str(report)


def test_a_trainer_is_beaten_with_the_effective_move_and_the_switch_is_declined(arena):
    arena.party((SQUIRTLE, 14, FOUR_MOVES), (PIDGEY, 5, ["GUST"]))
    arena.trainer(BROCK, 1)
    report = arena.fight(flee=True)
    assert_won(arena, report)
    assert arena.read("party", 1, PP_AT) == 35
    assert arena.read("party", 1, PP_AT + 2) < 30
    assert arena.read("party", 1, MEMBER_BYTES + PP_AT) == 35


def test_a_new_move_is_declined_and_evolution_goes_ahead(arena):
    arena.party((SQUIRTLE, 14, FOUR_MOVES, {"experience": 2034}))
    arena.wild(CATERPIE, 2)
    assert_won(arena, arena.fight())
    assert arena.read("party", 1, LEVEL_AT) == 15
    assert arena.read("party", 4, MOVES_AT) == int.from_bytes(arena.facts.move_named[name].id for name in FOUR_MOVES)
    arena.party((SQUIRTLE, 15, FOUR_MOVES, {"experience": 2534}))
    arena.wild(CATERPIE, 2)
    assert_won(arena, arena.fight())
    assert arena.facts.species[arena.read("party")].dex == WARTORTLE


def test_spent_and_disabled_moves_are_passed_over_and_with_none_left_it_struggles(arena):
    arena.party((SQUIRTLE, 30, ["SURF", "BITE", "TACKLE"], {"pp": [0, 5, 1]}))
    arena.wild(MAGIKARP, 25)
    arena.turn("look")
    arena.write("disabled", [0x2F])
    report = arena.fight()
    assert_won(arena, report)
    assert arena.read("party", 3, PP_AT) == 0x000500


def test_the_next_healthy_member_is_sent_out_and_a_blackout_is_reported_once(arena):
    fainted, weak = {"hp": 0}, {"hp": 1}
    arena.party((CATERPIE, 2, ["TACKLE"], weak), (PIDGEY, 9, ["GUST"], fainted), (RATTATA, 30, ["BITE"]))
    arena.wild(PIKACHU, 8)
    arena.turn("look")
    arena.enemy_knows("SWIFT")
    assert_won(arena, arena.fight())
    arena.party((CATERPIE, 2, ["TACKLE"], weak), (PIDGEY, 2, ["GUST"], weak))
    arena.trainer(YOUNGSTER, 1)
    report = arena.fight()
    assert (report["outcome"], report["scene"]) == ("interrupted", "overworld")
    assert report["reason"].startswith("Blacked out")
    assert arena.fight()["cause"] == "no_battle"


def test_sleep_trapping_and_moves_of_several_turns_are_sat_through(arena):
    arena.party((BULBASAUR, 30, ["THRASH", "SOLARBEAM"]))
    arena.wild(EKANS, 20)
    arena.turn("look")
    arena.enemy_knows("WRAP")
    arena.write("own_status", [4])
    assert_won(arena, arena.fight())


def test_one_who_cannot_hurt_the_enemy_runs_or_makes_way(arena):
    arena.party((MAGIKARP, 30, ["SPLASH"]), (SQUIRTLE, 30, ["SURF"]))
    arena.wild(RATTATA, 3)
    assert arena.fight()["scene"] == "overworld"
    assert arena.read("enemy_hp", 2) > 0
    arena.trainer(BROCK, 1)
    assert_won(arena, arena.fight())
    assert arena.read("party", 2, 1) > 0


def test_it_runs_from_the_safari_zone_and_watches_the_old_man(arena):
    arena.party((SQUIRTLE, 30, ["SURF"]))
    for battle_type in (2, 1):
        arena.write("safari_balls", [30])
        arena.write("battle_type", [battle_type])
        arena.wild(RATTATA, 5)
        report = arena.fight()
        assert (report["outcome"], report["scene"]) == ("done", "overworld"), report
    assert arena.read("safari_balls") == 30
    assert arena.read("party_count") == 1


def test_a_fight_cut_short_at_any_point_goes_on_when_called_again(arena, monkeypatch):
    monkeypatch.setattr("mcp_server.host.LOCK_STEP_BUDGET_FRAMES", 170)
    arena.party((CATERPIE, 2, ["TACKLE"], {"hp": 1}), (SQUIRTLE, 14, FOUR_MOVES, {"experience": 2034}))
    arena.trainer(BROCK, 1)
    reports = [arena.fight()]
    while reports[-1]["outcome"] == "timeout" and len(reports) < 200:
        reports.append(arena.fight())
    assert_won(arena, reports[-1])
    assert len(reports) > 10


def test_a_blackout_is_reported_although_time_ran_out_as_the_map_came_back(open_arena):
    arena = open_arena()
    arena.party((CATERPIE, 2, ["TACKLE"], {"hp": 1}))
    arena.trainer(YOUNGSTER, 1)

    assert arena.act(finish_battle, False)["cause"] == "low_hp"

    def time_is_up_on_the_map():
        if arena.session.seen.scene == "overworld":
            raise Stop("timeout", "")

    with pytest.raises(Stop), arena.session.acting(36_000, time_is_up_on_the_map):
        finish_battle(arena.session, False)
    assert arena.act(finish_battle, False)["reason"].startswith("Blacked out")
    assert arena.act(finish_battle, False)["outcome"] == "no_effect"


@pytest.mark.parametrize("perception", ["ram", "vision"])
def test_a_blackout_from_poison_interrupts_the_journey_once(open_arena, perception):
    arena, status_at, poisoned, pewter_gym = open_arena(perception=perception), 4, 0x08, 54
    arena.party((CATERPIE, 2, ["TACKLE"], {"hp": 4}))
    arena.write("party", [poisoned], status_at)
    reports = [arena.act(navigate_to, None, None, pewter_gym) for _ in range(4)]
    assert [report.get("reason", "").startswith("Blacked out") for report in reports].count(True) == 1
    assert (reports[-1]["outcome"], reports[-1]["map_id"]) == ("done", pewter_gym)


@pytest.mark.parametrize("perception", ["vision", "ram"])
def test_a_map_that_the_game_has_garbled_is_loaded_again(open_arena, perception):
    arena, pewter_gym = open_arena(perception=perception), 54
    arena.session.wait(60)
    for offset in range(16, 256, 4):  # the loop that hides unused sprites runs on past their table
        arena.write("tile_map", [0xA0], offset)
    arena.session.tap(Button.LEFT, 20)  # sprites are hidden when they are next moved
    arena.session.wait(30)
    assert arena.session.seen.scene == "transition"
    report = arena.act(navigate_to, None, None, pewter_gym)
    assert (report["outcome"], report["map_id"]) == ("done", pewter_gym)
