"""Decides when a Pokémon game's screen has settled, and which button presses should visibly change it."""

from functools import lru_cache
from types import MappingProxyType

from autopilot.timing.rules import PAUSE_FRAMES, SCRIPT_FRAMES, Expectation, Timing
from hal.buttons import Button
from pokemon.observation import STEPS, Observation, ScreenName

DEAF_FRAMES = 30  # back on the map, the game reloads its tiles before it reads the pad
BATTLE_PAUSE_FRAMES = 150  # a move's animation changes nothing that is read


class PokemonTiming(Timing[Observation]):
    """The timing rules of the Pokémon games, with their longer pauses in battle."""

    deaf_frames = DEAF_FRAMES
    max_rest_frames = MappingProxyType({**Timing().max_rest_frames, "battle": 1200})
    # The card of CONTINUE reads which buttons are held, where other screens wait for a new press.
    button_signs = MappingProxyType({(ScreenName.CONTINUE, ScreenName.MAIN_MENU): Button.B})

    def meaning(self, seen: Observation) -> object:
        if seen.scene == "overworld":
            return seen.map_id, seen.player, seen.walkable
        return seen.scene, seen.screen, seen.menu, seen.battle, _without_prompt(seen.text)

    def rest_frames(self, seen: Observation) -> float:
        frames = super().rest_frames(seen)
        return BATTLE_PAUSE_FRAMES if seen.scene == "battle" and frames == PAUSE_FRAMES else frames

    def expectation(self, seen: Observation, button: Button) -> Expectation | None:
        if seen.scene == "overworld" and (button.value in STEPS or button is Button.START):
            return Expectation(SCRIPT_FRAMES, Button.START, Button.B)
        if seen.screen == ScreenName.CONTINUE:  # the main menu's cursor stays drawn, and the card is deaf at first
            return None
        return super().expectation(seen, button)


@lru_cache(maxsize=4)
def _without_prompt(text: tuple[str, ...]) -> tuple[str, ...]:
    """Return the rows of text without the blinking ▼."""
    return tuple(row.replace("▼", " ").rstrip() for row in text)
