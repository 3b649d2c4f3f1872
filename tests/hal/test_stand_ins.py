"""What the bench's stand-ins and the real libraries must both do. On the fake Pi these same tests get the real ones."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from types import SimpleNamespace

import cv2
import numpy as np
import pytest

from common.errors import DeviceError
from hal.bench.board import wired_pins
from hal.bench.dongle import Dongle
from hal.buttons import Button
from hal.pi import gpio
from hal.pi.clock import WallClock
from hal.pi.settings import PinSettings
from hal.pi.video import Mode, find_device, negotiate, open_v4l2
from tests import fake_pi

MODE = Mode("mjpeg", 640, 576, 60)


@pytest.fixture
def dongle():
    if fake_pi.is_inside():
        yield SimpleNamespace(open=open_v4l2, path=find_device(None))
        return
    jpeg = cv2.imencode(".jpg", np.zeros((MODE.height, MODE.width, 3), np.uint8))[1].reshape(1, -1)
    with closing(Dongle(MODE, WallClock(), lambda: jpeg)) as stand_in:
        yield SimpleNamespace(open=stand_in.open, path=find_device(stand_in.node))


@pytest.fixture
def video(dongle):
    device = dongle.open(dongle.path)
    yield device
    device.release()


@pytest.fixture
def header():
    if fake_pi.is_inside():
        with gpio.real_pins() as factory:
            yield SimpleNamespace(factory=factory, held=fake_pi.buttons_on_the_wires)
    else:
        states = [set()]
        yield SimpleNamespace(factory=wired_pins(states.append), held=lambda: states[-1])


def test_a_property_cannot_be_set_to_a_bool(video):
    with pytest.raises(TypeError, match="bool"):
        video.set(cv2.CAP_PROP_CONVERT_RGB, False)


def test_a_device_with_one_mode_keeps_to_it_and_sends_its_bytes_undecoded(video):
    assert negotiate(video, Mode("yuyv", 1920, 1080, 30)) == MODE
    arrived, buffer = video.read()
    assert (arrived, buffer.dtype, buffer.shape[0]) == (True, np.uint8, 1)
    assert cv2.imdecode(MODE.unpack(buffer), cv2.IMREAD_COLOR).shape == (MODE.height, MODE.width, 3)


def test_a_missing_device_opens_as_closed(dongle):
    assert not dongle.open(dongle.path.with_name("absent")).isOpened()


def test_a_released_device_is_closed_and_gives_nothing(video):
    assert video.isOpened()
    video.release()
    assert (video.isOpened(), video.set(cv2.CAP_PROP_FPS, 60), video.read()) == (False, False, (False, None))


def test_each_pin_presses_its_own_button_and_closing_lets_go(header):
    with closing(gpio.GpioPad(PinSettings(), header.factory, None)) as pad:
        assert not header.held()
        for button in Button:
            pad.hold([button])
            assert header.held() == {button}
    assert not header.held()


def test_a_pin_in_use_is_named_and_the_others_are_given_back(header):
    from gpiozero import OutputDevice

    with OutputDevice(PinSettings().left, pin_factory=header.factory), pytest.raises(DeviceError, match="26, for left"):
        gpio.GpioPad(PinSettings(), header.factory, None)
    gpio.GpioPad(PinSettings(), header.factory, None).close()


if fake_pi.is_inside():  # these have no stand-in

    def test_a_second_user_of_the_pins_is_refused_until_the_first_has_gone():
        with gpio.real_pins(), pytest.raises(DeviceError, match="Another gbrig is using the pins"):
            gpio.release_pins(PinSettings())
        gpio.release_pins(PinSettings())

    def test_a_chip_that_is_named_is_used_whatever_its_label():
        with gpio.real_pins(12) as factory:
            assert factory.chip == 12

    def test_release_takes_low_a_pin_that_a_killed_process_left_high():
        script = """if True:
            import time
            from hal.pi import gpio, settings
            with gpio.real_pins() as pins:
                pad = gpio.GpioPad(settings.PinSettings(), pins, None)
                pad.hold(["down"])
                time.sleep(600)"""
        with subprocess.Popen([sys.executable, "-c", script]) as holder:
            while not fake_pi.buttons_on_the_wires():
                assert holder.poll() is None
                time.sleep(0.05)
            os.kill(holder.pid, signal.SIGKILL)
        assert fake_pi.buttons_on_the_wires() == {Button.DOWN}
        gpio.release_pins(PinSettings())
        assert not fake_pi.buttons_on_the_wires()
