"""Press buttons in menus and speeches, and confirm each press by a change on screen."""

from autopilot.disclosure import Neutral
from autopilot.result import Stop
from hal.buttons import Button
from pokemon.facts import GameMap
from pokemon.observation import Observation
from pokemon.session import PokemonSession

READY_FRAMES = 8  # the game draws a menu a little before it reads the pad, and must first see the last press end
MOVE_FRAMES = 24  # for a cursor to move, or a list to scroll
ANSWER_FRAMES = 60  # a YES/NO box stays for 15 frames after its answer, and other screens load graphics
START_TAP_FRAMES = 10
MAX_TRIES = 8  # the pad is not read during a cry or a jingle
MAX_IGNORED = 2  # presses ignored by a menu that is seen to respond to another button


def menu_state(seen: Observation) -> object:
    """Return the parts of an observation that a press in a menu or speech can change, for comparison."""
    return seen.scene, seen.screen, seen.menu, seen.text


def changes(session: PokemonSession, button: Button, timeout_frames: int = MOVE_FRAMES) -> bool:
    """Tap a button once the screen is at rest, and return whether the screen then changed."""
    session.settle(READY_FRAMES)
    before = menu_state(session.seen)
    session.tap(button)
    return session.wait_until(lambda seen: menu_state(seen) != before, session.lag.frames + timeout_frames)


def answer(session: PokemonSession, button: Button) -> None:
    """Press a button until the screen changes, and raise Stop if it never does.

    The press is repeated only once it is certain that the game missed the last one.
    """
    max_ignored = session.keypad.times_ignored(button) + MAX_IGNORED
    for _ in range(MAX_TRIES):
        if changes(session, button, ANSWER_FRAMES):
            return
        if session.keypad.times_ignored(button) >= max_ignored:
            break
    raise Stop(
        "no_effect",
        Neutral(f"The game does not answer {button} on this screen.{session.keypad.wiring_advice(button)}"),
        cause="no_response",
    )


def likely_map(session: PokemonSession) -> GameMap | None:
    """Return the current map or, if the position is ambiguous, the first candidate.

    Any candidate will do, since maps that look the same, as Poké Marts do, are laid out the same.
    """
    seen = session.seen
    map_id = seen.places[0].map_id if seen.map_id is None and seen.places else seen.map_id
    return None if map_id is None else session.facts.maps.get(map_id)
