"""Generation II's screens are parsed whole or not at all. The grids are made up, in the games' layout."""

import pytest

from gen2.screens.parser import parse
from pokemon.observation import Item, Pokemon, Quantity, Stats
from pokemon.packs import load_facts
from pokemon.symbols import HUD_LEFT_CORNER

TEXT_BOX = {12: "┌" + "─" * 18 + "┐", **dict.fromkeys(range(13, 17), "│" + " " * 18 + "│"), 17: "└" + "─" * 18 + "┘"}
PACK = {0: "░" * 20, **dict.fromkeys(range(1, 12), "░" * 5), **TEXT_BOX}
PARTY = {1: "▶  SPARK      17/ 20", 2: "     PSNⅬ5 ♥╞█████▯╡", 3: "   EGG", 5: " CANCEL"}


def read(rows):
    return parse(tuple(rows.get(row, "").ljust(20) for row in range(18)), load_facts("crystal"))


def test_the_arrow_on_the_border_is_a_prompt():
    rows = TEXT_BOX | {14: "│Good morning.     │"}
    waiting = read(rows | {17: "└" + "─" * 17 + "▼┘"})
    assert (waiting.scene, waiting.dialogue, waiting.prompt) == ("dialogue", "Good morning.", True)
    assert not read(rows).prompt


def test_the_party_has_ailments_and_eggs():
    seen = read(PARTY)
    assert seen.party == (Pokemon("SPARK", level=5, hp=17, max_hp=20, status="PSN"), Pokemon("EGG", egg=True))
    assert seen.menu.options == ("SPARK", "EGG", "CANCEL")


def test_a_party_with_an_unread_name_is_left_out():
    seen = read(PARTY | {3: "   E░G"})
    assert (seen.screen, seen.party, seen.menu) == ("party", None, None)


def test_machines_go_by_number():
    seen = read(PACK | {2: "░░░░░31▶MUD-SLAP", 3: "░░░░░            × 2", 4: "░░░░░H1 CUT", 6: "░░░░░   CANCEL"})
    assert seen.menu.options == ("TM31", "HM01", "CANCEL")
    assert seen.items == (Item("TM31", 2, pocket="machines"), Item("HM01", pocket="machines"))


@pytest.mark.parametrize("count", ["× ░", "░░3", ""])
def test_a_pocket_with_an_unread_count_gives_no_items(count):
    seen = read(PACK | {2: "░░░░░  ▶POTION", 3: "░░░░░            " + count})
    assert (seen.menu.selected, seen.items) == ("POTION", ())


def test_a_quantity_has_its_price():
    box = {15: "│      ┌───────────┐", 16: "│      │×03    ¥600│", 17: "└──────└───────────┘"}
    assert read(TEXT_BOX | box).quantity == Quantity(3, 600)


def test_speed_is_the_last_of_the_five_stats():
    values = {9 + 2 * place: f"{value:20}" for place, value in enumerate((11, 12, 13, 14, 15))}
    (shown,) = read({0: "░░░░░░░ №.155 Ⅼ5", 2: "░░░░░░░ SPARK"} | values).pokemon
    assert (shown.species, shown.stats) == ("CYNDAQUIL", Stats(11, 12, speed=15, special=13, special_defense=14))


def test_an_empty_pocket_does_not_say_which_it_is():
    assert read(PACK | {2: "░░░░░  ▶CANCEL"}).pocket == "empty"
    assert read(PACK | {2: "░░░░░  ▶BICYCLE"}).pocket == "key_items"


def test_a_description_is_a_caption_until_the_item_is_chosen():
    text = {14: "│Two wheels.       │"}
    browsing, chosen = read(PACK | text | {2: "░░░░░  ▶BICYCLE"}), read(PACK | text | {2: "░░░░░  ▷BICYCLE"})
    assert (browsing.dialogue, browsing.dialogue_lines, chosen.dialogue_lines) == (
        "Two wheels.",
        (),
        ("Two wheels.", ""),
    )


def test_the_money_over_the_text_box_hides_no_offer():
    money = {11: "┌───────┐", 12: "│  ¥3000│──────────┐", 13: "└───────┘          │", 14: "│Yours for ¥150.   │"}
    seen = read(PACK | money | {2: "░░░░░  ▷POTION"})
    assert (seen.money, seen.dialogue) == (3000, "Yours for ¥150.")


def test_the_map_for_fly_is_a_list_of_one_town():
    seen = read({0: "░░Where?          ░░", 1: "░ AZALEA TOWN     ░░"})
    assert (seen.screen, seen.menu.options, seen.menu.scrolls) == ("fly", ("AZALEA TOWN",), True)


@pytest.mark.parametrize(
    ("enemy", "ours", "levels"), [(" Ⅼ2 ♂", " Ⅼ21♀", (2, 21)), ("Ⅼ2", "Ⅼ21", (2, 21)), ("Ⅼ40", "100", (40, 100))]
)
def test_a_level_is_read_with_or_without_a_gender(enemy, ours, levels):
    rows = {0: " VOLTORB", 1: " " * 5 + enemy, 2: "  ♥╞██████╡", 3: " " + HUD_LEFT_CORNER}
    rows |= {7: " " * 10 + "STARYU", 8: " " * 13 + ours, 9: " " * 10 + "♥╞██████╡"}
    battle = read(rows | TEXT_BOX).battle
    assert (battle.enemy.level, battle.player.level) == levels
