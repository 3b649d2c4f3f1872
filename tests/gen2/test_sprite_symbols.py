"""What the menus show with sprites reaches the grid as symbols."""

import pytest

from gen2.sprite_symbols import with_drawn_symbols, written
from pokemon.symbols import PICTURE

KEYS = {
    8: " A B C D E F G H I",
    10: " J K L M N O P Q R",
    12: " S T U V W X Y Z  ",
    14: " - ? ! / . ,      ",
    16: " lower  DEL   END ",
}
KEYBOARD = tuple(PICTURE + KEYS.get(row, " " * 18) + PICTURE for row in range(18))


@pytest.mark.parametrize(
    ("row", "column", "width", "cursor"), [(8, 1, 2, 1), (12, 17, 2, 17), (16, 2, 5, 1), (16, 8, 5, 8), (16, 14, 5, 14)]
)
def test_the_frame_around_a_key_becomes_a_cursor(row, column, width, cursor):
    framed = written(KEYBOARD, row, column, PICTURE * width)
    assert with_drawn_symbols(framed, None) == written(KEYBOARD, row, cursor, "▶")


@pytest.mark.parametrize(("column", "width"), [(2, 0), (2, 1), (2, 2), (1, 3)])
def test_other_damage_to_a_keyboard_is_no_cursor(column, width):
    damaged = written(KEYBOARD, 8, column, PICTURE * width)
    assert with_drawn_symbols(damaged, None) == damaged


def drawn(rows):
    return tuple(rows.get(row, "").ljust(20) for row in range(18))


def test_a_badge_is_known_by_the_blank_tiles_that_it_covers():
    faces = dict.fromkeys((11, 12, 14, 15), "   ░░░ ░░░ ░░░ ░░░")
    card = drawn({2: "  NAME/ADA"} | faces)
    covered = written(written(written(card, 11, 6, "░"), 12, 6, "░"), 14, 2, "░")  # the last is a speck
    assert with_drawn_symbols(covered, None) == written(written(card, 11, 6, "◆"), 12, 6, "░")


@pytest.mark.parametrize(
    ("spoilt", "name"), [("FERALIGAT░", "FERALIGATR"), ("GATOR    ░", "GATOR     "), ("ALLIGATOR░", "ALLIGATOR░")]
)
def test_the_frame_in_the_pc_becomes_a_cursor_and_no_letter_is_invented(spoilt, name):
    edges = dict.fromkeys((2, 13), "        └──────────┘") | {14: " FERALIGATR", 15: "┌" + "─" * 18 + "┐"}
    empty = drawn(dict.fromkeys(range(3, 13), "        │          │") | edges)
    framed = written(written(written(empty, 5, 8, "░" * 11), 6, 8, "░" + spoilt), 7, 8, "░" * 11)
    assert with_drawn_symbols(framed, None) == written(empty, 6, 8, "▶" + name)
