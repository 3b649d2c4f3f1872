"""Choose from a menu by label, open the start menu, and back out to the map."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import combinations

from autopilot.disclosure import Observed
from autopilot.labels import as_option as as_option
from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import answer
from pokemon.dialogue.speech import PAGES, read_on, read_speech, try_start_menu
from pokemon.generation import match_in_any
from pokemon.labels import card_entry, find_label
from pokemon.language.messages import MessageKind
from pokemon.menus.cursor import current_menu, point_at
from pokemon.menus.quantity import set_quantity
from pokemon.observation import Observation, ScreenName
from pokemon.session import PokemonSession

MAX_MENUS_DEEP = 10
DEX_PAGE_FRAMES = 90  # the text comes after the cry
ANSWERING_FRAMES = 200  # extra budget, so that a call cannot time out between a press and its effect

QUESTIONS = (
    ScreenName.YES_NO,
    ScreenName.NAMING,
    ScreenName.MAIL,
    ScreenName.NAME_CHOICE,
    ScreenName.CLOCK,
    ScreenName.FORGET_MOVE,
    ScreenName.MAIN_MENU,
    ScreenName.CONTINUE,
    ScreenName.CHOICE,
    ScreenName.LIST,
    ScreenName.LIFT,
    ScreenName.VENDING,
    ScreenName.PRIZES,
)
_NOT_CLOSED_BY_B = (
    ScreenName.CLOCK,
    ScreenName.BATTLE_MENU,
    ScreenName.SAFARI_MENU,
    ScreenName.NAMING,
    ScreenName.MAIL,
    ScreenName.NAME_CHOICE,
)
_FULL_SCREENS = (
    *PAGES, ScreenName.BAG, ScreenName.SHOP_BUY, ScreenName.SHOP_SELL, ScreenName.PC_ITEMS, ScreenName.PARTY,
    ScreenName.OPTIONS, ScreenName.PHONE, ScreenName.POKEMON_PC, ScreenName.PC_POKEMON, ScreenName.CHANGE_BOX,
)  # fmt: skip


def choose(session: PokemonSession, option: str | int) -> Result:
    """Answer the menu that is open or that ends this speech, and read on to the next choice.

    A number counts from 0 among the options in view. On the map, the start menu is meant.
    """
    with resuming(session, "choose", option) as done:
        if done:
            return read_speech(session)
        _aim(session, option)
        asked = session.seen
        if asked.screen == ScreenName.OPTIONS and asked.menu and asked.menu.cursor != len(asked.menu.options) - 1:
            return Result()  # a setting holds as soon as the cursor is on it
        session.budget.allow(ANSWERING_FRAMES)
        answer(session, Button.A)
        done.add("answered")
        if asked.screen == ScreenName.DEX_ACTION:
            session.settle(DEX_PAGE_FRAMES)  # these pages were asked for, and are not to be read past
            return Result()
        return read_speech(session, asked)


def _aim(session: PokemonSession, option: str | int) -> None:
    """Read on to the next menu, and put its cursor or its quantity on the option without confirming."""
    if read_on(session).scene == "overworld":
        with backing_out(session):
            open_start_menu(session)
            point_at(session, option)
    if session.seen.quantity:
        if isinstance(option, str) and not option.strip().isdecimal():
            way_out = "use close_menus" if session.state.assist == "full" else "press B"
            raise BadInput(Observed(f"The game is asking how many. Give a number, or {way_out}."))
        set_quantity(session, int(option) if isinstance(option, str) else option + 1)
    elif session.seen.screen == ScreenName.PARTY and isinstance(option, str):
        point_at(session, _by_species(session, option))
    else:
        point_at(session, option)


def _by_species(session: PokemonSession, label: str) -> str | int:
    """Return the place of the party member of this species, unless the label is also a name in the list."""
    party = session.seen.party or ()
    if find_label(label, [member.name or "" for member in party], session.facts) is not None:
        return label
    slot = find_label(label, [member.species or "" for member in party], session.facts)
    return label if slot is None else slot


def pick(session: PokemonSession, option: str | int) -> Observation:
    """Choose an entry of the open menu, read on to the next choice, and return that observation."""
    point_at(session, option)
    return confirm(session)


def confirm(session: PokemonSession) -> Observation:
    """Press A on the entry under the cursor, read on to the next choice, and return that observation."""
    asked = session.seen
    answer(session, Button.A)
    if session.seen.screen in PAGES:
        session.settle()
        return session.seen
    return read_on(session, asked)


def expect(session: PokemonSession, *screens: ScreenName) -> None:
    """Raise Stop unless one of these screens is showing."""
    if session.seen.screen not in screens:
        shown = session.seen.screen or session.seen.scene
        raise Stop(
            "interrupted",
            f"The game went to {shown} instead of {screens[0]}. See what it said, and go on from here.",
            cause="unexpected_screen",
        )


def was_told(session: PokemonSession, kind: MessageKind) -> bool:
    """Return whether the speech that led to this menu had a message of this kind."""
    lines = session.state.menu_origin.lines
    runs = (" ".join(lines[first:end]) for first, end in combinations(range(len(lines) + 1), 2))
    return any(session.facts.release.language.says(kind, run) for run in runs)


def back_to(session: PokemonSession, *screens: ScreenName) -> bool:
    """Press B until one of these screens shows, and return whether it did.

    It gives up at the map, and at a screen that B cannot close or should not answer.
    """
    for _ in range(MAX_MENUS_DEEP):
        seen = read_on(session)
        if seen.screen in screens:
            return True
        if seen.scene == "overworld" or seen.screen in _NOT_CLOSED_BY_B:
            return False
        if seen.screen == ScreenName.YES_NO and match_in_any(MessageKind.GIVE_UP_MOVE, seen.dialogue or ""):
            return False  # NO starts the questions again, and YES may lose the move for good
        if seen.screen not in PAGES:
            answer(session, Button.B)
        if seen.screen in _FULL_SCREENS and session.facts.release.menus.gap_frames:
            _await_menu_behind(session)
    return False


def _await_menu_behind(session: PokemonSession) -> None:
    """Wait out the moment of bare map that follows a full-screen menu, before the one that opened it is back."""
    if read_on(session).scene == "overworld":
        session.wait_until(lambda seen: seen.scene != "overworld", session.facts.release.menus.gap_frames)


def close_menus(session: PokemonSession) -> Result:
    """Back out to the map, or in a battle to its menu. A question on the way is answered NO."""
    if back_to(session, ScreenName.BATTLE_MENU, ScreenName.SAFARI_MENU) or session.seen.scene == "overworld":
        return Result()
    return Result("blocked", "This cannot be closed without an answer. Use choose, or type_name.", cause="question")


@contextmanager
def backing_out(session: PokemonSession) -> Iterator[None]:
    """Close the menus if the block raises BadInput. A question that was already waiting stays open."""
    was_asked = is_asked(session)
    try:
        yield
    except BadInput:
        if not was_asked:
            close_menus(session)
        raise


def is_asked(session: PokemonSession) -> bool:
    """Return whether a question is waiting, so that B would be an answer. A trade's party list is one."""
    screen = session.seen.screen
    return screen in QUESTIONS or (screen == ScreenName.PARTY and session.state.menu_origin.is_speaker)


def require_no_question(session: PokemonSession) -> None:
    """Read on, and raise Stop if a battle, the main menu or a question is waiting.

    An action may close menus to get where it is going, but it answers nothing on the agent's behalf.
    """
    seen = read_on(session)
    if seen.scene == "battle":
        raise Stop("blocked", "This cannot be done in a battle.", cause="in_battle")
    if seen.screen in (ScreenName.MAIN_MENU, ScreenName.CONTINUE):
        raise Stop("blocked", "The game has not begun. Call continue_game, or choose NEW GAME.", cause="question")
    if is_asked(session):
        reason = "A question is waiting. Answer it first, with choose or type_name, or decline it with close_menus."
        raise Stop("blocked", reason, cause="question")


def open_start_menu(session: PokemonSession) -> None:
    for _ in range(MAX_MENUS_DEEP):
        require_no_question(session)
        if back_to(session, ScreenName.START_MENU) or (session.seen.scene == "overworld" and try_start_menu(session)):
            return
    raise Stop(
        "blocked",
        "The start menu does not open: the game is in a cut scene. Read it with do_action.",
        cause="cut_scene",
    )


def point_at_party(session: PokemonSession) -> None:
    """Open the start menu, and point at the party's entry, which is above ITEM in every language."""
    open_start_menu(session)
    bag = find_label("ITEM", current_menu(session).options, session.facts)
    point_at(session, "POKéMON" if bag is None else bag - 1)  # the Bug-Catching Contest has no pack


def open_trainer_card(session: PokemonSession) -> Observation:
    """Open the trainer card, and return its first page."""
    open_start_menu(session)
    return pick(session, card_entry(current_menu(session).options, session.facts) or 1)


def open_from_start(session: PokemonSession, label: str, screen: ScreenName) -> None:
    """Open the start menu and choose `label`, which must lead to `screen`."""
    open_start_menu(session)
    pick(session, label)
    expect(session, screen)
