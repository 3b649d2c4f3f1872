"""Reads the party list, the three summary pages and the level-up box."""

from dataclasses import replace
from typing import cast, get_args

from pokemon import symbols
from pokemon.observation import MOVE_SLOTS, PARTY_SIZE, Move, Observation, Pokemon, ScreenName, Stats, Status
from pokemon.screens.battle import read_type
from pokemon.screens.cursors import Labels, labelled_menu
from pokemon.screens.page import EMPTY_MOVE_SLOTS, Page, Span
from vision.grid import COLUMNS

# Of the first member. Each takes two rows.
_NAME, _HP, _STATUS, _LEVEL, _ABLE = Span(1, 3, 13), Span(1, 13, 20), Span(2, 5, 8), Span(2, 8, 11), Span(2, 12, 20)
_VERDICTS = {"ABLE": True, "NOT ABLE": False}
_QUESTION_TOP, _QUESTION = 14, Span(16, 1, COLUMNS - 1)  # the party list's text box has one line

_DEX_NUMBER, _SUMMARY_LEVEL, _SUMMARY_NAME = Span(0, 10, 13), Span(0, 14, 17), Span(2, 8, 19)
_SUMMARY_HP, _SUMMARY_STATUS, _TYPES, _EXPERIENCE = Span(10, 1, 8), Span(13, 6, 9), Span(15, 1, 9), Span(10, 13, 20)
_HELD_ITEM, _MOVE, _PP = Span(8, 6, 20), Span(10, 8, 20), Span(11, 15, 20)
_SUMMARY_STATS, _LEVEL_UP_STATS = Span(9, 17, 20), Span(2, 15, 18)


def read_status(page: Page, span: Span) -> Status | None:
    """Return the ailment that is written in the span, or None."""
    word = page.words(span)
    return cast("Status", word) if word in get_args(Status) else None


def is_party(page: Page) -> bool:
    """Return whether the party list shows: a member has a level in its place, under a blank top row."""
    has_level = any(page.level(_LEVEL.down(2 * slot)) for slot in range(PARTY_SIZE))
    return has_level and not page.rows[0][_NAME.first : _LEVEL.first].strip()


def with_party(page: Page, seen: Observation, *, is_in_front: bool) -> Observation:
    """Return `seen` with the party if all of it shows, and with the list as its menu if no box is in front."""
    names: Labels = {}
    members: list[Pokemon | None] = []
    for down in range(0, 2 * PARTY_SIZE + 1, 2):
        row = _NAME.row + down
        if page.rows[row].startswith("CANCEL", 1):
            names[row, 0] = "CANCEL"
            break
        names[row, 0] = page.words(_NAME.down(down))
        members.append(_member(page, down))
    is_whole = all(members) and len(members) <= PARTY_SIZE
    seen = replace(seen, party=tuple(filter(None, members)) if is_whole else None)
    if page.box_at(0, _QUESTION_TOP) and (question := page.words(_QUESTION)):
        seen = replace(seen, dialogue=question, dialogue_lines=(question, ""))
    return replace(seen, screen=ScreenName.PARTY, menu=labelled_menu(page, names)) if is_in_front else seen


def _member(page: Page, down: int) -> Pokemon | None:
    name, level = page.words(_NAME.down(down)), page.level(_LEVEL.down(down))
    if name == "EGG" and page.words(_LEVEL.down(down)) == "":
        return Pokemon(name, egg=True)
    if name is None or level is None or page.words(_STATUS.down(down)) is None:
        return None
    hp, max_hp = page.ratio(_HP.down(down))
    able = _VERDICTS.get(page.words(_ABLE.down(down)) or "")
    return Pokemon(name, level=level, hp=hp, max_hp=max_hp, status=read_status(page, _STATUS.down(down)), able=able)


def _stats(page: Page, first: Span) -> Stats | None:
    """Read the five stats, which are on every second row from `first`."""
    match [page.number(first.down(2 * place)) for place in range(5)]:
        case [int(attack), int(defense), int(special), int(special_defense), int(speed)]:
            return Stats(attack, defense, speed, special, special_defense)
    return None


def read_level_up(page: Page) -> Stats | None:
    """Return the stats in the level-up box, or None if it is not shown."""
    return _stats(page, _LEVEL_UP_STATS) if page.box_at(9, 0) else None


def read_summary(page: Page) -> Observation | None:
    """Read any page of a Pokémon's summary, or return None if none shows."""
    if page.rows[1].startswith("EGG", 8) and page.rows[5].startswith("OT/?", 8):
        return Observation("menu", ScreenName.SUMMARY, pokemon=(Pokemon("EGG", egg=True),))
    if not page.rows[0].startswith("№.", _DEX_NUMBER.first - 2):
        return None
    species = page.facts.species.get(page.number(_DEX_NUMBER) or 0)
    name = page.words(_SUMMARY_NAME) or None  # it may not be drawn yet
    shown = Pokemon(name, species.name if species else None, page.level(_SUMMARY_LEVEL))
    if page.rows[_MOVE.row].startswith("MOVE"):
        held = page.words(_HELD_ITEM)
        shown = replace(shown, moves=_moves(page), held_item=held if held in page.facts.item_named else None)
        return Observation("menu", ScreenName.SUMMARY_MOVES, pokemon=(shown,))
    if page.rows[_SUMMARY_STATUS.row - 1].startswith("STATUS"):
        hp, max_hp = page.ratio(_SUMMARY_HP)
        status, experience = read_status(page, _SUMMARY_STATUS), page.number(_EXPERIENCE)
        shown = replace(shown, hp=hp, max_hp=max_hp, status=status, types=_types(page), experience=experience)
    return Observation("menu", ScreenName.SUMMARY, pokemon=(replace(shown, stats=_stats(page, _SUMMARY_STATS)),))


def _types(page: Page) -> tuple[str, ...]:
    types = [read_type(page, span) for span in (_TYPES, _TYPES.down(1)) if page.cells(span).strip(symbols.BLANK)]
    return tuple(filter(None, types)) if all(types) else ()


def _moves(page: Page) -> tuple[Move, ...]:
    """Return all of the moves, or none if one is unread."""
    moves = []
    for down in range(0, 2 * MOVE_SLOTS, 2):
        if (name := page.words(_MOVE.down(down))) in EMPTY_MOVE_SLOTS:
            continue
        if not (known := page.facts.move_named.get(name or "")):
            return ()
        pp, max_pp = page.ratio(_PP.down(down))
        moves.append(Move(known.name, pp, max_pp, known.type))
    return tuple(moves)
