"""One short tour of Kanto that calls every tool, in the order in which it is played.

In each step, `game.test` makes a call that is under test, and `game.call` one that only prepares for it. The step
then checks the effect. Names are given in English on every release, as an agent may.
"""

import base64
import re

import cv2
import numpy as np
import pytest

from common.errors import GbrigError
from gen1.battery import read_trainer
from gen1.charmap import decode_name
from tests.matrix import battery
from tests.matrix.battery import Member
from tests.matrix.console import HUMAN_ANSWER

PARTY = (
    Member("FEAROW", 50, ("FLY", "PECK", "GROWL")),
    Member("GOLDUCK", 40, ("SURF", "STRENGTH", "CUT", "DIG")),
    Member("HYPNO", 40, ("SOFTBOILED", "TELEPORT", "FLASH", "POUND")),
    Member("EEVEE", 30, ("TACKLE", "GROWL", "TAIL WHIP", "BITE"), hp=5),
    Member("PIKACHU", 21, ("THUNDERSHOCK", "QUICK ATTACK"), about_to_grow=True),
)
BAG = {"POTION": 9, "ULTRA BALL": 30, "TM34": 1, "TM06": 1, "WATER STONE": 1, "NUGGET": 3, "SUPER ROD": 1}
MONEY = 50_000
# The start menu covers the screen's top right corner. Pixel 144,8 is its paper, and is darker in the bedroom.
PROFILE = """version = 1
[regions]
entry = { x = 96, y = 16, width = 56 }
[probes]
paper = { x = 144, y = 8, width = 4, height = 3, shades = [0] }
[actions]
tap = { script = "tap:{key} wait:900" }
"""
BEDROOM = "REDS_HOUSE_2F"
SURFING = 2

IN_A_NEW_GAME, WITH_A_TEAM = [], []


def in_a_new_game(step):
    IN_A_NEW_GAME.append(step)
    return step


def with_a_team(step):
    WITH_A_TEAM.append(step)
    return step


def furnish(save, rom, facts):
    battery.furnish(save, rom.read_bytes(), facts, party=PARTY, bag=BAG, money=MONEY, rested_in="ROUTE_10")


def _name(game):
    return "サトシ" if game.facts.language == "ja" else "Kim"


@in_a_new_game
def begin(game):
    assert game.test("do_action", action="text")["screen"] == "main_menu"
    game.test("set_options")
    assert game.test("choose", option="NEW GAME")["screen"] == "name_choice"
    game.test("type_name", name=_name(game))
    game.test("choose", option="2")
    at = game.facts.release.ram
    assert decode_name(game.ram[at.player_name :][: at.name_bytes], game.facts.language) == _name(game)
    assert game.place == (BEDROOM, 3, 6)


@in_a_new_game
def set_options(game):
    game.test("set_options", text_speed="slow", animations=True, battle_style="shift")
    assert game.byte(battery.OPTIONS) & 0xCF == 0x05
    game.test("set_options")
    assert game.byte(battery.OPTIONS) & 0xCF == 0xC1


@in_a_new_game
def say(game):
    game.test("say", text="Setting off")
    assert "Setting off" in "".join(path.read_text() for path in game.settings.record.rglob("*.jsonl"))


@in_a_new_game
def save_and_switch_off(game):
    game.test("save_game")
    game.test("quit_emulator")
    assert not game.host.running
    assert read_trainer(game.settings.save.read_bytes(), game.facts.game).name == _name(game)


@with_a_team
def switch_on_and_continue(game):
    game.call("wait", seconds=1)
    before = game.frame
    game.test("load_rom", rom_path=str(game.settings.rom))
    assert game.frame < before
    game.test("continue_game")
    assert (game.map.endswith("HOUSE_2F"), game.species) == (True, [member.species for member in PARTY])


@with_a_team
def read_the_menus(game):
    card = game.test("refresh_state", what="card")
    assert (card["money"], len(card["badges"])) == (MONEY, 8)
    bag = game.test("refresh_state", what="bag")["bag"]
    assert {game.facts.item_named[item["name"]].key: item.get("count", 1) for item in bag} == BAG
    party = game.test("refresh_state", what="party")["party"]
    assert [(member["species"], member["hp"]) for member in party] == [(each.species, each.hp) for each in game.party]
    party = game.test("refresh_state", what="moves")["party"]
    assert [[move["name"] for move in member["moves"]] for member in party] == [
        [move.name for move in member.moves] for member in game.party
    ]


@with_a_team
def look(game):
    state = game.test("get_game_state")
    assert (state["map"], state["player"]["x"], state["player"]["y"], state["money"]) == (*game.place, game.money)
    info = game.test("get_emulator_info")
    assert (info["frame"], info["model"], info["game"]) == (game.frame, game.settings.model, game.facts.game)
    game.test("get_screenshot")
    parts = game.portal.call(game.client.call_tool, "get_screenshot", {}).content
    encoded = base64.b64decode(next(part.data for part in parts if part.type == "image"))
    picture = cv2.imdecode(np.frombuffer(encoded, np.uint8), cv2.IMREAD_COLOR)
    assert picture.shape[0] * 160 == picture.shape[1] * 144
    assert picture.std() > 20


@with_a_team
def draw_the_maps(game):
    _, x, y = game.place
    near, whole = game.test("get_collision_map"), game.test("get_wide_map")
    assert near["rows"][y - near["top_left"]["y"]][x - near["top_left"]["x"]] == "@"
    assert whole["rows"][y][x] == "@"
    assert near["rows"][3][4] == whole["rows"][y - 1][x] == "#"  # the player's own console
    assert [way["map"] for way in whole["exits"]] == ["REDS_HOUSE_1F"]


@with_a_team
def press_buttons(game):
    """The way goes round the room and never turns back, since Yellow's Pikachu would stop a first press."""
    game.call("navigate_to", target_x=1, target_y=5)
    game.test("press_button", button="up")
    assert game.place[1:] == (1, 4)
    game.test("press_buttons", buttons=["up", "up"])
    assert game.place[1:] == (1, 2)
    game.test("hold_button", button="right", frames=24)
    assert game.place[1:] == (3, 2)
    game.test("press_button_fast", button="right", wait_frames=40)
    assert game.place[1:] == (4, 2)
    game.test("press_buttons_fast", buttons=["right", "down"], interval_ms=400)
    before = game.frame
    game.test("wait", seconds=1)
    assert (game.place[1:], game.frame - before >= 60) == ((5, 3), True)
    game.test("play_script", script="tap:down wait:500")
    assert game.place[1:] == (5, 4)
    game.test("do_action", action="walk", direction="down", count=2)
    assert game.place[1:] == (5, 6)


@with_a_team
def wait_for_the_start_menu(game):
    """Each wait begins before what it waits for has shown."""
    label = game.facts.release.language.label("OPTION")
    for tool, arguments in (
        ("wait_for_text", {"pattern": re.escape(label)}),
        ("wait_for_probe", {"probes": ["144,8"], "shades": [0]}),
        ("wait_for_picture", {"until": "change"}),
    ):
        game.call(tool, "not_seen", timeout_s=0.1, **arguments)
        game.call("hold_button", None, button="start", frames=3, wait_frames=0)
        assert game.test(tool, **arguments)["waited_ms"] > 0
        assert game.test("wait_for_picture", until="settle")["waited_ms"] >= 500
        assert game.start_menu_is_open
        game.test("close_menus")
        assert not game.start_menu_is_open


@with_a_team
def keep_a_journal(game):
    for text in ("Win", "Rest", "Shop"):
        game.test("objectives", action="add", text=text)
    game.test("objectives", action="done", id=1)
    game.test("objectives", action="drop", id=2)
    listed = game.test("objectives")["objectives"]
    assert {each["text"]: each.get("done", False) for each in listed} == {"Win": True, "Shop": False}
    game.test("notes", topic="plan", text="Go north")
    assert game.test("notes")["notes"] == {"plan": "Go north"}


@with_a_team
def ask_for_help(game):
    assert game.test("ask_human", question="Which way?")["answer"] == HUMAN_ANSWER
    assert "SAFARI_ZONE_SECRET_HOUSE" in str(game.test("get_hint", about="surf")["hint"])


@with_a_team
def use_items(game):
    game.test("use_item", item="potion", target="eevee")
    assert (game.member("EEVEE").hp, game.bag["POTION"]) == (25, 8)
    game.test("use_item", item="bide", target="eevee", move="growl")
    assert list(game.moves("EEVEE")) == ["TACKLE", "BIDE", "TAIL WHIP", "BITE"]
    game.call("use_item", "new_move", item="TM06", target="eevee")
    game.test("learn_move", forget="tail whip")
    assert list(game.moves("EEVEE")) == ["TACKLE", "BIDE", "TOXIC", "BITE"]
    game.test("use_item", item="water stone", target="4")
    assert game.species[3] == "VAPOREON"
    assert not game.bag.keys() & {"TM34", "TM06", "WATER STONE"}


@with_a_team
def toss(game):
    before = game.bag["POTION"]
    game.test("manage_item", action="toss", item="potion", count=2)
    assert game.bag["POTION"] == before - 2


@with_a_team
def refuse_held_items(game):
    """These came with Generation II, so all that is right here is a refusal that presses nothing."""
    before = game.frame
    for action in ("give", "take", "register"):
        with pytest.raises(GbrigError, match="no item can be held"):
            game.test("manage_item", action=action, item="potion", pokemon="eevee")
    assert game.frame == before


@with_a_team
def softboiled(game):
    giver, taker = game.party[2], game.party[3]
    game.test("use_field_move", move="SOFTBOILED", target="4")
    assert (game.party[2].hp, game.party[3].hp) == (giver.hp - giver.max_hp // 5, taker.hp + giver.max_hp // 5)


@with_a_team
def leave_the_house(game):
    game.test("navigate_smart", target_type="exit")
    assert game.map == "PALLET_TOWN"
    before = game.place
    game.test("navigate_smart", target_type="explore", direction="down")
    assert game.place[2] > before[2]


@with_a_team
def surf(game):
    game.test("navigate_to", target_map_id="pallet town", target_x=5, target_y=13)
    assert game.place == ("PALLET_TOWN", 5, 13)
    game.call("press_button", None, button="down")
    game.test("use_field_move", move="SURF")
    assert (game.field("walk_bike_surf_state"), game.place[2]) == (SURFING, 14)


@with_a_team
def go_to_the_grass(game):
    game.test("navigate_smart", target_type="transition", direction="up", on_battle="run")
    assert game.map == "ROUTE_1"
    game.call("navigate_to", target_x=10, target_y=29, on_battle="run")
    game.test("navigate_smart", None, target_type="grass", on_battle="run")
    _, x, y = game.place
    game_map = game.facts.map_named["ROUTE_1"]
    tileset = game.facts.tilesets[game_map.tileset]
    block = tileset.blocks[game_map.blocks[y // 2 * (game_map.width // 2) + x // 2]]
    assert block[(y % 2 * 2 + 1) * 4 + x % 2 * 2] == tileset.grass


def _meet_something(game):
    game.test("hunt", None, species=["pidgey", "rattata"])
    assert game.in_battle
    assert game.battler("enemy_mon").species in (game.local("PIDGEY"), game.local("RATTATA"))


@with_a_team
def take_turns(game):
    _meet_something(game)
    reply = game.test("battle", action="look")
    enemy = game.battler("enemy_mon")
    assert (reply["battle"]["enemy"]["name"], reply["battle"]["enemy"]["level"]) == (enemy.name, enemy.level)
    before = game.moves("FEAROW")["GROWL"]
    game.test("battle", action="move", name="growl")
    assert game.moves("FEAROW")["GROWL"] == before - 1
    hp, potions = game.party[3].hp, game.bag["POTION"]
    game.test("battle", action="item", name="potion", target="4")
    assert (game.party[3].hp, game.bag["POTION"]) == (hp + 20, potions - 1)
    game.test("battle", action="switch", name="golduck")
    assert game.battler("battle_mon").species == game.local("GOLDUCK")
    game.test("battle", action="run")
    assert not game.in_battle
    assert any(enemy.name in message for message in game.test("get_heard")["heard"])


@with_a_team
def flee_and_fight(game):
    _meet_something(game)
    before = game.moves("FEAROW")
    game.test("battle", action="flee")
    assert (game.in_battle, game.moves("FEAROW")) == (False, before)
    _meet_something(game)
    game.test("battle", action="auto")
    assert (game.in_battle, game.battler("enemy_mon").hp) == (False, 0)


@with_a_team
def train_by_a_policy(game):
    game.test("set_battle_policy", items=["potion"], heal_below=90)
    potions = game.bag["POTION"]
    game.test("train", level=22, pokemon="pikachu")
    assert game.member("PIKACHU").level == 22
    assert game.bag.get("POTION", 0) < potions
    game.call("set_battle_policy", items=[])


@with_a_team
def catch(game):
    game.test("hunt", species=["pidgey", "rattata"], ball="ultra ball")
    assert game.species[5] in ("PIDGEY", "RATTATA")


@with_a_team
def swap(game):
    before = game.species
    game.test("manage_party", action="swap", pokemon="hypno", place=2)
    assert game.species[1] == "HYPNO"
    assert sorted(game.species) == sorted(before) != game.species != before


@with_a_team
def visit_the_dark(game):
    game.test("use_field_move", move="TELEPORT")
    assert game.map == "ROUTE_10"
    game.call("navigate_to", target_map_id="ROCK_TUNNEL_1F", on_battle="run", shortcuts="none")
    game.test("use_field_move", move="FLASH")
    assert game.field("map_pal_offset") == 0
    assert not game.byte(battery.STATUS_FLAGS_1) & 1
    game.test("use_field_move", move="STRENGTH")
    assert game.byte(battery.STATUS_FLAGS_1) & 1
    game.test("use_field_move", move="DIG")
    assert game.map == "ROUTE_10"


@with_a_team
def fly_and_cut(game):
    game.test("use_field_move", move="FLY", target="vermilion")
    assert game.map == "VERMILION_CITY"
    game.call("navigate_to", target_x=15, target_y=17)
    game.call("press_button", None, button="down")
    assert game.place[1:] == (15, 17)
    game.test("use_field_move", move="CUT")
    game.call("press_button", button="down")
    assert game.place[1:] == (15, 18)


@with_a_team
def shop(game):
    money = game.money
    reply = game.test("shop", sell={"nugget": 1}, buy={"super potion": 3, "repel": 1})
    assert (game.map, game.money) == ("VERMILION_MART", money + 5000 - 3 * 700 - 350)
    assert (game.bag["NUGGET"], game.bag["SUPER POTION"], game.bag["REPEL"]) == (2, 3, 1)
    assert sorted(reply["bought"].values()) == [1, 3]


@with_a_team
def buy_and_sell(game):
    money = game.money
    game.test("manage_item", action="buy", item="poke ball", count=2)
    assert (game.bag["POKé BALL"], game.money) == (2, money - 400)
    game.test("manage_item", action="sell", item="poke ball")
    assert (game.bag["POKé BALL"], game.money) == (1, money - 300)


@with_a_team
def accept_a_gift(game):
    reply = game.test("talk_to", who="fishing guru", map="VERMILION_OLD_ROD_HOUSE", answers=["yes"])
    assert "OLD ROD" in game.bag
    assert "unused_answers" not in reply


@with_a_team
def heal(game):
    assert any(member.hp < member.max_hp for member in game.party)
    game.test("navigate_smart", target_type="heal")
    assert all(member.hp == member.max_hp for member in game.party)


@with_a_team
def store_items(game):
    balls = game.bag["ULTRA BALL"]
    game.test("manage_item", action="deposit", item="ultra ball", count=3)
    assert (game.bag["ULTRA BALL"], game.pc_items["ULTRA BALL"]) == (balls - 3, 3)
    game.test("manage_item", action="withdraw", item="ultra ball", count=2)
    assert (game.bag["ULTRA BALL"], game.pc_items["ULTRA BALL"]) == (balls - 1, 1)


@with_a_team
def use_the_boxes(game):
    game.test("manage_party", action="deposit", pokemon="hypno")
    assert (game.box, "HYPNO" in game.species) == (["HYPNO"], False)
    game.test("manage_party", action="change_box", box=2)
    assert (game.open_box, game.box) == (2, [])
    boxes = game.test("manage_party", action="list_boxes")["boxes"]
    assert boxes == {str(n): [] for n in range(2, game.facts.release.boxes + 1)} | {"1": [f"{game.local('HYPNO')} L40"]}
    game.test("manage_party", action="withdraw", pokemon="hypno")
    assert (game.species[-1], game.open_box, game.box) == ("HYPNO", 1, [])


@with_a_team
def read_everything(game):
    reply = game.test("refresh_state")
    assert (reply["money"], len(reply["bag"])) == (game.money, len(game.bag))
    assert [[move["pp"] for move in member["moves"]] for member in reply["party"]] == [
        [move.pp for move in member.moves] for member in game.party
    ]


@with_a_team
def use_a_profile(game):
    """This comes last, since a font that has been taught replaces the pack's."""
    assert "menu" in game.test("list_profiles")["profiles"]
    assert game.test("load_profile", name="menu")["probes"] == ["paper"]
    game.test("action", name="tap", parameters={"key": "start"})
    assert game.start_menu_is_open
    assert game.test("probe_pixels")["on"] == ["paper"]
    label = game.seen.menu.options[0]
    column = game.seen.text[2].index(label)
    region = f"{8 * column},16,{8 * (19 - column)},8"
    assert game.test("read_hud", region=region)["hud"] == {region: label}
    taught = "abcdefg"[: len(label)]
    game.test("teach_font", text=taught, at=f"{8 * column},16")
    assert game.call("read_hud", region=region)["hud"] == {region: taught}
