"""The steps that a battle is played with, by the agent a turn at a time or by the autopilot to its end."""

from autopilot.result import Result
from pokemon.battle.medicine import Treatment
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.labels import find_label
from pokemon.menus.choosing import backing_out, close_menus, confirm, pick
from pokemon.menus.items import is_unspent, point_at_item
from pokemon.menus.refresh import learn_open_bag
from pokemon.observation import Observation, ScreenName
from pokemon.session import PokemonSession

COMMAND_SCREENS = (ScreenName.BATTLE_MENU, ScreenName.SAFARI_MENU)
FIGHT, RUN = 0, 3  # places in the battle's menu; the other two are swapped in Japanese
YES, NO = 0, 1
SWITCH = 0
MOVE_DETAILS_FRAMES = 12  # a move's PP are drawn a moment after the cursor
AFTERMATH_FRAMES = 8  # what follows a wild battle, such as a blackout's fade, begins within this
BLACKED_OUT = "Blacked out: the whole party fainted. It is healed, back where it last rested."


def await_decision(session: PokemonSession) -> Observation:
    """Read on until something must be decided, or the battle and its closing speeches are over."""
    adviser = session.adviser
    while read_on(session).scene == "overworld":
        if adviser.against_trainer:  # who may hand over a badge, or walk off, after a pause of any length
            read_speech(session)
            adviser.against_trainer &= session.seen.scene == "battle"
        elif not session.wait_until(lambda seen: seen.scene != "overworld", AFTERMATH_FRAMES):
            break
    return session.seen


def open_party(session: PokemonSession) -> Observation:
    options = session.seen.menu.options if session.seen.menu else ()
    return pick(session, 2 if find_label("ITEM", options, session.facts) == 1 else 1)


def send_out(session: PokemonSession, slot: int) -> Observation:
    """From the party list. Only a switch of one's own accord is asked about again."""
    field = session.adviser.field
    if slot != field.out_slot(session.seen.party or ()):
        field.send(slot)
    return pick(session, SWITCH) if pick(session, slot).screen == ScreenName.PARTY_ACTION else session.seen


def read_fighter(session: PokemonSession) -> None:
    """The party list, and the summary of the one who is out: only that tells its species, stats and every PP."""
    party = open_party(session).party or ()
    slot = session.adviser.field.out_slot(party)
    if slot is not None and pick(session, slot).screen == ScreenName.PARTY_ACTION:
        pick(session, "STATS")
    close_menus(session)


def read_bag(session: PokemonSession) -> None:
    if pick(session, "ITEM").screen == ScreenName.BAG:
        learn_open_bag(session)
    close_menus(session)


def give(session: PokemonSession, treatment: Treatment) -> bool:
    """From the battle's menu. False if the game refused it, which costs no turn."""
    with backing_out(session):
        if pick(session, "ITEM").screen != ScreenName.BAG:
            return False
        item, _ = point_at_item(session, treatment.item)
        if confirm(session).screen == ScreenName.PARTY and treatment.slot is not None:
            pick(session, treatment.slot)
        if treatment.move and session.seen.screen in (ScreenName.FORGET_MOVE, ScreenName.MOVES):
            pick(session, treatment.move)
    if session.seen.screen == ScreenName.BAG and is_unspent(session.seen, item):
        close_menus(session)
        return False
    return True


def ending(session: PokemonSession) -> Result:
    """How a battle that is over ended. A blackout is reported once."""
    adviser = session.adviser
    lost, adviser.blacked_out = adviser.blacked_out, False
    return Result("interrupted", BLACKED_OUT, cause="blacked_out") if lost else Result()
