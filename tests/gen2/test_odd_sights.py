"""Vision reads the real games' banners, dark roofs, thin sprites and flat sea. Memory puts the player there."""

from dataclasses import replace

import numpy as np
import pytest

from calibration.shading import native_screen
from hal.buttons import Button
from pokemon.dialogue.redrawing import may_be_garbled
from pokemon.navigation.recovery import find_position
from pokemon.vision.reader import ScreenReader
from pokemon.world.view import standing
from tests.gen2.arena import open_arena
from tests.gen2.test_travel import put

YOUNGSTER = 22
DUNGEON_ON_A_SUPER_GAME_BOY = np.array([(255, 255, 255), (74, 115, 173), (165, 165, 123), (0, 0, 0)], np.uint8)


@pytest.fixture
def crystal(rom, tmp_path):
    with open_arena(rom("crystal"), tmp_path, perception="vision", model="cgb") as arena:
        arena.party(("FERALIGATR", 50))
        yield arena


def seen_after(arena, frames):
    arena.rig.wait(frames)
    return arena.session.seen


@pytest.mark.parametrize(("name", "x", "y"), [("MAHOGANY_TOWN", 8, 14), ("VIOLET_CITY", 31, 26)])
def test_the_player_is_placed_under_the_banner(crystal, name, x, y):
    put(crystal, name, x, y)
    looks = [seen_after(crystal, frames) for frames in (48, *[4] * 24)]
    assert {(seen.map, seen.player.x, seen.player.y) for seen in looks} == {(name, x, y)}


@pytest.mark.parametrize(
    ("name", "x", "y", "thing"),
    [("ROUTE_30", 5, 41, (0, -2)), ("ROUTE_36", 35, 11, (0, -2)), ("VERMILION_CITY", 33, 10, (1, -2))],
    ids=["fruit tree", "Sudowoodo", "Snorlax"],
)
def test_a_thing_too_thin_to_hash_is_seen(crystal, name, x, y, thing):
    put(crystal, name, x, y)
    assert [(npc.dx, npc.dy) for npc in seen_after(crystal, 240).npcs if npc.dy < 0] == [thing]


def test_the_player_stays_placed_while_the_sea_turns_flat(crystal):
    put(crystal, "CIANWOOD_CITY", 22, 27)
    crystal.rig.wait(200)
    crystal.rig.press("right", "right", "right")
    looks = [seen_after(crystal, 8) for _ in range(24)]
    assert {(seen.map, seen.player.x, seen.player.y) for seen in looks} == {("CIANWOOD_CITY", crystal.read("x"), 27)}
    assert crystal.read("x") >= 24


def test_a_bicycle_is_not_lost_in_the_grass(crystal):
    crystal.write("key_items", [1, crystal.facts.item_named["BICYCLE"].id, 0xFF])
    crystal.forget()
    put(crystal, "ROUTE_37", 8, 6)
    crystal.rig.wait(200)
    crystal.call("use_item", item="BICYCLE")
    ridden = [crystal.call("navigate_to", target_x=x, target_y=y)["player"] for x, y in ((8, 4), (5, 4))]
    assert {player.get("riding") for player in ridden} == {"bicycle"}


def test_the_flashes_before_a_battle_in_grey_are_no_cave_and_no_other_map(rom, tmp_path):
    with open_arena(rom("gold"), tmp_path, perception="vision", model="dmg") as gold:
        gold.party(("FERALIGATR", 50))
        put(gold, "GOLDENROD_UNDERGROUND", 6, 7)  # in a trainer's sight
        looks = []
        for _ in range(12):
            gold.session.tap(Button.B, 4)
            looks += [gold.session.step(1) for _ in range(60)]
    assert looks[-1].scene == "battle"
    assert {(seen.map, seen.dark) for seen in looks if seen.scene == "overworld"} <= {("GOLDENROD_UNDERGROUND", False)}


def test_a_search_for_the_player_gives_way_to_a_battle_that_is_opening(crystal):
    put(crystal, "GOLDENROD_UNDERGROUND", 6, 7)  # in a trainer's sight
    assert crystal.session.wait_until(lambda seen: seen.dialogue, 600)
    for _ in range(12):
        crystal.session.tap(Button.B, 4)
        if crystal.session.wait_until(lambda seen: seen.scene == "transition", 60):
            break
    find_position(crystal.session, standing)
    assert crystal.session.seen.scene == "battle"


def test_an_earthquake_is_no_step(crystal):
    put(crystal, "SPROUT_TOWER_3F", 11, 10)
    crystal.rig.wait(100)
    crystal.session.tap(Button.UP, 20)
    crystal.session.wait(20)
    looks = [crystal.session.step(1) for _ in range(80)]
    assert {seen.player.y for seen in looks if seen.player} == {crystal.read("y")} == {9}


def test_goldenrod_s_store_is_not_confused_with_celadon_s_on_the_stairs(crystal):
    put(crystal, "GOLDENROD_CITY", 24, 29)
    crystal.rig.wait(100)
    for floor in ("1F", "2F", "3F", "4F"):
        name = f"GOLDENROD_DEPT_STORE_{floor}"
        assert crystal.call("navigate_to", target_map_id=name).get("map") == name


def spoil_tiles(arena, first):
    """Do what PyBoy's stray DMA does: fill the background's tiles from this one on."""
    for address in range(0x9000 + 16 * first, 0x9800):
        arena.memory[address] = 2


def test_a_battle_with_spoilt_graphics_is_redrawn_and_won(crystal):
    crystal.trainer(YOUNGSTER)
    assert crystal.session.wait_until(lambda seen: seen.prompt, 900)
    spoil_tiles(crystal, 0x60)
    assert seen_after(crystal, 8).scene == "unknown"
    assert crystal.call("do_action", action="text")["screen"] == "battle_menu"
    assert crystal.fight()["scene"] == "overworld"


@pytest.mark.parametrize("is_talking", [True, False])
def test_a_map_with_spoilt_graphics_is_redrawn(crystal, is_talking):
    put(crystal, "NEW_BARK_TOWN", 8, 9)
    crystal.rig.wait(200)
    crystal.rig.press("up", *["a"] * is_talking)
    spoil_tiles(crystal, 1)
    assert seen_after(crystal, 8).scene == "unknown"
    assert crystal.call("navigate_to", target_x=9, target_y=9)["cause"] == "unexpected_screen"
    assert crystal.call("navigate_to", target_x=9, target_y=9)["outcome"] == "done"


def test_a_console_is_not_thought_to_spoil_its_graphics(crystal):
    put(crystal, "NEW_BARK_TOWN", 8, 9)
    crystal.rig.wait(200)
    spoil_tiles(crystal, 1)
    crystal.rig.wait(8)
    assert may_be_garbled(crystal.session)
    crystal.session.link = replace(crystal.session.link, is_emulated=False)
    assert not may_be_garbled(crystal.session)


@pytest.mark.parametrize(("game", "model"), [("gold", "dmg"), ("silver", "cgb")])
def test_the_copyright_notice_in_the_credits_is_no_title(rom, tmp_path, game, model):
    with open_arena(rom(game), tmp_path, perception="vision", model=model) as arena:
        arena.party(("FERALIGATR", 50))
        put(arena, "HALL_OF_FAME", 4, 13)
        arena.rig.wait(100)
        assert arena.call("do_action", action="text")["cause"] == "won"
        assert arena.call("continue_game")["map"] == "NEW_BARK_TOWN"


def test_a_super_game_boy_s_dungeon_is_read_with_no_game_named(rom, tmp_path):
    with open_arena(rom("gold"), tmp_path, perception="vision", model="dmg") as arena:
        put(arena, "SPROUT_TOWER_1F", 9, 13)
        arena.rig.wait(100)
        shades = arena.session.state.screen().shades
    seen = ScreenReader().read(native_screen(DUNGEON_ON_A_SUPER_GAME_BOY[shades]))
    assert (seen.map, seen.player.x, seen.player.y) == ("SPROUT_TOWER_1F", 9, 13)


@pytest.mark.parametrize(("game", "model", "pace"), [("gold", "dmg", 7), ("silver", "cgb", 4)])
def test_the_position_lasts_through_the_opening_of_a_trainer_s_battle(rom, tmp_path, game, model, pace):
    with open_arena(rom(game), tmp_path, perception="vision", model=model) as arena:
        arena.party(("FERALIGATR", 50))
        put(arena, "GOLDENROD_UNDERGROUND", 6, 7)  # in a trainer's sight
        for _ in range(12):
            arena.session.tap(Button.B, 4)
            for _ in range(60 // pace):
                arena.session.step(pace)
        seen = arena.call("do_action", action="text")
    assert (seen["screen"], seen["map"]) == ("battle_menu", "GOLDENROD_UNDERGROUND")
    assert (seen["player"]["x"], seen["player"]["y"]) == (6, 7)
