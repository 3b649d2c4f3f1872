"""Talks to people in the real games from pixels, through what may interrupt."""

import pytest

from tests.gen2.arena import open_arena
from tests.gen2.test_travel import put

SPECIAL_CALL = {"crystal": (1, 0xDC31), "gold": (1, 0xD97B)}
ELM_ABOUT_THE_EGG = 3


@pytest.fixture(scope="module", params=["crystal", "gold"])
def arena(request, rom, tmp_path_factory):
    with open_arena(rom(request.param), tmp_path_factory.mktemp("state"), perception="vision", model="cgb") as opened:
        opened.party(("TOTODILE", 20))
        yield opened


@pytest.mark.parametrize("start", [(31, 26), (32, 28)], ids=["before a turn", "facing it"])
def test_a_call_at_the_last_step_is_told_and_the_sign_is_still_read(arena, start):
    put(arena, "VIOLET_CITY", *start)
    if start == (32, 28):
        arena.call("navigate_to", target_x=32, target_y=27)
    arena.memory[SPECIAL_CALL[arena.facts.game]] = ELM_ABOUT_THE_EGG
    reply = arena.call("talk_to", x=32, y=25)
    assert (reply["outcome"], reply["events"]) == ("done", ["phone call from PROF.ELM"])
    assert "POKéMON CENTER" in reply["heard"][-1] and "Heal" in reply["heard"][-1]


def test_a_rocket_given_by_his_square_is_fought_when_the_last_step_catches_his_eye(arena):
    arena.party(("FERALIGATR", 60, ["SURF"], {"poisoned": True}))  # so that its HP is looked up on arrival
    put(arena, "AZALEA_TOWN", 31, 8)
    arena.call("refresh_state", what="party")
    well = {"map": "SLOWPOKE_WELL_B1F", "on_battle": "fight"}
    while (reply := arena.call("talk_to", x=5, y=2, **well))["outcome"] == "timeout":
        pass
    assert (reply["outcome"], reply.get("map")) == ("done", "KURTS_HOUSE"), reply
