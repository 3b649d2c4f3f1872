"""Presses and releases buttons for the play loop, and keeps track of when it did."""

import logging
from collections.abc import Callable, Iterable
from typing import Generic

from autopilot.observer import Observer
from autopilot.timing.lag import LagMeter
from autopilot.timing.rules import Timing
from autopilot.wires.judgement import WireState
from autopilot.wires.watch import WireWatch
from hal.buttons import Button
from hal.interface import Clock, Pad
from vision.observation import Seen

log = logging.getLogger(__name__)

GAP_FRAMES = 4  # a game that reads the pad every other frame must see it released between two presses
CHECK_THE_WIRE = "If {} should work here, its wire may be dead: ask a person to run `gbrig doctor`."
FAULTY_WIRE = "The wire of {} is {}: ask a person to mend it. `gbrig doctor` checks all eight."


class Keypad(Generic[Seen]):
    """Presses and releases the game's buttons, and reports each press to the objects that monitor play.

    Those are the lag meter, the check for faulty wires (WireWatch) and the observer's followers.
    """

    def __init__(
        self,
        pad: Pad,
        clock: Clock,
        observer: Observer[Seen],
        timing: Timing[Seen],
        lag: LagMeter,
        wires: WireWatch | None,
    ) -> None:
        self.wires = wires  # an emulator has none
        self.before_press: list[Callable[[frozenset[Button]], None]] = []  # each may raise Stop to refuse these buttons
        self.released_at = -GAP_FRAMES
        self._pad, self._clock, self._observer, self._timing, self._lag = pad, clock, observer, timing, lag

    @property
    def held(self) -> frozenset[Button]:
        return self._pad.held

    @property
    def gap_frames(self) -> int:
        """The frames for which the pad must still stay released, for the game to see the next press as a new one."""
        return max(0, self.released_at + GAP_FRAMES - self._clock.frame)

    def check(self, fresh: frozenset[Button]) -> None:
        """Run the `before_press` callbacks on buttons that are about to be pressed. One can refuse by raising Stop."""
        for check in self.before_press:
            check(fresh)

    def hold(self, buttons: Iterable[Button]) -> None:
        """Hold exactly these buttons from now on."""
        before = self.held
        self._pad.hold(buttons)
        if fresh := self.held - before:
            if self.wires:
                self.wires.tapped(fresh)
            for follower in self._observer.followers:
                follower.on_press(fresh)
        if self.held != before:
            log.debug("Frame %d: holding %s", self._clock.frame, " ".join(sorted(self.held)) or "nothing")
        if before - self.held:
            self.released_at = self._clock.frame

    def hold_by_hand(self, buttons: Iterable[Button]) -> None:
        """Hold exactly these buttons for a person who has taken over, skipping the checks made for the agent."""
        wanted = frozenset(buttons)
        if fresh := wanted - self.held:
            self._lag.pressed(self._clock.frame, game_is_waiting=self._timing.waits_for(self._observer.seen, fresh))
        self.hold(wanted)

    def hold_in_script(self, frame: int, buttons: frozenset[Button]) -> None:
        """Hold exactly these buttons for a timed script. Listeners are not told, since this may be another thread."""
        fresh, released, seen = buttons - self.held, self.held - buttons, self._observer.seen
        self.check(fresh)
        self._pad.hold(buttons)
        if fresh:
            if self.wires:
                self.wires.tapped(fresh)
            self._lag.pressed(frame, game_is_waiting=seen.scene == "unknown" or self._timing.waits_for(seen, fresh))
        if released:
            self.released_at = frame

    def release(self) -> None:
        """Release every button."""
        was_held = self.held
        self._pad.release_all()
        if was_held:
            self.released_at = self._clock.frame

    def times_ignored(self, button: Button) -> int:
        """Return how many presses of the button in a row were ignored, if its wire is judged faulty, and else 0."""
        wires = self.wires
        return wires.misses(button) if wires and wires.verdicts()[button].is_fault else 0

    def wiring_advice(self, button: Button) -> str:
        """Return a sentence on the wiring for a report that this button did nothing, or "" if no wire is suspect."""
        verdicts = self.wires.verdicts() if self.wires else {}
        for line, verdict in verdicts.items():
            if verdict.state is WireState.STUCK or (line is button and verdict.is_fault):
                return " " + FAULTY_WIRE.format(line.name, verdict.state)
        return " " + CHECK_THE_WIRE.format(button.name) if self.wires and self.wires.misses(button) else ""
