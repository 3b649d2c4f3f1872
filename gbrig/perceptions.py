"""Joins a HAL to each perception."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict, replace

from autopilot.observer import FinishedAction, Observer
from autopilot.sight import Sight
from calibration.live import LiveCalibration
from calibration.profile import RigProfile
from calibration.screen import Screen
from gbrig.settings import Settings
from gen1.facts import GameFacts
from gen1.observation import Observation
from gen1.packs import load_facts
from gen1.ram import RamReader, records
from gen1.ram.live import LiveRamReader
from hal.files import write_atomically
from hal.interface import FRAMES_PER_SECOND, Clock, Hal, Memory
from vision.live import CaptureSight
from vision.reader import ScreenReader
from vision.shadow import Shadow
from vision.tracker import Tracker

CAPTURE_DELAY_FRAMES = 3  # a capture's own frame time and hand-over, on top of the lag


class RamSight:
    """Reads memory, and leaves pictures to another sight."""

    needs_picture = False

    def __init__(self, memory: Memory, facts: GameFacts, pictures: Sight, *, privileged: bool) -> None:
        self.facts = facts
        self._memory, self._pictures = memory, pictures
        self._reader = LiveRamReader(memory, facts, privileged=privileged)

    def look(self) -> Observation:
        return self._reader.read()

    def records(self) -> Observation:
        """With the party, bag, money and badges, even while the screen is changing."""
        facts, wram = self.facts, self._memory.work_ram()
        at = facts.release.ram
        return replace(
            RamReader(facts).read(wram),
            party=records.read_party(wram, at, facts),
            bag=records.read_bag(wram, at, facts),
            money=records.read_money(wram, at),
            badges=records.read_badges(wram, at, facts),
        )

    def screen(self) -> Screen | None:
        return self._pictures.screen()

    def fingerprint(self) -> int:
        return hash(self._reader.tile_map)


class ShadowedSight:
    """Gives what vision sees, and shows that and the RAM to a Shadow."""

    needs_picture = True

    def __init__(self, vision: Sight, ram: Sight, clock: Clock, settings: Settings) -> None:
        self._vision, self._ram, self._clock = vision, ram, clock
        self._folder = (settings.record or settings.state_dir) / "shadow" / time.strftime("%Y%m%d-%H%M%S")
        lag_frames = round((settings.lag_ms + settings.faults.jitter_ms) / 1000 * FRAMES_PER_SECOND)
        self.shadow = Shadow(self._folder, lag_frames + CAPTURE_DELAY_FRAMES if settings.hal == "bench" else 0)

    @property
    def facts(self) -> GameFacts | None:
        return self._vision.facts

    def look(self) -> Observation:
        seen = self._vision.look()
        self.shadow.compare(seen, self._ram.look(), self._vision.screen(), self._clock.frame)
        return seen

    def screen(self) -> Screen | None:
        return self._vision.screen()

    def fingerprint(self) -> int:
        return self._vision.fingerprint()

    def judge_memory_of(self, watcher: Observer) -> None:
        """After each call, compare what is remembered with the game's own records."""

        def judge(action: FinishedAction) -> None:
            if isinstance(self._ram, RamSight):
                self.shadow.compare_memory(watcher.seen, self._ram.records(), self.screen(), watcher.now, action.name)

        watcher.on_action.append(judge)

    def write_summary(self) -> None:
        summary = {name: asdict(tally) for name, tally in self.shadow.summary().items()}
        write_atomically(self._folder / "summary.json", json.dumps(summary, indent=2).encode())
        write_atomically(self._folder / "verdict.json", json.dumps(self.shadow.verdict(), indent=2).encode())


def open_sight(settings: Settings, hal: Hal, game: str | None, profile: RigProfile) -> tuple[Sight, LiveCalibration]:
    """`game` is named by an emulated cartridge's header or by the owner. Otherwise it is found from the pictures."""
    has_pack = game is not None or hal.memory is None
    reader = ScreenReader([game] if game else None, settings.state_dir) if has_pack else None
    tracker = Tracker(game, settings.state_dir) if has_pack and settings.perception == "vision" else None
    # In lock-step the game waits for slow work. In real time that is done beforehand, or on another thread.
    searcher = ThreadPoolExecutor(1, "picture search") if hal.clock.real_time else None
    for pack in reader.library.packs if reader and hal.clock.real_time else ():
        pack.load()
    calibration = LiveCalibration(profile, reader.judge if reader else None, searcher)
    pictures = CaptureSight(hal.capture, hal.clock, calibration, tracker)
    if game and hal.memory and (settings.perception == "ram" or settings.shadow):
        privileged = settings.ram_scope == "full" and not settings.shadow
        ram = RamSight(hal.memory, load_facts(game, settings.state_dir), pictures, privileged=privileged)
        return ShadowedSight(pictures, ram, hal.clock, settings) if settings.shadow else ram, calibration
    return pictures, calibration
