"""Getting back to where the player can walk: through speeches, menus and battles."""

from collections.abc import Callable
from typing import Literal

from autopilot.result import Stop
from autopilot.resuming import was_cut_short
from hal.buttons import Button
from pokemon.battle.autoplay import fight_out
from pokemon.battle.care import look_after_party
from pokemon.battle.new_moves import waiting_offer
from pokemon.battle.steps import BLACKED_OUT, ending
from pokemon.dialogue.endings import safari_over
from pokemon.dialogue.speech import has_choice, read_on, read_speech
from pokemon.menus.choosing import close_menus, is_asked
from pokemon.navigation.recovery import find_position
from pokemon.navigation.walker import rest
from pokemon.observation import Observation, Place, ScreenName
from pokemon.session import PokemonSession
from pokemon.world.view import standing
from vision.observation import UNREADABLE_SCENES, Direction

OnBattle = Literal["stop", "run", "fight"]

SCENE_TIMEOUT_FRAMES = 900
GROPE_FRAMES = 120
_OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
# The player's own menus, which can be closed without answering anybody.
_OWN_MENUS = (
    ScreenName.START_MENU,
    ScreenName.PARTY,
    ScreenName.PARTY_ACTION,
    ScreenName.SUMMARY,
    ScreenName.SUMMARY_MOVES,
    ScreenName.BAG,
    ScreenName.ITEM_ACTION,
    ScreenName.OPTIONS,
    ScreenName.TRAINER_CARD,
    ScreenName.DEX,
    ScreenName.DEX_ACTION,
    ScreenName.TOWN_MAP,
    ScreenName.FLY,
)
_BEFORE_PLAY = (ScreenName.MAIN_MENU, ScreenName.CONTINUE)


def regain_control(
    session: PokemonSession, on_battle: OnBattle, spoken_to: Callable[[Place | None], None] = lambda _: None
) -> None:
    """`spoken_to` is told where a speech began, if it has ended with no battle. Raises Stop for a choice."""
    if was_cut_short(session, "speech"):  # the rest of a cut scene can look like the bare map
        read_speech(session)
    while not standing(seen := session.seen) or session.adviser.care_due:
        if standing(seen):
            look_after_party(session)
        elif seen.scene == "battle" or (on_battle != "stop" and _offer_follows_battle(session)):
            _battle(session, on_battle)
        elif seen.scene == "title" or seen.screen in _BEFORE_PLAY:
            raise Stop(
                "interrupted",
                "The game has not begun. Call continue_game, or choose NEW GAME.",
                cause="not_begun",
            )
        elif seen.screen in _OWN_MENUS and not is_asked(session):
            close_menus(session)
        elif has_choice(seen):
            raise Stop(
                "interrupted",
                "The game is asking something. Answer with choose, then repeat the call.",
                cause="question",
            )
        elif seen.scene in ("dialogue", "menu") or session.story.in_ceremony:
            began_at = session.map_tracker.underfoot
            read_speech(session)
            _stop_after_blackout(session)
            if over := safari_over(session):
                raise Stop.because_of(over)
            if session.seen.scene == "overworld":
                spoken_to(began_at)
        else:
            rest(session)
            if not (session.wait_until(_is_legible, SCENE_TIMEOUT_FRAMES) or _grope(session)):
                find_position(session, standing)
    rest(session)


def _offer_follows_battle(session: PokemonSession) -> bool:
    """Return whether a new move is on offer after a battle. One from a TM or a Rare Candy is the agent's to answer."""
    return waiting_offer(session) is not None and not session.state.menu_origin.is_player


def _stop_after_blackout(session: PokemonSession) -> None:
    """Poison brings one about with no battle."""
    if not ending(session).done:
        raise Stop("interrupted", BLACKED_OUT, cause="blacked_out")


def _is_legible(seen: Observation) -> bool:
    return standing(seen) or seen.scene in ("dialogue", "menu", "battle", "title")


def _grope(session: PokemonSession) -> bool:
    """A view with next to nothing in it may be illegible. Walk on through it or, failing that, back out of it."""
    heading = session.map_tracker.vanished_heading
    for direction in (heading, _OPPOSITE[heading]) if heading else ():
        session.hold(Button(direction))
        found = session.wait_until(lambda seen: seen.scene not in UNREADABLE_SCENES, GROPE_FRAMES + session.lag.frames)
        session.keypad.release()
        if found:
            return True
    return False


def _battle(session: PokemonSession, on_battle: OnBattle) -> None:
    session.keypad.release()
    if on_battle == "stop":
        if read_on(session).scene == "battle":
            raise Stop(
                "interrupted",
                "A battle has begun. Finish it and repeat the call. With on_battle, navigate_to and talk_to play it.",
                cause="battle_began",
            )
        return
    result = fight_out(session, flee=on_battle == "run", may_stop=True)
    if not result.done:
        raise Stop.because_of(result)
    if session.seen.scene != "overworld":
        read_speech(session)
