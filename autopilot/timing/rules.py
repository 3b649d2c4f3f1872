"""Defines the rules for when a game's screen has settled, and for which presses must change it."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import Generic

from autopilot.timing.lag import STILL_FRAMES
from hal.buttons import Button
from vision.observation import STEPS, Seen

# These were measured on Pokémon Red, whose slowest text and longest tunes are slow for any game.
SETTLED_FRAMES = 14  # longer than the gap between two letters, or two lines, of the slowest text
PAUSE_FRAMES = 50  # a game halts for this long in mid-speech, and while it draws or closes a menu
ANSWER_FRAMES = 45  # for a waiting screen to answer a press
SCRIPT_FRAMES = 90  # a scripted scene takes the pad away, and holds still for a second
MENU_SOUND_FRAMES = 300  # longer than any sound that a menu plays with its cursor still drawn
JINGLE_FRAMES = 900  # a game ignores the pad, and shows nothing new, while a tune plays
MAX_SETTLE_FRAMES = 360


@dataclass(frozen=True, slots=True)
class Expectation:
    """Says how soon a press must change the picture, and which button to test for a frozen capture if it does not."""

    timeout_frames: int
    probe: Button
    undo: Button | None = None


class Timing(Generic[Seen]):
    """Says when a screen has settled and which presses must show. A game overrides these general rules."""

    deaf_frames = 0  # for which the map ignores the pad when it comes back into view
    still_frames_to_time = STILL_FRAMES  # for which the screen must have been unchanged, for a press to measure the lag
    max_rest_frames: Mapping[str, int] = MappingProxyType({"dialogue": 900, "transition": 900, "unknown": 180})
    # Changes from one `screen` to another that only one button causes. One with that button up shows it to be stuck.
    button_signs: Mapping[tuple[str | None, str | None], Button] = MappingProxyType({})

    def meaning(self, seen: Seen) -> object:
        """Return a value for comparing screens: it changes with their content, but not with what blinks or wanders."""
        if seen.scene == "overworld":
            return seen.map_id, seen.player
        return seen.scene, seen.screen, seen.menu, seen.dialogue, seen.text

    def is_read(self, seen: Seen) -> bool:
        """Say whether `meaning` stands for this screen. If not, only its pixels can show a change."""
        return seen.scene not in ("unknown", "transition", "title")

    def rest_frames(self, seen: Seen) -> float:
        """Return how long this screen must be unchanged to count as settled: longer if it asks for no press."""
        if seen.scene == "transition" or (seen.player and seen.player.stride):
            return math.inf
        return SETTLED_FRAMES if seen.menu or seen.prompt or seen.scene in ("overworld", "unknown") else PAUSE_FRAMES

    def waits_for(self, seen: Seen, buttons: frozenset[Button]) -> bool:
        """Say whether the game reacts to these buttons at once here, so that the press can be used to time the lag."""
        return bool(seen.menu) or (seen.scene == "overworld" and all(button.value in STEPS for button in buttons))

    def expectation(self, seen: Seen, button: Button) -> Expectation | None:
        """Return how soon this press must change the picture, or None if it need not. It detects a frozen capture."""
        if seen.menu and seen.menu.cursor is not None:
            cursor, columns = seen.menu.cursor, seen.menu.columns
            can_rise, can_fall = cursor >= columns, cursor + columns < len(seen.menu.options)
            must_show = {Button.UP: can_rise, Button.DOWN: can_fall, Button.A: True}.get(button, False)
            if must_show and (can_rise or can_fall):
                probe, undo = (Button.DOWN, Button.UP) if can_fall else (Button.UP, Button.DOWN)
                return Expectation(MENU_SOUND_FRAMES if button is Button.A else ANSWER_FRAMES, probe, undo)
        elif seen.dialogue and button in (Button.A, Button.B):
            return Expectation(ANSWER_FRAMES if seen.prompt else JINGLE_FRAMES, Button.B)
        return None
