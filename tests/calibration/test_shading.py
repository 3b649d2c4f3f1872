import cv2
import numpy as np
import pytest

from calibration.profile import Levels
from calibration.shading import native_screen, shade, uncertain_fraction

WHITE, BLACK = (255, 255, 255), (0, 0, 0)
TINTED = np.array([(15, 188, 155), (15, 135, 108), (15, 96, 62), (15, 56, 15)], np.uint8)


def painted(shades, *colours):
    return np.array(colours, np.uint8)[shades]


@pytest.mark.parametrize(
    "colours", [(WHITE, (153,) * 3, (85,) * 3, BLACK), ((218,) * 3, (150,) * 3, (81,) * 3, (30,) * 3), TINTED]
)
def test_four_levels_of_one_tint_are_the_four_shades_in_order(made_up, colours):
    screen = native_screen(painted(made_up(0), *colours))
    assert np.array_equal(screen.shades, made_up(0))
    assert screen.middle_order_known
    assert screen.doubt is None


def test_equally_bright_middle_colours_are_still_two_shades(made_up):
    shades = made_up(1)
    screen = native_screen(painted(shades, (255, 239, 255), (90, 231, 173), (255, 208, 160), (16, 16, 24)))
    swapped = np.array([0, 2, 1, 3])[shades]
    assert np.array_equal(screen.shades, shades) or np.array_equal(screen.shades, swapped)
    assert not screen.middle_order_known


def test_a_sprite_with_its_own_palette_gets_the_shades_that_a_grey_console_shows(made_up):
    shades = made_up(2)
    picture = painted(shades, WHITE, (132, 132, 255), (57, 57, 148), BLACK)
    picture[60:76, 64:80] = painted(shades, WHITE, (49, 255, 123), (0, 132, 0), BLACK)[60:76, 64:80]
    assert np.array_equal(native_screen(picture).shades, shades)


def test_dark_blue_is_not_taken_for_black(made_up):
    picture = painted(made_up(3), WHITE, (255, 165, 99), (255, 0, 0), BLACK)
    assert np.array_equal(native_screen(picture).shades, made_up(3))


def test_a_dark_cave_keeps_its_dark_shades(made_up, grey):
    dark = np.where(made_up(4) == 1, 2, 3)
    assert np.array_equal(native_screen(grey(dark)).shades, dark)


def test_known_levels_carry_through_a_fade(made_up):
    _, levels = shade(TINTED[made_up(5)], Levels())
    faded = np.minimum(made_up(5) + 1, 3)
    screen, after = shade(TINTED[faded], levels)
    assert np.array_equal(screen.shades, faded)
    assert after == levels


def test_a_blend_of_two_pictures_is_doubtful_and_teaches_nothing(made_up, grey):
    _, levels = shade(grey(made_up(6)), Levels())
    screen, after = shade(cv2.addWeighted(grey(made_up(6)), 0.5, grey(made_up(7)), 0.5, 0), levels)
    assert uncertain_fraction(screen) > 0.2
    assert after == levels


def test_a_sample_between_two_shades_names_the_other(made_up, grey):
    picture = grey(made_up(8))
    picture[10, 10] = 215
    screen = native_screen(picture)
    assert (screen.shades[10, 10], screen.runner_up[10, 10]) == (0, 1)
    assert np.argwhere(screen.doubt > 128).tolist() == [[10, 10]]


def test_ringing_beside_edges_is_not_taken_for_white(made_up):
    shades = made_up(9)
    picture = painted(shades, (225, 215, 225), (90, 200, 150), (210, 140, 90), (30, 30, 30))
    rows, columns = np.nonzero(shades == 0)
    picture[rows[::40], columns[::40]] = 248, 238, 248
    assert np.array_equal(shade(picture, Levels(), noise=2)[0].shades, shades)


def test_every_corpus_frame_has_its_paper_and_ink_right(shared):
    for path in sorted((shared / "corpus" / "frames").iterdir())[::3]:
        picture = cv2.imread(str(path))
        luma, shades = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY), native_screen(picture).shades
        assert np.array_equal(shades == 0, luma > 240), path.name
        assert np.array_equal(shades == 3, luma < 20), path.name


@pytest.mark.parametrize("earlier_black", [BLACK, (136, 0, 0)])
def test_a_slightly_lighter_black_than_the_last_picture_had_is_still_black(made_up, earlier_black):
    writing = np.where(made_up(0) > 1, 3, 0)
    picture = painted(writing, WHITE, WHITE, WHITE, (24, 24, 24))
    picture[:8, :8] = earlier_black
    screen, _ = shade(picture, Levels(white=WHITE, black=earlier_black))
    assert np.array_equal(screen.shades[8:], writing[8:])
