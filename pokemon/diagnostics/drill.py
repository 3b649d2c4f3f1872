"""Chooses and makes the presses with which `gbrig doctor` tests the wiring.

A line is the GPIO pin that is meant for one button, and none is trusted until it has been seen to work. So this has no
Session, which assumes that the wiring is right. It never confirms a choice, so it cannot save, toss or use anything.
"""

from collections.abc import Callable

from autopilot.timing.release_timer import released_by
from hal.buttons import Button
from hal.interface import Clock, Pad
from pokemon.diagnostics.evidence import Evidence, has_no_save, held_on_card
from pokemon.observation import Observation, ScreenName

LOOK_EVERY_FRAMES = 4
TAP_FRAMES, CARD_PRESS_FRAMES, LONG_PRESS_FRAMES = 8, 24, 152  # a long one leads from the practice title to its card
ANSWER_FRAMES = 88  # the longest lag, and the time that a menu takes to open
TIMEOUT_FRAMES = 1800  # for an opening film to end
SETTLED_LOOKS = 3
MAX_PRESSES = 60
TITLE_PRESSES = 6
MAX_BAG_VISITS = 3
ITEM_FROM_END = 5  # the start menu ends with ITEM, the player's name, SAVE, OPTION and EXIT
BEFORE_PLAY = (ScreenName.MAIN_MENU, ScreenName.CONTINUE)
# Steps that undo each other first. A last, since it leads to another screen.
ORDER = tuple(map(Button, ("down", "up", "left", "right", "start", "b", "select", "a")))


class Drill:
    """Presses each line where the game's response shows which button it is wired to, and collects the evidence."""

    def __init__(
        self, pad: Pad, clock: Clock, look: Callable[[], Observation], on_press: Callable[[int, Button], None]
    ) -> None:
        self.evidence = Evidence()
        self._pad, self._clock, self._look, self._on_press = pad, clock, look, on_press
        self._leaving = False

    @property
    def seen(self) -> Observation:
        return self.evidence.seen

    def _await_game(self) -> None:
        """Wait until the screen is recognised, and has finished being drawn."""
        give_up = self._clock.frame + TIMEOUT_FRAMES
        self._watch(LOOK_EVERY_FRAMES)
        while self.seen.scene in ("unknown", "transition") and self._clock.frame < give_up:
            self._watch(LOOK_EVERY_FRAMES)
        give_up = self._clock.frame + ANSWER_FRAMES  # a stuck button can keep it changing
        while self._is_being_drawn() and self._clock.frame < give_up:
            self._watch(LOOK_EVERY_FRAMES)

    def _is_being_drawn(self) -> bool:
        looks = self.evidence.trials[-1].after[-SETTLED_LOOKS:]
        unnamed = self.seen.scene == "menu" and self.seen.screen is None
        return unnamed or len({(seen.scene, seen.screen, seen.menu) for seen in looks}) > 1

    def run(self) -> bool:
        """Test every line. Return False, with nothing pressed, if it is not safe to press on the first screen."""
        self._watch(ANSWER_FRAMES)
        self._await_game()
        if self.seen.scene == "title" and self.seen.game == "practice":
            self._reach_card()
        elif self.seen.scene == "title" or self.seen.screen in BEFORE_PLAY:
            self._reach_play()
        elif (
            held_on_card(self.seen) is None
            and self.seen.scene != "overworld"
            and self.seen.screen != ScreenName.START_MENU
        ):
            return False
        if held_on_card(self.seen) is None:
            self._try_in_play()
        else:
            for line in Button:
                self._press(line, CARD_PRESS_FRAMES)
        return True

    def _reach_card(self) -> None:
        """Open the practice cartridge's test card from its title, by holding each line in turn."""
        for line in (Button.SELECT, *Button):
            if self.seen.scene == "title":
                self._press(line, LONG_PRESS_FRAMES)

    def _reach_play(self) -> None:
        """Go from the title into the saved game, trying each line until one advances. It never starts a new game."""
        for line in (Button.A, Button.START, *reversed(ORDER)):
            for _ in range(TITLE_PRESSES):
                before = self.seen
                if self.evidence.stuck_button() or (before.scene != "title" and before.screen not in BEFORE_PLAY):
                    return
                if has_no_save(before) or (
                    before.screen == ScreenName.MAIN_MENU and before.menu and before.menu.cursor
                ):
                    return  # the next entry would be NEW GAME
                self._press(line)
                if before.scene != "title" and self.seen.screen in (before.screen, ScreenName.MAIN_MENU):
                    break

    def _try_in_play(self) -> None:
        """Test lines in the overworld, the start menu and the bag, until no press would show more."""
        for _ in range(MAX_PRESSES):
            line = None if self.evidence.stuck_button() else self._next_line()
            if line is None:
                return
            self._press(line)

    def _next_line(self) -> Button | None:
        """Return the line to press next, or None when there is nothing more to learn or to close."""
        evidence, seen = self.evidence, self.seen
        if step := self._cursor_step():
            return step
        if informative := next(filter(evidence.is_informative, ORDER), None):
            return informative
        wants_bag = self._bag_visits() < MAX_BAG_VISITS and any(len(evidence.wires(line)) > 1 for line in Button)
        if seen.scene == "overworld":
            return evidence.line_to(Button.START) if wants_bag and not self._leaving else None
        if seen.screen == ScreenName.START_MENU:
            if wants_bag and self._steps_to_item() == 0 and (confirm := evidence.line_to(Button.A)):
                return confirm
            self._leaving = True
            return evidence.line_to(Button.B) or evidence.line_to(Button.START)
        if seen.scene in ("menu", "dialogue") and seen.screen not in BEFORE_PLAY:
            return evidence.line_to(Button.B) or self._untried_b()
        return None

    def _cursor_step(self) -> Button | None:
        """Return the line that moves the cursor where the test needs it, or None if there is none or no need.

        In the start menu that is towards ITEM. In the bag it is off an item that may be marked, or back onto the items.
        """
        menu, steps = self.seen.menu, 0
        if self.seen.screen == ScreenName.START_MENU:
            steps = self._steps_to_item()
        elif self.seen.screen == ScreenName.BAG and menu and menu.cursor is not None and self.seen.items:
            must_move = self.evidence.may_have_marked() or menu.cursor >= len(self.seen.items)
            steps = (-1 if menu.cursor else 1) if must_move else 0
        way, other = (Button.DOWN, Button.UP) if steps > 0 else (Button.UP, Button.DOWN)
        wraps = self.seen.screen == ScreenName.START_MENU
        return (self.evidence.line_to(way) or (self.evidence.line_to(other) if wraps else None)) if steps else None

    def _steps_to_item(self) -> int:
        """Return how many rows below the start menu's cursor ITEM is. It is negative if ITEM is above."""
        menu = self.seen.menu
        return len(menu.options) - ITEM_FROM_END - menu.cursor if menu and menu.cursor is not None else 0

    def _bag_visits(self) -> int:
        trials = self.evidence.trials
        return sum(
            trial.before.screen == ScreenName.START_MENU and trial.after[-1].screen == ScreenName.BAG
            for trial in trials
        )

    def _untried_b(self) -> Button | None:
        """Return B's line to try, if another line is known to be A, and B has not just failed on this screen."""
        last = self.evidence.trials[-1]
        in_vain = last.line is Button.B and last.before.text == self.seen.text
        return Button.B if self.evidence.line_to(Button.A) not in (None, Button.B) and not in_vain else None

    def _press(self, line: Button, frames: int = TAP_FRAMES) -> None:
        """Press a line, and record the screens that follow until the game has settled."""
        self.evidence.pressed(line)
        self._on_press(self._clock.frame, line)
        try:
            self._pad.hold([line])
            with released_by(self._clock.frame + frames, self._clock, self._pad.release_all):
                self._watch(frames)
        finally:
            self._pad.release_all()
        self._watch(ANSWER_FRAMES)
        self._await_game()

    def _watch(self, frames: int) -> None:
        """Watch the screen for `frames` frames, and add each observation to the wiring test's evidence."""
        looked_at = self._clock.frame
        end = looked_at + frames
        while looked_at < end:
            self._pad.heartbeat()
            self._clock.wait_until(min(end, looked_at + LOOK_EVERY_FRAMES))
            looked_at = self._clock.frame
            self.evidence.saw(self._look())
