"""What the menus show with sprites reaches the grid as symbols."""

import pytest

from gen2.sprite_symbols import with_drawn_symbols
from pokemon.symbols import PICTURE

KEYS = {
    8: " A B C D E F G H I",
    10: " J K L M N O P Q R",
    12: " S T U V W X Y Z  ",
    14: " - ? ! / . ,      ",
    16: " lower  DEL   END ",
}
KEYBOARD = tuple(PICTURE + KEYS.get(row, " " * 18) + PICTURE for row in range(18))


def written(grid, row, column, cells):
    return (*grid[:row], grid[row][:column] + cells + grid[row][column + len(cells) :], *grid[row + 1 :])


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
