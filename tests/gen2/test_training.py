from pokemon.battle import training
from tests.gen2.arena import open_arena
from tests.gen2.test_travel import ADDRESSES, put


def test_a_repeated_call_goes_on_training_a_member_that_has_evolved(rom, tmp_path, monkeypatch):
    monkeypatch.setattr(training, "LOCK_STEP_TRIP_FRAMES", 1)
    with open_arena(rom("crystal"), tmp_path) as arena:
        arena.party(("CATERPIE", 6, ["SURF", "SLASH", "STRENGTH"]))
        put(arena, "ROUTE_29", 44, 12)
        arena.rig.wait(3)
        arena.memory[arena.banked(ADDRESSES["status_flags"][0])] = 0  # wild Pokémon come again
        replies = [arena.call("train", level=9, pokemon="caterpie")]
        while replies[-1].get("cause") == "out_of_time":
            replies.append(arena.call("train", level=9, pokemon="caterpie"))
    assert any(reply["party"][0]["species"] == "METAPOD" for reply in replies[:-1])
    assert (replies[-1]["outcome"], replies[-1]["party"][0]["level"]) == ("done", 9)
