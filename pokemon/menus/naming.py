"""Type a name on the game's keyboard."""

from autopilot.disclosure import Neutral, Observed
from autopilot.result import Result
from autopilot.resuming import resuming
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import ANSWER_FRAMES, answer
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.labels import as_keys
from pokemon.menus.choosing import ANSWERING_FRAMES, pick
from pokemon.menus.cursor import current_menu, point_at
from pokemon.observation import ScreenName
from pokemon.session import PokemonSession


def type_name(session: PokemonSession, name: str) -> Result:
    """Type a name in place of whatever is typed, confirm it, and read on.

    At the list of ready-made names, NEW NAME is chosen first.
    """
    with resuming(session, "name", name) as done:
        if not done:
            _fill_in(session, name)
            by_start = session.facts.release.start_confirms_name
            if not by_start:
                point_at(session, "END")
            session.budget.allow(ANSWERING_FRAMES)
            answer(session, Button.START if by_start else Button.A)
            done.add("confirmed")
        return read_speech(session)


def _fill_in(session: PokemonSession, name: str) -> None:
    if read_on(session).screen == ScreenName.NAME_CHOICE:
        pick(session, 0)
    if session.seen.screen != ScreenName.NAMING:
        raise BadInput(Neutral("The game is not asking for a name. If it offers a nickname, choose YES first."))
    keys = as_keys(name.strip())
    _check_keys(session, keys)
    while not keys.startswith(as_keys(session.seen.typed or "")):
        answer(session, Button.B)
    for key in keys[len(as_keys(session.seen.typed or "")) :]:
        _type(session, key, name)


def _check_keys(session: PokemonSession, keys: str) -> None:
    """Raise BadInput if neither page of the keyboard has one of the keys."""
    offered = set(current_menu(session).options)
    if not offered.issuperset(keys):
        answer(session, Button.SELECT)
        offered.update(current_menu(session).options)
    if missing := sorted(set(keys) - offered):
        letters = "".join(sorted(key for key in offered if len(key) == 1))
        raise BadInput(Observed(f"The keyboard has no {' '.join(missing)}. It has: {letters}"))


def _type(session: PokemonSession, key: str, name: str) -> None:
    if key not in current_menu(session).options:
        answer(session, Button.SELECT)
    point_at(session, current_menu(session).options.index(key))
    before = session.seen.typed
    session.tap(Button.A)
    if not session.wait_until(lambda seen: seen.typed not in (None, before), session.lag.frames + ANSWER_FRAMES):
        raise BadInput(Observed(f"{name!r} is too long: the game takes no more than {before!r}."))
