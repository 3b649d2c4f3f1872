"""A running game, as the server holds it."""

from collections.abc import Callable
from dataclasses import dataclass

from autopilot.session import Session
from autopilot.watcher import Watcher
from calibration.live import LiveCalibration
from hal.interface import Hal
from hal.sim.battery import BatteryKeeper
from hal.sim.console import Console
from vision.shadow import Shadow


@dataclass(frozen=True, slots=True)
class Game:
    hal: Hal
    session: Session
    watcher: Watcher
    store: Callable[[], None]  # writes out the record and the rig profile
    calibration: LiveCalibration
    shadow: Shadow | None  # for the operator alone, since it knows the RAM
    console: Console | None = None  # the emulator
    speed: float = 1

    @property
    def battery(self) -> BatteryKeeper | None:
        return self.console.battery if self.console else None
