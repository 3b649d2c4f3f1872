"""Gathers evidence about the wires from the presses of ordinary play, the agent's or a person's.

It presses nothing. An ignored press is weak evidence: a cut scene takes the pad away, a frozen capture hides every
answer, and a stuck direction outranks the others. So a miss counts only once each of those has been ruled out.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from autopilot.wires.effects import DIRECTIONS, heading, is_answer, must_show, standing_player
from autopilot.wires.judgement import Wire, WireEvidence, WireVerdict, judge
from hal.buttons import Button
from vision.observation import UNREADABLE_SCENES, Observation

ANSWER_FRAMES = 40  # after the lag; less than the play loop waits, so that its report has this press's verdict
READY_FRAMES = 6  # for which a screen must have stood still, to be waiting for a press
GLITCH_FRAMES = 8  # for which a half-drawn box or a torn frame may be unreadable
REST_FRAMES = 24  # longer than a step: a held direction would have turned the player by now
PAUSE_FRAMES = 300  # longer than a cut scene's silent pauses, such as somebody walking off
SCENE_FRAMES = 1500  # longer than any cut scene stands still
MIN_MISSES = 3  # in a row; one or two presses can fall where the game is busy
MIN_TURNS_BACK = 5  # in a row; a floor of arrows can send the player the same way two or three times
MAX_MISSES = 50  # kept for each line
MIN_DRIFT_FRAMES = 24  # of walking unasked; a door takes the player one step, of 17


@dataclass(slots=True)
class _Press:
    """A press whose effect is being waited for."""

    button: Button
    frame: int
    due_at: int
    must_show: bool
    picture_moved: bool = False


@dataclass(slots=True)
class _Miss:
    """A press that should have changed the screen, and did not."""

    frame: int
    screen: int  # the serial number of the screen that ignored it
    on_map: bool
    picture_moved: bool  # so the capture was not frozen
    rival: Button | None  # the way that the player faced: if that is stuck, it explains a miss of another direction
    excuse: object  # a menu entry, or a whole menu, that may just have no use for A
    other_answered: bool = False  # the same screen then answered another button


class WireWatch:
    """Watches presses and their effects, to judge whether each button's wire works.

    `signs` are changes from one screen to another that only a certain button causes. Call `see` from the play loop's
    thread. The other methods are safe from any.
    """

    def __init__(self, signs: Mapping[tuple[str | None, str | None], Button]) -> None:
        self._signs = signs
        self._evidence = WireEvidence()
        self._answered: set[Button] = set()
        self._stuck: set[Button] = set()
        self._misses: dict[Button, list[_Miss]] = {line: [] for line in Button}  # since each last answered
        self._held = frozenset[Button]()
        self._held_at = dict.fromkeys(Button, -SCENE_FRAMES)
        self._tapped: list[Button] = []
        self._press: _Press | None = None
        self._unclear_until = 0  # a change before this frame may be that of an earlier press
        self._seen = Observation("unknown")
        self._meaning: object = None
        self._serial = self._changed_at = self._read_at = 0
        self._opened_by: Button | None = None
        self._covered = False  # the cursor is still drawn, but its menu has been answered
        self._after_speech = False  # a cut scene often goes on in silence after its last words
        self._prompt_shows = False
        self._steady_screen: str | None = None
        self._may_rest = False  # the player's last move was one that was asked for
        self._drift: tuple[Button, int, int] | None = None  # the way, first and last frame of walking unasked
        self._turned_back: list[Button] = []

    def verdicts(self) -> dict[Button, WireVerdict]:
        """Return the present verdict on each button's wire."""
        return judge(self._evidence)

    def misses(self, line: Button) -> int:
        """Return how many presses of this button in a row should have changed the screen and did not."""
        return len(self._misses[line])

    def tapped(self, buttons: frozenset[Button]) -> None:
        """Record buttons that went down, in case they are released again before the next look."""
        self._tapped.extend(buttons)

    def see(
        self,
        frame: int,
        seen: Observation,
        meaning: object,
        held: frozenset[Button],
        lag_frames: int,
        *,
        picture_moved: bool,
    ) -> None:
        """Update the evidence on the buttons' wires from one observation of the game.

        `meaning` is a value that changes with the screen, but not with what blinks or wanders.
        """
        self._follow_pad(frame, held, lag_frames)
        if press := self._press:
            press.picture_moved |= picture_moved
        if seen.scene not in UNREADABLE_SCENES:
            self._read_at = frame
        elif frame - self._read_at <= GLITCH_FRAMES:
            return
        if meaning != self._meaning:
            self._screen_changed(frame, seen, lag_frames)
            self._seen, self._meaning, self._changed_at, self._serial = seen, meaning, frame, self._serial + 1
            return
        self._follow_prompt(seen)
        if press and frame >= press.due_at:
            self._ignored(press)
        if frame - self._changed_at >= READY_FRAMES:
            self._screen_stands(frame, lag_frames)

    def _follow_pad(self, frame: int, held: frozenset[Button], lag_frames: int) -> None:
        """Note which buttons are held, and start waiting for a new press if it is the only one on a still screen."""
        fresh = set(held - self._held)
        while self._tapped:
            fresh.add(self._tapped.pop())
        self._held = held
        for button in (*held, *fresh):
            self._held_at[button] = frame
        if not fresh or (self._press and fresh == {self._press.button}):
            return
        button, due_at = min(fresh), frame + lag_frames + ANSWER_FRAMES
        is_alone = len(fresh | held) == 1 and frame >= self._unclear_until
        if is_alone and frame - self._changed_at >= READY_FRAMES:
            has_to = not self._covered and must_show(self._seen, button, self._opened_by)
            if self._press and self._press.must_show and frame - self._press.frame > lag_frames + REST_FRAMES:
                self._ignored(self._press)  # a person does not wait long before trying another
            self._press = _Press(button, frame, due_at, has_to)
        else:
            self._press = None
        self._unclear_until = frame + lag_frames + REST_FRAMES

    def _follow_prompt(self, seen: Observation) -> None:
        """Count presses that a text box ignored as evidence of a bad wire, once its prompt blinks on again.

        Until then the text may have taken the press, and be staying up through a tune.
        """
        if seen.prompt and not self._prompt_shows:
            self._seen = seen
            if misses := [miss for miss in self._all_misses() if miss.screen == self._serial]:
                for miss in misses:
                    miss.picture_moved = True
                self._update_evidence()
        self._prompt_shows = seen.prompt

    def _screen_changed(self, frame: int, seen: Observation, lag_frames: int) -> None:
        """Credit a change of screen to the pending press if that caused it, and note any move by the player."""
        before, press, self._press, self._unclear_until = self._seen, self._press, None, 0
        trusted = press and (not self._covered or press.button in DIRECTIONS)
        button = press.button if press and trusted and is_answer(before, seen, press.button) else None
        if button:
            self._was_answered(button)
        elif seen.scene in ("dialogue", "battle") or not self._is_asked_for(frame, lag_frames):
            self._forget_misses_here()
        if button not in DIRECTIONS and (button or seen.scene == "overworld"):
            self._opened_by = button
        self._prompt_shows = seen.prompt
        self._covered = bool(seen.menu) and seen.menu == before.menu
        if before.scene != "overworld" or button:
            self._after_speech = before.scene in ("dialogue", "battle")
        if way := heading(before, seen):
            self._player_moved(frame, way, seen, asked=self._is_asked_for(frame, lag_frames, way))
        elif seen.scene != "overworld":
            self._may_rest = False
            if seen.scene != "menu":
                self._drift = None

    def _is_asked_for(self, frame: int, lag_frames: int, *buttons: Button) -> bool:
        """Return whether one of these buttons was held so recently that its effect may still be showing.

        With no buttons named, any button counts.
        """
        return any(frame - self._held_at[button] <= lag_frames + REST_FRAMES for button in buttons or Button)

    def _was_answered(self, button: Button) -> None:
        """Record that the game reacted to this button, so its wire works."""
        self._answered.add(button)
        self._misses[button].clear()
        self._rule_out_stuck({button})
        for miss in self._all_misses():
            miss.other_answered |= miss.screen == self._serial and not (miss.on_map and self._after_speech)
        self._update_evidence()

    def _ignored(self, press: _Press) -> None:
        """Record a press that changed nothing as a miss, if it should have changed the screen."""
        self._press = None
        if not press.must_show:
            return
        player = standing_player(self._seen)
        rival = Button(player.facing) if player and player.facing and press.button in DIRECTIONS else None
        excuse = self._excuse_for_a() if press.button is Button.A else None
        is_live = press.picture_moved and not self._seen.prompt  # a prompt has to blink again first
        misses = self._misses[press.button]
        misses.append(_Miss(press.frame, self._serial, player is not None, is_live, rival, excuse))
        if len(misses) > MAX_MISSES:
            del misses[1]  # the first tells how long it has gone on
        self._update_evidence()

    def _excuse_for_a(self) -> object:
        """Return what could explain an ignored A on a good wire, such as an inactive menu entry, or else None."""
        menu = self._seen.menu
        if not menu or (self._opened_by is None and Button.A not in self._answered):
            return None
        return "a menu that A opened" if self._opened_by is Button.A else (menu.options, menu.cursor)

    def _forget_misses_here(self) -> None:
        """Discard the ignored presses recorded on this screen. It moved on by itself, so it was not waiting for one."""
        if any(miss.screen == self._serial for miss in self._all_misses()):
            for misses in self._misses.values():
                misses[:] = [miss for miss in misses if miss.screen != self._serial]
            self._update_evidence()

    def _player_moved(self, frame: int, way: Button, seen: Observation, *, asked: bool) -> None:
        """Note a move by the player. Repeated moves one way, with that button not pressed, mark it as stuck."""
        if asked:
            self._may_rest, self._drift = True, None
            return
        # Slopes pull down, and currents carry what is ridden. Little else turns a player back after each press.
        if self._may_rest and way is not Button.DOWN and not (seen.player and seen.player.riding):
            self._turned_back = [*self._turned_back, way][-MIN_TURNS_BACK:]
            if self._turned_back == [way] * MIN_TURNS_BACK:
                self._stuck.add(way)
                self._update_evidence()
        began = self._drift[1] if self._drift and self._drift[0] is way else frame
        self._may_rest, self._drift = False, (way, began, frame)

    def _screen_stands(self, frame: int, lag_frames: int) -> None:
        """Use a screen that has stayed still as evidence of which buttons are, or are not, stuck."""
        seen = self._seen
        if seen.scene != "transition" and seen.screen != self._steady_screen:
            sign = self._signs.get((self._steady_screen, seen.screen))
            self._steady_screen = seen.screen
            if sign and frame - self._held_at[sign] > PAUSE_FRAMES:
                self._stuck.add(sign)
                self._update_evidence()
        player = standing_player(seen) if self._may_rest and frame - self._changed_at >= REST_FRAMES else None
        if player and not self._is_asked_for(frame, lag_frames):
            self._may_rest = False
            self._rule_out_stuck({way for way in DIRECTIONS if way != player.facing})
            self._update_evidence()

    def _rule_out_stuck(self, buttons: set[Button]) -> None:
        """Record that these buttons are not stuck down, so they no longer explain why other presses were ignored."""
        self._stuck -= buttons
        self._turned_back = [way for way in self._turned_back if way not in buttons]
        for misses in self._misses.values():
            misses[:] = [replace(miss, rival=None) if miss.rival in buttons else miss for miss in misses]

    def _all_misses(self) -> list[_Miss]:
        return [miss for misses in self._misses.values() for miss in misses]

    def _update_evidence(self) -> None:
        """Rebuild the evidence on each wire from the presses that the game has ignored or reacted to so far.

        The evidence is replaced whole, because other threads read it.
        """
        possible: dict[Button, frozenset[Wire]] = {}
        for line, misses in self._misses.items():
            if _are_conclusive([miss for miss in misses if not miss.rival]):
                possible[line] = frozenset({None})
            elif line in self._answered and len(misses) < MIN_MISSES:
                possible[line] = frozenset({line})
        self._stuck.update(way for way in DIRECTIONS if self._outranks_the_others(way))
        self._evidence = WireEvidence(possible, frozenset(self._stuck))

    def _outranks_the_others(self, way: Button) -> bool:
        """Return whether this direction looks stuck: the player walked that way unasked, and ignores other ways."""
        if not (self._drift and self._drift[0] is way and self._drift[2] - self._drift[1] >= MIN_DRIFT_FRAMES):
            return False
        misses = [miss for miss in self._all_misses() if miss.rival is way and miss.frame > self._drift[2]]
        return _span([miss for miss in misses if miss.picture_moved or miss.other_answered]) >= PAUSE_FRAMES


def _are_conclusive(misses: list[_Miss]) -> bool:
    """Return whether one button's ignored presses point to a bad wire, not to a frozen capture or a cut scene."""
    live = [miss for miss in misses if miss.picture_moved or miss.other_answered]
    excuses, on_map = [miss.excuse for miss in live if not miss.on_map], [miss for miss in live if miss.on_map]
    return (
        (len(excuses) >= MIN_MISSES and (None in excuses or len(set(excuses)) > 1))
        or _span([miss for miss in on_map if miss.other_answered]) >= PAUSE_FRAMES
        or _span([miss for miss in on_map if miss.screen == on_map[-1].screen]) >= SCENE_FRAMES
    )


def _span(misses: list[_Miss]) -> int:
    """Return the frames from the first ignored press to the last, or 0 if there are fewer than MIN_MISSES."""
    frames = [miss.frame for miss in misses]
    return max(frames) - min(frames) if len(frames) >= MIN_MISSES else 0
