"""Errands on the real games, checked against RAM."""

import pytest

from common.errors import GbrigError
from pokemon.packs import load_facts
from tests.matrix.battery import Member, furnish
from tests.matrix.console import switched_on

JIGGLYPUFF = {"x": 1, "y": 3}
FLYER = Member("FEAROW", 50, ("FLY", "PECK"))


@pytest.fixture
def with_team(rom):
    """An edit that gives a save of Red this party and bag."""

    def edit(*party, bag=None, money=20_000):
        image, facts = rom("red").read_bytes(), load_facts("red")
        return lambda save: furnish(
            save, image, facts, party=party, bag=bag or {}, money=money, rested_in="PEWTER_CITY"
        )

    return edit


def test_yellows_boxes_work_though_its_menu_has_print_box(continued):
    with continued("yellow", "odd/yellow-pc") as game:
        reply = game.call("manage_party", action="change_box", box=2)
        assert (game.open_box, len(reply["boxes"]["2"])) == (2, len(game.box))


def test_a_count_over_99_is_listed_used_and_tossed(continued):
    with continued("red", "odd/red-129-candies") as game:
        listed = game.call("refresh_state", what="bag")["bag"]
        assert {item["name"]: item.get("count", 1) for item in listed} == game.bag
        game.call("manage_item", action="toss", item="rare candy", count=3)
        assert game.bag["RARE CANDY"] == 126
        level = game.party[0].level
        game.test("use_item", item="rare candy", target="1")
        assert (game.bag["RARE CANDY"], game.party[0].level) == (125, level + 1)


@pytest.mark.parametrize("start", [(1, 5), (3, 3)], ids=["Pikachu sleeps aside", "Pikachu sleeps at the counter"])
def test_the_party_is_read_and_healed_after_jigglypuffs_song(continued, start):
    with continued("yellow", "odd/yellow-pewter-center") as game:
        game.call("navigate_smart", target_type="exit")
        game.call("navigate_to", target_map_id="PEWTER_POKECENTER", target_x=start[0], target_y=start[1])
        game.call("talk_to", **JIGGLYPUFF)
        assert game.call("refresh_state")["not_responding"] == ["PIKACHU"]
        assert "healed" in game.call("navigate_smart", target_type="heal")["events"]
        assert game.map == "PEWTER_POKECENTER"


def test_a_sleeping_pikachu_is_neither_swapped_nor_deposited(continued):
    with continued("yellow", "odd/yellow-pewter-center") as game:
        game.call("talk_to", **JIGGLYPUFF)
        before, other = game.species, 2 if game.species[0] == "PIKACHU" else 1
        game.call("manage_party", "not_responding", action="swap", pokemon="pikachu", place=other)
        game.call("manage_party", "not_responding", action="swap", pokemon=str(other), place=3 - other)
        game.call("manage_party", "not_responding", action="deposit", pokemon="pikachu")
        assert (game.species, game.seen.scene) == (before, "overworld")


def test_one_list_is_bought_on_several_floors_and_the_rest_is_explained(continued, with_team):
    with continued("red", "saves/celadon", with_team(FLYER, bag={"NUGGET": 2})) as game:
        wanted = {"great ball": 3, "fresh water": 2, "mega punch": 1, "calcium": 9, "potion": 1}
        reply = game.test("shop", "blocked", buy=wanted, sell={"nugget": 1, "ether": 1})
        assert reply["bought"] == {"GREAT BALL": 3, "TM01": 1, "FRESH WATER": 2}
        assert game.bag == {"NUGGET": 1} | reply["bought"]
        assert game.money == 20_000 + 5000 - 1800 - 3000 - 400
        assert (reply["not_bought"], reply["not_sold"]) == ({"CALCIUM": 9, "POTION": 1}, {"ETHER": 1})
        assert "PEWTER" in reply["reason"]
        for bad, told in (({"master ball": 1}, "No shop sells"), ({"poshun": 1}, "No item"), ({}, "Give what")):
            with pytest.raises(GbrigError, match=told):
                game.call("shop", buy=bad)


def test_a_list_that_keeps_running_out_of_time_is_bought_once(continued, with_team, monkeypatch):
    monkeypatch.setattr("pokemon.menus.shopping_list._Shopper._is_late", lambda self: bool(next(late)))
    late = iter([0, 1] * 20)
    with continued("red", "saves/pewter", with_team(FLYER)) as game:
        game.call("shop", buy={"potion": 2, "antidote": 3, "poke ball": 1}, map="pewter city")
        assert game.bag == {"POTION": 2, "ANTIDOTE": 3, "POKé BALL": 1}
        assert len(list(late)) == 35


def test_answers_trade_and_name_a_pokemon(continued, with_team):
    party = FLYER, Member("SPEAROW", 9, ("PECK",))
    with continued("red", "saves/vermilion-with-cut", with_team(*party)) as game:
        game.test("talk_to", who="little girl", map="VERMILION_TRADE_HOUSE", answers=["yes", "spearow"])
        assert game.species == ["FEAROW", "FARFETCH'D"]
        game.test("talk_to", who="Name Rater", answers=["yes", "fearow", "yes", "Beaky"], on_battle="run")
        assert game.party[0].name == "Beaky"


def test_talk_to_leaves_a_machines_prompt_unanswered(continued, with_team):
    four = Member("RATICATE", 30, ("TACKLE", "GROWL", "BITE", "TAIL WHIP"))
    with continued("red", "saves/pewter", with_team(four, bag={"TM08": 1})) as game:
        game.call("set_battle_policy", learn="auto")
        game.call("use_item", "new_move", item="body slam")
        game.call("talk_to", "question", who="nurse", on_battle="fight")
        assert (tuple(game.moves("RATICATE")), game.bag) == (four.moves, {"TM08": 1})


def test_an_answer_does_not_settle_which_starter_is_meant(rom, tmp_path):
    with switched_on("red", rom=rom("red"), save=tmp_path / "new.sav", state_dir=tmp_path, perception="ram") as game:
        game.call("do_action", action="text")
        game.call("set_options")
        for option in ("NEW GAME", "2", "2"):
            game.call("choose", option=option)
        game.call("navigate_to", None, target_map_id="ROUTE_1")
        game.call("do_action", action="text")
        game.call("talk_to", "only_one", who="starter", answers=["yes", "no"])
        game.call("close_menus")
        assert not game.party
        game.call("talk_to", who="squirtle", answers=["yes", "no"])
        assert game.species == ["SQUIRTLE"]


def test_a_box_is_not_listed_after_a_catch_has_gone_to_it(continued, with_team):
    with continued("red", "saves/pewter", with_team(*[FLYER] * 6, bag={"ULTRA BALL": 30})) as game:
        game.call("navigate_smart", target_type="heal")
        assert "1" in game.call("manage_party", action="change_box", box=1)["boxes"]
        held = len(game.box)
        game.call("hunt", species=["pidgey", "rattata"], ball="ultra ball", map="ROUTE_2")
        assert len(game.box) == held + 1
        assert "1" not in game.call("get_game_state").get("boxes", {})


@pytest.mark.parametrize("same_save", [True, False])
def test_the_boxes_are_remembered_only_for_the_save_that_they_were_seen_in(continued, with_team, same_save):
    edit = with_team(FLYER, FLYER)
    with continued("red", "saves/pewter", edit) as game:
        game.call("navigate_smart", target_type="heal")
        game.call("wait", seconds=70)
        game.call("manage_party", action="deposit", pokemon="2", box=2)
        game.call("save_game")
    later = game.settings.save.read_bytes()
    with continued("red", "saves/pewter", (lambda save: save.write_bytes(later)) if same_save else edit) as game:
        assert game.call("get_game_state").get("boxes", {}).get("2") == (["FEAROW L50"] if same_save else None)
