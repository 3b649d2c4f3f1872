"""What replies say of items, knockouts, hard battles and borrowed moves, on the real game."""

import pytest

from pokemon.battle.autoplay import finish_battle
from pokemon.menus.items import use_item
from pokemon.menus.refresh import refresh
from pokemon.observation import Item

LANCE = 47  # his trainer class


def test_items_and_knockouts_are_events_of_their_turn(arena):
    arena.party((9, 60, ["STRENGTH"], {"hp": 100}))
    arena.bag(POTION=3, POKE_BALL=1)
    arena.wild(150, 5)
    assert arena.turn("item", "POTION")["events"] == [f"used {arena.facts.item_named['POTION'].name}, 2 left"]
    assert arena.turn("move", "STRENGTH")["events"] == [f"knocked out {arena.name(150)}"]


@pytest.mark.parametrize("game", ["red", "red-jp"])
def test_a_trainers_item_is_an_event(open_arena, game):
    arena = open_arena(game, perception="vision")
    arena.party((143, 100, ["SPLASH"]))
    arena.trainer(LANCE, 1)
    arena.turn("look")
    arena.enemy_knows("SPLASH")
    arena.write("enemy_hp", [0, 5])
    events = [event for _ in range(8) for event in arena.turn("move", "SPLASH").get("events", ())]
    assert events == [f"enemy used {arena.facts.item_named['HYPER POTION'].name} on {arena.name(130)}"]


@pytest.mark.parametrize("perception", ["ram", "vision"])
def test_no_potions_are_poured_into_a_lost_battle_and_its_story_is_told(open_arena, perception):
    arena = open_arena(perception=perception)
    arena.party((34, 43, ["TACKLE"], {"hp": 17}))
    arena.bag(FULL_RESTORE=9)
    arena.session.adviser.policy_file.change(["medicine"], None)
    arena.wild(129, 100)
    arena.turn("look")
    arena.enemy_knows("SEISMIC TOSS")  # 100 of its 122 HP, every time
    replies = [arena.act(finish_battle, False)]
    while replies[-1]["scene"] == "battle":
        replies.append(arena.act(finish_battle, False))
    events = [event for reply in replies for event in reply.get("events", ())]
    assert arena.read("bag", 1, 2) >= 7, events
    assert any(event.startswith("hard battle: ") and "after MAGIKARP's SEISMIC TOSS" in event for event in events)


@pytest.mark.parametrize("rig", [{}, {"perception": "vision"}, {"game": "red-jp", "perception": "vision"}], ids=str)
def test_advice_names_the_moves_that_mimic_and_transform_gave(open_arena, rig):
    arena = open_arena(**rig)
    mimic, transform, splash = (arena.facts.move_named[key].name for key in ("MIMIC", "TRANSFORM", "SPLASH"))
    arena.party((9, 50, ["MIMIC", "TRANSFORM"]))
    arena.wild(129, 5)
    arena.turn("look")
    assert arena.turn("move", "MIMIC")["screen"] == "mimic"
    reply = arena.choose(0)
    assert (list(reply["advice"]["moves"]), reply.get("events")) == ([splash, transform], None)
    arena.turn("move", "SPLASH")
    assert transform not in arena.turn("move", "TRANSFORM")["advice"]["moves"]
    assert list(arena.turn("look")["advice"]["moves"]) == [splash]
    arena.turn("move", "SPLASH")
    arena.fight(flee=True)
    assert [(move.name, move.pp) for move in arena.session.seen.party[0].moves] == [(mimic, 8), (transform, 9)]


@pytest.mark.parametrize("perception", ["ram", "vision"])
def test_an_escape_rope_leaves_the_bag(open_arena, save, perception):
    arena = open_arena(perception=perception, save=save("mansion"))
    arena.bag(POTION=1, ESCAPE_ROPE=2)
    arena.act(refresh)
    assert arena.act(use_item, "escape rope")["events"] == ["used ESCAPE ROPE, 1 left"]
    assert arena.session.seen.bag == (Item("POTION", 1), Item("ESCAPE ROPE", 1))


def test_no_second_revive_is_given_where_the_first_bought_nothing(open_arena):
    arena = open_arena()
    arena.party(*[(129, 5, ["TACKLE"])] * 4, (9, 30, ["TACKLE"], {"hp": 0}))
    arena.bag(REVIVE=5)
    arena.session.adviser.policy_file.change(["medicine"], None)
    arena.wild(135, 90)
    arena.turn("look")
    arena.enemy_knows("SWIFT")
    assert (arena.fight()["cause"], arena.read("bag", 1, 2)) == ("blacked_out", 4)


def test_borrowed_moves_are_named_though_the_party_was_never_seen(open_arena):
    arena = open_arena(perception="vision")
    arena.party((9, 50, ["MIMIC", "TRANSFORM"]))
    arena.wild(129, 5)
    arena.turn("move", "MIMIC")
    assert "MIMIC" not in arena.choose(0)["advice"]["moves"]
    assert list(arena.turn("look")["advice"]["moves"]) == ["SPLASH", "TRANSFORM"]
    assert "TRANSFORM" not in arena.turn("move", "TRANSFORM")["advice"]["moves"]
    assert list(arena.turn("look")["advice"]["moves"]) == ["SPLASH"]
