"""Times presses against the picture, with presses that change nothing in the game.

It moves a menu's cursor down and back, or presses UP on the practice cartridge's test card. It never confirms a choice,
and it stops at the first answer that it did not expect, since a wrong wire could.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median_high

from autopilot.timing.release_timer import released_by
from common.errors import DeviceError
from hal.buttons import Button
from hal.interface import Clock, Pad
from pokemon.diagnostics.evidence import held_on_card
from pokemon.observation import Observation, ScreenName
from vision.observation import UNREADABLE_SCENES

SURE_PRESS_FRAMES = 12  # well short of the 30 after which a menu repeats a held key
ANSWER_FRAMES = 90  # the longest lag, and the time that a menu takes to open
OPENING_FILM_FRAMES, TITLE_EXIT_FRAMES, TITLE_PRESSES = 2400, 300, 6
REST_FRAMES = 10  # a menu ignores the pad while it redraws its cursor
LAG_PRESSES, RELIABLE_PRESSES = 10, 20
SAFE_MENUS = (ScreenName.START_MENU, ScreenName.MAIN_MENU)
DOCTOR = "Run `gbrig doctor` to find the wire."


@dataclass(frozen=True, slots=True)
class Timing:
    lags_frames: tuple[int, ...]  # from each press to the first picture that showed it
    press_frames: int  # the shortest press that was never missed

    @property
    def lag_frames(self) -> int:
        return median_high(self.lags_frames)


class Stopwatch:
    def __init__(self, pad: Pad, clock: Clock, look: Callable[[], Observation]) -> None:
        self._pad, self._clock, self._look = pad, clock, look
        self.seen = Observation("unknown")
        self._presses = 0
        self._home: int | None = None  # where the cursor was

    def run(self) -> Timing | None:
        """None, having pressed nothing, on a screen where that would not be safe."""
        self._watch(ANSWER_FRAMES)
        self._await_a_scene()
        began_on = self.seen.scene
        if opened := began_on in ("title", "overworld"):
            self._open()
        if not self._is_safe(self.seen):
            return None
        self._home = self.seen.menu.cursor if self.seen.menu else None
        lags = tuple(self._sure_trial() for _ in range(LAG_PRESSES))
        timeout_frames = max(lags) + REST_FRAMES
        lengths = range(1, SURE_PRESS_FRAMES)
        shortest = next((frames for frames in lengths if self._is_reliable(frames, timeout_frames)), SURE_PRESS_FRAMES)
        if self.seen.menu and self.seen.menu.cursor != self._home:
            self._sure_trial()
        if opened and self.seen.screen in SAFE_MENUS:
            self._press(Button.B, SURE_PRESS_FRAMES, TITLE_EXIT_FRAMES, lambda seen: seen.scene == began_on)
        return Timing(lags, shortest)

    @staticmethod
    def _is_safe(seen: Observation) -> bool:
        return held_on_card(seen) is not None or (seen.screen in SAFE_MENUS and seen.menu is not None)

    def _await_a_scene(self) -> None:
        self._watch(OPENING_FILM_FRAMES, lambda seen: seen.scene not in UNREADABLE_SCENES, every=4)

    def _open(self) -> None:
        began_on = self.seen.scene
        button = Button.SELECT if (began_on, self.seen.game) == ("title", "practice") else Button.START
        for _ in range(TITLE_PRESSES):  # the opening has several parts, and each ignores the pad for a while
            self._press(button, SURE_PRESS_FRAMES, TITLE_EXIT_FRAMES, self._is_safe)
            self._await_a_scene()
            if self.seen.scene != began_on:
                break
        self._watch(ANSWER_FRAMES)
        if not self._is_safe(self.seen):
            raise DeviceError(f"Pressing {button.name} did not open the menu. {DOCTOR}")

    def _is_reliable(self, frames: int, timeout_frames: int) -> bool:
        return all(self._trial(frames, timeout_frames) is not None for _ in range(RELIABLE_PRESSES))

    def _sure_trial(self) -> int:
        lag = self._trial(SURE_PRESS_FRAMES, ANSWER_FRAMES)
        if lag is None:
            raise DeviceError(f"Pressing {self._next_button().name} changed nothing on screen. {DOCTOR}")
        return lag

    def _next_button(self) -> Button:
        menu = self.seen.menu
        if menu is None or self._home is None:
            return Button.UP
        away, back = (Button.UP, Button.DOWN) if self._home else (Button.DOWN, Button.UP)
        return away if menu.cursor == self._home else back

    def _trial(self, frames: int, timeout_frames: int) -> int | None:
        """The frames until a press of this length showed, or None if it was missed."""
        before, button = self.seen, self._next_button()
        cursor = None
        if before.menu and before.menu.cursor is not None:
            cursor = before.menu.cursor + (1 if button is Button.DOWN else -1)

        def answered(seen: Observation) -> bool:
            if cursor is None:
                return button in (held_on_card(seen) or ())
            return seen.screen == before.screen and seen.menu is not None and seen.menu.cursor == cursor

        lag = self._press(button, frames, timeout_frames, answered)
        self._presses += 1
        self._watch(REST_FRAMES + self._presses % 7 + (0 if before.menu else frames))  # out of step with any polling
        settled = answered if lag is not None and before.menu else lambda seen: _state(seen) == _state(before)
        self._watch(ANSWER_FRAMES, settled)
        if not settled(self.seen) and not answered(self.seen):
            raise DeviceError(f"Pressing {button.name} did something else, so nothing more was pressed. {DOCTOR}")
        return lag

    def _press(self, button: Button, frames: int, patience: int, answered: Callable[[Observation], bool]) -> int | None:
        lag = None
        try:
            self._pad.hold([button])
            start = looked_at = self._clock.frame
            with released_by(start + frames, self._clock, self._pad.release_all):
                while looked_at - start < frames or (lag is None and looked_at - start < patience):
                    self._pad.heartbeat()
                    self._clock.wait_until(looked_at + 1)
                    if (looked_at := self._clock.frame) - start >= frames:
                        self._pad.release_all()
                    self.seen = self._look()
                    if lag is None and answered(self.seen):
                        lag = looked_at - start
        finally:
            self._pad.release_all()
        return lag

    def _watch(self, frames: int, until: Callable[[Observation], bool] = lambda seen: False, every: int = 2) -> None:
        looked_at = self._clock.frame
        end = looked_at + frames
        while looked_at < end and not until(self.seen):
            self._pad.heartbeat()
            self._clock.wait_until(min(end, looked_at + every))
            looked_at, self.seen = self._clock.frame, self._look()


def _state(seen: Observation) -> object:
    return seen.screen, seen.menu and seen.menu.cursor, held_on_card(seen)
