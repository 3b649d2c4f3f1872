"""The bench's rigs and faults are what they claim, and the drivers recover from them."""

import json
import runpy
import zipfile
from contextlib import closing

import cv2
import numpy as np
import pytest

from common.errors import BadInput
from hal.bench import BenchHal, Faults, Outage
from hal.bench.recording import Playback, Recorder
from hal.bench.rigs import RIGS, RigScaler
from hal.buttons import Button
from hal.frame import Frame
from hal.pi.video import Mode

CONSOLES = "chromatic", "pocket-dock", "gb-interceptor", "gb-player"
ROUGH = Faults(jitter_ms=50, dropped=0.1, repeated=0.1, torn=0.1)


@pytest.fixture
def bench(pad_rom):
    opened = []

    def open_bench(**options):
        opened.append(BenchHal(pad_rom, **{"rig": "native", **options}))
        opened[-1].clock.wait_until(150)
        return opened[-1]

    yield open_bench
    for hal in opened:
        hal.close()


def look(hal, frames=1):
    hal.clock.wait_until(hal.clock.frame + frames)
    return hal.capture.latest()


def frames_until_dark(hal):
    hal.pad.hold([Button.A])
    waited = next(count for count in range(1, 100) if look(hal).bgr().max() == 0)
    hal.pad.release_all()
    look(hal, 60)
    return waited


def blinking(hal, frames, every=1):
    """The frames seen while a button goes on and off."""
    seen = {}
    for count in range(frames):
        hal.pad.hold([Button.A] if count // 3 % 2 else [])
        hal.clock.wait_until(hal.clock.frame + 1)
        if count % every == 0 and (frame := hal.capture.latest()):
            seen[frame.stamp] = frame.data.tobytes()
    return seen


@pytest.mark.parametrize("name", [name for name in RIGS if name not in ("native", *CONSOLES)])
def test_each_rig_matches_the_independent_model(shared, name):
    rig = RIGS[name]
    picture = np.random.default_rng(0).choice(np.uint8([0, 85, 153, 255]), (144, 160, 3))
    model = runpy.run_path(str(shared / "check" / "rigs.py"))["RIGS"][name]
    theirs, with_other_noise = (
        Frame(np.frombuffer(model.capture(picture, None, seed)[1], np.uint8), "compressed").bgr() for seed in (1, 2)
    )
    mode = Mode(rig.format, *rig.size, 60)
    ours = Frame(mode.unpack(RigScaler(rig).capture(picture)), mode.encoding).bgr()
    assert cv2.absdiff(ours, theirs).mean() == pytest.approx(cv2.absdiff(with_other_noise, theirs).mean(), rel=0.02)


@pytest.mark.parametrize(("name", "mixed"), [("chromatic", True), ("gb-interceptor", True), ("gb-player", False)])
def test_a_blending_console_shows_a_change_half_made(bench, name, mixed):
    seen = set()
    for delay in (0, 1):  # at 30 frames a second, only every other change falls on a frame that is sent
        hal = bench(rig=name)
        look(hal, 1 + delay)
        hal.pad.hold([Button.A])
        for _ in range(12):
            picture = look(hal).bgr()
            seen.add(int(picture[len(picture) // 2, picture.shape[1] // 2, 1]))
    assert len(seen) == 2 + mixed
    assert not mixed or sorted(seen)[1] == pytest.approx((min(seen) + max(seen)) / 2, abs=2)


def test_a_chromatic_corrects_colours_and_shares_them_between_two_pixels():
    picture = np.full((144, 160, 3), (0, 0, 160), np.uint8)
    picture[1:, ::2] = 160, 0, 0
    shown = RigScaler(RIGS["chromatic"]).capture(picture).reshape(144, 160, 2)
    bgr = Frame(shown, "yuyv").bgr().astype(int)
    assert bgr[0, 0] == pytest.approx([30, 0, 130], abs=2)
    assert np.ptp(bgr[1, 0] - bgr[1, 1]) <= 2  # they differ only in brightness


def test_an_unknown_rig_is_refused_with_the_names(pad_rom):
    with pytest.raises(BadInput, match="cheap-dongle"):
        BenchHal(pad_rom, rig="gbahd")


def test_lag_delays_the_picture_by_its_frames_and_jitter_by_some_more(bench):
    prompt = frames_until_dark(bench())
    assert frames_until_dark(bench(lag_ms=500)) == prompt + 30
    jittery = bench(lag_ms=100, faults=Faults(jitter_ms=50))
    assert {frames_until_dark(jittery) - prompt for _ in range(30)} == {6, 7, 8, 9}


def test_the_bench_keeps_its_geometry_and_lag_to_itself(bench):
    assert not {"cheap-dongle", 450, 27} & set(bench(rig="cheap-dongle", lag_ms=450).describe().values())


@pytest.mark.parametrize(("faults", "share"), [({}, 1), ({"dropped": 0.1}, 0.9), ({"capture_fps": 30}, 0.5)])
def test_the_share_of_frames_that_arrive(bench, faults, share):
    assert len(blinking(bench(faults=Faults(**faults)), 600)) / 600 == pytest.approx(share, abs=0.03)


def test_torn_frames_are_dropped_if_cut_short_and_otherwise_show_two_pictures(bench):
    hal = bench(faults=Faults(torn=0.2))
    pictures = blinking(hal, 600).values()
    assert hal.describe()["damaged_frames"] == pytest.approx(60, abs=20)
    assert sum(picture[0] != picture[-1] for picture in pictures) == pytest.approx(20, abs=12)


def test_repeated_frames_show_the_picture_before(bench):
    true, seen = blinking(bench(), 600), blinking(bench(faults=Faults(repeated=0.3)), 600)
    late = [stamp for stamp in seen if seen[stamp] != true[stamp]]
    assert len(late) == pytest.approx(60, abs=20)
    assert all(seen[stamp] == true[stamp - 1] for stamp in late)


def test_a_fast_console_runs_more_frames_than_the_clock(bench):
    hal = bench(faults=Faults(console_speed=1.024))
    hal.clock.wait_until(1000)
    assert hal.memory.frame == 1024


def test_a_seed_gives_the_same_run_and_another_seed_another(bench):
    first, again, other = (blinking(bench(faults=ROUGH, seed=seed, lag_ms=80), 200) for seed in (1, 1, 2))
    assert first == again != other


def test_an_unchanged_picture_keeps_its_array_unless_the_rig_is_noisy(bench):
    clean, noisy = bench(rig="gbhd-720p-yuyv"), bench(rig="dmg-vga-noisy")
    assert look(clean).data is look(clean).data
    assert look(noisy).data.tobytes() != look(noisy).data.tobytes()


@pytest.mark.parametrize("speed", [0, 10])
@pytest.mark.parametrize("outage", [Outage.STALL, Outage.UNPLUGGED])
def test_frames_stop_in_an_outage_and_come_again_by_themselves(bench, outage, speed):
    hal = bench(speed=speed)
    earliest = hal.clock.frame + 20  # in real time the clock moves on during the next call
    hal.inject(outage, 200, after=20)
    began = hal.clock.frame + 20
    stamps = {frame.stamp for _ in range(60) if (frame := look(hal, 10))}
    assert not [stamp for stamp in stamps if began + 20 < stamp < earliest + 190]
    assert max(stamps) > began + 200
    assert hal.describe()["capture_reopened"] >= 1


def test_a_frozen_capture_sends_new_frames_of_the_old_picture(bench):
    hal = bench()
    before = look(hal)
    hal.inject(Outage.FROZEN, 100)
    hal.pad.hold([Button.A])
    during = look(hal, 50)
    assert during.number > before.number
    assert (during.bgr().min(), look(hal, 60).bgr().max()) == (255, 0)


def test_a_console_switched_off_shows_bars_and_starts_again_with_its_battery(bench, tmp_path):
    hal = bench(save=tmp_path / "game.sav")
    hal.pad.hold([Button.START])
    look(hal, 5)
    hal.pad.release_all()
    hal.inject(Outage.POWER_OFF, 50)
    assert len(np.unique(look(hal, 10).bgr()[0], axis=0)) == 8
    look(hal, 200)
    assert hal.memory.work_ram()[2] == 0
    hal.close()
    assert any((tmp_path / "game.sav").read_bytes())


@pytest.mark.parametrize(
    ("faults", "arriving"),
    [
        ({"dead": ["a"]}, set()),
        ({"stuck": ["up"]}, {"a", "up"}),
        ({"swapped": [("b", "a")]}, {"b"}),
        ({"bridged": [("b", "a")]}, {"a", "b"}),
    ],
)
def test_a_wiring_fault_changes_what_reaches_the_console(bench, faults, arriving):
    hal = bench(faults=Faults(**faults))
    hal.pad.hold([Button.A])
    assert hal.at_console == arriving


@pytest.mark.parametrize("rig", ["cheap-dongle", "gbhd-720p-yuyv"])
def test_a_raw_capture_plays_back_byte_for_byte(bench, tmp_path, rig):
    hal = bench(rig=rig, faults=ROUGH)
    recorder, seen = Recorder(hal.capture.mode), []
    for count in range(20):
        hal.pad.hold([Button.A] if count > 9 else [])
        recorder.see(frame := look(hal, 2), hal.clock.frame)
        seen.append((hal.clock.frame, frame))
    recorder.save(tmp_path / "rig.zip")
    with closing(Playback(tmp_path / "rig.zip")) as playback:
        for now, frame in seen:
            playback.hal.clock.wait_until(now)
            assert np.array_equal(playback.hal.capture.latest().data, frame.data)


def test_a_capture_that_is_damaged_or_from_the_future_is_refused(tmp_path):
    path = tmp_path / "rig.zip"
    path.write_bytes(b"no zip")
    with pytest.raises(BadInput, match="not a whole capture"):
        Playback(path)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("index.json", json.dumps({"version": 2}))
    with pytest.raises(BadInput, match="version is newer"):
        Playback(path)
