"""Defines RunningGame, which groups the objects that the server holds for a game that is switched on."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from autopilot.game import Game
from autopilot.session import Session
from autopilot.state import GameState
from calibration.live import LiveCalibration
from hal.interface import Hal
from hal.sim.battery import BatteryWriter
from hal.sim.console import Console


@dataclass(frozen=True, slots=True)
class RunningGame:
    """The parts of a game that is switched on: its HAL, plug-in, session and calibration."""

    hal: Hal
    plugin: Game[Any]
    session: Session[Any]
    store: Callable[[], None]  # writes out the record and the rig profile
    calibration: LiveCalibration
    console: Console | None = None  # the emulator
    speed: float = 1
    # Returns the game to go on with, if a console's pictures have shown that this is the wrong plug-in for it
    successor: Callable[["RunningGame"], "RunningGame | None"] | None = None

    @property
    def state(self) -> GameState[Any]:
        return self.session.state

    @property
    def battery(self) -> BatteryWriter | None:
        """The writer of the emulator's battery save, or None if there is none."""
        return self.console.battery if self.console else None
