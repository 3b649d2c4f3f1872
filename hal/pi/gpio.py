"""Drives eight button pins and a heartbeat pin, through gpiozero."""

import contextlib
import logging
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from common.errors import DeviceError
from hal.buttons import Button
from hal.pad import GuardedPad
from hal.pi.settings import PinSettings
from hal.pi.systemd import ServiceWatchdog

Factory = Any  # gpiozero has no types, and is imported only once pins are wanted, since that is slow
DEVICES = Path("/dev")
HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")  # a Pi 5, a Pi 4, and the earlier ones
NOT_A_PI = "--hal pi needs a Raspberry Pi. Elsewhere use --hal sim, or --hal bench to try the Pi's drivers."

log = logging.getLogger(__name__)


class GpioPad(GuardedPad):
    """A pad that sets a GPIO pin high for each held button, and toggles another at each heartbeat."""

    def __init__(self, pins: PinSettings, factory: Factory, hold_limit_s: float | None) -> None:
        with contextlib.ExitStack() as claims:
            lines = {name: claims.enter_context(_claim(name, pin, factory)) for name, pin in pins}
            self._claims = claims.pop_all()
        self._lines = {button: lines[button] for button in Button}
        self._heartbeat_line = lines["heartbeat"]
        self._high: set[Button] = set()
        self._service = ServiceWatchdog()
        super().__init__(hold_limit_s)

    def heartbeat(self) -> None:
        with self._lock:
            super().heartbeat()
            self._service.feed()
            if not self._closed.is_set():
                with _named_failure("The heartbeat pin"):
                    self._heartbeat_line.toggle()

    def close(self) -> None:
        super().close()
        self._claims.close()

    def _drive(self, buttons: frozenset[Button]) -> None:
        for button in sorted(self._high - buttons):  # first, so that opposite directions never overlap
            try:
                self._lines[button].off()
                self._high.discard(button)
            except Exception as error:  # the other buttons must still be released
                log.error("The pin of %s could not be released (%s). Unplug the adapter.", button, error)
        if buttons and self._high - buttons:
            raise DeviceError("A button's pin is stuck high, so nothing more is pressed. Run `gbrig doctor`.")
        for button in sorted(buttons - self._high):
            self._high.add(button)
            with _named_failure(f"The pin of {button}"):
                self._lines[button].on()


def release_pins(pins: PinSettings) -> None:
    """Set every pin low, to release any button that a killed process left held."""
    with real_pins(pins.chip) as factory:
        GpioPad(pins, factory, None).close()


@contextlib.contextmanager
def real_pins(chip: int | None = None) -> Iterator[Factory]:
    """Open and lock a GPIO chip (by default the Pi's header), and yield its gpiozero pin factory."""
    if not any(DEVICES.glob("gpiochip*")):
        raise DeviceError(f"There is no GPIO chip in {DEVICES}. {NOT_A_PI}")
    factory = _lgpio_factory(chip)
    try:
        with lock_pins(DEVICES / f"gpiochip{factory.chip}"):
            yield factory
    finally:
        factory.close()


@contextlib.contextmanager
def lock_pins(chip: Path) -> Iterator[None]:
    """Lock a GPIO chip for this process, or raise DeviceError if another gbrig has it.

    The lock is on the device node, so it holds between users and ends with the process, however that ends.
    """
    if sys.platform == "win32":
        raise DeviceError(NOT_A_PI)
    import fcntl  # not on Windows, where the bench uses the rest of this module

    with chip.open("rb", buffering=0) as node:
        try:
            fcntl.flock(node, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DeviceError(
                "Another gbrig is using the pins. Stop it first; if it is the service, `sudo systemctl stop gbrig`."
            ) from None
        yield


def _lgpio_factory(chip: int | None) -> Factory:
    try:
        with _in_a_scratch_folder():
            import lgpio
            from gpiozero import PinUnknownPi
            from gpiozero.pins.lgpio import LGPIOFactory
    except ImportError as error:
        raise DeviceError("lgpio is not installed. Follow docs/deployment.md to install it for this Python.") from error
    number = choose_chip(_chip_labels(lgpio), chip)
    try:
        return LGPIOFactory(number)
    except PinUnknownPi as error:
        raise DeviceError(f"This computer's GPIO chip is not a Pi's. {NOT_A_PI}") from error


def _chip_labels(lgpio: Any) -> dict[int, str | None]:
    labels: dict[int, str | None] = {}
    for number in sorted(int(node.name.removeprefix("gpiochip")) for node in DEVICES.glob("gpiochip[0-9]*")):
        try:
            handle = lgpio.gpiochip_open(number)
        except lgpio.error:
            labels[number] = None
        else:
            *_, labels[number] = lgpio.gpio_get_chip_info(handle)
            lgpio.gpiochip_close(handle)
    return labels


def choose_chip(labels: Mapping[int, str | None], named: int | None) -> int:
    """Return the number of the GPIO chip to use: the `named` one, or else the one labelled as a Pi's header.

    Kernels number that chip 0, 4 or 15. In `labels`, a chip that cannot be opened has None.
    """
    listed = ", ".join(f"gpiochip{number} ({label or 'not opened'})" for number, label in labels.items())
    if named is not None and named not in labels:
        raise DeviceError(f"There is no gpiochip{named}. Remove pins.chip, or set it to one of: {listed}.")
    candidates = labels if named is None else {named: labels[named]}
    for number, label in candidates.items():
        if label in HEADER_LABELS or (label is not None and named is not None):
            return number
    if None in candidates.values():
        raise DeviceError("The GPIO chip cannot be opened. Run `sudo adduser $USER gpio`, and log in again.")
    raise DeviceError(f"No GPIO chip is labelled as a Pi's header. Set pins.chip to one of: {listed}. {NOT_A_PI}")


@contextlib.contextmanager
def _in_a_scratch_folder() -> Iterator[None]:
    """Change to a temporary directory for a moment, because importing lgpio makes a pipe in the current one.

    lgpio's own remedy, LG_WD, would change the working directory for good.
    """
    before = Path.cwd()
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        try:
            yield
        finally:
            os.chdir(before if os.access(before, os.X_OK) else "/")  # `sudo -u gbrig` starts in another user's home


def _claim(name: str, pin: int, factory: Factory) -> Any:
    from gpiozero import OutputDevice

    try:
        return OutputDevice(pin, initial_value=False, pin_factory=factory)
    except Exception as error:  # lgpio's errors share no base with gpiozero's
        raise DeviceError(
            f"GPIO {pin}, for {name}, cannot be claimed ({error}). Stop the program or remove the overlay that uses "
            f"it (`gpioinfo` names it), or set pins.{name} to another."
        ) from error


@contextlib.contextmanager
def _named_failure(line: str) -> Iterator[None]:
    """Turn any error into a DeviceError that names the pin."""
    try:
        yield
    except Exception as error:
        raise DeviceError(f"{line} cannot be set ({error}). Run `gbrig doctor`.") from error
