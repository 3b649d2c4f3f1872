"""Choose from a menu by label, open the start menu, and back out to the map."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import combinations

from autopilot.disclosure import Neutral, Observed
from autopilot.labels import as_option as as_option
from autopilot.result import Result, Stop
from autopilot.resuming import resuming
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import READY_FRAMES, answer, changes, menu_state
from pokemon.dialogue.speech import PAGES, read_on, read_speech, try_start_menu
from pokemon.generation import match_in_any
from pokemon.labels import card_entry, find_label
from pokemon.language.messages import MessageKind
from pokemon.menus.pockets import turn_to_pocket
from pokemon.observation import Observation, ScreenName
from pokemon.session import PokemonSession
from vision.observation import Menu

MAX_MOVES = 160  # of the cursor towards one entry; the Pokédex is the longest list
MAX_MENUS_DEEP = 10
CURSOR_FRAMES = 120  # for a cursor to be drawn again
DEX_PAGE_FRAMES = 90  # the text comes after the cry
ANSWERING_FRAMES = 200  # extra budget, so that a call cannot time out between a press and its effect
ERRAND_FRAMES = 1800  # extra budget once something is being spent, since a repeated call would spend it twice
MAX_QUANTITY = 99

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
_DIALS = (ScreenName.FLY, ScreenName.CLOCK)  # lists that show one entry, and wrap round
_OPTIONS_ROW_LENGTHS = (3, 2, 2, 1)


class NotOffered(BadInput):
    """The wanted entry is not among the choices, which the message lists."""

    def __init__(self, wanted: str, offered: list[str]) -> None:
        fault = f"There is no {wanted!r} here" if wanted else "A target has to be named"
        super().__init__(Observed(f"{fault}. The choices are: {', '.join(filter(str.strip, offered)) or 'none'}."))
        self.offered = offered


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


def current_menu(session: PokemonSession) -> Menu:
    """Wait for a menu to stand still, and return it. Raise BadInput if none is open."""
    session.wait_until(lambda seen: seen.menu and session.screen.still_frames >= READY_FRAMES, CURSOR_FRAMES)
    if not session.seen.menu:
        raise BadInput(Neutral("No menu is open."))
    return session.seen.menu


def point_at(session: PokemonSession, option: str | int) -> None:
    """Move the cursor to an option, by label or index, without choosing it. A list is scrolled as needed."""
    menu = current_menu(session)
    if isinstance(option, int):
        if not -len(menu.options) <= option < len(menu.options):
            raise NotOffered(f"entry {option + 1}", list(menu.options))
        index = option % len(menu.options)
        _move_cursor(session, index)
    elif menu.scrolls:
        _move_cursor(session, _scroll_to(session, option))
    elif (found := find_label(option, menu.options, session.facts, abbreviated=True)) is not None:
        _move_cursor(session, found)
    else:
        raise NotOffered(option, list(menu.options))


def _place(seen: Observation, menu: Menu, index: int) -> tuple[int, int]:
    """Return the row and column of an option."""
    if seen.screen != ScreenName.OPTIONS or len(menu.options) != sum(_OPTIONS_ROW_LENGTHS) or ":" in menu.options[0]:
        return divmod(index, menu.columns)
    return [(row, column) for row, length in enumerate(_OPTIONS_ROW_LENGTHS) for column in range(length)][index]


def _move_cursor(session: PokemonSession, index: int) -> None:
    for _ in range(MAX_MOVES):
        menu = current_menu(session)
        if menu.cursor is None or menu.cursor == index:
            return
        (row, column), (to_row, to_column) = _place(session.seen, menu, menu.cursor), _place(session.seen, menu, index)
        vertical = Button.DOWN if to_row > row else Button.UP
        button = vertical if to_row != row else Button.RIGHT if to_column > column else Button.LEFT
        answer(session, button)
        if menu.scrolls and current_menu(session).cursor == menu.cursor:
            index += 1 if button == Button.UP else -1  # the list moved under the cursor
    raise Stop("no_effect", "The cursor does not reach that entry.", cause="no_response")


def scroll(session: PokemonSession, button: Button, *, to_last_entry: bool = False) -> Iterator[Observation]:
    """Scroll the open list to its end in one direction, and yield each view, starting with the present one.

    It stops once CANCEL is in view, unless the cursor is to go `to_last_entry`.
    """
    current_menu(session)
    first = session.seen
    yield first
    for _ in range(MAX_MOVES):
        menu = current_menu(session)
        at_bottom = button == Button.DOWN and find_label("CANCEL", menu.options[-1:], session.facts) is not None
        if to_last_entry and (menu.cursor or 0) < len(menu.options) - 2:
            at_bottom = False
        if at_bottom or not _scrolled(session, button):
            return
        if current_menu(session) == first.menu and first.screen in _DIALS:
            return  # this list wraps round
        yield session.seen


def _scrolled(session: PokemonSession, button: Button) -> bool:
    """Press once, and return whether the cursor or the list moved.

    At its end a list is redrawn as it was. A press that shows nothing at all may have been missed, and is repeated.
    """
    before = menu_state(session.seen)
    if not any(changes(session, button) for _ in range(2)):
        return False
    current_menu(session)
    return menu_state(session.seen) != before


def _scroll_to(session: PokemonSession, label: str) -> int:
    """Scroll until the label is in view, and return its index there. Raise NotOffered if the list lacks it."""
    offered: dict[str, None] = {}
    if session.seen.pocket and not _open_pocket_of(session, label):
        raise NotOffered(label, [])
    for button in _search_order(session, label):
        for seen in scroll(session, button):
            options = seen.menu.options if seen.menu else ()
            index = find_label(label, options, session.facts, abbreviated=seen.screen in _DIALS)
            if index is not None:
                return index
            new = dict.fromkeys(options)
            offered = new | offered if button == Button.UP and seen.screen not in _DIALS else offered | new
    raise NotOffered(label, list(offered))


def _open_pocket_of(session: PokemonSession, label: str) -> bool:
    """Turn to the pocket in which an item belongs. Return False if that is empty."""
    items = list(session.facts.items.values())
    index = find_label(label, [item.name for item in items], session.facts)
    pocket = None if index is None else items[index].pocket
    return pocket is None or turn_to_pocket(session, pocket)


def _search_order(session: PokemonSession, label: str) -> tuple[Button, ...]:
    """Return the directions to scroll in, upwards first if the remembered bag has the item above."""
    seen = session.seen
    if seen.screen in _DIALS:
        return (Button.UP,)
    names = [item.name for item in seen.bag or ()]
    top = seen.items[0].name if seen.screen == ScreenName.BAG and seen.items else None
    here = names.index(top) if top in names else 0
    is_above = find_label(label, names[:here], session.facts) is not None
    return (Button.UP, Button.DOWN) if is_above else (Button.DOWN, Button.UP)


def set_quantity(session: PokemonSession, count: int) -> None:
    """Set the open "how many" box to `count`, without confirming. Raise BadInput if it is out of range.

    The number wraps round, so pressing down from 1 shows the maximum.
    """
    if _quantity(session) == count:
        return
    if digits := session.seen.quantity and session.seen.quantity.digits:
        _set_digits(session, count, digits)
        return
    while _quantity(session) > 1:
        answer(session, Button.DOWN)
    any(changes(session, Button.DOWN) for _ in range(2))  # nothing changes if there is only one
    if session.wait_until(_asks_how_many(session), CURSOR_FRAMES):
        maximum = _quantity(session)
    else:  # a stack of more than 99, whose number the game cannot draw
        answer(session, Button.UP)
        maximum = 2 * MAX_QUANTITY  # so that the count is reached from below
    if not 1 <= count <= maximum:
        raise BadInput(Observed(f"The number can be from 1 to {maximum} here."))
    button = Button.UP if count <= maximum - count else Button.DOWN
    while _quantity(session) != count:
        session.budget.allow(ERRAND_FRAMES)
        answer(session, button)


def _set_digits(session: PokemonSession, count: int, digits: int) -> None:
    """Set a sum from its last digit to its first. The chosen digit blinks, so a change on screen proves no press."""
    if not 0 <= count < 10**digits:
        raise BadInput(Observed(f"The number can be from 0 to {10**digits - 1} here."))
    for unit in (10**place for place in range(len(str(count)))):
        for _ in range(MAX_MOVES):
            button = Button.LEFT if _quantity(session) // unit % 10 == count // unit % 10 else Button.UP
            session.tap(button)
            session.wait(session.lag.frames + READY_FRAMES)
            if button == Button.LEFT:
                break
    if _quantity(session) != count:
        raise Stop("no_effect", "The sum could not be set. Use close_menus, and ask again.", cause="no_response")


def _asks_how_many(session: PokemonSession) -> Callable[[Observation], object]:
    return lambda seen: seen.quantity and session.screen.still_frames >= READY_FRAMES


def _quantity(session: PokemonSession) -> int:
    """Wait for the "how many" box to stand still, and return its number."""
    session.wait_until(_asks_how_many(session), CURSOR_FRAMES)
    if not session.seen.quantity:
        raise Stop("interrupted", "The game is no longer asking how many.", cause="unexpected_screen")
    return session.seen.quantity.count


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
