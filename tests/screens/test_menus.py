"""Errands on the practice cartridge, which needs no ROM."""

import pytest

from autopilot.result import Stop
from common.errors import BadInput
from pokemon.dialogue.speech import read_speech
from pokemon.dialogue.visiting import visit
from pokemon.labels import find_label
from pokemon.menus.choosing import choose, close_menus
from pokemon.menus.items import toss, use_item
from pokemon.menus.refresh import refresh
from pokemon.menus.save_and_options import save_game, set_options
from pokemon.observation import Item
from pokemon.packs import load_facts

GRAN = (5, 3)
GRANS_REQUEST = ["The lighthouse has gone dark, PIP!", "Will you take WICKIT up to light it?"]
LAGGING = {"hal": "bench", "rig": "native", "lag_ms": 500}


@pytest.fixture
def player(start):
    player = start(perception="vision")
    player(visit, None, GRAN)
    player(choose, "yes")
    return player


@pytest.mark.parametrize("settings", [{"perception": "ram"}, LAGGING], ids=["ram", "lagging-vision"])
def test_a_speech_is_read_whole_and_stops_at_its_question(start, settings):
    player = start(**settings)
    asked = player(visit, None, GRAN)
    assert asked["heard"] == GRANS_REQUEST
    assert asked["menu"]["options"] == ["YES", "NO"]
    answered = player(choose, "yes")
    assert (answered["scene"], len(answered["heard"])) == ("overworld", 2)


@pytest.mark.anyio
async def test_a_speech_is_not_cut_short_after_one_press(play):
    async with play() as agent:
        await agent("choose", option="NEW GAME")
        await agent("talk_to", x=GRAN[0], y=GRAN[1])
        await agent("close_menus")
        begun = await agent("press_button", button="a")
        assert (begun["scene"], "menu" in begun) == ("dialogue", False)
        ended = await agent("do_action", action="text")
        assert begun.get("heard", []) + ended["heard"] == GRANS_REQUEST
        assert ended["menu"] == {"options": ["YES", "NO"], "selected": "YES"}


def test_an_errand_does_not_answer_a_waiting_question(start):
    player = start(perception="ram")
    player(visit, None, GRAN)
    assert player(save_game)["outcome"] == "blocked"
    with pytest.raises(BadInput, match="YES, NO"):
        player(choose, "maybe")
    assert player(close_menus)["scene"] == "overworld"
    assert player.seen.party == ()


def test_a_choice_that_ran_out_of_time_is_not_made_again(start):
    player = start(perception="ram")
    player(visit, None, GRAN)

    def time_is_up_once_answered():
        if player.seen.dialogue and not player.seen.menu and "pocket" in player.seen.dialogue:
            raise Stop("timeout", "")

    with pytest.raises(Stop), player.session.acting(3600, time_is_up_once_answered):
        choose(player.session, "YES")
    assert player(choose, "YES")["scene"] == "overworld"


def test_a_speech_that_ran_out_of_time_does_not_leave_the_start_menu_open(start):
    player = start(perception="ram")

    def time_is_up_in_the_menu():
        if player.seen.screen == "start_menu":
            raise Stop("timeout", "")

    with pytest.raises(Stop), player.session.acting(3600, time_is_up_in_the_menu):
        read_speech(player.session)
    assert player(read_speech)["scene"] == "overworld"


def test_refreshing_shows_vision_what_ram_holds(player):
    assert player.seen.bag is None
    assert player(refresh)["scene"] == "overworld"
    seen = player.seen
    assert (seen.bag, seen.money, seen.badges) == ((Item("PLUM TEA", 2),), 120, ())
    assert [move.name for move in seen.party[0].moves] == ["BONK", "FLICKER"]


def test_an_item_is_spent_only_when_it_works_or_is_tossed(player):
    player(refresh)
    with pytest.raises(BadInput, match="WICKIT"):
        player(use_item, "plum tea", "nobody")
    assert player(use_item, "plum tea")["outcome"] == "no_effect"
    assert (player.seen.scene, player.seen.bag) == ("overworld", (Item("PLUM TEA", 2),))
    assert player(toss, "Plum_Tea", 1)["outcome"] == "done"
    assert player.seen.bag == (Item("PLUM TEA", 1),)


def test_options_are_set_and_the_game_saved(player):
    assert player(set_options, "slow")["settings"][0] == "SLOW"
    assert player(save_game)["outcome"] == "done"


@pytest.mark.anyio
async def test_the_tools_take_a_place_as_a_number_and_refuse_bad_arguments(play):
    async with play(perception="ram") as agent:
        assert (await agent("choose", option=1))["scene"] == "overworld"
        assert "ITEM" in await agent.refusal("choose", option="nothing")
        assert "count" in await agent.refusal("manage_item", action="buy", item="x", count=100)
        assert (await agent("manage_item", action="BUY", item="plum tea"))["outcome"] == "blocked"


@pytest.mark.parametrize(
    "game, wanted, options, index",
    [
        ("red", "poke_ball", ("POTION", "POKé BALL"), 1),
        ("red", "NIDORAN♀", ("NIDORAN♂", "NIDORAN♀"), 1),
        ("red", "deposit", ("WITHDRAW ITEM", "DEPOSIT ITEM"), 1),
        ("red", "box", ("BOX 1", "BOX 2"), None),
        ("red", "TM0", ("TM01",), None),
        ("red-jp", "no", ("はい", "いいえ"), 1),
        ("red-jp", "Moon Stone", ("やめる", "つきのいし"), 1),
        ("red-jp", "B2F", ("ちか1かい", "ちか2かい"), 1),
    ],
)
def test_labels_match_as_people_type_them(game, wanted, options, index):
    assert find_label(wanted, options, load_facts(game), abbreviated=True) == index
