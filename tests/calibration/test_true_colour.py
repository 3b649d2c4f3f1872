"""Any game's colours come through a capture clean and steady, with no pack to judge them."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.recovery import Rig
from benchmarks.true_colour import compare
from calibration import colour_reader
from calibration.live import LiveCalibration
from calibration.patterns import tile_keys
from calibration.profile import Geometry, Optics, RigProfile
from calibration.recovery import recover
from calibration.search import calibrate
from calibration.shading import native_screen
from calibration.true_colour import ColourRecovery
from hal.bench.rigs import RIGS, RigScaler
from hal.frame import Frame
from hal.pi.video import Mode
from vision.live import CapturePerception
from vision.observation import Observation

HUES = [(3, 0, 0), (0, 3, 0), (0, 0, 3), (3, 3, 0), (3, 0, 3), (0, 3, 3), (1, 2, 3), (2, 2, 2)]
DAY = np.array([[np.multiply(hue, 32) + base for base in (152, 104, 48, 0)] for hue in HUES], np.uint8)  # 32 colours
NIGHT = (DAY * (0.75, 0.5, 0.5)).astype(np.uint8) & 0xF8
SPRITE = np.array([(248, 248, 248), (16, 120, 240), (0, 0, 0)], np.uint8)


def scene(made_up, palettes=DAY, scroll=0):
    """Tiles in eight palettes, scrolled off the grid, under a sprite that has a palette of its own."""
    areas = (np.arange(144)[:, None] // 72 * 4 + np.arange(160) // 40).astype(int)
    picture = np.roll(palettes[areas, made_up(0)], (scroll, 2 * scroll), (0, 1))
    figure = made_up(1)[:16, :16]
    picture[61:77, 75:91][figure > 0] = SPRITE[figure[figure > 0] - 1]
    return picture


def captured(name, picture, stamp=0):
    rig = RIGS[name]
    mode = Mode(rig.format, *rig.size, rig.fps)
    return Frame(mode.unpack(RigScaler(rig).capture(picture, stamp)), mode.encoding, stamp, stamp)


def profile_of(name):
    rig = RIGS[name]
    (left, top), (across, down) = rig.corner, rig.scale
    place = Geometry(capture_size=rig.size, left=left, top=top, scale_x=across, scale_y=down)
    return RigProfile(geometry=place, optics=Optics(reduction=2 if rig.format == "mjpeg" and across >= 4 else 1))


@pytest.mark.parametrize("name", ["native", "gbahd-720p-mjpeg", "chromatic", "pocket-dock", "gb-player"])
def test_a_scrolling_picture_is_found_and_keeps_one_value_for_each_colour(made_up, name):
    live, values = LiveCalibration(), {}
    for scroll in range(4):
        native = scene(made_up, scroll=scroll)
        wrong, unsteady = compare(native, live.recover(captured(name, native, scroll)).colours, values)
        assert wrong <= {"native": 0, "gb-player": 0, "chromatic": 0.03}.get(name, 0.01)
        assert unsteady <= 0.001


@pytest.mark.parametrize("name", ["gbahd-1080p-mjpeg", "chromatic", "gb-player"])
def test_a_sprite_that_crosses_a_still_picture_changes_only_its_own_tiles(made_up, name, monkeypatch):
    live, values, background, labelled = LiveCalibration(profile_of(name)), {}, scene(made_up), []
    label_tiles = ColourRecovery._label_tiles
    monkeypatch.setattr(ColourRecovery, "_label_tiles", lambda *given: labelled.append(1) or label_tiles(*given))
    before = live.recover(captured(name, background)).colours
    for step, (x, y) in enumerate([(0, 0), (3, 1), (70, 9), (144, 128)], 1):
        native = background.copy()
        native[y : y + 16, x : x + 16] = NIGHT[step, made_up(2)[:16, :16]]  # colours that have not been seen
        colours = live.recover(captured(name, native, step)).colours
        assert compare(native, colours, values)[0] <= (0.03 if name == "chromatic" else 0.01)
        assert np.array_equal(colours[40:110], before[40:110])
        assert abs(colours[y : y + 16, x : x + 16].astype(int) - before[y : y + 16, x : x + 16]).mean() > 10
    assert len(labelled) == 4


def test_an_exact_picture_is_shaded_afresh_once_a_colour_has_gone(made_up):
    live, tones = LiveCalibration(), np.array([(248, 248, 248), (200, 160, 240), (150, 110, 200), (0, 0, 0)], np.uint8)
    plain = tones[made_up(0)]
    fresh = LiveCalibration().recover(Frame(plain, "bgr")).shades
    crowded = plain.copy()
    crowded[:72] = tones[[0, 2, 2, 3]][made_up(0)[:72]]
    crowded[:72][made_up(0)[:72] == 2] = (20, 40, 110)
    for stamp in range(40):
        picture = np.roll(plain if stamp > 1 else crowded, 8 * stamp, axis=1)
        screen = live.recover(Frame(picture, "bgr", stamp, stamp))
        assert np.array_equal(screen.colours, picture)
    assert np.array_equal(screen.shades, np.roll(fresh, 8 * stamp, axis=1))


def test_a_tile_has_one_key_by_day_and_by_night(made_up):
    live = LiveCalibration(profile_of("gbahd-720p-mjpeg"))
    day, night, day_again = (
        live.recover(captured("gbahd-720p-mjpeg", scene(made_up, palettes), stamp)).colours
        for stamp, palettes in enumerate((DAY, NIGHT, DAY))
    )
    keys = tile_keys(scene(made_up))
    assert len(np.unique(keys)) >= 12
    assert (tile_keys(day) == keys).mean() > 0.9 < (tile_keys(night) == keys).mean()
    assert (day == day_again).all(2).mean() > 0.99


def test_keys_follow_a_grid_that_has_scrolled(made_up):
    picture = DAY[0][made_up(0)]
    assert np.array_equal(tile_keys(np.roll(picture, (3, 5), (0, 1)), 5, 3), tile_keys(picture)[:-1, :-1])
    assert not tile_keys(np.full_like(picture, 7)).any()


@pytest.mark.parametrize("name", ["native", "gbahd-720p-mjpeg", "chromatic"])
def test_a_change_of_colour_alone_is_a_change(made_up, grey, name):
    class Capture:
        frame, shown = 0, None

        def latest(self):
            return self.shown

    rig, prints = Capture(), []
    perception = CapturePerception(rig, rig, LiveCalibration(profile_of(name)), None, Observation)
    for stamp, colour in enumerate([(170, 170, 170), (170, 170, 170), (152, 176, 168), (232, 176, 136)]):
        picture = grey(made_up(0))
        picture[40:56, 40:56] = colour  # all equally bright
        rig.shown = captured(name, picture, stamp)
        perception.look()
        prints.append(perception.fingerprint())
    assert prints[0] == prints[1]
    assert len(set(prints[1:])) == 3


def test_a_noisy_still_picture_stays_the_same_screen(made_up, grey):
    live = LiveCalibration(profile_of("dmg-vga-noisy").replace(optics=Optics(smoothing=True)))
    screens = [live.recover(captured("dmg-vga-noisy", grey(made_up(0)), stamp)) for stamp in range(5)]
    assert len(np.unique(screens[-1].colours.reshape(-1, 3), axis=0)) == 4
    assert all(screen is screens[1] for screen in screens[1:])


def test_a_spoilt_pixel_is_mended_and_doubted(made_up, grey):
    frame = captured("gb-player", grey(made_up(0)))
    frame.data[96 + 2 * 50 : 96 + 2 * 51, 200 + 2 * 60 : 200 + 2 * 61, 0] += 4  # too little for a colour of its own
    screen = recover(frame, profile_of("gb-player"))
    assert compare(grey(made_up(0)), screen.colours, {})[0] == 0
    assert np.count_nonzero(screen.colour_doubt) == 1
    assert screen.colour_doubt[50, 60] > 128


def test_stills_are_read_in_colour_though_the_first_is_grey(made_up, grey):
    natives = [grey(made_up(0)), scene(made_up)]
    frames = [captured("gbahd-720p-mjpeg", native) for native in natives]
    profile = calibrate(frames)
    assert profile.levels.greys
    assert compare(natives[1], recover(frames[1], profile).colours, {})[0] < 0.01


def test_an_unscaled_picture_keeps_even_its_closest_colours(made_up):
    picture = np.array([(248, 248, 248), (240, 248, 248), (8, 0, 0), (0, 0, 0)], np.uint8)[made_up(0)]
    frame = Frame(cv2.imencode(".png", picture)[1].ravel(), "compressed")
    for screen in (native_screen(picture), recover(frame, calibrate([frame])), LiveCalibration().recover(frame)):
        assert np.array_equal(screen.colours, picture)
        assert screen.colour_doubt is None


def test_a_pack_pays_for_true_colours_only_if_it_asks(made_up, monkeypatch):
    sampled, sample_ycc = [], colour_reader.sample_ycc
    monkeypatch.setattr(colour_reader, "sample_ycc", lambda *given: sampled.append(given) or sample_ycc(*given))
    screen = LiveCalibration(profile_of("gb-player"), lambda screen: 1.0).recover(captured("gb-player", scene(made_up)))
    assert not sampled
    assert compare(scene(made_up), screen.colours, {})[0] == 0
    assert np.array_equal(screen.moved(8, 0).colours[:, :-8], screen.colours[:, 8:])
    assert len(sampled) == 1


def test_a_frame_of_another_size_or_cut_short_gives_no_colours(made_up):
    live, whole = LiveCalibration(profile_of("gbahd-720p-mjpeg")), captured("gbahd-720p-mjpeg", scene(made_up))
    assert live.recover(replace(whole, data=whole.data[:200])) is None
    moved = live.recover(captured("gb-player", scene(made_up), 10))
    assert compare(scene(made_up), moved.colours, {})[0] == 0


def test_noise_does_not_pass_for_a_change_in_a_colourful_picture(made_up):
    rig, live = Rig((720, 620), (40, 20, 640, 576), cv2.INTER_NEAREST, 70, noise=3), LiveCalibration()
    screens = [live.recover(replace(rig.capture(scene(made_up, NIGHT), seed), stamp=seed)) for seed in range(5)]
    assert all(screen is screens[1] for screen in screens[1:])


def test_pictures_that_no_game_could_show_leave_no_trace(made_up):
    luck, live = np.random.default_rng(0), LiveCalibration(profile_of("chromatic"))
    for stamp, span in enumerate((256, 40, 1, 256, 3)):
        assert live.recover(captured("chromatic", luck.integers(0, span, (144, 160, 3), np.uint8), stamp))
    assert compare(scene(made_up), live.recover(captured("chromatic", scene(made_up), 9)).colours, {})[0] < 0.03
