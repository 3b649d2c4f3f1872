"""Reads the party list, both summary pages and the level-up box."""

import re

from gen1.screens.page import Page
from pokemon import symbols
from pokemon.observation import MOVE_SLOTS, PARTY_SIZE, Menu, Move, Observation, Pokemon, ScreenName, Stats
from pokemon.screens.battle import read_type
from pokemon.screens.page import EMPTY_MOVE_SLOTS, Span
from pokemon.screens.vocabulary import vocabulary
from pokemon.symbols import TEXT_BOX_TOP
from vision.grid import COLUMNS

_DEX_NUMBER = Span(7, 3, 6)
_SUMMARY_HP, _SUMMARY_STATUS = Span(4, 12, 19), Span(6, 16, 19)
_SUMMARY_STATS, _LEVEL_UP_STATS = Span(10, 6, 9), Span(4, 15, 18)
_EXPERIENCE, _PP = Span(4, 12, 19), Span(10, 14, 19)


def is_party(page: Page) -> bool:
    """Return whether the party list shows, judging by its first row or, if that is partly unread, by any row."""
    level, bar = page.cells(page.layout.party_level), page.cells(page.layout.party_bar)
    if symbols.PICTURE not in level + bar[0]:
        return _is_member(page, 0)
    return bar[0] == symbols.BAR_START or any(_is_member(page, 2 * slot) for slot in range(PARTY_SIZE))


def _is_member(page: Page, down: int) -> bool:
    """Return whether a party member's entry starts `down` rows below the first."""
    layout = page.layout
    if symbols.LEVEL not in (cells := page.rows[layout.party_level.row + down]) and "100" not in cells:
        return False
    has_bar = page.cells(layout.party_bar.down(down))[0] == symbols.BAR_START
    has_verdict = page.words(layout.party_able.down(down)) in layout.able
    return page.level(layout.party_level.down(down)) is not None and (has_bar or has_verdict)


def is_under_an_unread_menu(page: Page) -> bool:
    """Return whether a second box covers the party list, with unread tiles where its cursor would be."""
    sides = {column for row in page.rows for column in range(1, COLUMNS - 1) if row[column] == symbols.VERTICAL}
    return any(row[side + 1] == symbols.PICTURE for side in sides for row in page.rows)


def read_party(page: Page) -> tuple[Pokemon, ...] | None:
    """Return every member of the party list, or None if some are hidden, unread or being redrawn."""
    if any(symbols.TOP_LEFT in row for row in page.rows[:TEXT_BOX_TOP]):
        return None
    slots = [_member(page, 2 * slot) for slot in range(PARTY_SIZE)]
    members = tuple(member for member in slots if member)
    rest_is_empty = all(
        page.words(page.layout.party_level.down(2 * slot)) == "" for slot in range(len(members), PARTY_SIZE)
    )
    return members if all(slots[: len(members)]) and rest_is_empty else None


def _member(page: Page, down: int) -> Pokemon | None:
    layout = page.layout
    name, level = page.words(layout.party_name.down(down)), page.level(layout.party_level.down(down))
    status = page.words(layout.party_status.down(down))
    if name is None or level is None or status is None:  # no status means that it is well
        return None
    hp, max_hp = page.ratio(layout.party_hp.down(down))
    able = layout.able.get(page.words(layout.party_able.down(down)) or "")
    return Pokemon(name, level=level, hp=hp, max_hp=max_hp, status=layout.statuses.get(status), able=able)


def party_menu(page: Page, party: tuple[Pokemon, ...]) -> Menu | None:
    """Return the party list as a menu of names, or None unless the cursor is on exactly one."""
    slots = [row // 2 for row, column in page.find(symbols.CURSOR) if column == 0]
    if len(slots) != 1 or slots[0] >= len(party):
        return None
    names = tuple(member.name or "" for member in party)
    return Menu(names, names[slots[0]], slots[0])


def _stats(page: Page, first: Span) -> Stats | None:
    """Read the four stats, which are on every second row from `first`."""
    values = [value for place in range(4) if (value := page.number(first.down(2 * place))) is not None]
    return Stats(*values) if len(values) == 4 else None


def read_level_up(page: Page) -> Stats | None:
    """Return the stats in the level-up box, or None if it is not shown."""
    return _stats(page, _LEVEL_UP_STATS) if page.box_at(9, 2) else None


def read_summary(page: Page) -> Observation | None:
    """Read either page of a Pokémon's summary, or return None if neither shows."""
    box = page.box_at(0, 8)
    if not box or page.rows[7][1] != "№":
        return None
    dex = page.number(_DEX_NUMBER)
    species = next((species.name for species in page.facts.species.values() if species.dex == dex), None)
    if box.right == COLUMNS - 1:
        shown = Pokemon(species=species, moves=_moves(page), experience=page.number(_EXPERIENCE))
        return Observation("menu", ScreenName.SUMMARY_MOVES, pokemon=(shown,))
    layout = page.layout
    hp, max_hp = page.ratio(_SUMMARY_HP)
    name, level = page.words(layout.summary_name), page.level(layout.summary_level)
    status, stats = layout.statuses.get(page.words(_SUMMARY_STATUS) or ""), _stats(page, _SUMMARY_STATS)
    shown = Pokemon(name, species, level, hp, max_hp, status=status, stats=stats, types=_types(page))
    return Observation("menu", ScreenName.SUMMARY, pokemon=(shown,))


def _types(page: Page) -> tuple[str, ...]:
    spans = [span for down in (0, 2) if page.words(span := page.layout.summary_types.down(down)) != ""]
    types = tuple(found for span in spans if (found := read_type(page, span)))
    return types if len(types) == len(spans) else ()


def _moves(page: Page) -> tuple[Move, ...]:
    moves, names = [], vocabulary(page.facts, "moves")
    for slot in range(MOVE_SLOTS):
        page.complete(span := page.layout.summary_move.down(2 * slot), names)
        name, (pp, max_pp) = page.words(span), page.ratio(_PP.down(2 * slot))
        if name in ("", *EMPTY_MOVE_SLOTS):
            continue
        # An edited save can have more PP than the maximum. Its figures are then left out, and its name is kept.
        is_unread = pp is None and not re.fullmatch(r"\d+/ *\d+", page.words(_PP.down(2 * slot)) or "")
        if name is None or is_unread or names.is_misread(name):
            return ()
        known = page.facts.move_named.get(name)
        moves.append(Move(name, pp, max_pp, known.type if known else None))
    return tuple(moves)
