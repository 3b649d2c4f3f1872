"""The tasks as a Gymnasium environment, which importing this module registers. docs/frameworks.md describes it."""

import json
import os
import sys
import weakref
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from typing import Any, get_args

import cv2
import gymnasium
import numpy as np
from gymnasium import spaces

from autopilot.result import Stop
from common.errors import BadInput, DeviceError
from gbrig.runners.tasks import TaskRun, open_task
from gbrig.settings import load_settings
from hal.buttons import Button
from hal.frame import HEIGHT, WIDTH
from hal.interface import FRAMES_PER_SECOND
from mcp_server.pictures import screenshot
from study.tasks.task import load_task
from vision.observation import Scene

__all__ = ["ACTIONS", "SCENES", "TaskEnv"]

ACTIONS: tuple[Button | None, ...] = (None, *Button)
SCENES: tuple[Scene, ...] = get_args(Scene)
DEFAULT_TASK = "practice/leave-the-cove"
LOOK_EVERY_FRAMES = 6  # the tracker needs a picture at least every 7 frames
MAX_STEP_FRAMES = 3600
UNKNOWN, MAX_COORDINATE = -1, 1 << 16
TRUNCATIONS = ("out_of_calls", "out_of_game_time")
_PLACE = ("map_id", "x", "y")


class TaskEnv(gymnasium.Env[Any, np.int64]):
    """One task. An action taps one button or none, and the reward is 1 on the step that passes the task."""

    metadata = {"render_modes": ["rgb_array"], "render_fps": FRAMES_PER_SECOND / 24}  # noqa: RUF012

    def __init__(
        self,
        task: str | os.PathLike[str] = DEFAULT_TASK,
        perception: str = "screenshot",
        step_frames: int = 24,
        press_frames: int = 8,
        render_mode: str | None = None,
        **settings: Any,
    ) -> None:
        """Check the task and the settings. The game is opened by the first `reset`."""
        if not 0 < press_frames <= step_frames <= MAX_STEP_FRAMES:
            raise BadInput(f"press_frames must be from 1 to step_frames, and step_frames at most {MAX_STEP_FRAMES}.")
        self.task = load_task(task if isinstance(task, str) else Path(task))
        self.render_mode, self.metadata = render_mode, self.metadata | {"render_fps": FRAMES_PER_SECOND / step_frames}
        self._phases = press_frames, step_frames - press_frames
        self._settings = load_settings(None, settings | {"perception": perception}, {"speed": 0})
        self._tells_state = perception != "screenshot"
        # A real console's referee needs vision, which `basic` switches on. The agent still has only buttons.
        assist = "basic" if self._settings.hal == "pi" else "buttons"
        self._settings = self._settings.model_copy(update={"assist": assist})
        self._is_bare = not self._tells_state and self._settings.hal == "sim" and not self._settings.speed
        self._switch_off: Callable[[], object] = lambda: None
        self._run: TaskRun | None = None
        self.action_space = spaces.Discrete(len(ACTIONS))
        screen = spaces.Box(0, 255, (HEIGHT, WIDTH, 3), np.uint8)
        place = spaces.Box(UNKNOWN, MAX_COORDINATE, (len(_PLACE),), np.int32)
        parts: dict[str, spaces.Space[Any]] = {"screen": screen, "scene": spaces.Discrete(len(SCENES)), "place": place}
        self.observation_space = spaces.Dict(parts) if self._tells_state else screen

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, dict[str, Any]]:
        """Go to the task's start. The seed chooses how long the game idles there, and so its luck."""
        super().reset(seed=seed)
        luck = int(self.np_random.integers(1 << 31))
        if self._run and self._is_bare and not self._settings.record:
            self._run.host.game.session.step(0)  # bare steps have left the play loop's count of frames behind
            self._run.rewind(luck)
        else:  # what the server remembers of the last episode has to go too
            self.close()
            # A step is one press, where a tool call may be many, so only the task's game time limits an episode.
            budget = self.task.budget.model_copy(update={"calls": sys.maxsize})
            settings = self._settings.model_copy(update={"seed": luck})
            game = ExitStack()
            self._run = game.enter_context(open_task(self.task, settings, budget=budget))
            self._switch_off = weakref.finalize(self, game.close)  # also at exit, as many scripts never call `close`
            if console := self._run.host.game.console:
                console.battery = None  # its file is a scratch copy, and polling for saves costs a fifth of a step
        observation, info = self._observe()
        return observation, info | {"instruction": self.task.instruction}

    def step(self, action: np.int64 | int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        run = self._running()
        if run.referee.ending:
            raise gymnasium.error.ResetNeeded("The episode has ended. Call reset.")
        if not 0 <= action < len(ACTIONS):
            raise BadInput(f"An action is a number from 0 to {len(ACTIONS) - 1}.")
        button = ACTIONS[action]
        (self._tap_bare if self._is_bare else self._tap)(run, [button] if button else [])
        run.referee.on_step(run.host.now)
        ending = run.referee.ending
        observation, info = self._observe()
        if ending:
            info |= {"ending": ending, "failure": run.referee.failure or ""}
        return observation, float(ending == "goal"), ending in ("goal", "failed"), ending in TRUNCATIONS, info

    def render(self) -> Any:
        return self._screen() if self.render_mode else None

    def close(self) -> None:
        self._run = None
        self._switch_off()

    def _running(self) -> TaskRun:
        if self._run is None:
            raise gymnasium.error.ResetNeeded("Call reset first.")
        return self._run

    def _tap_bare(self, run: TaskRun, buttons: list[Button]) -> None:
        """Play one step on an emulator whose pictures nothing reads, drawing only the last frame."""
        hal, (held_frames, free_frames) = run.host.game.hal, self._phases
        hal.pad.hold(buttons)
        hal.clock.wait_until(hal.clock.frame + held_frames, picture=not free_frames)
        hal.pad.release_all()
        hal.clock.wait_until(hal.clock.frame + free_frames)

    def _tap(self, run: TaskRun, buttons: list[Button]) -> None:
        """Play one step through the play loop, which reads the game as it goes and guards the console."""
        session, (held_frames, free_frames) = run.host.game.session, self._phases
        try:
            with run.host.turn(), session.acting(2 * MAX_STEP_FRAMES):
                session.hold(*buttons)
                release_at = session.now + held_frames
                end = release_at + free_frames
                with session.releasing_by(release_at):
                    while session.state.now + LOOK_EVERY_FRAMES <= min(release_at, end - 1):
                        session.step(LOOK_EVERY_FRAMES)
                    session.link.clock.wait_until(release_at, picture=release_at == end)
                session.keypad.release()
                while (left := end - session.state.now) > 0:
                    session.step(min(left, LOOK_EVERY_FRAMES), picture=left <= LOOK_EVERY_FRAMES)
        except Stop as stop:
            if stop.result.cause in ("no_signal", "frozen_picture"):
                raise DeviceError(str(stop)) from None

    def _screen(self) -> Any:
        game = self._running().host.game
        frame = game.hal.capture.latest() if self._is_bare else None
        return cv2.cvtColor(frame.data if frame else screenshot(game.state), cv2.COLOR_BGR2RGB)

    def _observe(self) -> tuple[Any, dict[str, Any]]:
        """Return the observation and the info. The state is JSON text, since its keys vary from step to step."""
        if not self._tells_state:
            return self._screen(), {}
        state = self._running().host.game.state
        with state.lock:
            told = state.reporter.short_state(state.seen)
            if heard := state.take_heard():
                told["heard"] = heard
        where = {"map_id": told.get("map_id", told.get("area"))} | told.get("player", told.get("avatar", {}))
        place = np.array([UNKNOWN if where.get(key) is None else where[key] for key in _PLACE], np.int32)
        observation = {"screen": self._screen(), "scene": np.int64(SCENES.index(told["scene"])), "place": place}
        return observation, {"state": json.dumps(told, ensure_ascii=False)}


gymnasium.register("gbrig/Task-v0", entry_point="gbrig.gym:TaskEnv")
