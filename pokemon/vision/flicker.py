"""Bridges the moments at which Generation II hides what says which screen is showing."""

from dataclasses import replace

from pokemon.observation import Observation, ScreenName

_BLINK_FRAMES = 40  # the keyboard's cursor shows for 4 frames in 8, and slow looks can miss it several times


class Flicker:
    """Remembers the keyboard's blinking cursor, and the battle whose panels an attack has wiped."""

    def __init__(self) -> None:
        self.cursor_due_at = 0  # when a cursor that has not come back counts as gone
        self._battle_words: str | None = None

    def steadied(self, seen: Observation, last: Observation, frame: int) -> Observation:
        """Return the observation of a screen with writing, or the `last` one while a cursor blinks."""
        if seen.screen == ScreenName.NAMING:
            if seen.menu:
                self.cursor_due_at = frame + _BLINK_FRAMES
            elif last.screen == ScreenName.NAMING and frame < self.cursor_due_at:
                return last
        if seen.scene == "dialogue" and seen.dialogue and seen.dialogue == self._battle_words:
            return replace(seen, scene="battle")
        self._battle_words = seen.dialogue if seen.scene == "battle" else None
        return seen
