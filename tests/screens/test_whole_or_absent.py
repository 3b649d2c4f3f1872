"""A name, number or list is whole and possible, or it is absent."""

import pytest

from gen1.screens.parser import parse
from pokemon.memory.recall import Recall
from pokemon.observation import Card, Item, Pokemon
from pokemon.screens.broken_boxes import leave_scene_in_doubt
from pokemon.vision.boxes import with_left_sides, with_right_sides


def bag(canvas, *entries):
    return canvas().box(10, 0, 19, 15).item_list(*entries)


def battle(canvas, **panels):
    return canvas(fill=" ").panels(**panels).says("Hm.")


def test_an_item_that_can_be_only_one_is_completed_in_the_menu_and_the_text(canvas):
    seen = bag(canvas, ("POKé ░ALL", "× 1"), ("ESCAPE RO░░", "× 2"), "OAKṣ P░RCEL", "CAN░EL").seen
    assert seen.menu.options == ("POKé BALL", "ESCAPE ROPE", "OAK's PARCEL", "CANCEL")
    assert (seen.items[1], seen.text[6].strip()) == (Item("ESCAPE ROPE", 2), "ESCAPE ROPE")


@pytest.mark.parametrize("label", ["TM0░", "░░░░░░ ROPE", "ESCAPE RO", "POTIUN"])
def test_a_list_with_an_item_that_is_ambiguous_mostly_unread_cut_short_or_misread_is_absent(canvas, label):
    seen = bag(canvas, ("POTION", "× 1"), (label, "× 2"), "CANCEL").seen
    assert (seen.screen, seen.menu, seen.items) == ("bag", None, ())


def test_names_of_another_language_are_not_taken_for_misreadings(canvas):
    assert bag(canvas, ("CORDE SORTIE", "× 1"), "RETOUR").seen.menu.options == ("CORDE SORTIE", "RETOUR")


@pytest.mark.parametrize("count", ["×1░", "× ░"])
def test_a_count_with_an_unread_digit_is_absent_and_leaves_the_remembered_bag_alone(canvas, count):
    recall = Recall(canvas().facts)
    whole, unread = (bag(canvas, ("POTION", shown), "CANCEL").seen for shown in ("×12", count))
    assert (unread.menu.options, unread.items) == (("POTION", "CANCEL"), ())
    for frame, seen in enumerate([whole] * 5 + [canvas().says("Not now.").seen] * 5 + [unread] * 5):
        remembered = recall.feed(seen, frame)
    assert remembered.bag == (Item("POTION", 12),)


@pytest.mark.parametrize(("between", "count"), [((), 12), (("Used one.",), None)])
def test_a_count_with_unread_tens_keeps_its_remembered_value_until_the_item_is_used(canvas, between, count):
    recall = Recall(canvas().facts)
    whole, unread = (bag(canvas, ("POTION", shown), "CANCEL").seen for shown in ("×12", "×░2"))
    for frame, seen in enumerate([whole] * 5 + [canvas().says(said).seen for said in between] * 5 + [unread] * 5):
        remembered = recall.feed(seen, frame)
    assert remembered.bag == (Item("POTION", count),)


@pytest.mark.parametrize("lines", [("▶░░░░░", " STAY"), ("▶LEAVE", " ST░Y"), ("▶LEAVE", " ░TAY")])
def test_a_menu_with_an_unread_option_is_absent(canvas, lines):
    seen = canvas().says("Well?").box(5, 3, 19, 9).put(6, 5, *lines).seen
    assert (seen.scene, seen.menu, seen.dialogue) == ("menu", None, "Well?")


@pytest.mark.parametrize("lost", [range(4), range(8, 18)])
def test_a_menu_whose_box_is_cropped_is_absent(canvas, lost):
    drawn = canvas().box(5, 0, 19, 10).put(6, 2, " ONE", " TWO", "▶THREE", " FOUR")
    assert len(drawn.seen.menu.options) == 4
    for row in lost:
        drawn.put(0, row, "░" * 20)
    assert drawn.seen.menu is None


def test_a_menu_of_which_only_the_middle_third_is_drawn_yet_is_absent(canvas):
    seen = canvas().put(10, 6, "│▶ITEM   │", "│        │", "│ Kim    │", "│        │", "│ SAVE   │", step=1).seen
    assert (seen.screen, seen.menu) == (None, None)


def start_menu(canvas, name, last):
    return canvas().box(10, 0, 19, 13).put(11, 2, "▶POKéMON", " IT░M", f" {name}", " SAVE", " OPTION", f" {last}").seen


def test_the_start_menu_survives_unread_letters_and_an_unread_name(canvas):
    assert start_menu(canvas, "K░m", "E░IT").menu.options == ("POKéMON", "ITEM", "\ufffd", "SAVE", "OPTION", "EXIT")
    seen = start_menu(canvas, "Kim", "░░░░")
    assert (seen.screen, seen.menu) == ("start_menu", None)


def test_the_fixed_words_of_a_question_and_of_the_battle_menu_are_completed(canvas):
    asked = canvas().says("Sure?").box(14, 7, 19, 11).put(15, 8, "▶Y░S", " NO").seen
    assert (asked.screen, asked.menu.options) == ("yes_no", ("YES", "NO"))
    commands = battle(canvas).box(8, 12, 19, 17).put(9, 14, "▶FI░HT ꝐⱮ", " ITEM  R░N").seen
    assert commands.menu.options == ("FIGHT", "PKMN", "ITEM", "RUN")


def test_a_word_with_an_unread_letter_is_marked_in_the_text(canvas):
    assert canvas().says("a fi░e da░░").seen.text[14].strip() == "a fi\ufffde da\ufffd\ufffd"


def test_a_kana_under_an_unread_tile_may_be_voiced(canvas):
    assert canvas("red-jp").says("かさり").put(2, 13, "░").seen.dialogue is None


def test_an_enemy_is_completed_and_a_nickname_is_not(canvas):
    panels = battle(canvas, enemy="CHARMELEO░", player="CHARMELEO░").seen.battle
    assert (panels.enemy.name, panels.player.name, panels.player.level) == ("CHARMELEON", None, 12)


def test_an_enemy_that_is_a_species_but_for_a_letter_has_no_name(canvas):
    assert battle(canvas, enemy="ZUBAI").seen.battle.enemy == Pokemon(level=7, hp_fraction=0.5)


@pytest.mark.parametrize("figures", [" 23/  7", " 23/ 7 ", "░23/ 75"])
def test_hp_that_the_game_could_not_show_is_absent(canvas, figures):
    player = battle(canvas).put(11, 10, figures).seen.battle.player
    assert (player.name, player.hp, player.max_hp) == ("ONIX", None, None)


def test_an_empty_bar_beside_plenty_of_hp_discredits_both_bars(canvas):
    panels = battle(canvas).put(12, 9, "▯" * 6).seen.battle
    assert (panels.player.hp, panels.player.hp_fraction, panels.enemy.hp_fraction) == (30, None, None)


def test_a_battle_is_known_by_its_pictures_though_something_lies_over_it(canvas):
    drawn = canvas(fill=" ").says("Go!").put(1, 6, *["░" * 6] * 6, step=1).put(8, 3, "░░░")
    assert drawn.seen.scene == "battle"


@pytest.mark.parametrize("right, down", [(1, 0), (0, 1)])
def test_a_shake_of_a_whole_tile_gives_nothing_and_cannot_reach_the_memory(canvas, right, down):
    still = battle(canvas, player="CHARMELEON", hp=23, max_hp=75)
    shaken = parse(tuple((" " * right + row)[:20] for row in ((" " * 20,) * down + still.grid)[:18]), still.facts)
    assert (shaken.scene, shaken.battle, any(shaken.text)) == ("unknown", None, False)
    recall = Recall(still.facts)
    for frame, seen in enumerate([canvas(fill=" ").party(("CHARMELEON", 12, 23, 75)).seen] * 5 + [shaken] * 20):
        remembered = recall.feed(seen, frame)
    assert (remembered.party[0].hp, remembered.party[0].max_hp) == (23, 75)


@pytest.mark.parametrize("column, row", [(4, 2), (14, 2), (18, 0)], ids=["last name", "last level", "status"])
def test_a_party_with_an_unread_member_is_absent(canvas, column, row):
    seen = canvas(fill=" ").party(("Rocky", 12, 9, 40, "PSN"), ("ZUBAT", 7, 20, 22)).put(column, row, "░").seen
    assert (seen.screen, seen.party, seen.menu) == ("party", None, None)


def test_the_party_lists_icons_are_no_unread_letters_but_those_below_them_are(canvas):
    seen = canvas(fill=" ").party(("Rocky", 12, 9, 40)).put(1, 0, "░░").put(2, 14, "░").seen
    assert (seen.text[0].split()[0], seen.text[14].split()[0]) == ("Rocky", "P\ufffdck")


def test_a_card_leaves_out_a_name_or_a_time_that_is_partly_unread(canvas):
    drawn = canvas().box(4, 0, 19, 9).put(5, 2, "PLAYER K░m", "BADGES       2", "POKéDEX     14", "TIME     ░2:45")
    assert drawn.seen.card == Card(None, 2, 14, None)
    assert drawn.put(17, 6, "░").seen.card is None


def test_a_question_in_a_box_as_wide_as_the_main_menu_is_not_that(canvas):
    assert canvas().says("Which?").box(0, 0, 14, 5).put(1, 2, "▶THIS", " THAT").seen.screen == "choice"


@pytest.mark.parametrize("marks", ["゛ ゛", " ゛ ゛", ""])
def test_an_enemys_name_keeps_its_voicing_while_a_shake_moves_the_marks(canvas, marks):
    panel = canvas("red-jp", fill=" ").put(1, 1, "  ヒートルⅬ6", "┃♥╞███▯▯▯╡", "┗━━━━━━━━◣", step=1).says("あ")
    seen = panel.put(3, 0, marks).seen
    assert (seen.battle.enemy.species, seen.text[:2]) == ("ビードル", ("", "   ビードルL6"))


@pytest.mark.parametrize("before", ["░" * 7, " "])
def test_one_letter_in_a_row_of_unread_tiles_is_no_text(canvas, before):
    assert canvas(fill=" ").panels().put(0, 16, before + "[" + "░" * 10).seen.text[16] == ""


@pytest.mark.parametrize(("count", "lost"), [(1, ["░" * 20]), (2, ["░" * 20]), (2, ["░" * 20] * 2)])
def test_a_party_list_that_has_lost_its_top_is_still_one_with_no_members(canvas, count, lost):
    seen = canvas(fill=" ").party(*[("ONIX", 12, 30, 40)] * count).put(0, 0, *lost, step=1).seen
    assert (seen.scene, seen.screen, seen.party) == ("menu", "party", None)


def test_a_members_bar_that_lies_where_an_enemys_would_is_no_battle(canvas):
    seen = canvas(fill=" ").put(1, 1, "ONIX      Ⅼ12", " ♥╞██████╡ 30/ 40", "ZUBAT     Ⅼ7", step=1).seen
    assert (seen.scene, seen.battle) == ("unknown", None)


def test_the_bag_over_a_battle_is_one_although_the_corner_of_the_frame_is_covered(canvas):
    seen = battle(canvas).item_list("POTION", "CANCEL").says("Not now.").put(0, 2, "░░░░", "░░░", step=1).seen
    assert seen.scene == "battle"


def test_a_sticker_in_the_corner_does_not_make_a_battle_of_a_portrait(canvas):
    portrait = canvas(fill=" ").put(8, 4, *["░░░░"] * 7, step=1).says("Hello.")
    assert portrait.put(14, 1, *["░░░░"] * 3, step=1).seen.scene == "dialogue"


@pytest.mark.parametrize(
    ("cover", "in_doubt"),
    [((), False), ((1, 8, "░"), True), ((0, 10, "░░░", "░░░"), True), ((0, 12, "░░░░", "░░░░"), True)],
)
def test_a_box_that_is_partly_covered_may_hide_a_cursor_or_the_text_box(canvas, cover, in_doubt):
    screen = canvas().box(0, 7, 5, 11).put(2, 8, "ONE", "TWO").says("Well?")
    screen = screen.put(*cover, step=1) if cover else screen
    assert leave_scene_in_doubt(screen.seen, screen.grid) == in_doubt


def test_a_crop_invents_no_box_from_a_rule_or_from_a_bottom_edge(canvas):
    ruled = canvas(fill=" ").put(14, 8, "▒────░", "▒ MAP░").grid
    assert with_right_sides(ruled) == ruled
    low = canvas().box(0, 8, 5, 12).put(0, 0, *["░"] * 18, step=1).grid
    assert with_left_sides(low)[12].startswith("└")


def test_an_enemys_name_is_whole_although_a_shake_has_both_moved_and_spoilt_its_marks(canvas):
    panel = canvas("red-jp", fill=" ").put(1, 1, "  スハットⅬ6", "┃♥╞███▯▯▯╡", "┗━━━━━━━━◣", step=1).says("あ")
    assert panel.put(4, 0, "░░").seen.text[1] == "   ズバットL6"


@pytest.mark.parametrize("left", [11, 12])
def test_a_party_list_under_a_menu_whose_cursor_is_covered_is_not_named(canvas, left):
    party = canvas(fill=" ").party(("ONIX", 12, 30, 40)).box(11, 11, 19, 17).put(13, 12, "ONE", "TWO")
    seen = party.put(left, 11, "░░", "░░", step=1).seen
    assert (seen.scene, seen.screen, seen.menu) == ("menu", None, None)


def test_a_name_outside_any_box_leaves_the_scene_in_doubt(canvas):
    screen = canvas(fill=" ").put(1, 0, "ZUBAT  ░░░").says("Well?")
    assert (screen.seen.scene, leave_scene_in_doubt(screen.seen, screen.grid)) == ("dialogue", True)


def test_one_letter_at_the_edge_of_a_drawing_is_no_text(canvas):
    assert canvas(fill=" ").panels().put(12, 3, "░░░░░░A").seen.text[3] == ""


def test_a_full_bar_beside_figures_that_are_not_full_is_left_out(canvas):
    panel = canvas(fill=" ").panels().put(10, 9, "♥╞██████╡", " 152/153", step=1).says("Well?").seen.battle.player
    assert (panel.hp, panel.hp_fraction) == (152, None)


def test_a_column_of_hp_bars_is_no_battle(canvas):
    assert canvas(fill=" ").put(10, 5, *["♥╞██████╡"] * 3).seen.scene == "unknown"


def test_the_few_letters_left_of_a_riddled_word_are_unread_too(canvas):
    assert canvas(fill=" ").says("A░l░░░B░░ GO░D").seen.text[14] == " " + "\ufffd" * 9 + " GO\ufffdD"


def test_a_portrait_with_a_sticker_where_a_pokemon_would_stand_leaves_the_scene_in_doubt(canvas):
    screen = canvas(fill=" ").put(6, 6, *["░░░░░"] * 5, step=1).put(1, 8, *["░░░░"] * 3, step=1).says("Well?")
    assert (screen.seen.scene, leave_scene_in_doubt(screen.seen, screen.grid)) == ("battle", True)


def test_an_option_is_kept_although_a_stickers_edge_beside_it_passes_for_a_bars_end(canvas):
    menu = canvas().box(0, 0, 8, 7).put(1, 2, "▶ONE", " TWO", "╡SIX").seen.menu
    assert menu.options == ("ONE", "TWO", "SIX")
