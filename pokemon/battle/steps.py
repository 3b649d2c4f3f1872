"""The menu steps of a battle, shared by single turns and by battles that the server plays out."""

from autopilot.result import Result
from pokemon.battle.medicine import Treatment, lent_balls
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.labels import find_label
from pokemon.menus.choosing import backing_out, close_menus, pick
from pokemon.menus.items import is_unspent, point_at_item, use_pointed_item
from pokemon.menus.party import page_through_summary
from pokemon.menus.refresh import learn_open_bag
from pokemon.observation import Observation, ScreenName
from pokemon.session import PokemonSession

COMMAND_SCREENS = (ScreenName.BATTLE_MENU, ScreenName.SAFARI_MENU)
FIGHT, RUN = 0, 3  # places in the battle's menu; the other two are swapped in Japanese
LENT_BALL = 2
YES, NO = 0, 1
SWITCH = 0
MOVE_DETAILS_FRAMES = 12  # a move's PP are drawn a moment after the cursor
AFTERMATH_FRAMES = 8  # what follows a wild battle, such as a blackout's fade, begins within this
NO_BATTLE = Result("no_effect", "There is no battle.", cause="no_battle")
BLACKED_OUT = "Blacked out: the whole party fainted. It is healed, back where it last rested."


def await_decision(session: PokemonSession) -> Observation:
    """Advance the text until the player must decide something, or the battle and its closing speeches are over."""
    adviser = session.adviser
    while read_on(session).scene == "overworld":
        if adviser.against_trainer:  # who may hand over a badge, or walk off, after a pause of any length
            read_speech(session)
            adviser.against_trainer &= session.seen.scene == "battle"
        elif not session.wait_until(lambda seen: seen.scene != "overworld", AFTERMATH_FRAMES):
            break
    return session.seen


def open_party(session: PokemonSession) -> Observation:
    """Open the party list from the battle's main menu."""
    options = session.seen.menu.options if session.seen.menu else ()
    return pick(session, 2 if find_label("ITEM", options, session.facts) == 1 else 1)


def send_out(session: PokemonSession, slot: int) -> Observation:
    """Send out the member in `slot` from the open party list, and confirm SWITCH if the game asks."""
    field = session.adviser.field
    if slot != field.out_slot(session.seen.party or ()):
        field.send(slot)
    return pick(session, SWITCH) if pick(session, slot).screen == ScreenName.PARTY_ACTION else session.seen


def read_fighter(session: PokemonSession) -> None:
    """Open the party list and the summary of our Pokémon that is out, to learn its species, stats and PP."""
    party = open_party(session).party or ()
    slot = session.adviser.field.out_slot(party)
    if slot is not None and pick(session, slot).screen == ScreenName.PARTY_ACTION:
        page_through_summary(session)
    close_menus(session)


def read_bag(session: PokemonSession) -> None:
    """Scroll through the bag from the battle's main menu, to learn what it holds."""
    if pick(session, "ITEM").screen == ScreenName.BAG:
        learn_open_bag(session)
    close_menus(session)


def give(session: PokemonSession, treatment: Treatment) -> bool:
    """Use an item from the battle's main menu. Return False if the game refused it, which costs no turn."""
    if lent_balls(session.seen):
        pick(session, LENT_BALL)
        return True
    with backing_out(session):
        if pick(session, "ITEM").screen != ScreenName.BAG:
            return False
        item, _ = point_at_item(session, treatment.item)
        if use_pointed_item(session).screen == ScreenName.PARTY and treatment.slot is not None:
            pick(session, treatment.slot)
        if treatment.move and session.seen.screen in (ScreenName.FORGET_MOVE, ScreenName.MOVES):
            pick(session, treatment.move)
    if session.seen.screen == ScreenName.BAG and is_unspent(session.seen, item):
        close_menus(session)
        return False
    return True


def ending(session: PokemonSession) -> Result:
    """Return the result of a battle that is over: `done`, or `blacked_out`, which is reported only once."""
    adviser = session.adviser
    lost, adviser.blacked_out = adviser.blacked_out, False
    return Result("interrupted", BLACKED_OUT, cause="blacked_out") if lost else Result()
