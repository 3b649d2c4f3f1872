"""Reads the trainer's ID from a Pokémon's summary, which is the only place where a console shows it."""

from autopilot.menus.choosing import ERRAND_FRAMES, back_to, close_menus, expect, pick
from autopilot.menus.party import open_party
from autopilot.progress.save_watch import SaveWatch
from autopilot.result import Stop
from autopilot.session import Session
from gen1.observation import ScreenName

READING_FRAMES = 60  # for the page to be drawn and stand still


def look_at_trainer_id(session: Session) -> None:
    """Open summaries until one shows the player's own ID, if it is still wanted and the player is free on the map."""
    trainer = session.watcher.part(SaveWatch).trainer
    if session.seen.scene != "overworld" or not trainer or not trainer.wants_id:
        return
    session.allow(ERRAND_FRAMES)
    try:
        party = open_party(session)
    except Stop as stop:
        if stop.result.cause in ("cut_scene", "question", "in_battle"):
            return  # the tool that was called deals with it
        raise
    for slot in range(len(party)):  # one that was got by trade shows another trainer's
        pick(session, slot)
        pick(session, "STATS")
        expect(session, ScreenName.SUMMARY)
        found = session.wait_until(lambda _: trainer.knows_id, READING_FRAMES)
        back_to(session, ScreenName.PARTY)
        if found:
            break
    close_menus(session)
    trainer.note_looked(has_party=bool(party))
