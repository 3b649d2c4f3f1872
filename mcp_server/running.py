"""A running game, as the server holds it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autopilot.game import Game
from autopilot.session import Session
from autopilot.state import GameState
from calibration.live import LiveCalibration
from hal.interface import Hal
from hal.sim.battery import BatteryKeeper
from hal.sim.console import Console


@dataclass(frozen=True, slots=True)
class RunningGame:
    hal: Hal
    plugin: Game[Any]
    session: Session[Any]
    store: Callable[[], None]  # writes out the record and the rig profile
    calibration: LiveCalibration
    console: Console | None = None  # the emulator
    speed: float = 1

    @property
    def state(self) -> GameState[Any]:
        return self.session.state

    @property
    def battery(self) -> BatteryKeeper | None:
        return self.console.battery if self.console else None
