import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.recovery import RIGS, Rig
from calibration.profile import Geometry
from calibration.recovery import recover
from calibration.search import calibrate, find_game
from calibration.shading import native_screen
from calibration.tuning import tune
from hal.frame import Frame

CROPPED = ("cropped", "border, overscan")


def place_of(rig):
    left, top, width, height = rig.box
    scale_x, scale_y = (width / 256, height / 224) if rig.border else (width / 160, height / 144)
    left, top = left + 48 * scale_x * rig.border, top + 40 * scale_y * rig.border
    return Geometry(capture_size=rig.size, left=left, top=top, scale_x=scale_x, scale_y=scale_y)


@pytest.mark.parametrize("name", [name for name in RIGS if name not in CROPPED])
def test_any_game_is_recovered_exactly_with_no_judge(name, made_up, grey):
    frames = [RIGS[name].capture(grey(made_up(seed)), seed) for seed in range(3)]
    profile = calibrate(frames)
    assert profile.geometry.shift_from(place_of(RIGS[name])) < 0.15
    assert np.array_equal(recover(frames[2], profile).shades, made_up(2))


@settings(max_examples=12)
@given(st.floats(2.2, 5), st.floats(0.8, 1.25), st.integers(0, 70), st.integers(0, 70), st.sampled_from([0, 110]))
def test_one_picture_is_enough_at_any_scale_and_offset(made_up, grey, scale, aspect, left, top, surround):
    width, height = round(160 * max(scale * aspect, 2.2)), round(144 * scale)
    rig = Rig((width + 70, height + 70), (left, top, width, height), quality=90, surround=surround)
    frame = rig.capture(grey(made_up(left)), 0)
    assert np.array_equal(recover(frame, calibrate([frame])).shades, made_up(left))


def test_where_scanlines_beat_with_the_captures_rows_samples_are_not_blended(made_up, grey):
    rig = RIGS["2.2x scanlines"]
    optics = tune([rig.capture(grey(made_up(0)), 0).bgr()], place_of(rig), jpeg=True)
    assert optics.nearest


def test_samples_keep_off_the_scanlines_of_a_mostly_blank_picture(made_up, grey):
    shades = made_up(0)
    shades[48:] = 0
    frame = RIGS["3.3x scanlines"].capture(grey(shades), 0)
    assert np.array_equal(recover(frame, calibrate([frame])).shades, shades)


@pytest.mark.parametrize("width, quality", [(320, None), (343, 60)])
def test_the_judge_has_a_small_soft_picture_sharpened_until_its_letters_are_whole(practice, reader, width, quality):
    frame = Rig((400, 320), (20, 4, width, round(0.9 * width)), cv2.INTER_LINEAR, quality).capture(
        practice["main_menu"], 0
    )
    shades = native_screen(practice["main_menu"]).shades
    assert np.array_equal(recover(frame, calibrate([frame], reader.judge)).shades, shades)


def test_the_judge_places_a_black_edged_room_in_a_black_surround(practice, reader):
    room = practice["overworld"].copy()
    room[:32] = room[:, :32] = room[112:] = room[:, 128:] = 0
    rig = Rig((900, 700), (41, 19, 640, 576))
    frame = rig.capture(room, 0)
    assert calibrate([frame]).geometry.shift_from(place_of(rig)) > 1
    assert calibrate([frame], reader.judge).geometry.shift_from(place_of(rig)) < 0.1


def test_a_cropped_screenshot_says_which_pixels_are_missing(practice, reader):
    frame = RIGS["cropped"].capture(practice["overworld"], 0)
    screen = recover(frame, calibrate([frame], reader.judge))
    rows, columns = np.nonzero(screen.visible)
    assert (columns.min(), columns.max(), rows.min(), rows.max()) == (3, 155, 7, 139)


def test_the_judge_is_asked_no_more_than_allowed(made_up, grey):
    room = grey(made_up(0))
    room[:40] = room[:, :40] = 0
    asked = []
    find_game([Rig((900, 700), (41, 19, 640, 576)).capture(room, 0).bgr()], lambda s: asked.append(s) or 0.2, None, 70)
    assert len(asked) == 70


@pytest.mark.parametrize("blur", [0.1, 4])
def test_noise_and_photographs_have_no_geometry(blur):
    noise = np.random.default_rng(0).integers(0, 256, (480, 640, 3), np.uint8)
    picture = cv2.normalize(cv2.GaussianBlur(noise, (0, 0), blur), None, 0, 255, cv2.NORM_MINMAX)
    assert calibrate([Frame(picture, "bgr")]).geometry is None


@pytest.mark.parametrize("size", [(1, 1), (2, 900), (900, 2), (130, 125), (300, 250)])
def test_a_tiny_or_blank_picture_has_no_geometry(size):
    assert calibrate([Frame(np.full((*size, 3), 200, np.uint8), "bgr")]).geometry is None


def test_a_large_clean_jpeg_is_decoded_at_half_size_in_grey(made_up, grey):
    profile = calibrate([Rig((1280, 720), (320, 72, 640, 576)).capture(grey(made_up(0)), 0)])
    assert profile.optics.reduction == 2
    assert profile.levels.greys


def test_yuyv_is_read_from_its_luma_plane(made_up, grey):
    picture = Rig((700, 500), (100, 30, 480, 432), quality=None, levels=(16, 235)).capture(grey(made_up(0)), 0).bgr()
    frame = Frame(cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_YUY2), "yuyv")
    screen = recover(frame, calibrate([frame]))
    assert np.array_equal(screen.shades, made_up(0))
    assert screen.doubt is None
