"""Use the Pokégear: tune its radio, make a call, or look at its clock."""

from autopilot.result import Result
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import READY_FRAMES, changes
from pokemon.labels import plain
from pokemon.menus.choosing import backing_out, close_menus, open_from_start, pick
from pokemon.menus.cursor import NotOffered
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.observation import ScreenName
from pokemon.session import PokemonSession

CARDS = {"pokegear": ScreenName.POKEGEAR, "phone": ScreenName.PHONE, "radio": ScreenName.RADIO}  # by `plain` name
DIAL_STEPS = 40  # from one end of the radio's dial to the other
CARD_FRAMES = 60  # for a card to be drawn
MAX_TURNS = 8  # twice the cards, since a press is missed while one is drawn


def use_gear(session: PokemonSession, card: ScreenName, target: str | None) -> Result:
    """Open a card of the Pokégear, and close it again. `target` is whom to call, or the station to leave playing."""
    with backing_out(session):
        _open_card(session, card)
        session.budget.allow(ERRAND_FRAMES)
        if card == ScreenName.RADIO:
            _tune(session, target or "")
        elif card == ScreenName.PHONE:
            pick(session, target or "")
            if pick(session, "CALL").screen != ScreenName.PHONE:
                return Result()  # the other side asks something
    return close_menus(session)


def _open_card(session: PokemonSession, card: ScreenName) -> None:
    open_from_start(session, "POKéGEAR", ScreenName.POKEGEAR)
    for _ in range(MAX_TURNS):
        if session.seen.screen == card:
            return
        if session.seen.screen == ScreenName.RADIO or not any(changes(session, Button.RIGHT) for _ in range(2)):
            break
        session.wait_until(lambda seen: seen.screen and session.screen.still_frames >= READY_FRAMES, CARD_FRAMES)
    raise BadInput(f"The Pokégear has no {card} yet.")


def _tune(session: PokemonSession, wanted: str) -> None:
    """Sweep the dial up and then down until the station's name shows. The needle is a sprite, and is not read."""
    heard: dict[str, None] = {}
    for button in (*[Button.UP] * DIAL_STEPS, *[Button.DOWN] * (DIAL_STEPS + 1)):
        heard |= dict.fromkeys(session.seen.settings)
        if plain(wanted) and any(plain(wanted) in plain(station) for station in session.seen.settings):
            return
        session.tap(button)
        session.wait(session.lag.frames + READY_FRAMES)
    raise NotOffered(wanted, list(heard))
