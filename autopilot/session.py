"""The play loop: hold buttons, let time pass, and look."""

import random
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from typing import Generic

from autopilot.budget import Budget
from autopilot.keypad import Keypad
from autopilot.perception import Perception
from autopilot.result import Result, Stop
from autopilot.screen_watch import ScreenWatch
from autopilot.state import GameState
from autopilot.timing.freeze import FROZEN, FreezeWatch
from autopilot.timing.lag import MAX_LAG_FRAMES, LagMeter
from autopilot.timing.release_timer import released_by
from autopilot.timing.rules import ANSWER_FRAMES, JINGLE_FRAMES, MAX_SETTLE_FRAMES, SETTLED_FRAMES, Timing
from autopilot.wires.watch import WireWatch
from calibration.screen import Screen
from hal.buttons import Button
from hal.interface import Clock, Pad
from vision.observation import Seen

TAP_FRAMES = 6  # long enough to turn and start a step, and shorter than the quickest step
LOOK_EVERY_FRAMES = 4
SIGNAL_TIMEOUT_FRAMES = 300  # as long as a game's own black screen may last
MAX_PAGES = 24  # two sheets of a filmstrip
NO_SIGNAL = (
    "There is no picture, so nothing is being pressed. Call again when it is back, "
    "or ask a person to check the console and the capture device."
)
SIGNAL_IS_BACK = "The picture was lost, and is back. Nothing was pressed meanwhile: call again."


@dataclass(frozen=True, slots=True)
class Link(Generic[Seen]):
    """The connection to a game: the pad, the clock, the perception, and what is known of their timing."""

    pad: Pad
    clock: Clock
    perception: Perception[Seen]
    lag_frames: int | None = None  # from a press to its showing, if it has been measured before
    shortest_press_frames: int | None = None
    has_wires: bool = False  # False on a bare emulator, whose presses cannot fail and whose pictures do not lag
    seed: int | None = None  # varies the pauses between presses, and so the game's luck
    is_emulated: bool = False

    @property
    def through_capture(self) -> bool:
        """Whether the game is observed through a capture device, which can lag and freeze."""
        return self.has_wires and self.perception.needs_picture


class Session(Generic[Seen]):
    """Runs the play loop for one action at a time: it presses buttons, lets frames pass and observes the game.

    All waiting goes through here, so time budgets count frames. A budget, a cancelled call, an operator or a lost
    picture raises `Stop` through whatever skill is running.
    """

    def __init__(self, link: Link[Seen], state: GameState[Seen], timing: Timing[Seen]) -> None:
        self.link, self.state, self.timing = link, state, timing
        self.budget = Budget(link.clock)
        self.lag = LagMeter(link.lag_frames, timing.still_frames_to_time)
        self.freeze = FreezeWatch(link.pad, self._pass)
        self.screen = ScreenWatch(state, link.perception, timing, self.freeze)
        wires = WireWatch(timing.button_signs) if link.has_wires else None
        self.keypad = Keypad(link.pad, link.clock, state, timing, self.lag, wires)
        self.pressed_at = -MAX_LAG_FRAMES
        # With pictures only: the last pages of speech that were turned, each with its frame.
        self.pages_turned: deque[tuple[int, Screen | None]] = deque(maxlen=MAX_PAGES)
        self._random = None if link.seed is None else random.Random(link.seed)
        self._unfrozen: tuple[Seen, object] = state.seen, None
        self._in_play = False

    @property
    def seen(self) -> Seen:
        """The newest observation of the game."""
        return self.state.seen

    @property
    def now(self) -> int:
        """The clock's present frame."""
        return self.link.clock.frame

    @property
    def real_time(self) -> bool:
        return self.link.clock.real_time

    @contextmanager
    def acting(self, budget_frames: int, checkpoint: Callable[[], None] = lambda: None) -> Iterator[None]:
        """Run one action: it stops at its budget, or when `checkpoint` raises, and always lets go of the buttons."""
        try:
            with self.budget.limiting(budget_frames, checkpoint):
                yield
        finally:
            self.screen.keep_drawing(False)
            self.keypad.release()

    def step(self, frames: int = 2, *, picture: bool = False) -> Seen:
        """Let that many frames pass since the last look, and look again."""
        if self.budget.in_action:
            self.budget.check()
        self._advance(frames, picture=picture)
        self._check_for_restart()
        if self.budget.in_action:
            self._check_for_freeze()
            if self.seen.scene == "no_signal" and self.keypad.held:
                raise Stop("interrupted", NO_SIGNAL, cause="no_signal")
        return self.seen

    def keep_up(self) -> None:
        """Observe the game if it is time to. Slow work calls this often, so that no message or step is missed."""
        if self.now - self.state.now >= LOOK_EVERY_FRAMES:
            self.step(0)

    def wait(self, frames: int) -> Seen:
        """Let that many frames pass, looking all the while."""
        end = self.now + frames
        while frames > 0 and self.state.now < end:
            self.step(min(LOOK_EVERY_FRAMES, end - self.state.now))
        return self.seen

    def wait_until(self, wanted: Callable[[Seen], object], timeout_frames: int) -> bool:
        """Wait until `wanted` is true of the observation, and say whether that happened within the time-out."""
        end = self.now + timeout_frames
        while not wanted(self.seen):
            if self.state.now >= end:
                return False
            self.step(LOOK_EVERY_FRAMES)
        return True

    def settle(self, still_frames: int = SETTLED_FRAMES, timeout_frames: int = MAX_SETTLE_FRAMES) -> bool:
        """Wait until the screen has been unchanged for `still_frames`, with no fade or step. False at the time-out."""

        def settled(seen: Seen) -> bool:
            in_motion = seen.scene == "transition" or (seen.player and seen.player.stride)
            return not in_motion and self.screen.still_frames >= still_frames

        return self.wait_until(settled, timeout_frames)

    def hold(self, *buttons: Button) -> None:
        """Hold exactly these buttons from now on. Raises Stop rather than press one while there is no picture."""
        self.budget.check_restraint()
        if fresh := frozenset(buttons) - self.keypad.held:
            self.await_signal()
            self.keypad.check(fresh)
            unread = self.seen.scene == "unknown" and not self.state.is_recognised  # stillness is all there is to go by
            self.lag.pressed(self.now, game_is_waiting=unread or self.timing.waits_for(self.seen, fresh))
            self.pressed_at = self.now
            if self.state.pictures_only and self.seen.scene == "dialogue" and self.seen.dialogue:
                self.pages_turned.append((self.now, self.state.screen()))
            if self.link.through_capture:
                self.freeze.pressed(self.timing.expectation(self.seen, min(fresh)), self.now + self.lag.frames)
        self.keypad.hold(buttons)

    def releasing_by(self, frame: int) -> AbstractContextManager[None]:
        """Return a context that releases the buttons at that frame, if its block is still running then."""
        return released_by(frame, self.link.clock, lambda: None if self.freeze.probing else self.keypad.release())

    def tap(self, button: Button, frames: int | None = None) -> None:
        """Press and release, without waiting for the effect."""
        self.keypad.release()
        idle_frames = self._random.randrange(3) if self._random else 0
        self.wait(self.keypad.gap_frames + idle_frames)
        self.hold(button)
        end = self.now + (frames or max(TAP_FRAMES, (self.link.shortest_press_frames or 0) + 1))
        with self.releasing_by(end):
            while self.now < end:
                self.step(min(2, end - self.state.now))
        self.keypad.release()

    def press(self, button: Button, *, settle: bool = True, timeout_frames: int = ANSWER_FRAMES) -> Result:
        """Tap a button, wait for the screen to change and, if asked, to settle, and return whether it had an effect."""
        before, began = self.screen.meaning, self.now
        self.tap(button)
        give_up = self.now + self.lag.frames + timeout_frames
        while self.screen.meaning == before and self.screen.changed_at <= began:
            if self.state.now >= give_up:
                self.await_signal()
                advice = self.keypad.wiring_advice(button)
                return Result("no_effect", f"Pressing {button} changed nothing on screen.{advice}", cause="no_response")
            self.step()
        if settle and not self.settle():
            return Result(details={"still_changing": True})
        return Result()

    def await_signal(self) -> None:
        """Wait for the last press to show, if it is due soon. Raise Stop if the picture is lost or frozen."""
        while self.freeze.answer_is_near and not self.keypad.held:
            self._pass(2)
            self._check_for_freeze()
        self.freeze.reconsider(self.now)
        if self.seen.scene != "no_signal":
            return
        self.keypad.release()
        if self.wait_until(lambda seen: seen.scene != "no_signal", SIGNAL_TIMEOUT_FRAMES):
            raise Stop("interrupted", SIGNAL_IS_BACK, cause="no_signal")
        if self.freeze.frozen:
            raise Stop("interrupted", FROZEN, cause="frozen_picture")
        raise Stop("interrupted", NO_SIGNAL, cause="no_signal")

    def _advance(self, frames: int, *, picture: bool = False) -> None:
        """Let the frames pass, observe the game, and update the lag estimate and the check for faulty wires."""
        self.link.pad.heartbeat()
        self.link.clock.wait_until(self.state.now + frames, picture=self.screen.take_need_of_picture() or picture)
        now = self.now
        if self.screen.look(now):
            self.lag.changed(now)
        if wires := self.keypad.wires:
            if not self.freeze.frozen:  # a dead wire can pass for a frozen capture, so the last screen stands
                self._unfrozen = self.seen, self.screen.meaning
            is_live = self.screen.picture_moved or not self.link.through_capture
            wires.see(now, *self._unfrozen, self.keypad.held, self.lag.frames, picture_moved=is_live)

    def _check_for_restart(self) -> None:
        """End the action if the game has gone back to its title, where its presses could begin a new game."""
        if self.seen.map_id is not None:
            self._in_play = True
        elif self._in_play and self.seen.scene == "title":
            self._in_play = False
            if self.budget.in_action:
                raise Stop.because_of(self.state.result_of_restart())

    def _check_for_freeze(self) -> None:
        """Try a test press if a press has failed to show, and end the action if the picture stays frozen."""
        if self.seen.scene == "no_signal":
            self.freeze.excuse()
            return
        meaning, changed_at = self.screen.meaning, self.screen.changed_at
        if self.freeze.probe_if_due(self.state.now, self.lag.frames):
            give_up = self.now + JINGLE_FRAMES  # it may yet be a tune, which ends by itself
            while self.freeze.frozen:
                if self.now >= give_up:
                    raise Stop("interrupted", FROZEN, cause="frozen_picture")
                self._pass(2)
        elif self.screen.meaning == meaning:  # a probe that was undone is no answer to the caller's press
            self.screen.changed_at = changed_at

    def _pass(self, frames: int) -> None:
        """Let the frames pass and keep looking, without the checks for a restart or a frozen picture."""
        for _ in range(frames // 2):
            self.budget.check()
            self._advance(2)
