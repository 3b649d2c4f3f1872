"""Use the party menu: field moves, Fly, and the order of the members."""

from collections.abc import Sequence

from autopilot.result import Result, Stop
from hal.buttons import Button
from pokemon.dialogue.confirmed_presses import ANSWER_FRAMES, READY_FRAMES, answer, changes
from pokemon.dialogue.speech import read_on, read_speech
from pokemon.facts import GameFacts
from pokemon.labels import find_label, plain
from pokemon.menus.choosing import back_to, backing_out, close_menus, confirm, expect, pick, point_at_party
from pokemon.menus.cursor import NotOffered, current_menu, point_at
from pokemon.menus.quantity import ERRAND_FRAMES
from pokemon.observation import Observation, Pokemon, ScreenName
from pokemon.progress.box_memory import Stored
from pokemon.session import PokemonSession

_HEALING_MOVES = ("SOFTBOILED", "MILK DRINK")


def open_party(session: PokemonSession) -> tuple[Pokemon, ...]:
    """Open the party list and return it. With no party yet it is empty, and the start menu stays open."""
    point_at_party(session)
    responded = any(changes(session, Button.A, ANSWER_FRAMES) for _ in range(2))
    if not responded or read_on(session).screen != ScreenName.PARTY:
        return ()
    return session.seen.party or ()


def open_member(session: PokemonSession, slot: int) -> bool:
    """Open a member's own menu from the party list. Return False, with the list open, if it does not respond.

    Yellow's Pikachu does not while it is asleep or has run off, and the game then closes the list.
    """
    if pick(session, slot).screen == ScreenName.START_MENU:
        open_party(session)
        return False
    expect(session, ScreenName.PARTY_ACTION)
    return True


def page_through_summary(session: PokemonSession) -> None:
    """Choose STATS in a member's own menu, look at every page, and return to the party list."""
    shown = pick(session, "STATS").pokemon
    expect(session, ScreenName.SUMMARY)
    for _ in range(0 if shown and shown[0].egg else session.facts.release.menus.summary_turns):
        answer(session, Button.RIGHT)
        session.wait_until(
            lambda seen: _is_filled_in(seen) and session.screen.still_frames >= READY_FRAMES, ANSWER_FRAMES
        )
    back_to(session, ScreenName.PARTY)


def _is_filled_in(seen: Observation) -> bool:
    return any(page.moves or page.stats for page in seen.pokemon)


def has_absent_member(session: PokemonSession) -> bool:
    """Return whether the party's follower has stayed behind somewhere in this room, by trying each member's menu."""
    absent = not all(
        open_member(session, slot) and back_to(session, ScreenName.PARTY) for slot in range(len(open_party(session)))
    )
    close_menus(session)
    return absent


def not_responding(member: Pokemon) -> str:
    """Return the message for a member whose menu will not open, as Yellow's Pikachu's at times."""
    return f"{member.name} does not respond while it is not following the player. Leave this room, and it will."


def find_member(wanted: str, members: Sequence[Pokemon | Stored], facts: GameFacts) -> int | None:
    """Return the index of the first Pokémon with that nickname, or else of that species, or None."""
    by_name = find_label(wanted, [member.name or "" for member in members], facts)
    return find_label(wanted, [member.species or "" for member in members], facts) if by_name is None else by_name


def slot_of(session: PokemonSession, party: tuple[Pokemon, ...], who: str) -> int:
    """Return the index of a party member who is given by place (from 1), nickname or species."""
    if who.strip().isdecimal() and 1 <= int(who) <= len(party):
        return int(who) - 1
    if (slot := find_member(who, party, session.facts)) is None:
        raise NotOffered(who, [member.name or "" for member in party])
    return slot


def use_field_move(session: PokemonSession, move: str, target: str | None = None) -> Result:
    """Use a move such as Cut or Fly from the party menu.

    `target` is the town for Fly, or the Pokémon for Softboiled. Cut and Surf act on what the player faces.
    """
    key, name = _field_move(session.facts, move)
    with backing_out(session):
        if not _point_at_move(session, name):
            close_menus(session)
            return Result("blocked", f"Nobody in the party knows {name}.", cause="move_unknown")
        session.budget.allow(ERRAND_FRAMES)
        asked = confirm(session)
        if asked.screen == ScreenName.FLY:
            pick(session, target or "")
        elif key in _HEALING_MOVES and asked.screen == ScreenName.PARTY:
            pick(session, slot_of(session, asked.party or (), target or ""))
            return close_menus(session)
    if session.seen.screen != ScreenName.PARTY:
        return read_speech(session)
    close_menus(session)
    return Result("blocked", f"The game refused {name}. {_why_refused(session, key)}.", cause="move_refused")


def _why_refused(session: PokemonSession, key: str) -> str:
    badge, held = session.facts.field_badges.get(key), session.seen.badges
    if not badge or badge in (held or ()):
        return "It does not work here"
    return f"It needs the {badge} badge" + (", and a place where it works" if held is None else "")


def _field_move(facts: GameFacts, move: str) -> tuple[str, str]:
    """Return a field move's English name and its name on screen."""
    field_moves = facts.release.menus.field_moves
    for key in field_moves:
        if (known := facts.move_named.get(key)) and plain(move) in (plain(key), plain(known.name)):
            return key, known.name
    raise NotOffered(move, [key for key in field_moves if key in facts.move_named])


def _point_at_move(session: PokemonSession, name: str) -> bool:
    """Put the cursor on a field move in some member's menu, and return whether anyone knows it.

    Members who are remembered to know it are tried first.
    """
    party = open_party(session)
    knows = [any(move.name == name for move in member.moves) for member in party]
    for slot in sorted(range(len(party)), key=lambda slot: (not knows[slot], bool(party[slot].moves))):
        if party[slot].egg:
            continue
        if not open_member(session, slot):
            if knows[slot]:
                close_menus(session)
                raise Stop("blocked", not_responding(party[slot]), cause="not_responding")
            continue
        if name in current_menu(session).options:
            point_at(session, name)
            return True
        back_to(session, ScreenName.PARTY)
    return False


def reorder_party(session: PokemonSession, who: str, place: int) -> Result:
    """Swap a member with the one at `place`, from 1."""
    with backing_out(session):
        party = open_party(session)
        slot, other = slot_of(session, party, who), slot_of(session, party, str(place))
    absent = None
    if slot != other:
        session.budget.allow(ERRAND_FRAMES)
        if open_member(session, slot):
            pick(session, "SWITCH")
            absent = None if pick(session, other).screen == ScreenName.PARTY else party[other]
        else:
            absent = party[slot]
    closed = close_menus(session)
    return Result("blocked", not_responding(absent), cause="not_responding") if absent else closed
