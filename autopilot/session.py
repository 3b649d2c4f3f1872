"""The play loop: hold buttons, let time pass, and look."""

import logging
import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import lru_cache

from autopilot.result import Result, Stop
from autopilot.sight import Sight
from autopilot.timing.freeze import ANSWER_FRAMES, FROZEN, JINGLE_FRAMES, FreezeWatch
from autopilot.timing.lag import LONGEST_LAG_FRAMES, LagMeter
from autopilot.timing.release_timer import released_by
from autopilot.watcher import Watcher
from autopilot.wires.judgement import WireState
from autopilot.wires.watch import WireWatch
from gen1.button_signs import BUTTON_SIGNS
from gen1.facts import GameFacts
from gen1.observation import Observation
from hal.buttons import Button
from hal.interface import Clock, Pad

log = logging.getLogger(__name__)

TAP_FRAMES = 6  # long enough to turn and start a step, and shorter than a step by bicycle
GAP_FRAMES = 4  # the overworld reads the pad every other frame, and must see it released
DEAF_FRAMES = 30  # back on the map, the game reloads its tiles before it reads the pad
LOOK_EVERY_FRAMES = 4
SETTLED_FRAMES = 14  # longer than the gap between two letters, or two lines, of the slowest text
LONGEST_SETTLE_FRAMES = 360
SIGNAL_PATIENCE_FRAMES = 300
NO_SIGNAL = (
    "There is no picture, so nothing is being pressed. Call again when it is back, "
    "or ask a person to check the console and the capture device."
)
CHECK_THE_WIRE = "If {} should work here, its wire may be dead: ask a person to run `gbrig doctor`."
FAULTY_WIRE = "The wire of {} is {}: ask a person to mend it. `gbrig doctor` checks all eight."
RESTARTED = "The console has restarted, and all since the last save is lost. Call continue_game."
WON = "You have won: the party is in the Hall of Fame. The game has saved itself, and goes on from Pallet Town."


class Session:
    """One thread at a time drives it. `restraint` may be set from any.

    What the screen has or has not done is timed by when it was looked at, so that a slow look is no evidence.
    """

    def __init__(
        self,
        pad: Pad,
        clock: Clock,
        sight: Sight,
        watcher: Watcher,
        *,
        lag_frames: int | None = None,
        shortest_press_frames: int | None = None,
        seed: int | None = None,
        capture_can_freeze: bool = False,
        pictures_lag: bool = False,
    ) -> None:
        self.watcher = watcher
        self.lag = LagMeter(lag_frames)
        self.before_press: list[Callable[[set[Button]], None]] = []  # each may raise Stop to refuse these buttons
        self.wires = WireWatch(BUTTON_SIGNS) if pictures_lag else None  # an emulator has none
        self.restraint: str | None = None  # while set, every action is interrupted with this reason
        self._pad, self._clock, self._sight = pad, clock, sight
        self._tap_frames = max(TAP_FRAMES, (shortest_press_frames or 0) + 1)
        self._luck = None if seed is None else random.Random(seed)
        self._capture_can_freeze, self._pictures_lag = capture_can_freeze, pictures_lag
        self._deadline: int | None = None
        self._checkpoint: Callable[[], None] = lambda: None
        self._meaning: object = None
        self._unfrozen: tuple[Observation, object] = watcher.seen, None
        self._picture = 0
        self._changed_at = self._off_map_at = 0
        self._released_at = -GAP_FRAMES
        self._pressed_at = -LONGEST_LAG_FRAMES
        self._freeze = FreezeWatch(pad, self._pass)
        self._drawing = self._viewer_waits = self._in_play = False

    @property
    def seen(self) -> Observation:
        return self.watcher.seen

    @property
    def facts(self) -> GameFacts:
        return self.watcher.facts

    @property
    def now(self) -> int:
        return self._clock.frame

    @property
    def real_time(self) -> bool:
        return self._clock.real_time

    @property
    def lag_frames(self) -> int:
        return self.lag.frames

    @property
    def capture_lag_frames(self) -> int | None:
        """How old a picture is when it arrives. None until presses have been watched through the capture."""
        if not self._pictures_lag:
            return 0
        return self.lag.capture_frames if self._sight.needs_picture else None

    @property
    def held(self) -> frozenset[Button]:
        return self._pad.held

    @property
    def still_frames(self) -> int:
        """For how long the screen has meant the same. A blinking ▼ and people who wander do not count."""
        return self.watcher.now - self._changed_at

    @property
    def map_frames(self) -> int:
        """For how long the bare map has been in view."""
        return self.watcher.now - self._off_map_at

    @property
    def answered_frames(self) -> int:
        """For how long the last press has had time to show. Below zero, the screen is from before it."""
        return self.watcher.now - self._pressed_at - self.lag_frames

    @property
    def is_frozen(self) -> bool:
        return self._freeze.frozen

    def times_ignored(self, button: Button) -> int:
        """Return how many presses in a row have been ignored, once the button's wire is judged faulty, and else 0."""
        wires = self.wires
        return wires.misses(button) if wires and wires.verdicts()[button].is_fault else 0

    def wiring_advice(self, button: Button) -> str:
        """Return what to add to a report that this button did nothing. It is empty if the wires are not to blame."""
        verdicts = self.wires.verdicts() if self.wires else {}
        for line, verdict in verdicts.items():
            if verdict.state is WireState.STUCK or (line is button and verdict.is_fault):
                return " " + FAULTY_WIRE.format(line.name, verdict.state)
        return " " + CHECK_THE_WIRE.format(button.name) if self.wires and self.wires.misses(button) else ""

    @contextmanager
    def acting(self, budget_frames: int, checkpoint: Callable[[], None] = lambda: None) -> Iterator[None]:
        """One action: it stops at its budget, or when `checkpoint` raises, and always lets go of the buttons."""
        self._deadline, self._checkpoint = self.now + budget_frames, checkpoint
        try:
            yield
        finally:
            self._deadline, self._checkpoint, self._drawing = None, lambda: None, False
            self.release()

    def allow(self, frames: int) -> None:
        """Stretch this action's budget, for one that must not be cut short."""
        if self._deadline is not None:
            self._deadline = max(self._deadline, self.now + frames)

    def keep_drawing(self) -> None:
        """Have every look of this action drawn, for one that works on the picture whatever the perception."""
        self._drawing = True

    def draw_once(self) -> None:
        """Have the next look drawn, for a viewer. Safe from any thread."""
        self._viewer_waits = True

    def step(self, frames: int = 2, *, picture: bool = False) -> Observation:
        """Let that many frames pass since the last look, and look again."""
        if self._deadline is not None:
            self._stop_if_due()
        self._advance(frames, picture=picture)
        self._check_for_restart()
        if self._deadline is not None:
            self._check_for_freeze()
        if self._deadline is not None and self.seen.scene == "no_signal" and self.held:
            raise Stop("interrupted", NO_SIGNAL, cause="no_signal")
        return self.seen

    def keep_up(self) -> None:
        """For slow work to call often: it looks whenever a look is due, so that no message or step is missed."""
        if self.now - self.watcher.now >= LOOK_EVERY_FRAMES:
            self.step(0)

    def wait(self, frames: int) -> Observation:
        end = self.now + frames
        while frames > 0 and self.watcher.now < end:
            self.step(min(LOOK_EVERY_FRAMES, end - self.watcher.now))
        return self.seen

    def wait_until(self, wanted: Callable[[Observation], object], timeout_frames: int) -> bool:
        end = self.now + timeout_frames
        while not wanted(self.seen):
            if self.watcher.now >= end:
                return False
            self.step(LOOK_EVERY_FRAMES)
        return True

    def settle(self, still_frames: int = SETTLED_FRAMES, timeout_frames: int = LONGEST_SETTLE_FRAMES) -> bool:
        """Wait until the screen has meant the same for a while, outside any fade or step."""

        def settled(seen: Observation) -> bool:
            in_motion = seen.scene == "transition" or (seen.player and seen.player.stride)
            return not in_motion and self.still_frames >= still_frames

        return self.wait_until(settled, timeout_frames)

    def hold(self, *buttons: Button) -> None:
        """Hold exactly these from now on."""
        if self.restraint:
            raise Stop("interrupted", self.restraint, cause="restrained")
        fresh = set(buttons) - self.held
        if fresh:
            self._await_signal()
            self._check_press(fresh)
            no_pack = self.seen.scene == "unknown" and not self._sight.facts  # a still picture is all there is to go by
            self.lag.pressed(self.now, game_is_waiting=no_pack or _waits_for(self.seen, fresh))
            self._pressed_at = self.now
            if self._capture_can_freeze:
                self._freeze.pressed(self.seen, min(fresh), self.now + self.lag_frames)
        self._put_on_pad(buttons)

    def hold_by_hand(self, buttons: Iterable[Button]) -> None:
        """Hold exactly these for a person, who sees for themselves: at once, whatever the restraint or the signal."""
        wanted = frozenset(buttons)
        if fresh := set(wanted - self.held):
            self.lag.pressed(self.now, game_is_waiting=_waits_for(self.seen, fresh))
        self._put_on_pad(wanted)

    def releasing_by(self, frame: int) -> AbstractContextManager[None]:
        """The pad is let go of at that frame if the block is still running, as it may be in a slow look."""
        return released_by(frame, self._clock, lambda: None if self._freeze.probing else self.release())

    def prepare_timed_presses(self) -> None:
        """After this, nothing but `hold_at` presses or delays a press."""
        self._await_signal()
        self._freeze.excuse()
        self.wait(self._released_at + GAP_FRAMES - self.now)

    def hold_at(self, frame: int, buttons: frozenset[Button]) -> None:
        """Wait without looking, then hold exactly these. In real time another thread may go on looking meanwhile."""
        self._clock.wait_until(frame)
        if self.restraint:
            raise Stop("interrupted", self.restraint, cause="restrained")
        fresh, released = set(buttons - self.held), self.held - buttons
        if fresh and self.seen.scene == "no_signal":
            raise Stop("interrupted", NO_SIGNAL, cause="no_signal")
        self._check_press(fresh)
        self._pad.hold(buttons)
        if fresh:
            if self.wires:
                self.wires.tapped(frozenset(fresh))
            self.lag.pressed(frame, game_is_waiting=self.seen.scene == "unknown" or _waits_for(self.seen, fresh))
        if released:
            self._released_at = frame

    def release(self) -> None:
        was_held = self.held
        self._pad.release_all()
        if was_held:
            self._released_at = self.now

    def tap(self, button: Button, frames: int | None = None) -> None:
        """Press and release, without waiting for the effect."""
        self.release()
        idle_frames = self._luck.randrange(3) if self._luck else 0
        self.wait(max(0, self._released_at + GAP_FRAMES - self.now) + idle_frames)
        self.hold(button)
        end = self.now + (frames or self._tap_frames)
        with self.releasing_by(end):
            while self.now < end:
                self.step(min(2, end - self.watcher.now))
        self.release()

    def try_although_frozen(self, button: Button) -> None:
        """The way out, should a waiting game be taken for a frozen picture. Raises Stop unless the press shows."""
        self._check_press({button})
        if not self._freeze.try_button(button, self.lag_frames):
            raise Stop("interrupted", FROZEN, cause="frozen_picture")

    def press(self, button: Button, *, settle: bool = True, patience_frames: int = ANSWER_FRAMES) -> Result:
        """Tap, then wait for the screen to change and, if asked, to settle."""
        before, began = self._meaning, self.now
        self.tap(button)
        give_up = self.now + self.lag_frames + patience_frames
        while self._meaning == before and self._changed_at <= began:
            if self.watcher.now >= give_up:
                self._await_signal()
                advice = self.wiring_advice(button)
                return Result("no_effect", f"Pressing {button} changed nothing on screen.{advice}", cause="no_response")
            self.step()
        if settle and not self.settle():
            return Result(details={"still_changing": True})
        return Result()

    def _check_press(self, fresh: set[Button]) -> None:
        for check in self.before_press:
            check(fresh)

    def _put_on_pad(self, buttons: Iterable[Button]) -> None:
        before = self.held
        self._pad.hold(buttons)
        if self.wires:
            self.wires.tapped(self.held - before)
        if Button.A in self.held - before:
            self.watcher.surveyor.note_a_press()
        if self.held != before:
            log.debug("Frame %d: holding %s", self.now, " ".join(sorted(self.held)) or "nothing")
        if before - self.held:
            self._released_at = self.now

    def _stop_if_due(self) -> None:
        self._checkpoint()
        if self.restraint:
            raise Stop("interrupted", self.restraint, cause="restrained")
        if self._deadline is not None and self.now >= self._deadline:
            raise Stop("timeout", "This call has used its time. Repeat it to go on.", cause="out_of_time")

    def _advance(self, frames: int, *, picture: bool = False) -> None:
        self._pad.heartbeat()
        drawn = picture or self._drawing or self._viewer_waits or self._sight.needs_picture
        self._viewer_waits = False
        self._clock.wait_until(self.watcher.now + frames, picture=drawn)
        now = self.now
        seen = self.watcher.look(now, frozen=self._freeze.frozen)
        shown = self._sight.fingerprint()
        picture_moved = shown != self._picture
        if picture_moved:
            self._picture, was_frozen = shown, self._freeze.frozen
            self._freeze.picture_changed()
            if was_frozen:
                seen = self.watcher.look(now)
        if seen.scene != "overworld":
            self._off_map_at = now
        meaning = _meaning(seen, shown)
        if meaning != self._meaning:
            self._meaning, self._changed_at = meaning, now
            self.lag.changed(now)
        if self.wires:
            if not self._freeze.frozen:  # a dead wire can pass for a frozen capture, so the last screen stands
                self._unfrozen = seen, meaning
            is_live = picture_moved or not self._capture_can_freeze
            self.wires.see(now, *self._unfrozen, self.held, self.lag_frames, picture_moved=is_live)

    def _await_signal(self) -> None:
        """Never press blind: an earlier press that must show has to show first, and there has to be a picture."""
        while self._freeze.answer_is_near and not self.held:
            self._pass(2)
            self._check_for_freeze()
        self._freeze.reconsider(self.now)
        if self.seen.scene == "no_signal":
            self.release()
            if not self.wait_until(lambda seen: seen.scene != "no_signal", SIGNAL_PATIENCE_FRAMES):
                raise Stop(
                    "interrupted",
                    FROZEN if self.is_frozen else NO_SIGNAL,
                    cause="frozen_picture" if self.is_frozen else "no_signal",
                )
            raise Stop(
                "interrupted",
                "The picture was lost, and is back. Nothing was pressed meanwhile: call again.",
                cause="no_signal",
            )

    def _check_for_restart(self) -> None:
        """Whatever was being done is void, and its presses could begin a new game."""
        if self.seen.map_id is not None:
            self._in_play = True
        elif self._in_play and self.seen.scene == "title":
            self._in_play = False
            if self._deadline is not None and self.watcher.surveyor.story.has_just_won:
                raise Stop("done", WON, cause="won")
            if self._deadline is not None:
                raise Stop("interrupted", RESTARTED, cause="restarted")

    def _check_for_freeze(self) -> None:
        if self.seen.scene == "no_signal":
            self._freeze.excuse()
            return
        meaning, changed_at = self._meaning, self._changed_at
        if self._freeze.probe_if_due(self.watcher.now, self.lag_frames):
            give_up = self.now + JINGLE_FRAMES  # it may yet be a tune, which ends by itself
            while self._freeze.frozen:
                if self.now >= give_up:
                    raise Stop("interrupted", FROZEN, cause="frozen_picture")
                self._pass(2)
        elif self._meaning == meaning:  # a probe that was undone is no answer to the caller's press
            self._changed_at = changed_at

    def _pass(self, frames: int) -> None:
        for _ in range(frames // 2):
            self._stop_if_due()
            self._advance(2)


def _meaning(seen: Observation, picture: int) -> object:
    if seen.scene in ("unknown", "transition", "title"):  # nothing was read, so only the pixels can show a change
        return picture
    if seen.scene == "overworld":
        return seen.map_id, seen.player, seen.walkable
    return seen.scene, seen.screen, seen.menu, seen.battle, _without_prompt(seen.text)


@lru_cache(maxsize=4)
def _without_prompt(text: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(row.replace("▼", " ").rstrip() for row in text)


def _waits_for(seen: Observation, buttons: set[Button]) -> bool:
    """Whether the game answers these at once, so that the delay until it shows is the rig's."""
    if seen.menu:
        return True
    return seen.scene == "overworld" and not buttons & {Button.A, Button.B, Button.SELECT, Button.START}
