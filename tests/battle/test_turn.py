import pytest

from common.errors import BadInput
from pokemon.menus.choosing import choose

SQUIRTLE, CATERPIE, PIDGEY, RATTATA, GEODUDE, ONIX, GASTLY, MAROWAK = 7, 10, 16, 19, 74, 95, 92, 105
BROCK, TOWER_3F, TOWER_6F = 34, 144, 147
MOVES = ["TACKLE", "TAIL WHIP", "BUBBLE"]
PP_AT = 29


def test_one_call_is_one_turn_and_ends_with_advice(arena):
    arena.party((SQUIRTLE, 8, MOVES, {"pp": [35, 0, 30]}), (PIDGEY, 5, ["GUST"]))
    arena.trainer(BROCK, 1)
    bubble = arena.facts.move_named["BUBBLE"].name
    advice = arena.turn("look")["advice"]
    assert advice["best"] == bubble
    assert "x4 STAB" in advice["moves"][bubble]
    arena.enemy_knows("SPLASH")

    with pytest.raises(BadInput, match=bubble):
        arena.turn("move", "EMBER")
    assert arena.turn("move", "tail whip")["outcome"] == "no_effect"
    assert arena.turn("run")["outcome"] == "no_effect"
    report = arena.turn("move", "bubble")
    assert (report["outcome"], report["screen"]) == ("done", "battle_menu"), str(report)
    assert any(bubble in message for message in report["heard"])
    assert arena.read("party", 3, PP_AT) == int.from_bytes([35, 0, 29])


def test_it_stops_at_a_switch_offer_and_rates_the_bench_against_who_comes_next(arena):
    arena.party((PIDGEY, 50, ["SURF"]), (SQUIRTLE, 20, ["BUBBLE"]))
    arena.trainer(BROCK, 1)
    with pytest.raises(BadInput, match=arena.name(SQUIRTLE)):
        arena.turn("switch", "MEW")
    assert arena.turn("switch", "1")["outcome"] == "no_effect"
    report = arena.turn("move", "SURF")
    assert (report["outcome"], report["screen"]) == ("interrupted", "switch_offer"), str(report)
    assert report["advice"]["switch"][arena.name(SQUIRTLE)].endswith(" x4 takes x1")
    assert arena.turn("move", "SURF")["outcome"] == "blocked"
    battle = arena.turn("switch", arena.name(SQUIRTLE))["battle"]
    assert (battle["player"]["name"], battle["enemy"]["name"]) == (arena.name(SQUIRTLE), arena.name(ONIX))


def test_items_heal_or_are_kept_and_a_catch_stops_at_the_nickname(arena):
    arena.party((SQUIRTLE, 20, MOVES), (PIDGEY, 20, ["GUST"], {"hp": 1}))
    arena.bag(POTION=2, MASTER_BALL=1)
    arena.wild(GASTLY, 3)
    arena.turn("look")
    arena.enemy_knows("SPLASH")
    assert arena.turn("item", "potion")["outcome"] == "no_effect"
    assert arena.turn("item", "potion", "2")["outcome"] == "done"
    assert (arena.read("bag", 1, 2), arena.read("party", 2, 45)) == (1, 21)
    report = arena.turn("item", "master ball")
    assert (report["outcome"], report["screen"]) == ("interrupted", "yes_no"), str(report)
    assert arena.act(choose, "NO")["scene"] == "overworld"
    assert arena.read("party_count") == 3


def test_a_turn_that_ran_out_of_time_is_finished_and_not_taken_again(open_arena, monkeypatch):
    arena = open_arena()
    arena.party((SQUIRTLE, 8, MOVES))
    arena.wild(ONIX, 8)
    arena.turn("look")
    monkeypatch.setattr("mcp_server.host.LOCK_STEP_BUDGET_FRAMES", 60)
    outcomes = [arena.turn("move", "TACKLE")["outcome"]]
    while outcomes[-1] == "timeout" and len(outcomes) < 50:
        outcomes.append(arena.turn("move", "TACKLE")["outcome"])
    assert (outcomes[0], outcomes[-1], arena.read("party", 1, PP_AT)) == ("timeout", "done", 34)


def test_the_safari_menu_is_played_by_name(arena):
    arena.party((SQUIRTLE, 8, MOVES))
    arena.write("safari_balls", [30])
    arena.write("battle_type", [2])
    arena.wild(GEODUDE, 2)
    arena.turn("item", "SAFARI BALL")
    assert arena.read("safari_balls") == 29


def test_a_ghost_is_fled_from_and_the_unveiled_marowak_is_fought(open_arena):
    arena = open_arena()
    arena.party((SQUIRTLE, 50, ["SURF"]))
    arena.wild(GASTLY, 20, as_if_on_map=TOWER_3F)
    assert "advice" not in arena.turn("look")
    assert arena.fight()["outcome"] == "done"
    assert arena.read("party", 1, PP_AT) == 15

    arena.bag(SILPH_SCOPE=1)
    arena.wild(MAROWAK, 30, as_if_on_map=TOWER_6F)
    arena.field.map = "POKEMON_TOWER_6F"
    arena.fight(flee=True)
    assert arena.read("enemy_hp", 2) == 0


def test_a_nicknamed_fighter_gets_ranges_and_a_namesake_can_come_in(open_arena):
    arena = open_arena(perception="vision")
    arena.party((SQUIRTLE, 20, MOVES), (RATTATA, 9, ["TACKLE"], {"hp": 0}), (RATTATA, 12, ["BITE"]))
    arena.write("nicknames", [0x80, 0x81, 0x50])
    arena.wild(GEODUDE, 20)
    report = arena.turn("look")
    assert (report["battle"]["player"]["name"], report["battle"]["player"]["species"]) == ("AB", "SQUIRTLE")
    assert "% x4 STAB" in report["advice"]["moves"]["BUBBLE"]
    assert list(report["advice"]["switch"]) == ["3"]
    arena.enemy_knows("SPLASH")
    assert arena.turn("switch", "rattata")["battle"]["player"]["level"] == 12


def test_a_disabled_move_is_not_advised_until_it_is_back(arena):
    arena.party((SQUIRTLE, 40, ["WITHDRAW"]))
    arena.wild(GEODUDE, 2)
    arena.turn("look")
    arena.enemy_knows("DISABLE")
    withdraw = arena.facts.move_named["WITHDRAW"].name
    while not arena.read("disabled"):
        report = arena.turn("move", withdraw)
    assert report["advice"]["moves"] == {withdraw: "disabled"}
    arena.enemy_knows("SPLASH")
    arena.write("disabled", [0x11])  # the first move, for one more turn
    arena.write("enemy_hp", [3, 0])
    assert arena.turn("move", withdraw)["advice"]["moves"][withdraw] != "disabled"


def test_a_move_found_disabled_in_the_list_is_not_advised_again(arena):
    arena.party((SQUIRTLE, 20, MOVES))
    arena.wild(GEODUDE, 20)
    arena.turn("look")
    arena.write("disabled", [0x3F])
    refused = arena.turn("move", "BUBBLE")
    assert (refused["outcome"], refused["advice"]["best"]) == ("no_effect", arena.facts.move_named["TACKLE"].name)
