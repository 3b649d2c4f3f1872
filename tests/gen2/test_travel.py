"""Walks the real games' obstacles from pixels. The player is put at each by writing to memory."""

import pytest

from tests.gen2.arena import open_arena

ADDRESSES = {  # Crystal; Gold and Silver
    "spawn": (0xD001, 0xCEEC),
    "entry_method": (0xFF9F, 0xFFA1),
    "status_flags": (0xD84C, 0xD571),
}
ANYWHERE, BY_WARP, ENTERING, NO_WILD_POKEMON = 0xFF, 0xF1, 1, 0x20
FULLY_GROWN = {"experience": 1_059_860}  # or a battle would set the level back
WARNINGS = ("low_hp", "outmatched", "long_way")


@pytest.fixture(scope="module", params=["crystal", "gold"])
def traveller(request, rom, tmp_path_factory):
    with open_arena(rom(request.param), tmp_path_factory.mktemp("state"), perception="vision", model="cgb") as arena:
        arena.party(
            ("FERALIGATR", 100, ["SURF", "STRENGTH", "WATERFALL", "WHIRLPOOL"], FULLY_GROWN),
            ("MEW", 100, ["CUT", "FLASH", "ROCK SMASH", "DIG"], FULLY_GROWN),
        )
        arena.write("badges", [0xFF, 0])
        yield arena


def put(arena, name, x, y):
    for key, value in (("spawn", ANYWHERE), ("entry_method", BY_WARP), ("status_flags", NO_WILD_POKEMON)):
        arena.memory[arena.banked(ADDRESSES[key][arena.facts.game != "crystal"])] = value
    arena.write("map_id", [*arena.facts.map_named[name].id.to_bytes(2), y, x])
    arena.write("map_status", [ENTERING])
    arena.rig.wait(4)


def go(arena, name, x, y):
    trip = {"target_map_id": name, "target_x": x, "target_y": y, "on_battle": "fight"}
    while (reply := arena.call("navigate_to", **trip))["outcome"] == "timeout" or reply.get("cause") in WARNINGS:
        pass
    assert reply["outcome"] == "done", reply
    assert (arena.facts.maps[arena.read("map_id", 2)].name, arena.read("x"), arena.read("y")) == (name, x, y)


TRIPS = {
    "boulders in a row": (("CIANWOOD_GYM", 4, 8), ("CIANWOOD_GYM", 4, 2)),
    "ice and trainers": (("MAHOGANY_GYM", 4, 16), ("MAHOGANY_GYM", 5, 4)),
    "boulders down to the ice": (("ICE_PATH_1F", 4, 19), ("BLACKTHORN_CITY", 36, 10)),
    "bridges of boulders": (("BLACKTHORN_GYM_1F", 1, 9), ("BLACKTHORN_GYM_1F", 5, 4)),
    "whirlpool": (("ROUTE_27", 78, 11), ("ROUTE_27", 61, 13)),
    "waterfalls": (("TOHJO_FALLS", 12, 15), ("TOHJO_FALLS", 24, 15)),
    "darkness and rocks": (("ROUTE_46", 14, 7), ("DARK_CAVE_VIOLET_ENTRANCE", 3, 14)),
    "tree": (("ILEX_FOREST", 8, 27), ("ILEX_FOREST", 8, 23)),
    "lift": (("GOLDENROD_DEPT_STORE_1F", 2, 2), ("GOLDENROD_DEPT_STORE_B1F", 9, 5)),
}


def test_stairs_that_are_wrongly_thought_uncovered_end_the_trip(traveller):
    put(traveller, "MAHOGANY_MART_1F", 6, 3)
    story = traveller.session.story
    stairs = traveller.facts.map_named["MAHOGANY_MART_1F"]
    story.learn(story.plot.opener(stairs.id, stairs.swaps[0]).key, True)
    reply = traveller.call("navigate_to", target_map_id="TEAM_ROCKET_BASE_B1F")
    assert (reply["outcome"], "still covered" in reply["reason"]) == ("blocked", True)


@pytest.mark.parametrize(("start", "goal"), TRIPS.values(), ids=TRIPS)
def test_a_trip_gets_past(traveller, start, goal):
    put(traveller, *start)
    go(traveller, *goal)
