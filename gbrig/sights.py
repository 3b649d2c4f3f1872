"""Joins a HAL to each perception."""

from gen1.ram import RamReader

from autopilot.sight import Sight
from calibration.live import LiveCalibration
from calibration.profile import RigProfile
from calibration.screen import Screen
from gbrig.settings import Settings
from gen1.facts import GameFacts
from gen1.observation import Observation
from gen1.packs import load_facts
from hal.interface import Hal, Memory
from vision.live import CaptureSight


class RamSight:
    """Reads memory, and leaves pictures to another sight."""

    needs_picture = False

    def __init__(self, memory: Memory, facts: GameFacts, pictures: Sight, *, privileged: bool) -> None:
        self.facts = facts
        self._memory, self._pictures = memory, pictures
        self._reader = RamReader(facts, privileged=privileged)
        self._work_ram = b""

    def look(self) -> Observation:
        self._work_ram = self._memory.work_ram()
        return self._reader.read(self._work_ram)

    def screen(self) -> Screen | None:
        return self._pictures.screen()

    def fingerprint(self) -> int:
        return hash(self._work_ram[TILE_MAP])


TILE_MAP = slice(0x3A0, 0x508)


def open_sight(settings: Settings, hal: Hal, game: str | None, profile: RigProfile) -> tuple[Sight, LiveCalibration]:
    """`game` is the pack that an emulated cartridge's header names. A real console's is found from its pictures."""
    has_pack = game is not None or hal.memory is None
    if settings.perception == "vision" and has_pack:
        from vision.reader import ScreenReader
        from vision.tracker import Tracker

        calibration = LiveCalibration(profile, ScreenReader([game] if game else None).judge)
        return CaptureSight(hal.capture, hal.clock, calibration, Tracker(game)), calibration
    calibration = LiveCalibration(profile)
    pictures = CaptureSight(hal.capture, hal.clock, calibration, None)
    if settings.perception == "ram" and game and hal.memory:
        facts = load_facts(game, settings.state_dir)
        return RamSight(hal.memory, facts, pictures, privileged=settings.ram_scope == "full"), calibration
    return pictures, calibration
