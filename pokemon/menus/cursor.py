"""Move a menu's cursor to an entry, scrolling its list as needed."""

from collections.abc import Iterator

from autopilot.disclosure import Neutral, Observed
from autopilot.result import Stop
from common.errors import BadInput
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import READY_FRAMES, answer, changes, menu_state
from pokemon.labels import find_label
from pokemon.menus.pockets import turn_to_pocket
from pokemon.observation import Observation, ScreenName
from pokemon.session import PokemonSession
from vision.observation import Menu

MAX_MOVES = 160  # of the cursor towards one entry; the Pokédex is the longest list
CURSOR_FRAMES = 120  # for a cursor to be drawn again
_DIALS = (ScreenName.FLY, ScreenName.CLOCK)  # lists that show one entry, and wrap round
_OPTIONS_ROW_LENGTHS = (3, 2, 2, 1)


class NotOffered(BadInput):
    """The wanted entry is not among the choices, which the message lists."""

    def __init__(self, wanted: str, offered: list[str]) -> None:
        fault = f"There is no {wanted!r} here" if wanted else "A target has to be named"
        super().__init__(Observed(f"{fault}. The choices are: {', '.join(filter(str.strip, offered)) or 'none'}."))
        self.offered = offered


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
