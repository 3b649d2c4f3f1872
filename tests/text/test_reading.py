"""The text reader on fonts that it was not trained on."""

import cv2
import numpy as np
import pytest

from calibration.shading import native_screen
from tests.text.lettering import (
    BLACK,
    BLUE,
    FONT,
    GREY,
    WHITE,
    YELLOW,
    blank,
    fixed,
    outlined,
    page,
    paint,
    proportional,
    read,
    sans,
    scenery,
)
from vision.text.lines import UNKNOWN, Box
from vision.text.reader import TextReader
from vision.text.shapes import Shapes

SENTENCE = "The well went dry."


def test_ink_that_keeps_coming_back_is_classified_once_while_passing_ink_is_forgotten(monkeypatch):
    monkeypatch.setattr("vision.text.shapes.MAX_SHAPES", 10)
    letter, *passing = np.random.default_rng(1).random((101, 7, 6)) < 0.5
    shapes = Shapes({})
    for ink in passing:
        shapes.of([letter, ink])
    assert shapes.classified == 101
    shapes.of(passing[:1])
    assert shapes.classified == 102


def test_a_page_is_read_with_its_case_digits_and_punctuation():
    lines = ["The quick brown", "fox jumps over", "the lazy dog.", "It's 10:45, Zed!", "HP 23/78", "Ready? (Yes)"]
    assert read(page(*lines)) == lines


@pytest.mark.parametrize(("x", "y"), [(0, 0), (3, 61), (13, 136)])
@pytest.mark.parametrize(("ink", "ground"), [(BLACK, WHITE), (WHITE, BLUE), (GREY, WHITE), (BLUE, YELLOW)])
def test_a_line_is_read_anywhere_in_any_colours(x, y, ink, ground):
    assert read(paint(blank(ground), fixed(SENTENCE), x, y, ink)) == [SENTENCE]


@pytest.mark.parametrize(
    "ink",
    [proportional(SENTENCE), sans(SENTENCE), fixed(SENTENCE).repeat(2, 0)],
    ids=["proportional", "another font", "16 pixels tall"],
)
def test_other_ways_of_setting_a_line(ink):
    assert read(paint(blank(), ink, 5, 50)) == [SENTENCE]


def test_letters_that_touch_are_cut_apart():
    assert read(paint(blank(), proportional("open the chest", gap=0))) == ["open the chest"]


def test_a_shadow_is_not_part_of_a_letter():
    picture = paint(blank(), fixed(SENTENCE), 9, 65, BLACK)
    assert read(paint(picture, fixed(SENTENCE), 8, 64, GREY)) == [SENTENCE]


def test_outlined_writing_is_read_over_scenery():
    picture = outlined(scenery() // 2 + 40, fixed("GAME OVER"), 43, 60, WHITE, BLACK)
    assert read(picture) == ["GAME OVER"]


def test_hollow_letters_are_read_by_their_filling():
    ink = np.pad(proportional("SECRET", gap=3), 1)
    rim = cv2.dilate(ink.view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3))).view(bool)
    assert read(paint(blank(), rim & ~ink)) == ["SECRET"]


def test_a_row_of_one_strange_shape_is_not_a_number():
    assert read(paint(paint(blank(), fixed("O" * 14)), fixed("D D D"), 8, 100)) == []


def test_a_descender_may_touch_the_next_line():
    picture = paint(paint(blank(), fixed("a happy puppy"), 8, 64), fixed("THE LITTLE TREE"), 8, 72)
    assert read(picture) == ["a happy puppy", "THE LITTLE TREE"]


@pytest.mark.parametrize("sheet", ["outdoors", "indoors", "people"])
def test_scenery_is_not_writing(sheet):
    reader = TextReader()
    assert [read(scenery(sheet, seed), reader) for seed in range(3)] == [[]] * 3


def test_noise_is_not_writing():
    noise = np.random.default_rng(0).integers(0, 4, (144, 160, 1), np.uint8) * 85
    assert read(noise.repeat(3, 2)) == []


def test_names_are_not_corrected_into_words():
    lines = ["Hellp Worlt", "Grimble and Voss", "SWARD OF TIMF"]
    assert read(page(*lines)) == lines


def test_each_word_decides_what_a_shared_glyph_is():
    font = FONT | {"0": FONT["O"], "I": FONT["l"], "1": FONT["l"]}
    lines = ["GOLD COINS 2005", "a small hill", "ROOM 418"]
    assert read(page(*lines, font=font)) == lines


def test_a_small_letter_that_is_drawn_as_a_capital_takes_its_words_case():
    lines = ["after the coffee", "of a fine gift"]
    assert read(page(*lines, font=FONT | {"f": FONT["F"]})) == lines


def test_a_narrow_f_is_small_though_no_other_word_shows_it():
    narrow = np.pad(FONT["F"][:, :4], ((0, 0), (0, 4)))
    assert read(page("we found Fred", font=FONT | {"f": narrow})) == ["we found Fred"]


def test_a_comma_may_be_a_short_bar():
    comma = np.zeros((8, 8), bool)
    comma[6:8, 1] = True
    assert read(page("Well, then.", font=FONT | {",": comma})) == ["Well, then."]


def test_a_lone_zero_is_read_in_the_style_of_other_writing():
    assert read(page("RECORD", "0")) == ["RECORD", "0"]


def test_a_dotted_ground_is_not_punctuation():
    assert read(page(".....PUSH.....")) == ["PUSH"]


def test_a_word_whose_first_letter_is_too_large_is_not_given_without_it():
    picture = paint(page("  the  nchanted"), FONT["E"].repeat(2, 0), 57, 9)
    assert read(picture) == [f"the {UNKNOWN}chanted"]


def test_a_speck_above_a_word_is_not_given_as_an_accent():
    picture = page("a new game")
    picture[[16, 17], [85, 84]] = BLACK
    assert read(picture)[0] in ("a new game", f"a new gam{UNKNOWN}")


def test_lamps_are_not_zeros():
    picture = page("FUEL")
    for x in range(44, 68, 8):
        cv2.circle(cv2.circle(picture, (x, 19), 3, GREY, -1), (x, 19), 3, BLACK)
    assert "0" not in read(picture)[0]


def test_a_glyph_that_is_no_letter_is_an_admitted_gap():
    blot = np.pad(np.indices((7, 7)).sum(0) % 2 == 0, (0, 1))
    assert read(page("Ask for Zor#ak", font=FONT | {"#": blot})) == [f"Ask for Zor{UNKNOWN}ak"]


def test_a_cursor_is_a_mark_beside_its_line():
    first, second = TextReader().read(native_screen(page("▶NEW GAME", " OPTIONS")))
    assert (first.text, second.text) == ("NEW GAME", "OPTIONS")
    assert [(mark.character, mark.box) for mark in first.marks] == [("▶", Box(8, 16, 6, 7))]
    assert not second.marks
    assert first.glyphs[1].shape == first.glyphs[-1].shape != first.glyphs[0].shape


def test_what_has_changed_is_read_as_a_new_reader_would():
    reader, picture = TextReader(), paint(page("First line here"), fixed("and the last"), 8, 128)
    for length in range(3, len(SENTENCE) + 1):
        read(paint(picture.copy(), fixed(SENTENCE[:length])), reader)
    assert read(paint(picture.copy(), fixed(SENTENCE)), reader) == ["First line here", SENTENCE, "and the last"]
    assert read(picture, reader) == ["First line here", "and the last"]


def test_scenery_far_from_a_change_is_not_read_again_but_words_typed_over_it_are():
    reader, land, pieces = TextReader(), scenery(), []
    land[56:72, 40:] = WHITE
    read(land, reader)
    shapes_of = reader._shapes.of
    reader._shapes.of = lambda inks: pieces.extend(inks) or shapes_of(inks)
    read(paint(land.copy(), np.ones((8, 4), bool), 4, 100), reader)
    near_one_sprite = len(pieces)
    read(paint(land.copy(), np.ones((8, 1), bool) & (np.arange(152) % 24 == 0), 4, 100), reader)
    assert 0 < 2 * near_one_sprite < len(pieces) - near_one_sprite
    for length in range(1, 15):
        lines = read(paint(land.copy(), fixed("Mind the well."[:length]), 44, 60), reader)
    assert lines == ["Mind the well."]


def test_a_full_page_is_read_over_several_looks_and_given_with_its_own_screen():
    lines = ["The quick brown", "fox jumps over", "the lazy dog.", "PACK MY BOX WITH", "FIVE DOZEN JUGS", "0123456789"]
    reader, first, later = TextReader(), native_screen(page(*lines)), native_screen(blank())
    assert reader.follow(first, may_wait=False) is None
    reading = next(filter(None, (reader.follow(later, may_wait=False) for _ in range(9))))
    assert (reading.screen, [line.text for line in reading.lines]) == (first, lines)
    assert reader.read(later) == ()


def test_following_motion_gives_no_stale_line_and_misses_no_new_one():
    reader, land, seen = TextReader(), scenery(), []
    for look in range(30):
        picture = np.roll(land, look, 1)
        picture[128:] = WHITE
        paint(picture, fixed(f"SCORE {look + 20}"), 8, 132)
        if look >= 4:
            picture[52:76, 30:130] = WHITE
            paint(picture, fixed("STAGE CLEAR"), 36, 60)
        while not (reading := reader.follow(native_screen(picture), may_wait=True)):
            pass
        seen.append([line.text for line in reading.lines])
    assert [lines[-1] for lines in seen] == [f"SCORE {look + 20}" for look in range(30)]
    assert all(lines[0] == "STAGE CLEAR" for lines in seen[17:])
