"""Finds the player again when the view does not tell where they are. Each repeat tries somewhere new."""

import random
from collections.abc import Callable

from autopilot.result import Stop
from hal.buttons import Button
from pokemon.dialogue.speech import try_start_menu
from pokemon.menus.party import use_field_move
from pokemon.navigation.abilities import Abilities, Need
from pokemon.navigation.state import BATTLE_OPENING_FRAMES
from pokemon.observation import Observation
from pokemon.session import PokemonSession
from pokemon.world.chart import STEP_FRAMES

MAX_WALKS = 8  # in one call
MIN_WALK_STEPS, MAX_WALK_STEPS = 3, 14  # the longest changes all that is in view
REDRAW_FRAMES = 120
FLASH = Need("", 0, move="FLASH")
_AXES = ((Button.UP, Button.DOWN), (Button.LEFT, Button.RIGHT))
_INTERRUPTIONS = ("dialogue", "menu", "battle", "title")


def find_position(session: PokemonSession, is_found: Callable[[Observation], object]) -> None:
    """Act until `is_found` holds or the game interrupts. Raises Stop if nothing helps.

    It has the map drawn again, lights a dark cave, and then walks about. The start menu has to open first, since that
    shows that the map is in front and a direction cannot move some cursor. Below full assistance it only redraws.
    """

    def is_over(seen: Observation) -> bool:
        return seen.scene in _INTERRUPTIONS or bool(is_found(seen))

    # With eleven sprites in view, as in Oak's lab, the game garbles its own map until the start menu has been closed.
    is_unlit = session.seen.dark and session.facts.release.travel.needs_light
    if try_start_menu(session):
        _light_or_close(session, is_unlit)
        if session.wait_until(is_found, REDRAW_FRAMES + session.lag.frames):
            return
    elif not session.wait_until(lambda seen: seen.scene in ("overworld", *_INTERRUPTIONS), BATTLE_OPENING_FRAMES):
        reason = "The map is not on screen. See what is, with get_screenshot."
        raise Stop("interrupted", reason, cause="unexpected_screen")
    if is_unlit and session.seen.dark:
        reason = "Nothing shows in this cave without Flash, so the position cannot be told."
        raise Stop("blocked", f"{reason} Leave by press_button, the way you came, or with Dig or a rope.", cause="lost")
    for _ in range(MAX_WALKS if session.state.assist == "full" else 0):  # it would cross unseen ground
        if is_over(session.seen):
            return
        _walk_blind(session, is_over)
    if not is_over(session.seen):
        reason = "The position cannot be told from this view, or from those near it."
        advice = "Repeat the call to search further, or leave with Dig, Fly or an Escape Rope."
        raise Stop("interrupted", f"{reason} {advice}", cause="lost")


def _light_or_close(session: PokemonSession, is_unlit: bool) -> None:
    """Leave the start menu: by using Flash if the cave is unlit or may be, and otherwise with B."""
    state, here = session.navigation, session.map_tracker.here
    may_light = session.state.assist == "full" and here is not None and session.facts.maps[here.map_id].dark
    if not (is_unlit or (may_light and "flash" not in state.looked_at)) or Abilities(session.facts, session.seen).lack(
        FLASH
    ):
        session.tap(Button.B)
        return
    try:
        use_field_move(session, "FLASH")
    except Stop as stop:
        if stop.result.cause != "no_response":  # the menus have closed on a map that still cannot be read
            raise
    state.looked_at.add("flash")


def _walk_blind(session: PokemonSession, is_over: Callable[[Observation], bool]) -> None:
    """Take the next leg of a random walk. Its seed is its number, so runs repeat but each leg differs."""
    state = session.navigation
    state.blind_walks += 1
    dice = random.Random(state.blind_walks)
    session.hold(dice.choice(_AXES[state.blind_walks % 2]))
    session.wait_until(is_over, dice.randint(MIN_WALK_STEPS, MAX_WALK_STEPS) * STEP_FRAMES)
    session.keypad.release()
    session.wait(session.lag.frames)
    session.settle()
