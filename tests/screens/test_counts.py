"""Item counts over 99, and a list's ▼ caught in mid-blink."""

import numpy as np
import pytest

from gen1.rom import read_art, read_facts
from gen1.screens.counts import with_overflowed_tens
from gen1.screens.parser import parse
from pokemon.observation import Item, Quantity
from pokemon.vision.reader import ScreenReader
from pokemon.vision.remembered import Fact
from tests.vision.toy_game import screen


def bag(canvas, count):
    entries = ("POTION", "× 3"), ("RARE CANDY", count), "HM04", ("NUGGET", "× 6")
    return canvas().box(10, 0, 19, 15).item_list(*entries)


@pytest.mark.parametrize(("tile", "count"), [(0, 109), (2, 129), (15, 259), (16, None), (None, None)])
def test_a_count_over_99_is_read_from_its_scenery_tile_or_left_out_of_a_whole_list(canvas, tile, count):
    drawn = bag(canvas, "×░9")
    seen = parse(with_overflowed_tens(drawn.grid, lambda *_: tile), drawn.facts)
    assert seen.items == (Item("POTION", 3), Item("RARE CANDY", count), Item("HM04"), Item("NUGGET", 6))


def test_a_japanese_count_over_99_is_read_on_its_own_row(canvas):
    drawn = canvas("red-jp").box(12, 0, 19, 13).box(4, 2, 19, 12).put(5, 4, "▶つきのいし    ×░2", " やめる")
    assert drawn.seen.items == (Item("つきのいし"),)
    assert parse(with_overflowed_tens(drawn.grid, lambda *_: 3), drawn.facts).items == (Item("つきのいし", 132),)


def test_the_box_that_asks_how_many_goes_over_99(canvas):
    drawn = bag(canvas, "×99").put(5, 4, "▷").box(15, 9, 19, 11).put(16, 10, "×░9")
    assert parse(with_overflowed_tens(drawn.grid, lambda *_: 2), drawn.facts).quantity == Quantity(129)


def test_a_half_drawn_arrow_does_not_hide_the_last_count(canvas):
    assert bag(canvas, "× 1").put(18, 11, "░").seen.items[-1] == Item("NUGGET", 6)


def test_vision_never_misreads_the_tens_in_any_tileset(canvas, rom):
    data = rom("red").read_bytes()
    art, reader = read_art(data, read_facts(data)), ScreenReader(["red"])
    glyphs = dict(reversed(art.glyphs)) | {" ": np.zeros((8, 8), np.uint8)}
    grid, counts = bag(canvas, "×░9").grid, []
    for tiles in art.scenery.values():
        for tile, frames in enumerate(tiles[:16]):
            if np.count_nonzero(frames[0]) > 1:  # white tens look like none
                cells = np.array([[glyphs.get(symbol, frames[0]) for symbol in row] for row in grid])
                read = reader.read(screen(cells.transpose(0, 2, 1, 3).reshape(144, 160))).items[1]
                assert read.count in (None, 109 + 10 * tile)
                counts.append(read.count)
    assert counts.count(None) < len(counts) / 4


@pytest.mark.parametrize(("count", "verdict"), [(129, "agreed"), (None, "missing"), (9, "disagreed")])
def test_the_shadow_takes_an_absent_count_for_missing(count, verdict):
    assert Fact("bag", (Item("RARE CANDY", count),), (Item("RARE CANDY", 129),)).verdict == verdict
