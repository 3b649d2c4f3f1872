"""The Pi's drivers against devices that misbehave."""

import socket
import sys
import types

import cv2
import numpy as np
import pytest
from gpiozero.pins.mock import MockFactory

from common.documents import validated
from common.errors import BadInput, DeviceError
from hal.bench.backend import SteppedClock
from hal.bench.dongle import Dongle
from hal.buttons import Button
from hal.pi import PiHal, gpio
from hal.pi.capture import V4l2Capture
from hal.pi.gpio import GpioPad
from hal.pi.settings import CaptureSettings, PinSettings
from hal.pi.video import Mode, find_device, negotiate, open_v4l2

PICTURE = np.random.default_rng(0).integers(0, 256, (144, 160, 3), np.uint8)
CAPTURE = np.pad((PICTURE[:72, :80, 0] // 64 * 85).repeat(4, 0).repeat(4, 1), ((36, 36), (160, 160)))


@pytest.mark.parametrize(
    ("pins", "complaint"),
    [
        ({"a": 17}, "GPIO 17 is used twice, for a and for b"),
        ({"start": 4}, "start: GPIO 4 idles high"),
        ({"heartbeat": 14}, "heartbeat: GPIO 14 idles high"),
        ({"up": 36}, "up: there is no GPIO 36"),
        ({"selct": 12}, "selct.*did you mean 'select'"),
    ],
)
def test_a_bad_pin_is_refused_by_its_key(pins, complaint):
    with pytest.raises(BadInput, match=complaint):
        validated(PinSettings, pins, "settings.toml")


def test_pins_and_formats_may_be_spelt_as_other_tools_print_them():
    assert PinSettings(a="GPIO12").a == 12
    assert CaptureSettings(format="MJPG").format == "mjpeg"


def test_no_pin_rises_at_opening_and_the_heartbeat_toggles():
    board = MockFactory()
    pad = GpioPad(PinSettings(), board, None)
    assert not any(state.state for _, pin in PinSettings() for state in board.pin(pin).states)
    for _ in range(3):
        pad.heartbeat()
    assert [state.state for state in board.pin(PinSettings().heartbeat).states] == [False, True, False, True]


def test_a_pin_that_fails_does_not_keep_the_others_held(monkeypatch):
    board, pins = MockFactory(), PinSettings()
    pad = GpioPad(pins, board, None)
    pad.hold([Button.A, Button.UP])
    monkeypatch.setattr(board.pin(pins.a), "_set_state", lambda value: 1 / 0)
    pad.release_all()
    assert not board.pin(pins.up).state
    with pytest.raises(DeviceError, match="stuck high"):
        pad.hold([Button.B])


@pytest.mark.parametrize(
    ("labels", "named", "chosen"),
    [
        ({0: "pinctrl-bcm2711", 1: "raspberrypi-exp-gpio"}, None, 0),
        ({0: "gpio-brcmstb@107d508500", 4: "pinctrl-rp1"}, None, 4),
        ({0: None, 4: "mcp23017", 15: "pinctrl-rp1"}, None, 15),
        ({0: "pinctrl-bcm2835", 2: "mcp23017"}, 2, 2),
    ],
)
def test_the_header_is_found_by_its_label_unless_a_chip_is_named(labels, named, chosen):
    assert gpio.choose_chip(labels, named) == chosen


@pytest.mark.parametrize(
    ("labels", "named", "advice"),
    [
        ({0: None, 11: None}, None, "adduser"),
        ({0: "INT34C5:00"}, None, r"Set pins.chip to one of: gpiochip0 \(INT34C5:00\)"),
        ({15: "pinctrl-rp1"}, 4, "There is no gpiochip4"),
        ({4: None, 15: "pinctrl-rp1"}, 4, "adduser"),
    ],
)
def test_only_a_chip_that_will_not_open_is_blamed_on_the_gpio_group(labels, named, advice):
    with pytest.raises(DeviceError, match=advice):
        gpio.choose_chip(labels, named)


@pytest.mark.parametrize("chip", [15, "15", "gpiochip15", "/dev/gpiochip15"])
def test_the_chip_may_be_named_as_other_tools_print_it_and_is_no_pin(chip):
    pins = PinSettings(chip=chip)
    assert (pins.chip, list(pins)) == (15, list(PinSettings()))


@pytest.fixture
def board(tmp_path, monkeypatch):
    """A mock board behind the real way of opening one."""
    factory = MockFactory()
    factory.chip = 0
    (tmp_path / "gpiochip0").touch()
    monkeypatch.setattr(gpio, "DEVICES", tmp_path)
    monkeypatch.setattr(gpio, "_chip_labels", lambda lgpio: {0: "pinctrl-rp1"})
    monkeypatch.setitem(sys.modules, "lgpio", types.SimpleNamespace(error=OSError))
    monkeypatch.setitem(sys.modules, "gpiozero.pins.lgpio", types.SimpleNamespace(LGPIOFactory=lambda chip: factory))
    return factory


def test_a_second_server_on_the_same_pins_is_refused_until_the_first_has_gone(board):
    with gpio.real_pins(), pytest.raises(DeviceError, match="Another gbrig is using the pins"):
        PiHal(PinSettings(), CaptureSettings())
    with gpio.real_pins() as again:
        assert again is board


@pytest.mark.parametrize("may_enter", [True, False])
def test_the_pins_open_from_a_folder_that_this_user_may_not_enter_again(board, tmp_path, monkeypatch, may_enter):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("os.access", lambda path, mode: may_enter)
    with gpio.real_pins():
        assert tmp_path.cwd() == (tmp_path if may_enter else tmp_path.parents[-1])


def test_release_takes_low_a_pin_that_was_left_high(board):
    pin = board.pin(PinSettings().down)
    pin.output_with_state(True)
    gpio.release_pins(PinSettings())
    assert not pin.state


def test_no_gpio_chip_and_no_lgpio_each_name_the_next_step(board, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "lgpio", None)
    with pytest.raises(DeviceError, match="lgpio is not installed"):
        PiHal(PinSettings(), CaptureSettings())
    (tmp_path / "gpiochip0").unlink()
    with pytest.raises(DeviceError, match=r"no GPIO chip.*--hal sim"):
        PiHal(PinSettings(), CaptureSettings())


def test_a_missing_capture_device_is_named_and_the_pins_are_given_back(board, tmp_path):
    with pytest.raises(DeviceError, match="no capture device at"):
        PiHal(PinSettings(), CaptureSettings(device=tmp_path / "video0"))
    gpio.release_pins(PinSettings())


def test_a_file_that_is_no_video_device_is_refused_through_opencv_itself(tmp_path):
    (tmp_path / "video0").touch()
    with pytest.raises(DeviceError, match="captures no video"):
        V4l2Capture(CaptureSettings(device=tmp_path / "video0"), SteppedClock(), open_v4l2)


def test_the_only_usb_device_is_found_and_two_need_a_choice(tmp_path):
    names = tmp_path / "v4l" / "by-id"
    names.mkdir(parents=True)
    with pytest.raises(DeviceError, match="no USB capture device"):
        find_device(None, tmp_path)
    for name in ("usb-one-video-index0", "usb-one-video-index1"):
        (names / name).touch()
    assert find_device(None, tmp_path) == names / "usb-one-video-index0"
    (names / "usb-two-video-index0").touch()
    with pytest.raises(DeviceError, match="usb-two"):
        find_device(None, tmp_path)


def test_the_mode_is_set_in_order_and_the_one_in_force_is_read_back():
    dongle = Dongle(Mode("yuyv", 640, 480, 30), SteppedClock(), lambda: None)
    stream, asked = dongle.open(dongle.node), []
    stream.set = lambda prop, value: asked.append(prop) or True
    assert negotiate(stream, Mode("mjpeg", 1280, 720, 60)) == dongle.mode
    assert asked[:4] == [cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FPS]


@pytest.mark.parametrize("shape", [(1, -1), (144, -1, 2)])
@pytest.mark.parametrize("padding", [0, 32])
def test_a_bridges_uyvy_reads_as_yuyv_whatever_its_shape_and_padding(shape, padding):
    rows = np.pad(cv2.cvtColor(PICTURE, cv2.COLOR_BGR2YUV_UYVY).reshape(144, -1), ((0, 0), (0, padding)))
    data = Mode("uyvy", 160, 144, 60).unpack(rows.reshape(shape))
    assert np.array_equal(data, cv2.cvtColor(PICTURE, cv2.COLOR_BGR2YUV_YUY2))


def test_a_jpeg_cut_short_is_dropped_and_one_with_padding_is_kept():
    jpeg, mode = cv2.imencode(".jpg", PICTURE)[1].ravel(), Mode("mjpeg", 160, 144, 60)
    assert mode.unpack(jpeg[:-100]) is None
    assert mode.unpack(np.pad(jpeg, (0, 50 * jpeg.size))) is not None


def deliveries(buffers):
    """The capture driver, after it has been sent each of these in turn, and those that it passed on."""
    clock, unsent, passed = SteppedClock(), iter(buffers), []
    dongle = Dongle(Mode("mjpeg", 160, 144, 60), clock, lambda: np.frombuffer(next(unsent), np.uint8)[None])
    capture = V4l2Capture(dongle.settings(), clock, dongle.open)
    for _ in buffers:
        if (frame := capture.latest()) and frame.number > len(passed):
            passed.append(frame.data.tobytes())
    return capture, passed


@pytest.mark.parametrize("restart_interval", [0, 4])
def test_a_jpeg_that_lost_a_packet_is_counted_and_dropped_without_a_word(capfd, restart_interval):
    jpeg = cv2.imencode(".jpg", CAPTURE, [cv2.IMWRITE_JPEG_RST_INTERVAL, restart_interval])[1].tobytes()
    holed = [jpeg[:cut] + jpeg[cut + 3060 :] for cut in range(100, len(jpeg) - 3100, 499)]
    capture, passed = deliveries([each for damaged in holed for each in (damaged, jpeg)])
    assert (capture.damaged, passed) == (len(holed), [jpeg] * len(holed))
    assert capfd.readouterr().err == ""


def test_a_device_that_pads_every_jpeg_is_soon_believed_and_its_losses_still_are_not():
    jpeg = cv2.imencode(".jpg", CAPTURE)[1].tobytes()
    padded = jpeg[:-2] + bytes(40) + jpeg[-2:]
    _, passed = deliveries([*[padded] * 20, padded[:2000] + padded[5060:]])
    assert set(passed) == {padded}


HEADER_QUIRKS = {
    "a JFIF revision from the future": lambda jpeg: jpeg.replace(b"JFIF\0\1", b"JFIF\0\2"),
    "an unknown Adobe transform": lambda jpeg: jpeg[:2] + b"\xff\xee\0\x0eAdobe\0d\0\0\0\0\x09" + jpeg[20:],
    "filler between segments": lambda jpeg: jpeg[:20] + bytes(3) + jpeg[20:],
    "zeros for the scan's parameters": lambda jpeg: jpeg.replace(b"\0\x3f\0", bytes(3), 1),
}


@pytest.mark.parametrize("quirk", HEADER_QUIRKS)
def test_a_harmless_quirk_in_the_header_drops_no_frame_and_hides_no_loss(capfd, quirk):
    jpeg = cv2.imencode(".jpg", CAPTURE)[1].tobytes()
    odd = HEADER_QUIRKS[quirk](jpeg)
    capture, passed = deliveries([*[odd, jpeg] * 12, odd[:2000] + odd[5060:]])
    assert (odd != jpeg, len(passed), capture.damaged) == (True, 24, 1)
    decoded, wanted = (cv2.imdecode(np.frombuffer(each, np.uint8), cv2.IMREAD_COLOR) for each in (passed[0], jpeg))
    assert np.array_equal(decoded, wanted)
    assert capfd.readouterr().err == ""


def test_the_prepare_command_runs_before_each_opening_and_its_complaint_is_passed_on(tmp_path):
    clock = SteppedClock()
    dongle = Dongle(Mode("bgr", 160, 144, 60), clock, lambda: None)

    def capture(script):
        settings = dongle.settings().model_copy(update={"prepare": ("sh", "-c", script, str(tmp_path / "runs"))})
        return V4l2Capture(settings, clock, dongle.open)

    silent = capture('echo ran >> "$0"')
    clock.wait_until(100)
    assert silent.latest() is None
    assert (tmp_path / "runs").read_text() == "ran\nran\n"
    with pytest.raises(DeviceError, match="no HDMI signal"):
        capture("echo no HDMI signal >&2; false")


def test_the_heartbeat_feeds_the_services_watchdog(tmp_path_factory, monkeypatch):
    address = str(tmp_path_factory.mktemp("unit") / "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        manager.bind(address)
        monkeypatch.setenv("NOTIFY_SOCKET", address)
        monkeypatch.setenv("WATCHDOG_USEC", "60000000")
        GpioPad(PinSettings(), MockFactory(), None).heartbeat()
        assert manager.recv(100, socket.MSG_DONTWAIT) == b"WATCHDOG=1"
