"""The steps that a battle is played with, by the agent a turn at a time or by the autopilot to its end."""

from autopilot.dialogue.speech import read_on, read_speech
from autopilot.menus.choosing import pick
from autopilot.result import Result
from autopilot.session import Session
from gen1.labels import find_label
from gen1.observation import Observation, ScreenName

COMMAND_SCREENS = (ScreenName.BATTLE_MENU, ScreenName.SAFARI_MENU)
FIGHT, RUN = 0, 3  # places in the battle's menu; the other two are swapped in Japanese
YES, NO = 0, 1
SWITCH = 0
AFTERMATH_FRAMES = 8  # what follows a wild battle, such as a blackout's fade, begins within this
BLACKED_OUT = "Blacked out: the whole party fainted. It is healed, back where it last rested."


def await_decision(session: Session) -> Observation:
    """Read on until something must be decided, or the battle and its closing speeches are over."""
    adviser = session.watcher.adviser
    while read_on(session).scene == "overworld":
        if adviser.against_trainer:  # who may hand over a badge, or walk off, after a pause of any length
            read_speech(session)
            adviser.against_trainer &= session.seen.scene == "battle"
        elif not session.wait_until(lambda seen: seen.scene != "overworld", AFTERMATH_FRAMES):
            break
    return session.seen


def open_party(session: Session) -> Observation:
    options = session.seen.menu.options if session.seen.menu else ()
    return pick(session, 2 if find_label("ITEM", options, session.facts) == 1 else 1)


def send_out(session: Session, slot: int) -> Observation:
    """From the party list. Only a switch of one's own accord is asked about again."""
    return pick(session, SWITCH) if pick(session, slot).screen == ScreenName.PARTY_ACTION else session.seen


def ending(session: Session) -> Result:
    """How a battle that is over ended. A blackout is reported once."""
    adviser = session.watcher.adviser
    lost, adviser.blacked_out = adviser.blacked_out, False
    return Result("interrupted", BLACKED_OUT, cause="blacked_out") if lost else Result()
