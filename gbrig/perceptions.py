"""Builds the perception that the settings name: vision, RAM, screenshots, or vision checked against RAM."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict
from typing import Any

from autopilot.follower import FinishedAction
from autopilot.game import Game
from autopilot.observer import Observer
from autopilot.perception import Perception
from calibration.live import LiveCalibration
from calibration.profile import RigProfile
from calibration.screen import Screen
from common.files import write_atomically
from gbrig.settings import Settings
from hal.interface import FRAMES_PER_SECOND, Clock, Hal
from pokemon.game import PokemonGame
from pokemon.observation import Observation
from pokemon.packs import load_facts
from pokemon.ram.perception import RamPerception
from pokemon.vision.shadow import Shadow
from vision.live import CapturePerception

CAPTURE_DELAY_FRAMES = 3  # a capture's own frame time and hand-over, on top of the lag


class ShadowedPerception:
    """The perception of --shadow: it returns what vision sees, and has each look compared with RAM."""

    needs_picture = True

    def __init__(self, vision: Perception[Observation], ram: RamPerception, clock: Clock, settings: Settings) -> None:
        self._vision, self._ram, self._clock = vision, ram, clock
        self._folder = (settings.record or settings.state_dir) / "shadow" / time.strftime("%Y%m%d-%H%M%S")
        lag_frames = round((settings.lag_ms + settings.faults.jitter_ms) / 1000 * FRAMES_PER_SECOND)
        self.shadow = Shadow(self._folder, lag_frames + CAPTURE_DELAY_FRAMES if settings.hal == "bench" else 0)

    def look(self) -> Observation:
        seen = self._vision.look()
        self.shadow.compare(seen, self._ram.look(), self._vision.screen(), self._clock.frame)
        return seen

    def screen(self) -> Screen | None:
        return self._vision.screen()

    def fingerprint(self) -> int:
        return self._vision.fingerprint()

    def judge_memory_of(self, state: Observer[Observation]) -> None:
        """After each call, compare what is remembered with the game's own records."""

        def judge(action: FinishedAction) -> None:
            self.shadow.compare_memory(state.seen, self._ram.records(), self.screen(), state.now, action.name)

        state.on_action.append(judge)

    def write_summary(self) -> None:
        """Write how often vision agreed with RAM to summary.json and verdict.json."""
        summary = {name: asdict(tally) for name, tally in self.shadow.summary().items()}
        write_atomically(self._folder / "summary.json", json.dumps(summary, indent=2).encode())
        write_atomically(self._folder / "verdict.json", json.dumps(self.shadow.verdict(), indent=2).encode())


def open_perception(
    settings: Settings, hal: Hal, game: Game[Any], profile: RigProfile
) -> tuple[Perception[Any], LiveCalibration]:
    """Return the perception that the settings name, and the calibration that finds its pictures."""
    # In lock-step the game waits for the search. In real time that has a thread of its own.
    searcher = ThreadPoolExecutor(1, "picture search") if hal.clock.real_time else None
    if hal.clock.real_time:
        game.load()
    judge = None if type(game).judge is Game.judge else game.judge  # the default knows no screen
    calibration = LiveCalibration(profile, judge, searcher)
    read = game.read if settings.uses_vision else None
    pictures = CapturePerception(hal.capture, hal.clock, calibration, read, game.observation_type)
    if isinstance(game, PokemonGame) and game.name and hal.memory and (settings.perception == "ram" or settings.shadow):
        privileged = settings.ram_scope == "full" and not settings.shadow
        ram = RamPerception(hal.memory, load_facts(game.name, settings.state_dir), pictures, privileged=privileged)
        if not settings.shadow:
            return ram, calibration
        shadowed = ShadowedPerception(pictures, ram, hal.clock, settings)
        game.shadow = shadowed.shadow
        return shadowed, calibration
    return pictures, calibration


def open_vision(settings: Settings, hal: Hal, profile: RigProfile) -> tuple[Perception[Any], LiveCalibration]:
    """Return vision for any supported Pokémon game, whatever perception the settings name, and its calibration."""
    by_vision = settings.model_copy(update={"perception": "vision", "shadow": False})
    return open_perception(by_vision, hal, PokemonGame(None, settings.state_dir), profile)
