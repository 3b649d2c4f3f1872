"""One short tour of Johto that calls every tool. It shares the steps of Kanto's tour that need no place."""

from gen2.battery import read_trainer
from tests.matrix import johto_console, steps
from tests.matrix.battery import Member
from tests.matrix.johto_console import HAS_FLASH

PARTY = (
    Member("FEAROW", 50, ("FLY", "PECK", "GROWL", "SWEET SCENT")),
    Member("GOLDUCK", 40, ("SURF", "STRENGTH", "CUT", "DIG")),
    Member("HYPNO", 40, ("SOFTBOILED", "TELEPORT", "FLASH", "MILK DRINK")),
    Member("EEVEE", 30, ("TACKLE", "GROWL", "TAIL WHIP", "HEADBUTT"), hp=5),
    Member("PIKACHU", 21, ("THUNDERSHOCK", "WHIRLPOOL", "WATERFALL", "ROCK SMASH"), about_to_grow=True),
)
MAX_QUESTIONS = 4
BEDROOM = "PLAYERS_HOUSE_2F"
SURFING, LUCKY_CHANNEL_TUNE = 4, 18


def furnish(save, rom, facts):
    johto_console.furnish(save, facts, party=PARTY, bag=steps.BAG, money=steps.MONEY, rested_in="VIOLET_CITY")


def begin(game):
    assert game.test("do_action", action="text")["screen"] == "main_menu"
    game.test("set_options")
    game.test("choose", option="NEW GAME")
    for option in (*["Boy"] * (game.facts.game == "crystal"), "DAY 10 o'clock", "YES", "1", "YES"):
        game.call("choose", option=option)
    game.test("type_name", name="Kim")
    assert game.place == (BEDROOM, 3, 3)


def set_options(game):
    game.test("set_options", text_speed="slow", animations=True, battle_style="shift")
    assert game.field("options") & 0xC7 == 0x05
    game.test("set_options")
    assert game.field("options") & 0xC7 == 0xC1


def read_an_empty_pack(game):
    reply = game.test("refresh_state")
    assert (reply["bag"], reply["badges"], reply["money"]) == ([], [], 3000)


def save_and_switch_off(game):
    game.test("save_game")
    game.test("save_game")  # the second asks whether to overwrite the first
    game.test("quit_emulator")
    assert not game.host.running
    assert read_trainer(game.settings.save.read_bytes(), game.facts.game).name == "Kim"


def draw_the_maps(game):
    _, x, y = game.place
    near, whole = game.test("get_collision_map"), game.test("get_wide_map")
    assert near["rows"][y - near["top_left"]["y"]][x - near["top_left"]["x"]] == whole["rows"][y][x] == "@"
    assert whole["rows"][0][3] == "#"
    assert [way["map"] for way in whole["exits"]] == ["PLAYERS_HOUSE_1F"]


def press_buttons(game):
    game.call("navigate_to", target_x=1, target_y=5)
    game.call("navigate_to", target_x=1, target_y=4)
    game.test("press_button", button="up")
    assert game.place[1:] == (1, 3)
    game.test("press_buttons", buttons=["right", "right", "right"])  # the first only turns the player
    assert game.place[1:] == (3, 3)
    game.test("hold_button", button="right", frames=10)
    assert game.place[1:] == (4, 3)
    game.test("press_button_fast", button="right", wait_frames=40)
    assert game.place[1:] == (5, 3)
    game.test("press_buttons_fast", buttons=["right"], interval_ms=400)
    before = game.frame
    game.test("wait", seconds=1)
    assert (game.place[1:], game.frame - before >= 60) == ((6, 3), True)
    game.test("play_script", script="tap:right wait:500")
    assert game.place[1:] == (7, 3)
    game.test("do_action", action="walk", direction="down", count=2)
    assert game.place[1:] == (7, 5)


def ask_for_help(game):
    assert game.test("ask_human", question="Which way?")["answer"] == steps.HUMAN_ANSWER
    assert "DANCE_THEATER" in str(game.test("get_hint", about="surf")["hint"])


def use_items(game):
    game.test("use_item", item="potion", target="eevee")
    assert (game.member("EEVEE").hp, game.bag["POTION"]) == (25, 8)
    game.test("use_item", item="swagger", target="eevee", move="growl")
    assert list(game.moves("EEVEE")) == ["TACKLE", "SWAGGER", "TAIL WHIP", "HEADBUTT"]
    game.call("use_item", "new_move", item="TM06", target="eevee")
    game.test("learn_move", forget="tail whip")
    assert list(game.moves("EEVEE")) == ["TACKLE", "SWAGGER", "TOXIC", "HEADBUTT"]
    game.test("use_item", item="water stone", target="4", move="toxic")  # for the move that comes with the evolution
    assert (game.species[3], "BITE" in game.moves("VAPOREON")) == ("VAPOREON", True)
    assert not game.bag.keys() & {"TM34", "TM06", "WATER STONE"}


def hold_and_register(game):
    game.test("manage_item", action="give", item="nugget", pokemon="hypno")
    assert (game.member("HYPNO").held_item, game.bag["NUGGET"]) == ("NUGGET", 2)
    game.test("manage_item", action="give", item="ultra ball", pokemon="hypno")
    assert (game.seen.party[2].held_item, game.bag["NUGGET"]) == ("ULTRA BALL", 3)
    game.test("manage_item", action="take", pokemon="hypno")
    assert (game.member("HYPNO").held_item, game.bag["ULTRA BALL"]) == (None, 30)
    game.call("manage_item", "no_effect", action="take", pokemon="hypno")
    game.test("manage_item", action="register", item="super rod")
    assert game.field("registered") == game.facts.item_named["SUPER ROD"].id


def milk_drink(game):
    giver, taker = game.party[2], game.party[3]
    game.test("use_field_move", move="MILK DRINK", target="4")
    assert (game.party[2].hp, game.party[3].hp > taker.hp) == (giver.hp - giver.max_hp // 5, True)


def leave_the_house(game):
    game.test("navigate_smart", target_type="exit")
    assert game.map == "NEW_BARK_TOWN"
    before = game.place
    game.test("navigate_smart", target_type="explore", direction="down")
    assert game.place[2] > before[2]


def _travel(game, place, **more):
    """Go somewhere, and decline the phone number of any trainer who is beaten on the way."""
    for _ in range(MAX_QUESTIONS):
        reply = game.call("navigate_to", None, target_map_id=place, on_battle="fight", **more)
        if reply.get("cause") != "question":
            break
        game.call("choose", option="NO")
    assert (reply["outcome"], game.map) == ("done", place), reply


def _stand_before(game, place, x, y, direction):
    """Go to the square from which `direction` faces x,y, and face it."""
    dx, dy = {"up": (0, -1), "down": (0, 1), "left": (-1, 0), "right": (1, 0)}[direction]
    if game.map != place:
        _travel(game, place)
    _travel(game, place, target_x=x - dx, target_y=y - dy)
    if game.seen.player.facing != direction:  # a second press would ride into a waterfall or a whirlpool
        game.call("press_button", None, button=direction)
    assert game.place == (place, x - dx, y - dy), game.place


def _leave_any_battle(game):
    game.call("wait", seconds=4)  # for one that is opening
    if game.in_battle:
        game.call("battle", action="flee")


def headbutt(game):
    _stand_before(game, "NEW_BARK_TOWN", 17, 11, "right")
    game.test("use_field_move", move="HEADBUTT")
    assert any("did a HEADBUTT" in message for message in game.call("get_heard")["heard"])
    _leave_any_battle(game)


def surf(game):
    game.test("navigate_to", target_x=17, target_y=8)
    game.call("press_button", None, button="right")
    game.test("use_field_move", move="SURF")
    assert (game.field("player_state"), game.place[1]) == (SURFING, 18)


def waterfall_and_whirlpool(game):
    _stand_before(game, "TOHJO_FALLS", 9, 11, "up")
    game.test("use_field_move", move="WATERFALL")
    assert game.place[2] < 8
    _leave_any_battle(game)
    game.call("use_field_move", move="DIG")
    game.call("use_field_move", move="TELEPORT")  # Route 27 is in Kanto, from where Fly does not reach Johto
    game.call("use_field_move", move="FLY", target="cianwood")
    _stand_before(game, "ROUTE_41", 6, 30, "down")
    game.test("use_field_move", move="WHIRLPOOL")
    game.call("press_button", button="down")
    assert game.place[1:] == (6, 30)
    _leave_any_battle(game)


def go_to_the_grass(game):
    game.call("use_field_move", move="FLY", target="new bark")
    game.test("navigate_smart", target_type="transition", direction="left", on_battle="run")
    assert game.map == "ROUTE_29"
    game.test("navigate_smart", None, target_type="grass", on_battle="run")
    _leave_any_battle(game)
    game.test("use_field_move", move="SWEET SCENT")
    assert game.in_battle  # which it brings about only in grass
    _leave_any_battle(game)


def visit_the_dark(game):
    game.test("use_field_move", move="TELEPORT")
    assert game.map == "VIOLET_CITY"
    _travel(game, "ROUTE_31", target_x=34, target_y=6, shortcuts="none")
    game.call("hold_button", button="up", frames=24, wait_frames=120)  # a trip would light the cave by itself
    game.test("use_field_move", move="FLASH")
    assert game.field("status_flags") & HAS_FLASH
    game.test("use_field_move", move="STRENGTH")
    assert game.field("bike_flags") & 1
    _stand_before(game, "DARK_CAVE_VIOLET_ENTRANCE", 7, 14, "up")
    game.test("use_field_move", move="ROCK SMASH")
    _leave_any_battle(game)
    game.call("press_button", button="up")
    assert game.place[1:] == (7, 14)
    _leave_any_battle(game)
    game.test("use_field_move", move="DIG")
    assert game.map == "ROUTE_31"


def fly_and_cut(game):
    game.test("use_field_move", move="FLY", target="violet")
    assert game.map == "VIOLET_CITY"
    _stand_before(game, "VIOLET_CITY", 36, 19, "up")
    game.test("use_field_move", move="CUT")
    game.call("press_button", button="up")
    assert game.place[1:] == (36, 19)


def shop(game):
    money = game.money
    reply = game.test("shop", sell={"nugget": 1}, buy={"antidote": 3, "escape rope": 1})
    assert (game.map, game.money) == ("VIOLET_MART", money + 5000 - 3 * 100 - 550)
    assert (game.bag["NUGGET"], game.bag["ANTIDOTE"], game.bag["ESCAPE ROPE"]) == (2, 3, 1)
    assert sorted(reply["bought"].values()) == [1, 3]


def accept_a_gift(game):
    reply = game.test("talk_to", who="fishing guru", map="OLIVINE_GOOD_ROD_HOUSE", answers=["yes"], shortcuts="free")
    assert "GOOD ROD" in game.bag
    assert "unused_answers" not in reply


def use_the_pokegear(game):
    game.test("use_item", item="phone", target="mom")
    game.call("close_menus")
    assert any("Kim" in message for message in game.call("get_heard")["heard"][-12:])
    game.test("use_item", item="radio", target="lucky channel")
    assert game.field("map_music") == LUCKY_CHANNEL_TUNE


IN_A_NEW_GAME = (begin, set_options, steps.say, read_an_empty_pack, save_and_switch_off)
WITH_A_TEAM = (
    steps.switch_on_and_continue, steps.read_the_menus, steps.look, draw_the_maps, press_buttons,
    steps.wait_for_the_start_menu, steps.keep_a_journal, ask_for_help, use_items, hold_and_register, steps.toss,
    steps.softboiled, leave_the_house, use_the_pokegear, headbutt, surf, waterfall_and_whirlpool,
    go_to_the_grass, steps.take_turns, milk_drink,
    steps.flee_and_fight, steps.train_by_a_policy, steps.catch, steps.swap,
    visit_the_dark, fly_and_cut, shop, steps.buy_and_sell, accept_a_gift, steps.heal, steps.store_items,
    steps.use_the_boxes, steps.read_everything, steps.use_a_profile,
)  # fmt: skip
