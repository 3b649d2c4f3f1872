"""Reads the trainer's ID from the trainer card or, where that lacks it, from a Pokémon's summary."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate

from autopilot.result import Result, Stop
from autopilot.tools import Arguments
from pokemon.menus.choosing import back_to, close_menus, expect, open_trainer_card, pick
from pokemon.menus.party import open_party
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.observation import ScreenName
from pokemon.session import PokemonSession

READING_FRAMES = 60  # for the page to be drawn and stand still


def look_at_trainer_id(session: PokemonSession) -> None:
    """Open the screens that show the player's own ID, if it is still wanted and the player is free on the map."""
    trainer = session.state.saves.trainer
    if session.seen.scene != "overworld" or not trainer or not trainer.wants_id:
        return
    session.budget.allow(ERRAND_FRAMES)
    on_card = session.facts.release.id_on_card
    try:
        if on_card:
            open_trainer_card(session)
        party = () if on_card else open_party(session)
    except Stop as stop:
        if stop.result.cause in ("cut_scene", "question", "in_battle"):
            return  # the tool that was called deals with it
        raise
    if on_card:
        session.wait_until(lambda _: trainer.knows_id, READING_FRAMES)
    for slot in range(len(party)):  # one that was got by trade shows another trainer's
        pick(session, slot)
        pick(session, "STATS")
        expect(session, ScreenName.SUMMARY)
        found = session.wait_until(lambda _: trainer.knows_id, READING_FRAMES)
        back_to(session, ScreenName.PARTY)
        if found:
            break
    close_menus(session)
    trainer.note_looked(has_party=on_card or bool(party))


def identifying_first(
    run: Callable[Concatenate[PokemonSession, Arguments], Result],
) -> Callable[Concatenate[PokemonSession, Arguments], Result]:
    """Decorate a tool so that it first reads the trainer's ID on a console, and so uses the right playthrough's memory.

    It is for tools that open menus or travel by themselves. A tool that makes the agent's own presses must make no
    others.
    """

    @wraps(run)
    def identify_and_run(session: PokemonSession, /, *args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        look_at_trainer_id(session)
        return run(session, *args, **kwargs)

    return identify_and_run
