"""The checks that `gbrig doctor` makes of the Pi and its capture device."""

from collections.abc import Iterator
from pathlib import Path

from common.errors import DeviceError
from common.finding import Finding
from hal.interface import FRAMES_PER_SECOND, Clock
from hal.pi.capture import V4l2Capture
from hal.pi.clock import WallClock
from hal.pi.gpio import GpioPad, real_pins
from hal.pi.settings import CaptureSettings, PinSettings
from hal.pi.video import open_v4l2

KERNEL_COMMAND_LINE = Path("/proc/cmdline")
STRICT_GPIOD = "persist_gpio_outputs=n"  # what dtparam=strict_gpiod adds to it
COUNTED_FRAMES = 120
FIRST_FRAME_TIMEOUT = 300
SLOWEST_PLAYABLE_FPS = 24
SLOW_SHARE = 0.8


def check_host(pins: PinSettings, capture: CaptureSettings) -> Iterator[Finding]:
    """Check the pins, the kernel's GPIO setting and the capture device, each even if another fails."""
    try:
        with real_pins(pins.chip) as factory:
            GpioPad(pins, factory, None).close()
            yield Finding("ok", "pins", f"lgpio on gpiochip{factory.chip}; all nine are free, and may be driven")
    except DeviceError as error:
        yield Finding("fault", "pins", str(error))
    if KERNEL_COMMAND_LINE.exists() and STRICT_GPIOD in KERNEL_COMMAND_LINE.read_text().lower():
        yield Finding("ok", "strict_gpiod", "a killed server's pins are let go")
    else:
        advice = "Add dtparam=strict_gpiod to /boot/firmware/config.txt, and reboot."
        yield Finding("warning", "strict_gpiod", f"off, so a killed server leaves its button held. {advice}")
    try:
        device = V4l2Capture(capture, WallClock(), open_v4l2)
        device.close()
        yield Finding("ok", "capture device", str(device.path))
    except DeviceError as error:
        yield Finding("fault", "capture device", str(error))


def check_capture(capture: V4l2Capture, clock: Clock) -> Iterator[Finding]:
    """Check that the capture device gives the mode that was asked for, at a playable frame rate."""
    modes = "`v4l2-ctl --list-formats-ext` lists its modes; put one in [capture]."
    if capture.mode == capture.wanted:
        yield Finding("ok", "capture format", str(capture.mode))
    else:
        yield Finding("warning", "capture format", f"{capture.mode}, not the {capture.wanted} asked for. {modes}")
    damaged = capture.damaged
    fps = _measure_rate(capture, clock)
    found = f"{fps:.0f} frames a second"
    if damaged := capture.damaged - damaged:
        found += f", and {damaged} damaged and dropped in two seconds"
    if fps < SLOWEST_PLAYABLE_FPS:
        advice = f"Check the HDMI cable, or choose mjpeg or a smaller size: {modes}"
        yield Finding("fault", "capture rate", f"{found}: too few to play by. {advice}")
    elif fps < SLOW_SHARE * capture.mode.fps:
        yield Finding("warning", "capture rate", f"{found}. Use a USB port of the Pi's own, with no hub.")
    else:
        yield Finding("ok", "capture rate", found)


def _measure_rate(capture: V4l2Capture, clock: Clock) -> float:
    give_up = clock.frame + FIRST_FRAME_TIMEOUT
    while not (first := capture.latest()):
        if clock.frame > give_up:
            return 0
        clock.wait_until(clock.frame + 1)
    began, last = clock.frame, first
    while clock.frame < began + COUNTED_FRAMES:
        clock.wait_until(clock.frame + 1)
        last = capture.latest() or last
    return (last.number - first.number) / (clock.frame - began) * FRAMES_PER_SECOND
