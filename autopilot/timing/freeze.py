"""Tells a frozen capture, which repeats one picture, from a game that is only waiting."""

from collections.abc import Callable

from autopilot.timing.rules import ANSWER_FRAMES, JINGLE_FRAMES, Expectation
from hal.buttons import Button
from hal.interface import Pad

REPROBE_FRAMES = 5 * 3600  # five minutes, after which a verdict of frozen is tested again
PROBE_FRAMES = 6

FROZEN = (
    "Presses that should show did not. The capture may be frozen, a button's wire dead, or the game waiting for "
    "another button. get_screenshot shows the picture, and press_button still works: try b or a direction, after "
    "which a is allowed too. If nothing changes, ask a person to check the rig with `gbrig doctor`."
)


class FreezeWatch:
    """Detects a frozen capture. When a press fails to change the picture, it tries a harmless test press."""

    def __init__(self, pad: Pad, wait: Callable[[int], None]) -> None:
        self._pad, self._wait = pad, wait
        self._changes = 0
        self._expected: Expectation | None = None
        self._due_at = 0
        self._frozen_at: int | None = None
        self._tried_in_vain = False  # since the picture froze
        self.probing = False

    @property
    def frozen(self) -> bool:
        """Whether the capture is now judged to be frozen."""
        return self._frozen_at is not None

    @property
    def answer_is_near(self) -> bool:
        """Whether an earlier press is due to show soon, so that a new press should wait for it."""
        return self._expected is not None and self._expected.timeout_frames < JINGLE_FRAMES

    def pressed(self, expected: Expectation | None, shows_at: int) -> None:
        """Start expecting this press to change the picture, unless an earlier press is still expected to."""
        if not self._expected and expected:
            self._expected, self._due_at = expected, shows_at + expected.timeout_frames

    def picture_changed(self) -> None:
        """Record that the picture has changed, so the capture is not frozen."""
        self._changes += 1
        self._expected = self._frozen_at = None
        self._tried_in_vain = False

    def try_button(self, button: Button, lag_frames: int) -> bool:
        """Press a button while the picture seems frozen, and say whether the picture changed.

        A is refused until another button has been tried: it could confirm a prompt that cannot be seen.
        """
        if button is Button.A and not self._tried_in_vain:
            return False
        shows = self._shows(button, lag_frames)
        self._tried_in_vain = not shows and button is not Button.A
        return shows

    def excuse(self) -> None:
        """Stop expecting the presses made so far to change the picture."""
        self._expected = None

    def reconsider(self, frame: int) -> None:
        """Drop the verdict that the capture is frozen once it is REPROBE_FRAMES old, in case it was wrong."""
        if self._frozen_at is not None and frame - self._frozen_at >= REPROBE_FRAMES:
            self._frozen_at = None

    def probe_if_due(self, frame: int, lag_frames: int) -> bool:
        """Make a test press if an expected change is overdue. Return True if that found the picture frozen."""
        expected, held = self._expected, self._pad.held
        if expected is None or frame < self._due_at:
            return False
        self._expected = None
        if not self._shows(expected.probe, lag_frames):
            self._frozen_at = frame
            return True
        if expected.undo:
            self._shows(expected.undo, lag_frames)
        self._pad.hold(held)
        return False

    def _shows(self, button: Button, lag_frames: int) -> bool:
        """Tap a button, wait out the lag, and say whether the picture changed meanwhile."""
        before, self.probing = self._changes, True
        try:
            for buttons, frames in (((), PROBE_FRAMES), ((button,), PROBE_FRAMES), ((), lag_frames + ANSWER_FRAMES)):
                self._pad.hold(buttons)
                self._wait(frames)
        finally:
            self.probing = False
        return self._changes > before
