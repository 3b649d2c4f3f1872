"""Measures a rig's lag and its shortest reliable press, with presses that change nothing in the game.

It moves a menu's cursor down and back, or presses UP on the practice cartridge's test card. It never confirms a choice,
and it stops at the first unexpected response, since a miswired button could confirm one.
"""

from collections.abc import Callable
from dataclasses import dataclass
from statistics import median_high

from autopilot.timing.release_timer import released_by
from common.errors import DeviceError
from hal.buttons import Button
from hal.interface import Clock, Pad
from pokemon.diagnostics.evidence import held_on_card
from pokemon.observation import UNREADABLE_SCENES, Observation, ScreenName

SURE_PRESS_FRAMES = 12  # well short of the 30 after which a menu repeats a held key
ANSWER_FRAMES = 90  # the longest lag, and the time that a menu takes to open
OPENING_FILM_FRAMES, TITLE_EXIT_FRAMES, TITLE_PRESSES = 2400, 300, 6
REST_FRAMES = 10  # a menu ignores the pad while it redraws its cursor
LAG_PRESSES, RELIABLE_PRESSES = 10, 20
SAFE_MENUS = (ScreenName.START_MENU, ScreenName.MAIN_MENU)
DOCTOR = "Run `gbrig doctor` to find the wire."


@dataclass(frozen=True, slots=True)
class Timing:
    """A rig's measured lags, and its shortest reliable press."""

    lags_frames: tuple[int, ...]  # from each press to the first picture that showed it
    press_frames: int  # the shortest press that was never missed

    @property
    def lag_frames(self) -> int:
        return median_high(self.lags_frames)


class Stopwatch:
    """Presses buttons on a harmless screen, and counts the frames until each press shows in the picture."""

    def __init__(self, pad: Pad, clock: Clock, look: Callable[[], Observation]) -> None:
        self._pad, self._clock, self._look = pad, clock, look
        self.seen = Observation("unknown")
        self._presses = 0
        self._start_row: int | None = None  # where the cursor was

    def run(self) -> Timing | None:
        """Measure the lag and the shortest press. Return None, with nothing pressed, on a screen that is not safe."""
        self._watch(ANSWER_FRAMES)
        self._await_a_scene()
        began_on = self.seen.scene
        if opened := began_on in ("title", "overworld"):
            self._open()
        if not self._is_safe(self.seen):
            return None
        self._start_row = self.seen.menu.cursor if self.seen.menu else None
        lags = tuple(self._sure_trial() for _ in range(LAG_PRESSES))
        timeout_frames = max(lags) + REST_FRAMES
        lengths = range(1, SURE_PRESS_FRAMES)
        shortest = next((frames for frames in lengths if self._is_reliable(frames, timeout_frames)), SURE_PRESS_FRAMES)
        if self.seen.menu and self.seen.menu.cursor != self._start_row:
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
        """Open a menu or the test card from the title or the overworld. Raise DeviceError if none opens."""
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
        """Return whether presses of this length register RELIABLE_PRESSES times in a row."""
        return all(self._trial(frames, timeout_frames) is not None for _ in range(RELIABLE_PRESSES))

    def _sure_trial(self) -> int:
        """Return the lag of a press that is too long to be missed. Raise DeviceError if it has no effect."""
        lag = self._trial(SURE_PRESS_FRAMES, ANSWER_FRAMES)
        if lag is None:
            raise DeviceError(f"Pressing {self._next_button().name} changed nothing on screen. {DOCTOR}")
        return lag

    def _next_button(self) -> Button:
        """Return the button that moves the cursor off its first row or back to it, or UP on the test card."""
        menu = self.seen.menu
        if menu is None or self._start_row is None:
            return Button.UP
        away, back = (Button.UP, Button.DOWN) if self._start_row else (Button.DOWN, Button.UP)
        return away if menu.cursor == self._start_row else back

    def _trial(self, frames: int, timeout_frames: int) -> int | None:
        """Make a press of this length, and return the frames until it showed, or None if it was missed."""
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

    def _press(self, button: Button, frames: int, timeout: int, answered: Callable[[Observation], bool]) -> int | None:
        """Hold a button for `frames`, and return the frames until `answered` held, or None on a timeout."""
        lag = None
        try:
            self._pad.hold([button])
            start = looked_at = self._clock.frame
            with released_by(start + frames, self._clock, self._pad.release_all):
                while looked_at - start < frames or (lag is None and looked_at - start < timeout):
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
        """Look at the screen `every` few frames, for up to `frames`, or until `until` holds."""
        looked_at = self._clock.frame
        end = looked_at + frames
        while looked_at < end and not until(self.seen):
            self._pad.heartbeat()
            self._clock.wait_until(min(end, looked_at + every))
            looked_at, self.seen = self._clock.frame, self._look()


def _state(seen: Observation) -> object:
    """Return the parts of an observation that a test press can change, for comparison."""
    return seen.screen, seen.menu and seen.menu.cursor, held_on_card(seen)
