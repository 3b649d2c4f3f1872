"""Presses in menus and speeches, each confirmed by what the screen does next."""

from autopilot.result import Stop
from hal.buttons import Button
from pokemon.facts import GameMap
from pokemon.observation import Observation
from pokemon.session import PokemonSession

READY_FRAMES = 8  # the game draws a menu a little before it reads the pad, and must first see the last press end
MOVE_FRAMES = 24  # for a cursor to move, or a list to scroll
ANSWER_FRAMES = 60  # a YES/NO box stays for 15 after it is answered, and other screens load graphics first
MAX_TRIES = 8  # the pad is not read during a cry or a jingle
MAX_IGNORED = 2  # by a menu that is seen to answer another button


def front(seen: Observation) -> object:
    """What a press in a menu or speech can change."""
    return seen.scene, seen.screen, seen.menu, seen.text


def changes(session: PokemonSession, button: Button, timeout_frames: int = MOVE_FRAMES) -> bool:
    """Tap once the screen is ready, and say whether it answered."""
    session.settle(READY_FRAMES)
    before = front(session.seen)
    session.tap(button)
    return session.wait_until(lambda seen: front(seen) != before, session.lag.frames + timeout_frames)


def answer(session: PokemonSession, button: Button) -> None:
    """Press what must have an effect, and again only once it is certain that the last press was not taken."""
    most_ignored = session.keypad.times_ignored(button) + MAX_IGNORED
    for _ in range(MAX_TRIES):
        if changes(session, button, ANSWER_FRAMES):
            return
        if session.keypad.times_ignored(button) >= most_ignored:
            break
    raise Stop(
        "no_effect",
        f"The game does not answer {button} on this screen.{session.keypad.wiring_advice(button)}",
        cause="no_response",
    )


def likely_map(session: PokemonSession) -> GameMap | None:
    """The current map, or the first candidate. Maps that look the same, as Poké Marts do, are laid out the same."""
    seen = session.seen
    map_id = seen.places[0].map_id if seen.map_id is None and seen.places else seen.map_id
    return None if map_id is None else session.facts.maps.get(map_id)
