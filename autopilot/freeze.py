"""Telling a capture that repeats one picture for ever from a game that is waiting."""

from dataclasses import dataclass

from gen1.observation import STEPS, Observation
from hal.buttons import Button

ANSWER_FRAMES = 45
JINGLE_FRAMES = 420  # the game ignores the pad, and shows nothing new, while a fanfare plays


@dataclass(frozen=True, slots=True)
class Expectation:
    """A press that must change the picture, and what to try if it does not."""

    patience_frames: int
    probe: Button
    undo: Button | None = None


def expectation(seen: Observation, button: Button) -> Expectation | None:
    if seen.scene == "overworld" and (button.value in STEPS or button is Button.START):
        # A scripted scene takes the pad away, and may play a fanfare.
        return Expectation(JINGLE_FRAMES, Button.START, Button.B)
    if seen.menu and seen.menu.cursor is not None:
        cursor, columns = seen.menu.cursor, seen.menu.columns
        can_rise, can_fall = cursor >= columns, cursor + columns < len(seen.menu.options)
        must_show = {Button.UP: can_rise, Button.DOWN: can_fall, Button.A: True}.get(button, False)
        if must_show and (can_rise or can_fall):
            probe, undo = (Button.DOWN, Button.UP) if can_fall else (Button.UP, Button.DOWN)
            return Expectation(JINGLE_FRAMES if button is Button.A else ANSWER_FRAMES, probe, undo)
    elif seen.dialogue and button in (Button.A, Button.B):
        return Expectation(ANSWER_FRAMES if seen.prompt else JINGLE_FRAMES, Button.B)
    return None
