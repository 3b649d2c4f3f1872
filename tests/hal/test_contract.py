"""What every backend promises. `pi` is the drivers on a bare mock board, with a made-up console behind them.

On the fake Pi these same tests run on the real libraries instead.
"""

import threading
import time
from types import SimpleNamespace

import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory

from hal.bench import BenchHal
from hal.bench.dongle import Dongle
from hal.buttons import FORBIDDEN, Button, ForbiddenCombination
from hal.pi import PiHal
from hal.pi.clock import WallClock
from hal.pi.settings import CaptureSettings, PinSettings
from hal.pi.video import Mode
from hal.sim import SimHal
from tests import fake_pi

BOOT_FRAMES = 90
PAD_BITS = [Button(name) for name in ("a", "b", "select", "start", "right", "left", "up", "down")]
LOCK_STEP = [] if fake_pi.is_inside() else ["sim", "bench"]
REAL_TIME = ["pi"] if fake_pi.is_inside() else ["sim in real time", "bench in real time", "pi"]


def open_pi():
    if fake_pi.is_inside():
        wires = fake_pi.buttons_on_the_wires
        return SimpleNamespace(hal=PiHal(PinSettings(), CaptureSettings()), received=wires, sent=wires)
    factory, pins, clock = MockFactory(), PinSettings(), WallClock(4)

    def received():
        return {button for button in Button if factory.pin(getattr(pins, button)).state}

    def next_frame():
        clock.wait_until(clock.frame + 1)
        return np.full((1, 144 * 160 * 3), 0 if received() else 255, np.uint8)

    dongle = Dongle(Mode("bgr", 160, 144, 60), clock, next_frame)
    hal = PiHal(pins, dongle.settings(), pin_factory=factory, open_device=dongle.open, clock=clock)
    return SimpleNamespace(hal=hal, received=received, sent=received)


def open_emulated(kind, rom):
    speed = 4 if "real time" in kind else 0
    hal = SimHal(rom, speed=speed) if "sim" in kind else BenchHal(rom, speed=speed, rig="cheap-dongle", lag_ms=50)
    hal.clock.wait_until(BOOT_FRAMES)

    def received():
        return {button for bit, button in enumerate(PAD_BITS) if hal.memory.work_ram()[0] >> bit & 1}

    return SimpleNamespace(hal=hal, received=received, sent=lambda: hal.pad.held if "sim" in kind else hal.at_console)


@pytest.fixture(params=[*LOCK_STEP, *REAL_TIME])
def rig(request, pad_rom, monkeypatch):
    for module in ("hal.sim.backend", "hal.pi.backend"):
        monkeypatch.setattr(f"{module}.HOLD_LIMIT_S", 0.6)
    rig = open_pi() if request.param == "pi" else open_emulated(request.param, pad_rom)
    yield rig
    rig.hal.close()


def comes_true(hal, condition, *, beating=True):
    for _ in range(2000):
        if beating:
            hal.pad.heartbeat()
        hal.clock.wait_until(hal.clock.frame + 1)
        if condition():
            return True
    return False


def is_dark(hal):
    frame = hal.capture.latest()
    return frame and frame.bgr()[frame.bgr().shape[0] // 2].mean() < 128


def test_the_console_gets_exactly_what_is_held(rig):
    for held in [*({button} for button in Button), {Button.B, Button.LEFT}, set()]:
        rig.hal.pad.hold(held)
        assert rig.hal.pad.held == held
        assert comes_true(rig.hal, lambda held=held: rig.received() == held)


def test_a_press_shows_in_newer_frames(rig):
    hal = rig.hal
    assert comes_true(hal, lambda: hal.capture.latest() and not is_dark(hal))
    before = hal.capture.latest()
    hal.pad.hold([Button.A])
    assert comes_true(hal, lambda: is_dark(hal))
    after = hal.capture.latest()
    assert after.number > before.number
    assert before.stamp <= after.stamp <= hal.clock.frame


def test_a_harmful_combination_is_refused_and_changes_nothing(rig):
    rig.hal.pad.hold([Button.A])
    for combination in FORBIDDEN:
        with pytest.raises(ForbiddenCombination):
            rig.hal.pad.hold(combination)
    assert rig.sent() == {Button.A}


def test_the_clock_reaches_what_was_waited_for_and_never_goes_back(rig):
    target = rig.hal.clock.frame + 10
    rig.hal.clock.wait_until(target)
    rig.hal.clock.wait_until(0)
    assert rig.hal.clock.frame >= target if rig.hal.clock.real_time else rig.hal.clock.frame == target


def test_closing_releases_for_good_and_stops_every_thread(rig):
    rig.hal.pad.hold([Button.UP])
    rig.hal.close()
    rig.hal.close()
    rig.hal.pad.hold([Button.A])
    rig.hal.pad.heartbeat()
    rig.hal.pad.release_all()
    assert not rig.sent()
    assert not {"capture", "emulator", "pad-watchdog"} & {thread.name for thread in threading.enumerate()}


@pytest.mark.parametrize("rig", REAL_TIME, indirect=True)
def test_a_hold_outlasts_the_limit_while_the_heartbeat_goes_on_and_ends_when_it_stops(rig):
    rig.hal.pad.hold([Button.B])
    past_the_limit = time.monotonic() + 0.8
    assert comes_true(rig.hal, lambda: time.monotonic() > past_the_limit)
    assert rig.sent() == {Button.B}
    assert comes_true(rig.hal, lambda: not rig.sent(), beating=False)
