"""The standing policy, new moves, training and hunting, on the real game."""

import pytest

from common.errors import BadInput
from pokemon.battle.autoplay import finish_battle
from pokemon.battle.training import hunt, train
from pokemon.battle.turn import learn_move
from pokemon.menus.refresh import refresh
from pokemon.navigation.intents import navigate_to

SQUIRTLE, WARTORTLE, BLASTOISE, CATERPIE, PIDGEY, RATTATA, EKANS, GEODUDE, SNORLAX = 7, 8, 9, 10, 16, 19, 23, 74, 143
YOUNGSTER, BROCK = 1, 34
VIRIDIAN_CITY, ROUTE_2, PEWTER_GYM = 1, 13, 54
FOUR_MOVES = ["TACKLE", "TAIL WHIP", "BUBBLE", "CUT"]
MEMBER_BYTES, STATUS_AT, MOVES_AT, PP_AT, LEVEL_AT = 44, 4, 8, 29, 33
POISONED, PARALYZED = 0x08, 0x40


def auto(arena):
    return arena.act(finish_battle, False)


def order(arena, items=None, keep_moves=None, **changes):
    arena.session.adviser.policy_file.change(items, keep_moves, **changes)


def moves(arena):
    return [arena.facts.moves[arena.read("party", 1, MOVES_AT + place)].key for place in range(4)]


def about_to_learn_water_gun(arena):
    arena.party((SQUIRTLE, 14, FOUR_MOVES, {"experience": 2034}))
    arena.wild(CATERPIE, 2)


def test_it_stops_once_before_a_likely_loss(arena):
    arena.party((SQUIRTLE, 10, ["TACKLE"], {"hp": 3}))
    arena.trainer(BROCK, 1)
    report = auto(arena)
    assert (report["outcome"], report["cause"], arena.read("own_hp", 2) > 0) == ("interrupted", "low_hp", True)
    assert auto(arena)["cause"] == "blacked_out"


def test_potions_are_spent_in_and_after_a_battle_but_only_those_allowed(arena):
    arena.party(
        (SQUIRTLE, 14, ["BUBBLE"], {"hp": 2}), (PIDGEY, 12, ["GUST"], {"hp": 0}), (RATTATA, 2, ["TACKLE"], {"hp": 1})
    )
    arena.write("party", [PARALYZED], STATUS_AT)
    arena.bag(FULL_RESTORE=1, POTION=9, REVIVE=1, PARLYZ_HEAL=1)
    order(arena, ["potion", "Revive", "parlyz heal"], heal_below=90)
    arena.trainer(BROCK, 1)
    report = auto(arena)
    assert (report["outcome"], arena.read("enemy_hp", 2)) == ("done", 0), report
    lead, revived, carried = report["party"]
    assert (lead["hp"] >= 0.9 * lead["max_hp"], "status" in lead, revived["hp"] > 0, carried["hp"]) == (
        True,
        False,
        True,
        1,
    )
    assert (arena.read("bag"), arena.read("bag", 1, 2)) == (2, 1)


def test_a_weak_member_spends_its_turn_on_reviving_the_strong_one(arena):
    arena.party((BLASTOISE, 40, ["SURF"], {"hp": 0}), (CATERPIE, 3, ["TACKLE"]))
    arena.bag(REVIVE=1)
    order(arena, ["medicine"])
    arena.trainer(BROCK, 1)
    assert (auto(arena)["outcome"], arena.read("enemy_hp", 2), arena.read("bag")) == ("done", 0, 0)


def test_an_ether_is_used_rather_than_struggling(arena):
    arena.party((SQUIRTLE, 30, ["WITHDRAW", "SURF"], {"pp": [9, 0]}))
    arena.bag(ETHER=1)
    order(arena, ["ether"])
    arena.trainer(BROCK, 1)
    assert (auto(arena)["outcome"], arena.read("party", 1, PP_AT + 1)) == ("done", 8)


def test_a_member_who_would_lose_makes_way_only_if_the_policy_says_so(open_arena):
    arena = open_arena()
    for switch, survives in (("forced", False), ("better", True)):
        arena.party((PIDGEY, 6, ["GUST"]), (SQUIRTLE, 30, ["BUBBLE"]))
        order(arena, switch=switch)
        arena.trainer(BROCK, 1)
        assert (auto(arena)["outcome"], arena.read("party", 2, 1) > 0) == ("done", survives)


def test_a_new_move_stops_it_once_and_one_call_answers_either_way(arena):
    about_to_learn_water_gun(arena)
    report = auto(arena)
    assert (report["outcome"], report["cause"]) == ("interrupted", "new_move")
    assert f"least useful is {arena.facts.move_named['TAIL WHIP'].name}" in report["reason"]
    for refused, why in (("CUT", "HM"), ("EMBER", "none")):
        with pytest.raises(BadInput, match=why):
            arena.act(learn_move, refused)
    assert arena.act(learn_move, "tackle")["scene"] == "overworld"
    assert moves(arena) == ["WATER GUN", *FOUR_MOVES[1:]]
    assert arena.act(learn_move, "tackle")["cause"] == "no_offer"

    for go_on in (lambda: arena.act(learn_move, "none"), lambda: auto(arena)):
        about_to_learn_water_gun(arena)
        assert auto(arena)["cause"] == "new_move"
        assert (go_on()["outcome"], moves(arena)) == ("done", FOUR_MOVES)


def test_the_policy_learns_by_itself_also_after_an_evolution(arena):
    order(arena, learn="auto", keep_moves=["tail whip"])
    about_to_learn_water_gun(arena)
    assert auto(arena)["outcome"] == "done"
    assert {"WATER GUN", "TAIL WHIP", "CUT"} < set(moves(arena))
    arena.party((SQUIRTLE, 23, FOUR_MOVES, {"experience": 10_207}))  # a Wartortle learns Bite at 24
    arena.wild(CATERPIE, 2)
    report = auto(arena)
    assert (report["outcome"], report["scene"], "BITE" in moves(arena)) == ("done", "overworld", True)


def test_sleep_wrap_and_struggle_are_ordinary_turns_with_their_cause(arena):
    arena.party((SNORLAX, 30, ["SPLASH"], {"pp": [2]}))
    arena.wild(EKANS, 30)
    arena.turn("look")
    arena.enemy_knows("WRAP")
    arena.write("enemy_max_hp", [1, 0])
    arena.write("enemy_hp", [1, 0])
    causes = set()
    for _ in range(40):
        if "struggled" not in causes:
            report = arena.turn("move", "SPLASH")
            assert report["outcome"] == "done", report
            causes.add(report.get("cause"))
            arena.enemy_knows("SPLASH" if "trapped" in causes else "WRAP")
            arena.write("own_hp", [0, 100])
    assert causes == {None, "trapped", "struggled"}
    arena.enemy_knows("SPORE")
    arena.write("enemy_hp", [0, 200])
    while arena.turn("move", "SPLASH")["battle"]["player"].get("status") != "SLP":
        arena.write("own_hp", [0, 100])
        arena.write("enemy_hp", [0, 200])
    assert arena.turn("move", "SPLASH")["cause"] == "asleep"


def test_a_twin_who_is_out_is_not_said_to_have_fainted(open_arena):
    arena = open_arena(perception="vision")
    arena.party((RATTATA, 9, ["TACKLE"], {"hp": 0}), (RATTATA, 9, ["BITE"]))
    arena.wild(GEODUDE, 2)
    assert arena.turn("switch", "rattata")["cause"] == "already_out"


def test_poison_is_warned_of_and_its_hp_is_never_stale(open_arena):
    arena = open_arena(perception="vision")
    for hp, cause in ((30, None), (3, "low_hp")):
        arena.party((SQUIRTLE, 12, ["TACKLE"], {"hp": hp}))
        arena.write("party", [POISONED], STATUS_AT)
        arena.act(refresh)
        report = arena.act(navigate_to, None, None, PEWTER_GYM if hp > 3 else ROUTE_2)
        assert (report.get("cause"), report["party"][0]["hp"]) == (cause, arena.read("party", 2, 1))


def test_a_journey_goes_by_a_center_when_the_pp_are_low(open_arena):
    arena = open_arena()
    arena.party((SQUIRTLE, 12, ["TACKLE"], {"pp": [3]}))
    order(arena, center_below=30)
    report = arena.act(navigate_to, None, None, PEWTER_GYM, "fight")
    assert (report["outcome"], report["map_id"], arena.read("party", 1, PP_AT)) == ("done", PEWTER_GYM, 35)


@pytest.mark.parametrize("perception", ["ram", "vision"])
def test_one_call_hunts_and_another_trains(open_arena, perception):
    arena = open_arena(perception=perception)
    arena.party((SQUIRTLE, 9, ["TACKLE", "BUBBLE"]))
    arena.bag(MASTER_BALL=1, POKE_BALL=20)
    refusal = arena.act(hunt, ["pidgey"])
    assert (refusal["cause"], "ROUTE_1 (land)" in refusal["reason"]) == ("not_here", True)
    assert arena.act(hunt, ["pidgey"], "land", "great ball", "route 2")["cause"] == "no_balls"
    assert arena.act(hunt, ["pidgey"], "grass", "any", "route 2")["caught"] == "PIDGEY"
    assert (arena.read("party_count"), arena.read("bag")) == (2, 2)
    level = arena.read("party", 1, MEMBER_BYTES + LEVEL_AT) + 1
    assert arena.act(train, level, "pidgey")["outcome"] == "done"
    assert arena.read("party", 1, MEMBER_BYTES + LEVEL_AT) == level


def until_it_ends(arena, *call):
    reports = [arena.act(*call)]
    while reports[-1]["outcome"] == "timeout" and len(reports) < 900:
        reports.append(arena.act(*call))
    assert len(reports) > 1, str(reports[-1])
    return reports[-1]


@pytest.mark.parametrize("perception", ["ram", "vision"])
def test_fishing_and_training_go_on_when_cut_short_at_any_point(open_arena, monkeypatch, perception):
    arena = open_arena(perception=perception)
    arena.party((BLASTOISE, 40, ["SURF"], {"hp": 30}), (PIDGEY, 4, ["GUST"]))
    arena.bag(OLD_ROD=1, POTION=5, POKE_BALL=30)
    causes = [arena.act(navigate_to, None, None, VIRIDIAN_CITY, "run").get("cause") for _ in range(2)]
    assert causes == ["low_hp", None]
    order(arena, ["medicine"])
    monkeypatch.setattr("mcp_server.host.LOCK_STEP_BUDGET_FRAMES", 230)
    monkeypatch.setattr("pokemon.battle.training.LOCK_STEP_TRIP_FRAMES", 0)
    assert until_it_ends(arena, hunt, ["magikarp"], "old rod", "poke ball").get("caught") == "MAGIKARP"
    assert until_it_ends(arena, train, 5, "pidgey", "old rod")["outcome"] == "done"
    assert [arena.read("party", 1, slot * MEMBER_BYTES + LEVEL_AT) for slot in range(3)] == [40, 5, 5]
    assert arena.read("party_count") == 3


def test_one_with_no_attack_is_trained_by_switching_in_one_call_at_speed_0(open_arena, monkeypatch):
    arena = open_arena()
    arena.party((BLASTOISE, 40, ["SURF", "BITE"]), (129, 3, ["SPLASH"]))
    monkeypatch.setattr("mcp_server.host.LOCK_STEP_BUDGET_FRAMES", 600)
    assert arena.act(train, 4, "magikarp", "land", "route 2")["outcome"] == "done"
    assert arena.read("party", 1, MEMBER_BYTES + LEVEL_AT) == 4


def test_training_gives_up_where_nobody_can_win(open_arena, monkeypatch):
    arena = open_arena()
    arena.party((129, 30, ["SPLASH"]))
    monkeypatch.setattr("pokemon.battle.training.MAX_ESCAPES_IN_A_ROW", 2)
    reply = arena.act(train, 31, None, "land", "route 2")
    assert (reply["outcome"], reply["cause"], reply["battles"]) == ("blocked", "outmatched", 2)
