"""Plays through speeches, menus and battles until the player can walk again."""

from collections.abc import Callable
from typing import Literal

from autopilot.result import Stop
from autopilot.resuming import was_cut_short
from hal.buttons import Button
from pokemon.battle.autoplay import fight_out
from pokemon.battle.care import look_after_party
from pokemon.battle.new_moves import waiting_offer
from pokemon.battle.steps import ending
from pokemon.dialogue.endings import safari_over
from pokemon.dialogue.redrawing import redraw
from pokemon.dialogue.speech import has_choice, read_on, read_speech
from pokemon.menus.choosing import close_menus, is_asked
from pokemon.navigation.recovery import find_position
from pokemon.navigation.walker import rest
from pokemon.observation import UNREADABLE_SCENES, Observation, Place, ScreenName
from pokemon.session import PokemonSession
from pokemon.world.chart import OPPOSITE
from pokemon.world.view import standing

OnBattle = Literal["stop", "run", "fight"]

SCENE_TIMEOUT_FRAMES = 900  # for an unreadable screen to pass by itself
BLIND_FRAMES = 120  # of walking each way through an unreadable view
# The player's own menus, which can be closed without answering anybody.
_OWN_MENUS = (
    ScreenName.START_MENU, ScreenName.OPTIONS, ScreenName.TRAINER_CARD, ScreenName.BAG, ScreenName.ITEM_ACTION,
    ScreenName.PARTY, ScreenName.PARTY_ACTION, ScreenName.SUMMARY, ScreenName.SUMMARY_MOVES,
    ScreenName.DEX, ScreenName.DEX_ACTION, ScreenName.TOWN_MAP, ScreenName.FLY,
)  # fmt: skip
_BEFORE_PLAY = (ScreenName.MAIN_MENU, ScreenName.CONTINUE)


def regain_control(
    session: PokemonSession, on_battle: OnBattle, spoken_to: Callable[[Place | None], None] = lambda _: None
) -> None:
    """Finish any speech, menu or battle, until the player stands on the map. Raise Stop if the agent must choose.

    `spoken_to` is called with the place where a speech began, if that speech ended without a battle.
    """
    if was_cut_short(session, "speech"):  # the rest of a cut scene can look like the bare map
        read_speech(session)
    while not standing(seen := session.seen) or session.adviser.care_due:
        if standing(seen):
            look_after_party(session)
        elif seen.scene == "battle" or (on_battle != "stop" and offer_follows_battle(session)):
            _battle(session, on_battle)
        elif seen.scene == "title" or seen.screen in _BEFORE_PLAY:
            reason = "The game has not begun. Call continue_game, or choose NEW GAME."
            raise Stop("interrupted", reason, cause="not_begun")
        elif seen.screen in _OWN_MENUS and not is_asked(session):
            close_menus(session)
        elif has_choice(seen):
            tool = "type_name" if seen.screen == ScreenName.NAMING else "choose"
            reason = f"The game is asking something. Answer with {tool}, then repeat the call."
            raise Stop("interrupted", reason, cause="question")
        elif seen.scene in ("dialogue", "menu") or session.story.in_ceremony:
            began_at = session.map_tracker.underfoot
            read_speech(session)
            ending(session).or_stop()  # poison can cause a blackout outside a battle
            if over := safari_over(session):
                raise Stop.because_of(over)
            if session.seen.scene == "overworld":
                spoken_to(began_at)
        else:
            rest(session)
            has_passed = session.wait_until(_is_readable, SCENE_TIMEOUT_FRAMES) or redraw(session)
            if not (has_passed or _walk_until_readable(session)):
                find_position(session, standing)
    rest(session)


def offer_follows_battle(session: PokemonSession) -> bool:
    """Return whether a new move is on offer after a battle. One from a TM or a Rare Candy is the agent's to answer."""
    return waiting_offer(session) is not None and not session.state.menu_origin.is_player


def _is_readable(seen: Observation) -> bool:
    return standing(seen) or seen.scene in ("dialogue", "menu", "battle", "title")


def _walk_until_readable(session: PokemonSession) -> bool:
    """Walk on, and then back, until the screen can be read. Return whether it can.

    A view with almost nothing in it may be impossible to recognise.
    """
    heading = session.map_tracker.vanished_heading
    for direction in (heading, OPPOSITE[heading]) if heading else ():
        session.hold(Button(direction))
        found = session.wait_until(lambda seen: seen.scene not in UNREADABLE_SCENES, BLIND_FRAMES + session.lag.frames)
        session.keypad.release()
        if found:
            return True
    return False


def _battle(session: PokemonSession, on_battle: OnBattle) -> None:
    """Play the battle out as `on_battle` says, or raise Stop to leave it to the agent."""
    session.keypad.release()
    if on_battle == "stop":
        if read_on(session).scene == "battle":
            advice = "Finish it and repeat the call. With on_battle, navigate_to and talk_to play it."
            raise Stop("interrupted", f"A battle has begun. {advice}", cause="battle_began")
        return
    fight_out(session, flee=on_battle == "run").or_stop()
    if session.seen.scene != "overworld":
        read_speech(session)
