import pytest
from hypothesis import given
from hypothesis import strategies as st

from gen1.charmap import decode_name
from gen1.screens.parser import parse
from pokemon import symbols
from pokemon.observation import Card, Item, Move, Pokemon, Quantity, Stats
from vision.observation import Menu


def test_a_text_box_over_the_map_is_dialogue(canvas):
    seen = canvas().says("Itṣ a fine day", "for ꝐⱮ!         ▼").seen
    assert (seen.scene, seen.dialogue, seen.prompt) == ("dialogue", "It's a fine day for PKMN!", True)


def test_scenery_that_looks_like_letters_is_not_text(canvas):
    assert not any(canvas().put(3, 4, "- I  o").seen.text)
    assert [row.strip() for row in canvas().put(3, 4, "-").says("Hello").seen.text if row.strip()] == ["Hello"]


def test_lines_caught_in_mid_scroll_are_still_read(canvas):
    assert canvas().says().put(1, 13, "one line", "and another").seen.dialogue_lines == ("one line", "and another")


def test_a_line_under_a_sprite_is_not_guessed(canvas):
    assert canvas().says("Hal░░f hidden").seen.dialogue is None


@pytest.mark.parametrize("column, row", [(0, 11), (0, 12), (8, 11), (18, 11)])
def test_someone_overlapping_the_edge_of_a_box_does_not_hide_it(canvas, column, row):
    drawn = canvas().says("Mind the gap").put(column, row, "░░")
    assert drawn.put(column, row + 1, "░░" if row == 11 else "░").seen.dialogue == "Mind the gap"


def test_voicing_marks_join_their_kana_and_borrowed_letters_take_their_words_script(canvas):
    drawn = canvas("red-jp").says("りホンと かさり").put(2, 13, "゛").put(7, 13, "゛")
    assert drawn.seen.dialogue == "リボンと かざり"


def test_of_stacked_menus_the_one_with_the_cursor_is_reported(canvas):
    drawn = canvas().box(10, 0, 19, 15).item_list(("POTION", "× 3"), "BICYCLE", ("TM01", "×12"), "CANCEL", cursor=2)
    assert drawn.seen.screen == "bag"
    assert drawn.seen.menu == Menu(("POTION", "BICYCLE", "TM01", "CANCEL"), "TM01", 2, scrolls=True)
    assert drawn.seen.items == (Item("POTION", 3), Item("BICYCLE"), Item("TM01", 12))
    drawn.put(5, 8, "▷").box(13, 10, 19, 14).put(14, 11, " USE", "▶TOSS")
    assert (drawn.seen.screen, drawn.seen.menu.selected) == ("item_action", "TOSS")


def test_a_shop_gives_prices_money_and_the_quantity_until_it_is_answered(canvas):
    drawn = canvas().box(0, 0, 10, 6).put(1, 1, "▷BUY").box(11, 0, 19, 2).put(14, 1, "¥900").says("Browse away.")
    drawn.item_list(("POTION", "¥300"), "CANCEL")
    assert (drawn.seen.screen, drawn.seen.money, drawn.seen.items) == ("shop_buy", 900, (Item("POTION", price=300),))
    drawn.put(5, 4, "▷").box(7, 9, 19, 11).put(8, 10, "×02    ¥600")
    assert drawn.seen.quantity == Quantity(2, 600)
    assert drawn.says("POTION?").seen.quantity is None


def test_a_japanese_list_has_its_counts_on_the_same_row(canvas):
    drawn = canvas("red-jp").box(12, 0, 19, 13).box(4, 2, 19, 12).put(5, 4, "▶つきのいし    × 2", " やめる")
    assert drawn.seen.items == (Item("つきのいし", 2),)


def test_a_long_japanese_name_may_touch_its_price(canvas):
    drawn = canvas("red-jp").box(4, 2, 19, 12).put(5, 4, "▶なんてもなおしよ1500円", " わさマシン01 3000円", " やめる")
    assert drawn.seen.items == (Item("なんてもなおしよ", price=1500), Item("わさマシン01", price=3000))


def test_a_list_of_floors_is_a_lift(canvas):
    assert canvas().item_list("B1F", "B2F", "CANCEL").seen.screen == "lift"


def test_both_battle_panels_are_read(canvas):
    battle = canvas(fill=" ").panels().says().seen.battle
    assert battle.enemy == Pokemon("ZUBAT", "ZUBAT", 7, hp_fraction=0.5)
    assert battle.player == Pokemon("ONIX", level=12, hp=30, max_hp=40, hp_fraction=0.75)


@pytest.mark.parametrize("shown, level, status", [("100", 100, None), (" PAR", None, "PAR")])
def test_the_level_sign_gives_way_to_three_digits_or_a_status(canvas, shown, level, status):
    enemy = canvas(fill=" ").panels().put(4, 1, shown).says().seen.battle.enemy
    assert (enemy.name, enemy.level, enemy.status) == ("ZUBAT", level, status)


def move_list(canvas, *info):
    drawn = canvas(fill=" ").panels().says().box(4, 12, 19, 17).put(5, 13, " TACKLE", "▶BUBBLE", " -", " -", step=1)
    return drawn.box(0, 8, 10, 12).put(1, 9, *info, step=1).seen


def test_the_move_list_leaves_out_empty_slots_and_gives_the_selected_moves_pp(canvas):
    seen = move_list(canvas, "TYPE/", " WATER", "     7/30")
    assert seen.battle.player.moves == (Move("TACKLE"), Move("BUBBLE", 7, 30, "WATER"))


def test_pp_left_over_from_the_last_move_is_not_given_to_the_next(canvas):
    assert move_list(canvas, "TYPE/", " NORMAL", "    35/35").battle.player.moves[1] == Move("BUBBLE")


def test_the_party_list_gives_every_member(canvas):
    seen = canvas(fill=" ").party(("Rocky", 12, 0, 40, "FNT"), ("ZUBAT", 7, 20, 22, "PSN"), cursor=1).seen
    assert seen.party == (
        Pokemon("Rocky", None, 12, 0, 40, status="FNT"),
        Pokemon("ZUBAT", None, 7, 20, 22, status="PSN"),  # it may be a nickname
    )
    assert seen.menu.selected == "ZUBAT"


def test_the_level_up_box_gives_stats(canvas):
    drawn = canvas(fill=" ").panels().says().box(9, 2, 19, 11).put(15, 4, " 21", " 34", "105", "  9")
    assert (drawn.seen.screen, drawn.seen.pokemon[0].stats) == ("level_up", Stats(21, 34, 105, 9))


def test_badges_are_read_only_if_all_eight_places_are_legible(canvas):
    drawn = canvas(fill=" ").put(2, 2, "NAME/Kim", "MONEY/¥52", "TIME/  3░07")
    drawn.put(3, 12, "◆◆  ☺☺  ◆◆  ☺☺", "☺☺  ☺☺  ☺☺  ◆◆", step=3)
    assert (drawn.seen.badges, drawn.seen.money) == (("BOULDER", "THUNDER", "EARTH"), 52)
    assert drawn.seen.card == Card("Kim", time="3:07")
    assert drawn.put(7, 12, "░░").seen.badges is None


def test_a_lone_picture_in_the_middle_is_an_evolution(canvas):
    assert canvas(fill=" ").put(8, 4, "░░░░", "░░░░").says("Look!").seen.screen == "evolution"


def test_names_decode_as_the_screen_spells_them():
    assert decode_name(bytes([0x54, 0x7F, 0x81, 0xBD, 0x50, 0x80]), "en") == "POKé B's"
    assert decode_name(bytes([0x9B, 0xD8, 0xE3, 0x0A, 0xE3, 0x50]), "ja") == "フリーザー"


@given(
    st.sampled_from(["red", "red-jp"]),
    st.lists(st.tuples(st.integers(0, 359), st.sampled_from("▶▷░│─┌┐└┘ 1Ⅼ×゛▔▒┃╞")), max_size=30),
    st.integers(0, 359),
)
def test_a_damaged_or_shifted_grid_never_raises(canvas, game, damage, shift):
    drawn = canvas(game, " ").panels().says("Hm.").item_list(("POTION", "× 3"), "CANCEL")
    cells = list("".join(drawn.grid))
    for place, symbol in damage:
        cells[place] = symbol
    flat = "".join(cells[shift:] + cells[:shift])
    assert len(parse(tuple(flat[start : start + 20] for start in range(0, 360, 20)), drawn.facts).text) == 18


def test_an_arrow_left_under_a_question_is_no_prompt(canvas):
    seen = canvas().says("Sure?", "▼".rjust(18)).box(14, 7, 19, 11).put(15, 8, "▶YES", " NO").seen
    assert (seen.screen, seen.prompt) == ("yes_no", False)


def test_words_outside_any_box_are_kept(canvas):
    seen = canvas(fill=" ").put(4, 3, "Well played").seen
    assert (seen.scene, seen.text[3].strip()) == ("unknown", "Well played")


@pytest.mark.parametrize(
    "game, column, row, words, is_map",
    [
        ("red", 1, 0, "ROUTE 9", True),
        ("red-jp", 0, 1, "9はん とうろ", True),
        ("red-jp", 0, 1, "19はん すいとう", True),
        ("red", 0, 0, "9999999", False),
        ("red-jp", 0, 1, "9999999", False),
    ],
)
def test_the_nines_of_a_battle_wipe_are_no_place_on_the_town_map(canvas, game, column, row, words, is_map):
    assert (canvas(game).put(column, row, words).seen.screen == "town_map") == is_map


@pytest.mark.parametrize(
    "game, column, row, words, is_map",
    [
        ("red", 1, 0, "CLOYSTER", False),
        ("red", 1, 0, "CHARMANDER's NEST", True),
        ("red-jp", 0, 1, f"  コラッタ{symbols.LEVEL}12", False),
        ("red-jp", 0, 1, "  コラッタ ねむり", False),
        ("red-jp", 0, 1, "コラッタの すみか", True),
    ],
)
def test_an_enemys_name_alone_above_a_flash_is_no_place(canvas, game, column, row, words, is_map):
    assert (canvas(game).put(column, row, words).seen.screen == "town_map") == is_map


def test_an_enemys_panel_above_a_flash_is_no_place_on_the_town_map(canvas):
    seen = canvas("red").put(1, 0, "GYARADOS").put(1, 3, symbols.HUD_LEFT_CORNER + symbols.HUD_LINE * 7).seen
    assert (seen.scene, seen.screen) == ("battle", None)


def test_yellows_box_menu_has_a_sixth_option(canvas):
    options = (" WITHDRAW", " DEPOSIT", " RELEASE", " CHANGE BOX", " PRINT BOX", " SEE YA!")
    assert canvas("yellow").box(0, 0, 13, 13).put(1, 2, *options).put(1, 2, "▶").seen.screen == "pokemon_pc"


def test_more_pp_than_the_maximum_costs_only_that_moves_figures(canvas):
    drawn = canvas(fill=" ").put(1, 7, "№.095").box(0, 8, 19, 17).put(2, 9, "BIND", "TACKLE", "-", "-")
    moves = drawn.put(14, 10, "25/20", " 9/35").seen.pokemon[0].moves
    assert [(move.name, move.pp) for move in moves] == [("BIND", None), ("TACKLE", 9)]
