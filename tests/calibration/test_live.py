from concurrent.futures import Future
from contextlib import closing
from dataclasses import replace

import cv2
import numpy as np
import pytest

from benchmarks.recovery import Rig
from calibration.exposure import GammaLens
from calibration.live import LiveCalibration
from calibration.profile import Geometry, Levels, Optics
from calibration.relocation import Placement, Relocation
from calibration.search import calibrate
from calibration.shading import native_screen
from calibration.window_choice import WindowFit
from hal.bench import BenchHal
from hal.bench.rigs import BARS, RIGS, RigScaler
from hal.buttons import Button
from hal.frame import Frame

RIG = Rig((720, 540), (120, 54, 480, 432), cv2.INTER_NEAREST_EXACT)


class Feed:
    def __init__(self, live):
        self.live, self.now = live, 0

    def __call__(self, frame, after_frames=4):
        self.now += after_frames
        return self.live.recover(replace(frame, stamp=self.now))


@pytest.fixture(params=[None, lambda screen: 1.0], ids=["in true colour", "in shades"])
def feed(request, made_up, grey):
    """A calibration that has found RIG."""
    feed = Feed(LiveCalibration(judge=request.param))
    assert np.array_equal(feed(RIG.capture(grey(made_up(0)), 0)).shades, made_up(0))
    return feed


@pytest.mark.parametrize("shade", [0, 3])
def test_a_blank_screen_is_given_before_the_game_is_found_and_fixes_nothing(grey, shade):
    live = LiveCalibration()
    screen = live.recover(RIG.capture(grey(np.full((144, 160), shade)), 0))
    assert (screen.shades == shade).all()
    assert live.profile.geometry is None
    assert not live.no_signal


def test_a_guess_is_not_stored_and_gives_way_to_a_whole_screen(made_up, grey):
    rig, feed = replace(RIG, box=(30, 12, 480, 432)), Feed(LiveCalibration())
    feed(rig.capture(grey(np.pad(made_up(0)[40:100, 40:120], ((40, 44), (40, 40)), constant_values=3)), 0))
    assert feed.live.profile.geometry is None
    assert np.array_equal(feed(rig.capture(grey(made_up(1)), 0)).shades, made_up(1))
    assert feed.live.profile.geometry.left == pytest.approx(30, abs=0.2)


def test_an_unchanged_picture_is_the_same_screen_despite_noise(feed, made_up, grey):
    noisy = replace(RIG, noise=3)
    screens = [feed(noisy.capture(grey(made_up(1)), seed)) for seed in range(3)]
    assert screens[0] is screens[1] is screens[2]


def test_one_changed_pixel_is_a_new_screen(feed, made_up, grey):
    shades = made_up(0)
    shades[70, 70] ^= 1
    assert np.array_equal(feed(RIG.capture(grey(shades), 0)).shades, shades)


@pytest.mark.parametrize(
    "change",
    [
        {"box": (144, 54, 480, 432)},  # by whole tiles, which keeps to the lattice
        {"box": (121, 56, 480, 432)},
        {"box": (160, 90, 400, 360)},  # inside where it was, so that the rim stays black
        {"box": (60, 0, 600, 540)},
        {"size": (800, 600)},
        {"levels": (40, 190)},
    ],
)
def test_a_picture_that_moves_or_changes_is_found_again_within_a_second(feed, made_up, grey, change):
    frame = replace(RIG, **change).capture(grey(made_up(1)), 0)
    screens = [feed(frame) for _ in range(15)]
    assert np.array_equal(screens[-1].shades, made_up(1))


class Searcher:
    """Runs a search only when it is told to."""

    def __init__(self):
        self.waiting = []

    def submit(self, search):
        self.waiting.append((result := Future(), search))
        return result

    def finish(self):
        result, search = self.waiting.pop()
        result.set_result(search())


def test_looks_go_on_during_a_search_but_give_nothing_while_the_picture_may_have_moved(made_up, grey):
    feed = Feed(LiveCalibration(judge=lambda screen: 0, searcher=(searcher := Searcher())))
    assert feed(RIG.capture(grey(made_up(0)), 0)) is None
    searcher.finish()
    assert np.array_equal(feed(RIG.capture(grey(made_up(1)), 0)).shades, made_up(1))
    assert searcher.waiting  # a routine one
    assert np.array_equal(feed(RIG.capture(grey(made_up(2)), 0)).shades, made_up(2))
    moved = replace(RIG, box=(144, 54, 480, 432)).capture(grey(made_up(2)), 0)
    assert feed(moved) is None
    searcher.finish()
    assert feed(moved) is None
    searcher.finish()
    assert np.array_equal(feed(moved).shades, made_up(2))


@pytest.mark.parametrize(("gain", "lift"), [(1.45, 0), (1, 75), (0.6, 0)])
def test_a_picture_that_brightens_or_dims_is_read_again_and_so_when_it_returns(practice, reader, gain, lift):
    shades, feed = native_screen(practice["overworld"]).shades, Feed(LiveCalibration(judge=reader.judge))
    usual = np.array([235, 162, 89, 16])
    for levels in (usual, usual * gain + lift, usual):
        picture = levels.clip(0, 255).astype(np.uint8)[shades, None].repeat(3, axis=2)
        screens = [feed(RIG.capture(picture, 0), after_frames=30) for _ in range(8)]
        assert np.array_equal(screens[-1].shades, shades)
    assert feed.live.profile.levels.white == pytest.approx((235, 235, 235), abs=4)


def test_optics_that_smudge_a_colour_picture_give_way_to_smoothing(practice):
    shades = native_screen(practice["start_menu"]).shades
    colours = np.array([(235, 222, 235), (200, 212, 190), (235, 200, 155), (33, 30, 35)], np.uint8)[shades]
    doubled = cv2.resize(colours, None, fx=2, fy=2, interpolation=cv2.INTER_NEAREST)
    picture = np.pad(cv2.resize(doubled, (480, 432)), ((48, 48), (64, 64), (0, 0)))
    frame = Frame(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 70])[1].ravel(), "compressed")
    place = Geometry(capture_size=(608, 528), left=64, top=48, scale_x=3, scale_y=3)
    plain = GammaLens(place, Optics(noise=2.6))

    def read(lens):
        return lens.shade(frame, lens.sample(frame, colour=True), Levels())[0]

    old = Placement(WindowFit(place, True, False, 4000), plain, None)
    better = Relocation("levels", frame, read(plain), old, None, False, False).run().lens
    assert (
        np.count_nonzero((read(better).shades == 0) != (shades == 0))
        < np.count_nonzero((read(plain).shades == 0) != (shades == 0)) / 2
    )
    unrecognised = Relocation("levels", frame, read(plain), old, lambda screen: 0.0, False, False).run()
    assert not (unrecognised and unrecognised.lens.optics.smoothing)


def test_sharpening_that_ruins_a_clean_picture_is_given_up():
    grass = np.random.default_rng(1).choice(4, (2, 8, 8), p=[0.1, 0.5, 0.1, 0.3])
    bands = np.tile(np.repeat(np.arange(4), 40), (24, 1))
    shades = np.vstack([np.tile(grass[0], (12, 20)), np.tile(grass[1], (3, 20)), bands])
    colours = np.array([(235, 235, 235), (60, 235, 130), (190, 100, 20), (16, 16, 16)], np.uint8)[shades]
    picture = np.pad(cv2.resize(colours, None, fx=4, fy=4, interpolation=cv2.INTER_NEAREST), ((64,), (64,), (0,)))
    frame = Frame(cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].ravel(), "compressed")
    place = Geometry(capture_size=(768, 704), left=64, top=64, scale_x=4, scale_y=4)
    harsh = GammaLens(place, Optics(reduction=2, smoothing=True, sharpening=(0.2, 0.2), noise=0.7))
    screen = harsh.shade(frame, harsh.sample(frame, colour=True), Levels())[0]
    old = Placement(WindowFit(place, True, False, 4000), harsh, None)
    assert max(Relocation("levels", frame, screen, old, None, False, False).run().lens.optics.sharpening) < 0.2


def test_a_dark_room_does_not_unseat_what_was_seen_whole(feed, made_up, grey):
    before = feed.live.profile.geometry
    for seed in range(4):
        room = np.pad(made_up(seed)[:64, :64], ((8, 72), (16, 80)), constant_values=3)
        assert np.array_equal(feed(RIG.capture(grey(room), 0), after_frames=600).shades, room)
    assert feed.live.profile.geometry == before


def test_a_stored_profile_is_used_at_once_and_a_stale_one_is_replaced(made_up, grey):
    frame = RIG.capture(grey(made_up(0)), 0)
    stored = calibrate([frame]).replace(lag_frames=9)
    room = np.pad(made_up(0)[:64, :64], ((8, 72), (16, 80)), constant_values=3)
    assert np.array_equal(LiveCalibration(stored).recover(RIG.capture(grey(room), 0)).shades, room)
    live = LiveCalibration(stored.replace(geometry=stored.geometry.replace(left=96)))
    assert np.array_equal(live.recover(frame).shades, made_up(0))
    assert (live.profile.geometry.left, live.profile.lag_frames) == (pytest.approx(120, abs=0.2), 9)


def test_a_grey_rig_that_turns_to_colour_is_shown_in_colour(feed, made_up):
    colours = np.array([(255, 255, 255), (132, 132, 255), (57, 57, 148), (0, 0, 0)], np.uint8)
    screen = feed(RIG.capture(colours[made_up(1)], 0), after_frames=61)
    assert np.array_equal(screen.shades, made_up(1))
    assert np.abs(screen.colours.astype(int) - colours[made_up(1)]).mean() < 12
    assert feed.live.profile.levels.greys is None


@pytest.mark.parametrize("card", [BARS, ((255, 0, 0),)])
def test_a_test_card_is_no_signal_and_the_game_comes_back_after_it(feed, made_up, grey, card):
    before = feed.live.profile
    data = RigScaler(replace(RIGS["cheap-dongle"], size=RIG.size, corner=(0, 0))).test_card(card)
    assert feed(Frame(data.ravel(), "compressed")) is None
    assert feed.live.no_signal
    assert np.array_equal(feed(RIG.capture(grey(made_up(1)), 0)).shades, made_up(1))
    assert not feed.live.no_signal
    assert feed.live.profile == before


def test_a_torn_jpeg_is_no_screen_and_costs_no_calibration(feed, made_up, grey):
    frame, before = RIG.capture(grey(made_up(1)), 0), feed.live.profile
    assert feed(replace(frame, data=frame.data[:300])) is None
    assert not feed.live.no_signal
    assert feed.live.profile is before


def test_pictures_that_the_judge_does_not_know_cost_few_verdicts(made_up, grey):
    asked = []
    feed = Feed(LiveCalibration(judge=lambda screen: asked.append(screen) or 0))
    feed(RIG.capture(grey(made_up(0)), 0))
    for seed in range(30):
        letterboxed = np.pad(made_up(seed)[32:112], ((32, 32), (0, 0)), constant_values=3)
        feed(RIG.capture(grey(letterboxed), 0), after_frames=20)
    assert len(asked) <= 11  # one a second


def test_red_is_found_from_power_on_without_a_judged_search(rom, save, reader):
    asked, places = [], set()
    live = LiveCalibration(judge=lambda screen: asked.append(screen) or reader.judge(screen))
    with closing(BenchHal(rom("red"), save("pewter"), rig="gbahd-720p-mjpeg")) as hal:
        for now in range(120, 1800, 8):
            hal.pad.hold([Button.A] if now % 32 == 0 else [])
            hal.clock.wait_until(now)
            screen = live.recover(hal.capture.latest())
            if place := live.profile.geometry:
                places.add((round(place.left), round(place.top), round(place.scale_x, 2)))
    assert reader.read(screen).scene == "overworld"
    assert places == {(320, 72, 4)}
    assert len(asked) <= 30


@pytest.fixture
def beside_black(made_up, grey):
    """A picture whose left part is black like the surround, on a rig that shows it at full height."""
    shades = made_up(1)
    shades[:, :48] = 3
    rig = Rig((960, 432), (240, 0, 480, 432), cv2.INTER_NEAREST_EXACT)
    return shades, rig.capture(grey(shades), 0), calibrate([rig.capture(grey(made_up(0)), 0)])


def judge_of(shades, true, shifted):
    """Gives one verdict on the true window, and another on those beside it, by how far off they are."""
    middle = shades[:, 64:96]

    def judge(screen):
        offs = (off for off in range(-64, 65) if np.array_equal(screen.shades[:, 64 - off : 96 - off], middle))
        off = next(offs, None)
        return 0 if off is None else shifted(off) if off else true

    return judge


def test_a_window_that_was_seen_whole_is_not_unseated_by_one_that_a_bystander_flatters(beside_black):
    shades, frame, profile = beside_black
    feed = Feed(LiveCalibration(profile, judge_of(shades, 0.67, lambda off: 0.85 if off == 16 else 0.2)))
    assert all(np.array_equal(feed(frame, after_frames=60).shades, shades) for _ in range(5))


def test_a_wrong_window_is_mended_although_the_picture_stands_still(beside_black, made_up, grey):
    shades, frame, profile = beside_black
    wrong = profile.replace(geometry=profile.geometry.replace(left=279))
    feed = Feed(LiveCalibration(wrong, judge_of(shades, 0.95, lambda off: 0.2 if off % 8 else 0.6)))
    feed.live._judging.take(0)  # a judged search has just been spent
    screens = [feed(frame, after_frames=30) for _ in range(20)]
    assert np.array_equal(screens[-1].shades, shades)
