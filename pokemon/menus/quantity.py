"""Set the number in a "how many" box."""

from collections.abc import Callable

from autopilot.disclosure import Observed
from autopilot.result import Stop
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import READY_FRAMES, answer, changes
from pokemon.menus.cursor import CURSOR_FRAMES, MAX_MOVES
from pokemon.observation import Observation
from pokemon.session import PokemonSession

ERRAND_FRAMES = 1800  # extra budget once something is being spent, since a repeated call would spend it twice
MAX_QUANTITY = 99


def set_quantity(session: PokemonSession, count: int) -> None:
    """Set the open "how many" box to `count`, without confirming. Raise BadInput if it is out of range.

    The number wraps round, so pressing down from 1 shows the maximum.
    """
    if _quantity(session) == count:
        return
    if digits := session.seen.quantity and session.seen.quantity.digits:
        _set_digits(session, count, digits)
        return
    while _quantity(session) > 1:
        answer(session, Button.DOWN)
    any(changes(session, Button.DOWN) for _ in range(2))  # nothing changes if there is only one
    if session.wait_until(_asks_how_many(session), CURSOR_FRAMES):
        maximum = _quantity(session)
    else:  # a stack of more than 99, whose number the game cannot draw
        answer(session, Button.UP)
        maximum = 2 * MAX_QUANTITY  # so that the count is reached from below
    if not 1 <= count <= maximum:
        raise BadInput(Observed(f"The number can be from 1 to {maximum} here."))
    button = Button.UP if count <= maximum - count else Button.DOWN
    while _quantity(session) != count:
        session.budget.allow(ERRAND_FRAMES)
        answer(session, button)


def _set_digits(session: PokemonSession, count: int, digits: int) -> None:
    """Set a sum from its last digit to its first. The chosen digit blinks, so a change on screen proves no press."""
    if not 0 <= count < 10**digits:
        raise BadInput(Observed(f"The number can be from 0 to {10**digits - 1} here."))
    for unit in (10**place for place in range(len(str(count)))):
        for _ in range(MAX_MOVES):
            button = Button.LEFT if _quantity(session) // unit % 10 == count // unit % 10 else Button.UP
            session.tap(button)
            session.wait(session.lag.frames + READY_FRAMES)
            if button == Button.LEFT:
                break
    if _quantity(session) != count:
        raise Stop("no_effect", "The sum could not be set. Use close_menus, and ask again.", cause="no_response")


def _asks_how_many(session: PokemonSession) -> Callable[[Observation], object]:
    return lambda seen: seen.quantity and session.screen.still_frames >= READY_FRAMES


def _quantity(session: PokemonSession) -> int:
    """Wait for the "how many" box to stand still, and return its number."""
    session.wait_until(_asks_how_many(session), CURSOR_FRAMES)
    if not session.seen.quantity:
        raise Stop("interrupted", "The game is no longer asking how many.", cause="unexpected_screen")
    return session.seen.quantity.count
